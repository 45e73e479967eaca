package fetch

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

func compress(data []byte, format string) []byte {
	var (
		out bytes.Buffer
		w   io.WriteCloser
	)
	switch format {
	case "gzip":
		w = gzip.NewWriter(&out)
	case "zlib":
		w = zlib.NewWriter(&out)
	case "flate":
		w, _ = flate.NewWriter(&out, flate.BestSpeed)
	case "br":
		w = brotli.NewWriter(&out)
	case "zstd":
		w, _ = zstd.NewWriter(&out)
	}
	_, _ = w.Write(data)
	_ = w.Close()
	return out.Bytes()
}

func encoded(encoding string, body []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", encoding)
		_, _ = w.Write(body)
	}
}

func TestEncodings(t *testing.T) {
	text := []byte(strings.Repeat("a record, ", 500))
	c := bareClient(t)
	for _, test := range []struct {
		encoding string
		body     []byte
	}{
		{"gzip", compress(text, "gzip")},
		{"br", compress(text, "br")},
		{"zstd", compress(text, "zstd")},
		{"deflate", compress(text, "zlib")},
		{"deflate", compress(text, "flate")},
		{"GZIP, br", compress(compress(text, "gzip"), "br")},
		{"x-gzip,\tbr", compress(compress(text, "gzip"), "br")},
	} {
		site := serve(t, encoded(test.encoding, test.body))
		if got := get(t, c, site); got != string(text) {
			t.Errorf("%s: got %.40q", test.encoding, got)
		}
		do(t, c, message.Request{Method: "HEAD", URL: site})
		for cut := 1; cut < len(test.body); cut++ {
			answer := &http.Response{Header: http.Header{"Content-Encoding": {test.encoding}}, Body: io.NopCloser(bytes.NewReader(test.body[:cut]))}
			if body, err := readWhole(answer); err == nil && !bytes.Equal(body, text) {
				t.Errorf("%s: the first %d of %d bytes pass for the whole", test.encoding, cut, len(test.body))
			}
		}
	}
	if got := get(t, c, serve(t, encoded("utf-8", text))); got != string(text) {
		t.Errorf("an unknown encoding gave %.40q", got)
	}
}

func TestTooLarge(t *testing.T) {
	mebibyte := make([]byte, 1<<20)
	for name, handler := range map[string]http.HandlerFunc{
		"bomb":      encoded("zstd", bytes.Repeat(compress(mebibyte, "zstd"), 1000)),
		"announced": raw("HTTP/1.1 200 OK\r\nContent-Length: " + strconv.Itoa(MaxBody+1) + "\r\n\r\n"),
		"endless": func(w http.ResponseWriter, r *http.Request) {
			for r.Context().Err() == nil {
				_, _ = w.Write(mebibyte)
			}
		},
	} {
		t.Run(name, func(t *testing.T) { _ = wantFailure(t, bareClient(t), serve(t, handler), cause.TooLarge) })
	}
}

func TestLimitsAreNamed(t *testing.T) {
	for want, test := range map[string]struct {
		handler http.HandlerFunc
		cause   cause.Cause
	}{
		"more than 4 times":  {encoded("gzip, gzip, gzip, gzip, gzip", []byte("x")), cause.Network},
		"more than 20 times": {http.RedirectHandler("/", http.StatusFound).ServeHTTP, cause.Server},
		"exceeded 1048576":   {raw("HTTP/1.1 200 OK\r\n" + strings.Repeat("X-Filler: 0123456789\r\n", 50_000) + "\r\n"), cause.Network},
	} {
		if err := wantFailure(t, bareClient(t), serve(t, test.handler), test.cause); !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSlowAnswersAreStopped(t *testing.T) {
	c := bareClient(t)
	c.timeout = 50 * time.Millisecond
	for _, handler := range []http.HandlerFunc{
		func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		func(w http.ResponseWriter, r *http.Request) {
			for ; r.Context().Err() == nil; time.Sleep(time.Millisecond) {
				_, _ = io.WriteString(w, " ")
				_ = http.NewResponseController(w).Flush()
			}
		},
	} {
		if err := wantFailure(t, c, serve(t, handler), cause.Network); errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%v passes for the caller's own deadline", err)
		}
	}
}
