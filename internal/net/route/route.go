// Package route makes the outgoing connections. It sends them through the user's proxy if there is one, and its guard
// keeps a public site from leading to a private address (server-side request forgery).
//
// Start with [New]. Go's requests use [Route.Transport] and Chrome's use [Route.Forward], and both end in the same
// dialer. The transport accepts the servers that Chrome accepts: those with an old key exchange, a missing intermediate
// certificate or a malformed header. Rate limits and robots.txt are package fetch's job.
package route

import (
	"context"
	"crypto/x509"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	dialTimeout   = 30 * time.Second // for a lookup, a connection and a proxy's handshake together
	nextIPTimeout = 8 * time.Second  // for each of a host's IP addresses but the last
	tlsTimeout    = 30 * time.Second // includes downloading the certificates that a server leaves out
	headerTimeout = 60 * time.Second
)

// A Route makes the connections for one list. It is safe for concurrent use.
type Route struct {
	// PublicOnly keeps the guard on even for a list that starts on a private address. It is for an address from someone
	// who is not trusted with this machine's network. Set it before the route is used.
	PublicOnly bool

	startHost string   // the host that the list starts on
	proxy     *url.URL // or nil

	// The machine's network, for tests to replace.
	lookup  func(ctx context.Context, network, host string) ([]netip.Addr, error)
	connect func(ctx context.Context, network, address string) (net.Conn, error)
	roots   *x509.CertPool // nil for the system's

	startIPs        atomic.Pointer[[]netip.Addr] // the first answer that DNS gave for startHost
	isPrivateByHost sync.Map                     // caches resolvesToPrivate

	certificatesByAddress sync.Map // caches certificatesAt

	tunnelled *http.Transport // talks to sites, over dial
	relayed   *http.Transport // talks to an HTTP(S) proxy, in absolute form; nil without one
}

// New returns the route of a list that starts at start. The proxy is from [ParseProxy], or nil;
// the environment's proxy variables are ignored. New does no I/O.
func New(start, proxy *url.URL) *Route {
	r := &Route{
		startHost: canonicalHost(start.Hostname()),
		proxy:     proxy,
		lookup:    net.DefaultResolver.LookupNetIP,
		connect:   new(net.Dialer).DialContext,
	}
	r.tunnelled = newTransport(r.dial)
	r.tunnelled.DialTLSContext = func(ctx context.Context, _, address string) (net.Conn, error) { return r.dialTLS(ctx, address) }
	if r.hasHTTPProxy() {
		r.relayed = newTransport(func(ctx context.Context, _ string) (net.Conn, error) { return r.dialProxy(ctx) })
		// The scheme is http even for an HTTPS proxy, because dialProxy does the TLS.
		r.relayed.Proxy = http.ProxyURL(&url.URL{Scheme: "http", User: proxy.User, Host: hostPort(proxy)})
	}
	return r
}

// Direct reports whether there is no proxy and the guard is off, so that Chrome needs no [Forwarder].
func (r *Route) Direct(ctx context.Context) bool {
	return r.proxy == nil && !r.guardIsOn(ctx)
}

// Close drops the connections that were kept alive. Forwarders are closed by their owners.
func (r *Route) Close() {
	r.tunnelled.CloseIdleConnections()
	if r.relayed != nil {
		r.relayed.CloseIdleConnections()
	}
}

// dial connects to a site's host:port.
func (r *Route) dial(ctx context.Context, address string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	if r.proxy != nil {
		if err := r.checkName(ctx, host); err != nil {
			return nil, err
		}
		return r.tunnel(ctx, address)
	}
	ips, err := r.permittedIPs(ctx, host)
	if err != nil {
		return nil, err
	}
	return r.connectAny(ctx, ips, port)
}

// connectAny tries each IP address in turn. It does not dial by name, since a second lookup could give an address that
// the guard has not checked.
func (r *Route) connectAny(ctx context.Context, ips []netip.Addr, port string) (net.Conn, error) {
	// IPv4 goes first: where it is missing it fails at once, while a broken IPv6 tends to hang.
	ips = slices.SortedStableFunc(slices.Values(ips), func(a, b netip.Addr) int { return a.BitLen() - b.BitLen() })
	var firstErr error
	for i, ip := range ips {
		timeout := nextIPTimeout
		if i == len(ips)-1 {
			timeout = dialTimeout
		}
		ctx, cancel := context.WithTimeout(ctx, timeout)
		conn, err := r.connect(ctx, "tcp", net.JoinHostPort(ip.String(), port))
		cancel()
		if err == nil {
			return conn, nil
		}
		if firstErr == nil {
			firstErr = err
		}
	}
	return nil, firstErr
}

var defaultPorts = map[string]string{"http": "80", "https": "443", "socks5": "1080", "socks5h": "1080"}

func hostPort(u *url.URL) string {
	if u.Port() != "" {
		return u.Host
	}
	return net.JoinHostPort(u.Hostname(), defaultPorts[u.Scheme])
}
