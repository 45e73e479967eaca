package route

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
)

const password = "s3cret/@ word"

func parse(address string) *url.URL {
	u, err := url.Parse(address)
	if err != nil {
		panic(err)
	}
	return u
}

// echo answers with the target that it was asked for.
func echo(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.RequestURI) }

func serve(t *testing.T, scheme string, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	if scheme == "https" {
		server.EnableHTTP2 = true
		server.StartTLS()
	} else {
		server.Start()
	}
	t.Cleanup(server.Close)
	return server
}

// listen serves bare connections, and returns its host:port.
func listen(t *testing.T, handle func(bufferedConn)) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	var group sync.WaitGroup
	t.Cleanup(func() { _ = listener.Close(); group.Wait() })
	group.Go(func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			context.AfterFunc(t.Context(), func() { _ = conn.Close() })
			group.Go(func() { handle(newBufferedConn(conn)); _ = conn.Close() })
		}
	})
	return listener.Addr().String()
}

// dialLoopback is the only way out of a test.
func dialLoopback(address string) (net.Conn, error) {
	if ip, err := netip.ParseAddrPort(address); err != nil || !ip.Addr().IsLoopback() {
		return nil, fmt.Errorf("%s is not on loopback", address)
	}
	return net.Dial("tcp", address)
}

// newRoute returns a route that trusts the test servers, knows no names, and stays on loopback.
func newRoute(t *testing.T, start string, proxy *url.URL) *Route {
	r := New(parse(start), proxy)
	t.Cleanup(r.Close)
	trust := serve(t, "https", echo).Client().Transport.(*http.Transport).TLSClientConfig
	r.roots = trust.RootCAs
	r.connect = func(_ context.Context, _, address string) (net.Conn, error) { return dialLoopback(address) }
	r.lookup = func(_ context.Context, _, host string) ([]netip.Addr, error) {
		return nil, &net.DNSError{Err: "no such host", Name: host, IsNotFound: true}
	}
	return r
}

func get(transport http.RoundTripper, address string) (string, error) {
	response, err := transport.RoundTrip(&http.Request{URL: parse(address), Header: http.Header{}})
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

// A testProxy demands a password, and counts what it lets through.
type testProxy struct {
	url               *url.URL
	tunnels, requests atomic.Int32
}

func startProxy(t *testing.T, scheme string) *testProxy {
	p := &testProxy{url: &url.URL{Scheme: scheme, User: url.UserPassword("ada", password)}}
	if scheme == "http" || scheme == "https" {
		p.url.Host = serve(t, scheme, p.serveHTTP).Listener.Addr().String()
	} else {
		p.url.Host = listen(t, p.serveSOCKS)
	}
	return p
}

func (p *testProxy) serveHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Proxy-Authorization") != basicAuth("ada", password) {
		w.WriteHeader(http.StatusProxyAuthRequired)
		return
	}
	site, err := dialLoopback(r.Host)
	if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	client, _, _ := http.NewResponseController(w).Hijack()
	if r.Method == http.MethodConnect {
		p.tunnels.Add(1)
		_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
	} else {
		p.requests.Add(1)
		_, _ = fmt.Fprintf(site, "GET %s HTTP/1.0\r\nHost: %s\r\n\r\n", r.RequestURI[len("http://"+r.Host):], r.Host)
	}
	join(client, site)
}

func (p *testProxy) serveSOCKS(client bufferedConn) {
	read := func(n byte) []byte {
		bytes := make([]byte, n)
		_, _ = io.ReadFull(client, bytes)
		return bytes
	}
	read(read(2)[1])
	_, _ = client.Write([]byte{5, 2})
	if user, secret := string(read(read(2)[1])), string(read(read(1)[0])); user != "ada" || secret != password {
		_, _ = client.Write([]byte{1, 1})
		return
	}
	_, _ = client.Write([]byte{1, 0})
	host := "127.0.0.1" // for every name
	if read(4)[3] == 1 {
		host = net.IP(read(4)).String()
	} else {
		read(read(1)[0])
	}
	port := read(2)
	site, err := dialLoopback(net.JoinHostPort(host, strconv.Itoa(int(port[0])<<8|int(port[1]))))
	if err != nil {
		return
	}
	p.tunnels.Add(1)
	_, _ = client.Write([]byte{5, 0, 0, 1, 0, 0, 0, 0, 0, 0})
	join(client, site)
}

func join(a, b net.Conn) {
	var group sync.WaitGroup
	group.Go(func() { _, _ = io.Copy(a, b); _ = a.Close() })
	group.Go(func() { _, _ = io.Copy(b, a); _ = b.Close() })
	group.Wait()
}
