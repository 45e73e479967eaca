package route

import (
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
)

func forward(t *testing.T, r *Route) *Forwarder {
	f, err := r.Forward()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(f.Close)
	return f
}

// through returns a client of f that stands for Chrome.
func through(t *testing.T, f *Forwarder) *http.Transport {
	proxy := parse(f.Address)
	proxy.User = url.UserPassword(f.User, f.Password)
	transport := &http.Transport{Proxy: http.ProxyURL(proxy), TLSClientConfig: &tls.Config{RootCAs: f.route.roots}, ForceAttemptHTTP2: true}
	t.Cleanup(transport.CloseIdleConnections)
	return transport
}

// ask sends f a request line with its credentials, and then the rest of the request.
func ask(t *testing.T, f *Forwarder, line, rest string) bufferedConn {
	conn, err := dialLoopback(parse(f.Address).Host)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	_, _ = fmt.Fprintf(conn, "%s HTTP/1.1\r\nProxy-Authorization: %s\r\n%s", line, basicAuth(f.User, f.Password), rest)
	return newBufferedConn(conn)
}

func expect(t *testing.T, conn io.Reader, want string) {
	t.Helper()
	got := make([]byte, len(want))
	if _, err := io.ReadFull(conn, got); err != nil || string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestForwarderDemandsItsOwnCredentials(t *testing.T) {
	site := listen(t, func(bufferedConn) { t.Error("the site was reached") })
	r := newRoute(t, "http://"+site, nil)
	f, other := forward(t, r), forward(t, r)
	for _, line := range []string{"GET http://" + site + "/", "CONNECT " + site} {
		expect(t, ask(t, &Forwarder{Address: f.Address}, line, "\r\n"), authChallenge)
		expect(t, ask(t, &Forwarder{Address: f.Address, User: other.User, Password: other.Password}, line, "\r\n"), authChallenge)
	}
}

func TestForwarderKeepsBytesAndStreams(t *testing.T) {
	const (
		target = "/100%/a|b?q=%zz;x&&"
		fields = "Host: shop\r\nzeta: 1\r\nX-ALPHA:  two \r\nCookie: a={\"b\": 1}\r\nContent-Length: 4\r\n"
		start  = "HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 Fine\r\nset-cookie: a=\"1\"\r\n"
	)
	seen := make(chan struct{})
	site := listen(t, func(conn bufferedConn) {
		expect(t, conn, "POST "+target+" HTTP/1.1\r\n"+fields+"Connection: close\r\n\r\nbody")
		_, _ = io.WriteString(conn, start+"Connection: keep-alive\r\n\r\nfirst")
		<-seen
		_, _ = io.WriteString(conn, "second")
	})
	conn := ask(t, forward(t, newRoute(t, "http://"+site, nil)), "POST http://"+site+target, "Proxy-Connection: keep-alive\r\n"+fields+"\r\nbody")
	expect(t, conn, start+"Connection: close\r\n\r\nfirst")
	close(seen)
	if rest, err := io.ReadAll(conn); err != nil || string(rest) != "second" {
		t.Errorf("got %q, %v", rest, err)
	}
}

func TestForwarderPassesUpgrades(t *testing.T) {
	const upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\n\r\n"
	site := listen(t, func(conn bufferedConn) {
		expect(t, conn, "GET /live HTTP/1.1\r\n"+upgrade)
		_, _ = io.WriteString(conn, "HTTP/1.1 101 Switching Protocols\r\n"+upgrade)
		_, _ = io.Copy(conn, conn)
	})
	conn := ask(t, forward(t, newRoute(t, "http://"+site, nil)), "GET http://"+site+"/live", upgrade)
	expect(t, conn, "HTTP/1.1 101 Switching Protocols\r\n"+upgrade)
	_, _ = io.WriteString(conn, "ping")
	expect(t, conn, "ping")
}

func TestForwarderHidesNoFailure(t *testing.T) {
	for name, answer := range map[string]string{
		"no answer":          "",
		"half a head":        "HTTP/1.1 200 OK\r\nContent-",
		"short of a length":  "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf",
		"short of a chunk":   "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n",
		"reset in the body":  "HTTP/1.1 200 OK\r\n\r\nhalf",
		"a site that is 407": authChallenge,
	} {
		site := "http://" + listen(t, func(conn bufferedConn) {
			_, _ = readHead(conn.reader)
			_, _ = io.WriteString(conn, answer)
			if strings.HasPrefix(name, "reset") {
				reset(conn.Conn)
			}
		})
		f := forward(t, newRoute(t, site, nil))
		if body, err := get(through(t, f), site); err == nil || f.Err() != nil {
			t.Errorf("%s: got %q, %v; the forwarder says %v", name, body, err, f.Err())
		}
	}
}

func TestForwarderIsGuarded(t *testing.T) {
	inside := listen(t, func(bufferedConn) { t.Error("the private site was reached") })
	for _, scheme := range []string{"http://", "https://"} {
		f := forward(t, newRoute(t, "https://203.0.113.7", nil))
		if _, err := get(through(t, f), scheme+inside); err == nil || cause.Of(f.Err()) != cause.Unsafe {
			t.Errorf("got %v; the forwarder says %v", err, f.Err())
		}
	}
}

func TestCloseEndsOpenConnections(t *testing.T) {
	site := listen(t, func(conn bufferedConn) { _, _ = io.Copy(conn, conn) })
	f := forward(t, newRoute(t, "http://"+site, nil))
	unfinished, tunnel := ask(t, f, "CONNECT "+site, ""), ask(t, f, "CONNECT "+site, "\r\nearly")
	expect(t, tunnel, "HTTP/1.1 200 Connection established\r\n\r\nearly")
	f.Close()
	for _, conn := range []bufferedConn{unfinished, tunnel} {
		if _, err := conn.reader.ReadByte(); err == nil {
			t.Error("a connection is still open")
		}
	}
}
