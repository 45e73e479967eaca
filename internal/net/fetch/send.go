package fetch

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync/atomic"

	"github.com/pagedrain/pagedrain/internal/wire/message"
)

const defaultAccept = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"

// connectionHeaders describe the connection that a request was recorded on, and not the request.
var connectionHeaders = []string{
	"Host", "Content-Length", "Connection", "Keep-Alive", "Te", "Transfer-Encoding", "Upgrade",
	"Proxy-Authorization", "Proxy-Connection",
}

func replayableHeaders(request message.Request) http.Header {
	header := make(http.Header, len(request.Headers))
	for name, value := range request.Headers {
		if !strings.HasPrefix(name, ":") { // not an HTTP/2 pseudo-header
			header.Set(name, value)
		}
	}
	for _, name := range connectionHeaders {
		delete(header, name)
	}
	return header
}

// send makes one request, and passes its response to the cookie jar and the pacer.
func (c *Client) send(ctx context.Context, h hop, policy policy) (message.Response, error) {
	limited, cancel := context.WithTimeoutCause(ctx, c.timeout, timeoutError(h.to, c.timeout))
	defer cancel()
	limited, abort := context.WithCancelCause(limited)
	defer abort(nil)
	traced := beforeResend(limited, func() {
		if err := policy.admit(ctx, h.to); err != nil {
			abort(err)
		}
	})

	request := c.newRequest(h)
	if policy.cookieOrigin != "" && policy.cookieOrigin != h.to.origin {
		request.Header.Del("Cookie")
	}
	raw, err := c.transport.RoundTrip(request.WithContext(traced))
	if err != nil {
		if ctx.Err() == nil {
			c.options.OnAnswer(0)
		}
		return message.Response{}, cmp.Or(context.Cause(limited), sendError(h.to, err))
	}
	c.options.OnAnswer(raw.StatusCode)
	defer func() { _ = raw.Body.Close() }()
	response := message.Response{Status: raw.StatusCode, Header: raw.Header}
	c.jar.store(h.to, raw.Header)
	// Tell the pacer before reading the body, since a Retry-After counts even if the body is cut off.
	if err := c.options.Pacer.Observe(ctx, h.to.host(), response); err != nil {
		return message.Response{}, err
	}
	if redirectLocation(response.Status, response.Header) != "" {
		drainBody(raw)
		return response, nil
	}
	if response.Body, err = policy.read(raw); err != nil {
		return message.Response{}, cmp.Or(context.Cause(limited), readError(h.to, err))
	}
	return response, nil
}

func (c *Client) newRequest(h hop) *http.Request {
	request := &http.Request{Method: h.method, URL: h.to.url, Header: h.header.Clone()}
	if h.body != "" {
		request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(h.body)), nil }
		request.Body, _ = request.GetBody()
		request.ContentLength = int64(len(h.body))
	}
	header := request.Header
	header.Set("User-Agent", c.options.UserAgent)
	header.Set("Accept-Encoding", acceptEncoding)
	if header.Get("Accept") == "" {
		header.Set("Accept", defaultAccept)
	}
	if user := h.to.url.User; user != nil && header.Get("Authorization") == "" {
		password, _ := user.Password()
		request.SetBasicAuth(user.Username(), password)
	}
	cookies := c.jar.header(h.to, withLogin(header.Get("Cookie"), c.login.Cookies(h.to.url)))
	header.Del("Cookie")
	if cookies != "" {
		header.Set("Cookie", cookies)
	}
	return request
}

// beforeResend returns a context that calls wait before net/http resends a request, which it does by itself when a
// kept-alive connection drops. The site may have seen the first attempt, so the second must respect the rate limit too.
func beforeResend(ctx context.Context, wait func()) context.Context {
	var sent atomic.Bool
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		WroteHeaders: func() { sent.Store(true) },
		GetConn: func(string) {
			if sent.Swap(false) {
				wait()
			}
		},
	})
}
