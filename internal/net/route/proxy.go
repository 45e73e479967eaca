package route

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/proxy"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
)

var errProxyAuth = errors.New("it refused the login (407 Proxy Authentication Required)")

// ParseProxy reads the address of an http, https, socks5 or socks5h proxy, with an optional user:password.
// A bare host:port means http. An error quotes no part of text, since any part may be a misplaced password.
func ParseProxy(text string) (*url.URL, error) {
	text = strings.TrimSpace(text)
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	u, err := url.Parse(text)
	var problem string
	switch {
	case err != nil:
		problem = "cannot be read"
	case defaultPorts[u.Scheme] == "":
		problem = "has a scheme other than http, https, socks5 and socks5h"
	case u.Hostname() == "":
		problem = "has no host"
	case strings.TrimPrefix(u.Path, "/") != "" || u.RawQuery != "" || u.Fragment != "":
		problem = "goes on after the host and port"
	case !validPort(u):
		problem = "has a port outside 1 to 65535"
	default:
		return &url.URL{Scheme: u.Scheme, User: u.User, Host: u.Host}, nil
	}
	return nil, hint.Wrap(cause.Proxy.Errorf("the proxy's address %s", problem),
		"write it as http://user:password@host:port or socks5://host:port; in a password, percent-encode / ? # and %")
}

func validPort(u *url.URL) bool {
	port, err := strconv.ParseUint(u.Port(), 10, 16)
	return u.Port() == "" || err == nil && port > 0
}

// hasHTTPProxy reports whether the proxy speaks HTTP(S), as opposed to SOCKS. Such a proxy gets plain-http requests in
// absolute form instead of through a tunnel, because many refuse CONNECT to port 80.
func (r *Route) hasHTTPProxy() bool {
	return r.proxy != nil && (r.proxy.Scheme == "http" || r.proxy.Scheme == "https")
}

// dialProxy connects to the proxy itself. The user chose its address, so the guard does not check it.
func (r *Route) dialProxy(ctx context.Context) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	conn, err := r.connect(ctx, "tcp", hostPort(r.proxy))
	if err != nil {
		return nil, r.proxyFailure(err)
	}
	if r.proxy.Scheme != "https" {
		return conn, nil
	}
	secure := tls.Client(conn, &tls.Config{ServerName: r.proxy.Hostname(), RootCAs: r.roots})
	if err := secure.HandshakeContext(ctx); err != nil {
		_ = conn.Close()
		return nil, r.proxyFailure(err)
	}
	return secure, nil
}

// tunnel asks the proxy for a connection to address. The proxy resolves the host name.
func (r *Route) tunnel(ctx context.Context, address string) (net.Conn, error) {
	conn, err := r.dialProxy(ctx)
	if err != nil {
		return nil, err
	}
	handshake := r.socksHandshake
	if r.hasHTTPProxy() {
		handshake = r.connectHandshake
	}
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	tunnel, err := handshake(conn, address)
	if !stop() {
		err = ctx.Err()
	}
	if err != nil {
		_ = conn.Close()
		return nil, r.proxyFailure(err)
	}
	return tunnel, nil
}

func (r *Route) connectHandshake(conn net.Conn, address string) (net.Conn, error) {
	request := head{startLine: "CONNECT " + address + " HTTP/1.1", fields: []string{"Host: " + address}}
	if err := r.withProxyAuth(request).writeTo(conn); err != nil {
		return nil, err
	}
	tunnel := newBufferedConn(conn)
	response, err := readHead(tunnel.reader)
	switch status := response.status(); {
	case err != nil:
		return nil, err
	case status == http.StatusProxyAuthRequired:
		return nil, errProxyAuth
	case status == 0:
		return nil, errors.New("its answer is not HTTP")
	case status/100 != 2:
		return nil, fmt.Errorf("it answered %d when asked for %s", status, address)
	}
	return tunnel, nil
}

func (r *Route) socksHandshake(conn net.Conn, address string) (net.Conn, error) {
	var auth *proxy.Auth
	if user := r.proxy.User; user != nil {
		password, _ := user.Password()
		auth = &proxy.Auth{User: user.Username(), Password: password}
	}
	dialer, err := proxy.SOCKS5("tcp", hostPort(r.proxy), auth, connectedDialer{conn})
	if err != nil {
		return nil, err
	}
	return dialer.Dial("tcp", address)
}

// withProxyAuth adds the proxy's credentials, if it has any.
func (r *Route) withProxyAuth(request head) head {
	if r.proxy.User == nil {
		return request
	}
	password, _ := r.proxy.User.Password()
	return request.with("Proxy-Authorization", basicAuth(r.proxy.User.Username(), password))
}

func (r *Route) proxyFailure(err error) error {
	if cause.Of(err) == cause.Proxy {
		return err
	}
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		err = failed.Err // the rest repeats the address
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("it closed the connection without an answer")
	}
	return hint.Wrap(cause.Proxy.Errorf("the proxy %s://%s failed: %w", r.proxy.Scheme, r.proxy.Host, err),
		"check the proxy's address, user name and password, and that it can reach the site")
}

func basicAuth(user, password string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
}

// A connectedDialer hands an existing connection to the SOCKS library, which expects to dial by itself.
type connectedDialer struct{ conn net.Conn }

func (d connectedDialer) Dial(_, _ string) (net.Conn, error) { return d.conn, nil }

// A bufferedConn can be read by lines first, without losing the bytes that follow them.
type bufferedConn struct {
	net.Conn
	reader *bufio.Reader
}

func newBufferedConn(conn net.Conn) bufferedConn { return bufferedConn{conn, bufio.NewReader(conn)} }

func (c bufferedConn) Read(p []byte) (int, error) { return c.reader.Read(p) }
