package fetch

import (
	"bytes"
	"context"
	"io"
	"net/http"

	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// A Carrier takes a request to its server in place of the client's own connections, as a page in a browser can.
// It follows no redirect, and returns the body decompressed. If the body is incomplete or too large, it returns
// the response's status and header together with the error.
type Carrier func(context.Context, message.Request) (message.Response, error)

// DoVia is like [Client.Do], but has a carrier take the requests to one origin. All the client's rules still hold.
func (c *Client) DoVia(ctx context.Context, carrier Carrier, origin string, request message.Request) (message.Response, error) {
	via := *c
	via.transport = carrierTransport{carrier, origin, c.transport}
	// robots.txt is still fetched over the client's own connections.
	response, err := via.follow(ctx, request, policy{admit: c.admit, read: readWhole})
	return response, preferContextError(ctx, err)
}

type carrierTransport struct {
	carrier   Carrier
	origin    string
	elsewhere http.RoundTripper
}

func (t carrierTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	address := target{url: request.URL}.address()
	if message.Origin(address) != t.origin {
		return t.elsewhere.RoundTrip(request)
	}
	carried := message.Request{Method: request.Method, URL: address, Headers: map[string]string{}}
	for name := range request.Header {
		carried.Headers[name] = request.Header.Get(name)
	}
	if request.Body != nil {
		body, _ := io.ReadAll(request.Body) // it is read from memory
		carried.Body = string(body)
	}
	response, err := t.carrier(request.Context(), carried)
	if response.Status == 0 {
		return nil, err
	}
	var body io.Reader = bytes.NewReader(response.Body)
	if err != nil {
		body = failingReader{err}
	}
	header := response.Header.Clone()
	header.Del("Content-Encoding")
	return &http.Response{StatusCode: response.Status, Header: header, Body: io.NopCloser(body), Request: request}, nil
}

type failingReader struct{ err error }

func (r failingReader) Read([]byte) (int, error) { return 0, r.err }
