package route

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
)

const (
	authChallenge = "HTTP/1.1 407 Proxy Authentication Required\r\n" +
		"Proxy-Authenticate: Basic realm=\"pagedrain\"\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
	// idleTimeout is how long a connection may stay silent before its request. Chrome opens some in advance.
	idleTimeout = 5 * time.Minute
	acceptPause = 50 * time.Millisecond
)

// A Forwarder is an HTTP proxy on loopback that sends every request over a route. It puts Chrome behind the guard, and
// lets it use proxies that it cannot log in to by itself. It never sends an error page, which could be mistaken for the
// site's: on any failure, the client sees a dropped connection.
type Forwarder struct {
	Address        string // in the form http://127.0.0.1:port
	User, Password string // the Basic credentials that it demands

	route    *Route
	listener net.Listener
	cancel   context.CancelFunc
	running  sync.WaitGroup
	failure  atomic.Pointer[error]
}

// Forward starts a forwarder, which the caller must close.
func (r *Route) Forward() (*Forwarder, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("open a port on loopback for Chrome: %w", err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	f := &Forwarder{
		Address: "http://" + listener.Addr().String(), User: rand.Text(), Password: rand.Text(),
		route: r, listener: listener, cancel: cancel,
	}
	f.running.Go(func() { f.accept(ctx) })
	return f, nil
}

// Err returns the latest failure of the proxy or refusal by the guard, or nil.
func (f *Forwarder) Err() error {
	if err := f.failure.Load(); err != nil {
		return *err
	}
	return nil
}

// Close drops all connections, and returns when the forwarder has stopped.
func (f *Forwarder) Close() {
	f.cancel()
	_ = f.listener.Close()
	f.running.Wait()
}

func (f *Forwarder) accept(ctx context.Context) {
	for {
		conn, err := f.listener.Accept()
		switch {
		case err == nil:
			f.running.Go(func() { f.serve(ctx, conn) })
		case errors.Is(err, net.ErrClosed):
			return
		default:
			time.Sleep(acceptPause) // out of file descriptors, most likely
		}
	}
}

// serve handles a connection, which carries exactly one request.
func (f *Forwarder) serve(ctx context.Context, conn net.Conn) {
	defer context.AfterFunc(ctx, func() { reset(conn) })()
	err := f.handleRequest(ctx, newBufferedConn(conn))
	if err == nil {
		_ = conn.Close()
		return
	}
	if kind := cause.Of(err); ctx.Err() == nil && (kind == cause.Proxy || kind == cause.Unsafe) {
		f.failure.Store(&err)
	}
	reset(conn)
}

func (f *Forwarder) handleRequest(ctx context.Context, client bufferedConn) error {
	_ = client.SetReadDeadline(time.Now().Add(idleTimeout))
	request, err := readHead(client.reader)
	if err != nil {
		return err
	}
	if subtle.ConstantTimeCompare([]byte(request.get("Proxy-Authorization")), []byte(basicAuth(f.User, f.Password))) != 1 {
		if _, err := io.WriteString(client, authChallenge); err != nil {
			return err
		}
		// Closing with unread input would reset the connection, and the client might then lose the challenge.
		_, err := io.Copy(io.Discard, client)
		return err
	}
	_ = client.SetReadDeadline(time.Time{})
	return f.route.forward(ctx, client, request.without("Proxy-Authorization", "Proxy-Connection"))
}

// reset closes a connection with a TCP reset, so that the other side cannot mistake the close for the end of a body.
func reset(conn net.Conn) {
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.SetLinger(0)
	}
	_ = conn.Close()
}
