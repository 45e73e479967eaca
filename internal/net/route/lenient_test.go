package route

import (
	"bufio"
	"bytes"
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"github.com/pagedrain/pagedrain/internal/testkit/property"
)

// serveRaw answers every request of a connection with the same bytes, and counts the connections.
func serveRaw(t *testing.T, scheme, answer string, keepAlive bool) (string, *atomic.Int32) {
	connections := new(atomic.Int32)
	certificates := serve(t, "https", echo).TLS.Certificates
	return scheme + "://" + listen(t, func(conn bufferedConn) {
		connections.Add(1)
		if scheme == "https" {
			conn = newBufferedConn(tls.Server(conn, &tls.Config{Certificates: certificates}))
			defer func() { _ = conn.Close() }()
		}
		for more := true; more; more = keepAlive {
			if _, err := readHead(conn.reader); err != nil {
				return
			}
			_, _ = io.WriteString(conn, answer)
		}
	}), connections
}

func TestHeadsThatChromeReadsAreRead(t *testing.T) {
	const (
		ok      = "HTTP/1.1 200 OK\r\n"
		sized   = "Content-Length: 4\r\n\r\nteas"
		chunked = "\r\n4\r\nteas\r\n0\r\n\r\n"
	)
	for name, answer := range map[string]string{
		"no colon":               ok + "Powered by a shop\r\n" + sized,
		"no name":                ok + ": 1\r\n" + sized,
		"a bad name":             ok + "X-(Cache)/é: hit\r\n" + sized,
		"an indented first line": ok + " X-Cache: hit\r\n" + sized,
		"a control character":    ok + "X-Cache: h\x01t\x7f\r\n" + sized,
		"space before a colon":   ok + "Content-Length : 4\r\n\r\nteas, and what is not the body",
		"a folded length":        ok + "Content-Length:\r\n\t4\r\n\r\nteas",
		"a doubled length":       ok + "Content-Length: 4, 4\r\n\r\nteas",
		"no number for a length": ok + "Content-Length: unknown\r\n\r\nteas",
		"chunked twice":          ok + "Transfer-Encoding: chunked\r\nTransfer-Encoding: Chunked\r\n" + chunked,
		"chunked with a length":  ok + "Content-Length: -1\r\nTransfer-Encoding: chunked\r\n" + chunked,
		"an unknown coding":      ok + "Transfer-Encoding: identity\r\n" + sized,
		"a sloppy status line":   "\r\n\ufeffhttp/1.1  200OK\n" + sized,
		"a version of its own":   "HTTP/2 200\r\n" + sized,
		"early hints":            "HTTP/1.1 103 Early Hints\r\nsloppy\r\n\r\n" + ok + "sloppy\r\n" + sized,
	} {
		for _, scheme := range []string{"http", "https"} {
			site, _ := serveRaw(t, scheme, answer, false)
			if body, err := get(newRoute(t, site, nil).Transport(), site); body != "teas" || err != nil {
				t.Errorf("%s over %s: got %q, %v", name, scheme, body, err)
			}
		}
	}
}

func TestLengthsThatContradictEachOtherAreRefused(t *testing.T) {
	site, _ := serveRaw(t, "http", "HTTP/1.1 200 OK\r\nContent-Length: 3, 4\r\n\r\nteas", false)
	if body, err := get(newRoute(t, site, nil).Transport(), site); err == nil {
		t.Errorf("got %q", body)
	}
}

func TestEachHeadOfAConnectionIsRepairedAndNoBodyIs(t *testing.T) {
	body := strings.Repeat("HTTP/1.1 200 OK\r\nsloppy\r\n\r\n", 5000)
	site, connections := serveRaw(t, "http", fmt.Sprintf("HTTP/1.1 200 OK\r\nsloppy\r\nContent-Length: %d\r\n\r\n%s", len(body), body), true)
	transport := newRoute(t, site, nil).Transport()
	for range 3 {
		if got, err := get(transport, site); got != body {
			t.Fatalf("got %d bytes of %d: %v", len(got), len(body), err)
		}
	}
	if connections.Load() != 1 {
		t.Errorf("%d connections, want 1", connections.Load())
	}
}

// checkRepair checks that whatever lines stand in a head, its status and its well-formed fields are read.
func checkRepair(t interface{ Fatalf(string, ...any) }, lines string) {
	if strings.Contains(strings.ToLower(lines), "content-length") || strings.Contains(strings.ToLower(lines), "trailer") {
		return // such fields may rightly be refused
	}
	fields := strings.FieldsFunc(lines, func(r rune) bool { return r == '\n' })
	var repaired bytes.Buffer
	_ = repair(head{"HTTP/1.1 404 Not Found", append(fields, "X-Last-Field: caf\xe9")}).writeTo(&repaired)
	response, err := http.ReadResponse(bufio.NewReader(&repaired), nil)
	if err != nil {
		t.Fatalf("%q: %v", lines, err)
	}
	_ = response.Body.Close()
	last := response.Header.Values("X-Last-Field")
	if response.StatusCode != http.StatusNotFound || len(last) == 0 || last[len(last)-1] != "caf\xe9" {
		t.Fatalf("%q: got %d with %q", lines, response.StatusCode, response.Header)
	}
}

func TestAnyLinesAreRepaired(t *testing.T) {
	piece := rapid.SampledFrom([]string{"\n", "\r", " ", "\t", ":", ",", "X-A", "é", "\x00", "\xff", "Transfer-Encoding", "chunked"})
	property.Check(t, 300, func(t *rapid.T) { checkRepair(t, strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")) })
}

func FuzzRepair(f *testing.F) {
	f.Add("no colon\n\tfolded\nTransfer-Encoding : gzip, chunked")
	f.Fuzz(func(t *testing.T, lines string) { checkRepair(t, lines) })
}
