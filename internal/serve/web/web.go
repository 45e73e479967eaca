// Package web serves the daemon's JSON API and HTML pages. Start with [Listen] and [Serve]; the method routes lists
// every endpoint. Pages are rendered on the server, and show scraped content only as escaped text. The package keeps no
// state of its own: it asks package daemon for everything.
package web

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/net/netutil"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/serve/daemon"
)

const (
	requestTimeout  = time.Minute
	maxRequestBytes = 32 << 10 // for the headers, and again for the body
	maxConnections  = 512
	maxExports      = 4 // each holds a connection to the database
)

// ErrAddress is wrapped by the error for an address that is invalid, or that is unsafe to listen on without a token.
var ErrAddress = errors.New("refusing to listen")

// Listen listens on host:port. Without a token, it accepts only a loopback address.
func Listen(address, token string) (net.Listener, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, hint.Wrap(fmt.Errorf("%w: %w", ErrAddress, err), "give --listen a host and a port, such as 127.0.0.1:8473")
	}
	if token == "" && !resolved.IP.IsLoopback() {
		return nil, hint.Wrap(fmt.Errorf("%w on %s without a token: it is not a loopback address", ErrAddress, address),
			"set PAGEDRAIN_TOKEN or --token to a long random text, such as that of: openssl rand -hex 24")
	}
	listener, err := net.ListenTCP("tcp", resolved)
	if err != nil {
		return nil, hint.Wrap(err, "stop what listens there, or give --listen another port")
	}
	return netutil.LimitListener(listener, maxConnections), nil
}

// Serve serves a daemon's API and pages until ctx ends. If token is not empty, clients must present it.
func Serve(ctx context.Context, listener net.Listener, d *daemon.Daemon, token string) error {
	server := &http.Server{
		Handler:           newServer(d, token).handler(),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       20 * time.Second,
		WriteTimeout:      requestTimeout + 5*time.Second, // leaves time to report a timeout to the client
		IdleTimeout:       time.Minute,
		MaxHeaderBytes:    maxRequestBytes,
		ErrorLog:          slog.NewLogLogger(d.Log.Handler(), slog.LevelWarn),
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	ended := make(chan error, 1)
	go func() { ended <- server.Serve(listener) }()
	select {
	case err := <-ended:
		return errors.Join(err, server.Close())
	case <-ctx.Done():
	}
	stopping, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	if server.Shutdown(stopping) != nil {
		_ = server.Close() // drops the clients that are still reading
	}
	if err := <-ended; !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

type server struct {
	daemon      *daemon.Daemon
	token       string
	pages       templates
	exportSlots chan struct{}
}

func newServer(d *daemon.Daemon, token string) *server {
	return &server{daemon: d, token: token, pages: parseTemplates(d.Edit), exportSlots: make(chan struct{}, maxExports)}
}

func (s *server) handler() http.Handler {
	mux := http.NewServeMux()
	unrouted := route{pattern: "/", handle: func(w http.ResponseWriter, r *http.Request) error { return noRoute(mux, w, r) }}
	for _, route := range append(s.routes(), unrouted) {
		mux.HandleFunc(route.pattern, func(w http.ResponseWriter, r *http.Request) {
			ctx, cancel := context.WithTimeout(r.Context(), max(route.timeout, requestTimeout))
			defer cancel()
			r = r.WithContext(ctx)
			r.Body = http.MaxBytesReader(w, r.Body, route.bodyLimit())
			setSecurityHeaders(w.Header())
			err := s.admit(r, route)
			if err == nil {
				err = route.handle(w, r)
			}
			if err != nil {
				s.fail(w, r, err)
			}
		})
	}
	return mux
}

func (s *server) health(w http.ResponseWriter, r *http.Request) error {
	if err := s.daemon.Healthy(r.Context()); err != nil {
		return problem{http.StatusServiceUnavailable, "the database cannot be read"}
	}
	return sendJSON(w, http.StatusOK, map[string]string{"status": "ok"})
}

func (s *server) metrics(w http.ResponseWriter, r *http.Request) error {
	s.daemon.Metrics().ServeHTTP(w, r)
	return nil
}

func sendStatic(w http.ResponseWriter, r *http.Request) error {
	static, _ := fs.Sub(files, "static") // the name is valid
	http.ServeFileFS(w, r, static, r.PathValue("name"))
	return nil
}
