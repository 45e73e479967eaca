package route

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"
)

// absoluteForm matches a request line as it is sent to a proxy, such as "GET http://shop.example/list HTTP/1.1".
var absoluteForm = regexp.MustCompile(`^(\S+) ((?i:http)://[^/?\s]+)(\S*) (\S+)$`)

// forward carries out a request that a client has sent to a [Forwarder].
func (r *Route) forward(ctx context.Context, client net.Conn, request head) error {
	if words := strings.Fields(request.startLine); len(words) == 3 && words[0] == http.MethodConnect {
		return r.forwardTunnel(ctx, client, words[1])
	}
	upstream, request, err := r.dialFor(ctx, request)
	if err != nil {
		return err
	}
	// With one request a connection, bodies pass as plain bytes and their framing is never touched.
	if request.get("Upgrade") == "" {
		request = request.withConnectionClose()
	}
	return splice(ctx, client, upstream, request.writeTo, func() error { return r.relayResponse(client, newBufferedConn(upstream)) })
}

func (r *Route) forwardTunnel(ctx context.Context, client net.Conn, address string) error {
	upstream, err := r.dial(ctx, address)
	if err != nil {
		return err
	}
	return splice(ctx, client, upstream, func(io.Writer) error { return nil }, func() error {
		if err := (head{startLine: "HTTP/1.1 200 Connection established"}).writeTo(client); err != nil {
			return err
		}
		_, err := io.Copy(client, upstream)
		return err
	})
}

// dialFor connects to the next hop of a plain-http request, which is the HTTP proxy or else the site. It returns the
// request in the form that this hop expects.
func (r *Route) dialFor(ctx context.Context, request head) (net.Conn, head, error) {
	parts := absoluteForm.FindStringSubmatch(request.startLine)
	if parts == nil {
		return nil, head{}, errors.New("not a request for a proxy")
	}
	method, origin, target, version := parts[1], parts[2], parts[3], parts[4]
	site, err := url.Parse(origin)
	if err != nil {
		return nil, head{}, err
	}
	if r.hasHTTPProxy() {
		if err := r.checkName(ctx, site.Hostname()); err != nil {
			return nil, head{}, err
		}
		conn, err := r.dialProxy(ctx)
		return conn, r.withProxyAuth(request), err
	}
	request.startLine = method + " /" + strings.TrimPrefix(target, "/") + " " + version
	conn, err := r.dial(ctx, hostPort(site))
	return conn, request, err
}

// relayResponse streams the response to a plain-http request to the client, including any 1xx responses before it.
func (r *Route) relayResponse(client io.Writer, upstream bufferedConn) error {
	for final := false; !final; {
		response, err := readHead(upstream.reader)
		status := response.status()
		switch {
		case err != nil && r.hasHTTPProxy() && !errors.Is(err, net.ErrClosed):
			return r.proxyFailure(err)
		case err != nil:
			return err
		case status == http.StatusProxyAuthRequired && r.hasHTTPProxy():
			return r.proxyFailure(errProxyAuth)
		case status == http.StatusProxyAuthRequired:
			return errors.New("a site poses as a proxy")
		case status == http.StatusSwitchingProtocols:
			final = true
		case status/100 != 1:
			final = true
			response = response.withConnectionClose()
		}
		if err := response.writeTo(client); err != nil {
			return err
		}
	}
	_, err := io.Copy(client, upstream)
	return err
}

// splice copies in both directions. It calls sendHead and then copies the client's bytes upstream, while receive passes
// the response back. When either side ends, splice closes upstream and returns receive's error.
func splice(ctx context.Context, client, upstream net.Conn, sendHead func(io.Writer) error, receive func() error) error {
	hangUp := func() { _ = upstream.Close() }
	defer context.AfterFunc(ctx, hangUp)()
	var sending sync.WaitGroup
	sending.Go(func() {
		if sendHead(upstream) == nil {
			_, _ = io.Copy(upstream, client)
		}
		// A site may stop reading and still respond, so do not hang up before the client does.
		_, _ = io.Copy(io.Discard, client)
		hangUp()
	})
	err := receive()
	hangUp()
	_ = client.SetReadDeadline(time.Now()) // unblocks the sending goroutine
	sending.Wait()
	return err
}
