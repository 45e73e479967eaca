// Package message holds HTTP requests and responses as plain data, and reads what they say: their text, their links,
// and what went wrong. Start with [Request] and [Response]. It sends nothing; package fetch does.
package message

import (
	"maps"
	"mime"
	"net/http"
	"strings"
)

// Request is what to send. Its address and body are kept byte for byte.
type Request struct {
	Method  string            `json:"method,omitempty" yaml:"method,omitempty"` // GET if empty
	URL     string            `json:"url" yaml:"url"`
	Headers map[string]string `json:"headers,omitempty" yaml:"headers,omitempty"` // by canonical name
	Body    string            `json:"body,omitempty" yaml:"body,omitempty"`
}

// Clone returns a copy whose headers can be written to.
func (r Request) Clone() Request {
	headers := make(map[string]string, len(r.Headers)+1)
	maps.Copy(headers, r.Headers)
	r.Headers = headers
	return r
}

// Response is an HTTP response with its whole body.
type Response struct {
	URL    string // after redirects
	Status int
	Header http.Header
	Body   []byte // decompressed, in the charset that the server used
}

// MediaType is the content type without its parameters, in lower case.
func (r Response) MediaType() string {
	mediaType, _, _ := strings.Cut(r.Header.Get("Content-Type"), ";")
	return strings.ToLower(strings.TrimSpace(mediaType))
}

// IsDownload reports whether a browser would save the answer, or show it as something other than a page.
func (r Response) IsDownload() bool {
	disposition, _, _ := mime.ParseMediaType(r.Header.Get("Content-Disposition"))
	mediaType := r.MediaType()
	if mediaType == "" {
		mediaType = http.DetectContentType(r.Body)
	}
	showsAsPage := strings.Contains(mediaType, "html") || strings.HasPrefix(mediaType, "text/plain")
	return disposition == "attachment" || !showsAsPage
}
