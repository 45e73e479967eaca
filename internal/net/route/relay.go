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

var absoluteForm = regexp.MustCompile(`^(\S+) ((?i:http)://[^/?\s]+)(\S*) (\S+)$`)

// forward carries out a request that a client has sent to a [Forwarder].
func (r *Route) forward(ctx context.Context, client net.Conn, request head) error {
	if words := strings.Fields(request.first); len(words) == 3 && words[0] == http.MethodConnect {
		return r.forwardTunnel(ctx, client, words[1])
	}
	upstream, request, err := r.dialFor(ctx, request)
	if err != nil {
		return err
	}
	// With one request a connection, bodies pass as plain bytes and their framing is never touched.
	if request.get("Upgrade") == "" {
		request = request.closing()
	}
	return splice(ctx, client, upstream, request.writeTo, func() error { return r.passAnswer(client, buffer(upstream)) })
}

func (r *Route) forwardTunnel(ctx context.Context, client net.Conn, address string) error {
	upstream, err := r.dial(ctx, address)
	if err != nil {
		return err
	}
	return splice(ctx, client, upstream, func(io.Writer) error { return nil }, func() error {
		if err := (head{first: "HTTP/1.1 200 Connection established"}).writeTo(client); err != nil {
			return err
		}
		_, err := io.Copy(client, upstream)
		return err
	})
}

// dialFor connects to whoever takes a plain-http request, and returns the request in the form that they expect.
func (r *Route) dialFor(ctx context.Context, request head) (net.Conn, head, error) {
	parts := absoluteForm.FindStringSubmatch(request.first)
	if parts == nil {
		return nil, head{}, errors.New("not a request for a proxy")
	}
	method, origin, target, version := parts[1], parts[2], parts[3], parts[4]
	site, err := url.Parse(origin)
	if err != nil {
		return nil, head{}, err
	}
	if r.relays() {
		if err := r.checkName(ctx, site.Hostname()); err != nil {
			return nil, head{}, err
		}
		conn, err := r.dialProxy(ctx)
		return conn, r.withLogin(request), err
	}
	request.first = method + " /" + strings.TrimPrefix(target, "/") + " " + version
	conn, err := r.dial(ctx, hostPort(site))
	return conn, request, err
}

// passAnswer streams the answer to a plain-http request to the client.
func (r *Route) passAnswer(client io.Writer, upstream bufferedConn) error {
	for final := false; !final; {
		answer, err := readHead(upstream.reader)
		status := answer.status()
		switch {
		case err != nil && r.relays() && !errors.Is(err, net.ErrClosed):
			return r.proxyFailure(err)
		case err != nil:
			return err
		case status == http.StatusProxyAuthRequired && r.relays():
			return r.proxyFailure(errLogin)
		case status == http.StatusProxyAuthRequired:
			return errors.New("a site poses as a proxy")
		case status == http.StatusSwitchingProtocols:
			final = true
		case status/100 != 1:
			final = true
			answer = answer.closing()
		}
		if err := answer.writeTo(client); err != nil {
			return err
		}
	}
	_, err := io.Copy(client, upstream)
	return err
}

// splice sends upstream an opening and then all that the client says, while receive passes on what comes back.
// It ends when either side does, closes upstream, and returns receive's error.
func splice(ctx context.Context, client, upstream net.Conn, open func(io.Writer) error, receive func() error) error {
	hangUp := func() { _ = upstream.Close() }
	defer context.AfterFunc(ctx, hangUp)()
	var sending sync.WaitGroup
	sending.Go(func() {
		if open(upstream) == nil {
			_, _ = io.Copy(upstream, client)
		}
		// A site may stop reading and still answer, so only the client's end ends the exchange.
		_, _ = io.Copy(io.Discard, client)
		hangUp()
	})
	err := receive()
	hangUp()
	_ = client.SetReadDeadline(time.Now())
	sending.Wait()
	return err
}
