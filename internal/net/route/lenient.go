package route

import (
	"bytes"
	"net"
	"net/http"
	"net/http/httptrace"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"golang.org/x/net/http/httpguts"
)

// A lenientConn is an HTTP/1 connection that repairs the head of each response. Package net/http refuses a response
// for one malformed header line, which a browser skips, so the site's owner has never noticed it.
type lenientConn struct {
	bufferedConn
	headIsNext atomic.Bool
	repaired   bytes.Buffer // the part of a head that has not been read yet
}

func newLenientConn(conn net.Conn) *lenientConn {
	return &lenientConn{bufferedConn: newBufferedConn(conn)}
}

// withLenientHead tells the connection that will carry a request that the next bytes to arrive are a response's head.
// The connection cannot know that by itself without following the framing of every body.
func withLenientHead(request *http.Request) *http.Request {
	return request.WithContext(httptrace.WithClientTrace(request.Context(), &httptrace.ClientTrace{
		GotConn: func(info httptrace.GotConnInfo) {
			if conn, ok := info.Conn.(*lenientConn); ok {
				conn.headIsNext.Store(true)
			}
		},
	}))
}

func (c *lenientConn) Read(p []byte) (int, error) {
	if c.repaired.Len() > 0 {
		return c.repaired.Read(p)
	}
	// Package net/http already reads while the connection is idle, so wait for a byte before asking what it begins.
	if _, err := c.reader.Peek(1); err != nil {
		return 0, err
	}
	if !c.headIsNext.Load() {
		return c.reader.Read(p)
	}
	response, err := readHead(c.reader)
	if err != nil {
		return 0, err
	}
	response = repair(response)
	c.headIsNext.Store(response.isInterim())
	_ = response.writeTo(&c.repaired)
	return c.repaired.Read(p)
}

// statusLine matches the status lines that Chrome accepts: in any case, after up to four stray bytes such as a byte
// order mark, and with any spacing.
var statusLine = regexp.MustCompile(`^.{0,4}(?i:HTTP)/(\S*)\s+(\d{3})(?:\D|$)`)

// repair returns a response's head as Chrome understands it. What Chrome refuses too is left for net/http to refuse.
func repair(response head) head {
	parts := statusLine.FindStringSubmatch(response.startLine)
	if parts == nil {
		return response
	}
	version, status := "1.0", parts[2]
	if parts[1] >= "1.1" {
		version = "1.1"
	}
	repaired := head{startLine: "HTTP/" + version + " " + status}
	for _, field := range unfold(response.fields) {
		name, value, hasColon := strings.Cut(field, ":")
		name = strings.TrimRight(name, " \t")
		if hasColon && httpguts.ValidHeaderFieldName(name) {
			repaired.fields = append(repaired.fields, name+": "+cleanValue(value))
		}
	}
	return repairFraming(repaired)
}

// unfold joins each line that begins with white space to the line before it, which it continues.
func unfold(lines []string) []string {
	var fields []string
	for _, line := range lines {
		if isContinuation := strings.IndexAny(line, " \t") == 0; isContinuation && len(fields) > 0 {
			fields[len(fields)-1] += " " + strings.TrimLeft(line, " \t")
		} else {
			fields = append(fields, line)
		}
	}
	return fields
}

// cleanValue turns control characters into spaces. It goes by bytes, since a value need not be UTF-8.
func cleanValue(value string) string {
	clean := []byte(value)
	for i, b := range clean {
		if b < ' ' || b == '\x7f' {
			clean[i] = ' '
		}
	}
	return strings.Trim(string(clean), " ")
}

// repairFraming keeps the one header that says where the body ends. With none, it ends with the connection. Lengths
// that contradict each other are all kept, so that the response is refused.
func repairFraming(response head) head {
	isChunked := slices.ContainsFunc(response.list("Transfer-Encoding"), func(coding string) bool {
		return strings.EqualFold(coding, "chunked")
	})
	lengths := response.list("Content-Length")
	response = response.without("Transfer-Encoding", "Content-Length")
	if isChunked && strings.HasPrefix(response.startLine, "HTTP/1.1") {
		return response.with("Transfer-Encoding", "chunked")
	}
	for _, length := range lengths {
		if _, err := strconv.ParseUint(length, 10, 63); err == nil {
			response = response.with("Content-Length", length)
		}
	}
	return response
}
