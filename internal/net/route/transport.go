package route

import (
	"context"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
)

// Transport sends requests over the route. It keeps connections alive, speaks HTTP/2 and leaves compression
// to the caller. A URL's RawPath goes out as it is, even where net/http would escape it anew.
// A failing proxy is an error with [cause.Proxy], and a refusal by the guard one with [cause.Unsafe].
func (r *Route) Transport() http.RoundTripper { return transport{r} }

type transport struct{ *Route }

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	request = withLenientHead(request)
	if request.URL.Scheme != "http" || !t.hasHTTPProxy() {
		return t.tunnelled.RoundTrip(withRawPath(request, false))
	}
	if err := t.checkName(request.Context(), request.URL.Hostname()); err != nil {
		if request.Body != nil {
			_ = request.Body.Close()
		}
		return nil, err
	}
	response, err := t.relayed.RoundTrip(withRawPath(request, true))
	switch {
	case err == nil && response.StatusCode == http.StatusProxyAuthRequired:
		_ = response.Body.Close()
		return nil, t.proxyFailure(errProxyAuth)
	case err == nil, request.Context().Err() != nil:
		return response, err
	case os.IsTimeout(err) && cause.Of(err) != cause.Proxy:
		return nil, err // the proxy took the request, and is waiting for the site as we are
	}
	return nil, t.proxyFailure(err)
}

// withRawPath keeps net/http from rewriting a path with characters such as | and {, which browsers send as they are.
func withRawPath(request *http.Request, absoluteForm bool) *http.Request {
	u := *request.URL
	if u.RawPath == "" || u.RawPath == u.EscapedPath() || strings.ContainsFunc(u.RawPath, needsEscape) {
		return request
	}
	u.Opaque = u.RawPath
	if absoluteForm || strings.HasPrefix(u.RawPath, "//") {
		u.Opaque = "//" + u.Host + u.RawPath
	}
	request = request.WithContext(request.Context())
	request.URL = &u
	return request
}

func needsEscape(r rune) bool { return r <= ' ' || r > '~' }

func newTransport(dial func(ctx context.Context, address string) (net.Conn, error)) *http.Transport {
	return &http.Transport{
		DialContext: func(ctx context.Context, _, address string) (net.Conn, error) {
			conn, err := dial(ctx, address)
			if err != nil {
				return nil, err
			}
			return newLenientConn(conn), nil
		},
		ForceAttemptHTTP2:      true,
		HTTP2:                  &http.HTTP2Config{SendPingTimeout: 30 * time.Second}, // otherwise every retry would reuse a dead connection
		DisableCompression:     true,
		ResponseHeaderTimeout:  headerTimeout,
		MaxResponseHeaderBytes: maxHeadBytes,
		MaxIdleConnsPerHost:    32,
		IdleConnTimeout:        time.Minute,
		ReadBufferSize:         32 << 10,
	}
}
