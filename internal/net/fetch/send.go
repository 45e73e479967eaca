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

func ownHeaders(request message.Request) http.Header {
	header := make(http.Header, len(request.Headers))
	for name, value := range request.Headers {
		if !strings.HasPrefix(name, ":") {
			header.Set(name, value)
		}
	}
	for _, name := range connectionHeaders {
		delete(header, name)
	}
	return header
}

// send makes one request, and tells the jar and the pacer of its answer.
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

	answer, err := c.transport.RoundTrip(c.request(h).WithContext(traced))
	if err != nil {
		if ctx.Err() == nil {
			c.options.OnAnswer(0)
		}
		return message.Response{}, cmp.Or(context.Cause(limited), sendError(h.to, err))
	}
	c.options.OnAnswer(answer.StatusCode)
	defer func() { _ = answer.Body.Close() }()
	response := message.Response{Status: answer.StatusCode, Header: answer.Header}
	c.jar.store(h.to, answer.Header)
	// The pacer hears first, since a Retry-After counts even if the body is then cut.
	if err := c.options.Pacer.Observe(ctx, h.to.host(), response); err != nil {
		return message.Response{}, err
	}
	if redirection(response.Status, response.Header) != "" {
		discard(answer)
		return response, nil
	}
	if response.Body, err = policy.read(answer); err != nil {
		return message.Response{}, cmp.Or(context.Cause(limited), readError(h.to, err))
	}
	return response, nil
}

func (c *Client) request(h hop) *http.Request {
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

// beforeResend arranges for wait to be called before net/http sends a request again, as it does by itself when
// a kept-alive connection drops. The site may have seen the first one, so the second needs a turn of its own.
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
