package route

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
)

// guardLookupTimeout limits a DNS lookup that is made only to check whether a name is private.
const guardLookupTimeout = 3 * time.Second

// guardIsOn reports whether private addresses are forbidden. They are, unless the list is known to start on one,
// and may do so.
func (r *Route) guardIsOn(ctx context.Context) bool {
	if r.PublicOnly {
		return true
	}
	if r.proxy != nil {
		return !r.resolvesToPrivate(ctx, r.startHost)
	}
	ips, err := r.firstStartIPs(ctx)
	return err != nil || !allPrivate(ips)
}

// isTrustedStart reports whether a canonical host is the one that the user has named, and so may be private.
func (r *Route) isTrustedStart(host string) bool { return host == r.startHost && !r.PublicOnly }

// firstStartIPs resolves the start host once and keeps the answer, so that DNS rebinding cannot turn the guard off
// later.
func (r *Route) firstStartIPs(ctx context.Context) ([]netip.Addr, error) {
	if r.startIPs.Load() == nil {
		ips, err := r.resolve(ctx, r.startHost)
		if err != nil {
			return nil, err
		}
		r.startIPs.CompareAndSwap(nil, &ips)
	}
	return *r.startIPs.Load(), nil
}

// permittedIPs returns the addresses of host that may be dialled: at least one, or an error.
func (r *Route) permittedIPs(ctx context.Context, host string) ([]netip.Addr, error) {
	host = canonicalHost(host)
	if r.isTrustedStart(host) {
		// A private start host is pinned to its first addresses. Otherwise a public site could resolve to a private
		// address once, to turn the guard off, and then serve its pages from its public address.
		if ips, err := r.firstStartIPs(ctx); err != nil || allPrivate(ips) {
			return ips, err
		}
	}
	ips, err := r.resolve(ctx, host)
	if err != nil || !r.guardIsOn(ctx) {
		return ips, err
	}
	if allPrivate(ips) {
		return nil, r.privateAddressError(host)
	}
	return slices.DeleteFunc(ips, isPrivate), nil
}

// checkName is the guard for use with a proxy. It can check only the name, as the proxy chooses the IP address.
func (r *Route) checkName(ctx context.Context, host string) error {
	host = canonicalHost(host)
	if !r.isTrustedStart(host) && r.resolvesToPrivate(ctx, host) && r.guardIsOn(ctx) {
		return r.privateAddressError(host)
	}
	return nil
}

// resolvesToPrivate guesses whether the proxy would resolve host to a private address. A lookup reveals the name to the
// local network, so it is made only if the proxy is on that network too, and never with socks5h, which asks for no
// local lookups.
func (r *Route) resolvesToPrivate(ctx context.Context, host string) bool {
	if looksPrivate(host) {
		return true
	}
	if r.proxy.Scheme == "socks5h" || !looksPrivate(canonicalHost(r.proxy.Hostname())) {
		return false
	}
	cached, known := r.isPrivateByHost.Load(host)
	if !known {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), guardLookupTimeout)
		defer cancel()
		ips, err := r.resolve(ctx, host) // may well fail: often only the proxy can see outside
		private := slices.ContainsFunc(ips, isPrivate)
		if r.isTrustedStart(host) {
			private = allPrivate(ips)
		}
		cached, _ = r.isPrivateByHost.LoadOrStore(host, err == nil && private)
	}
	return cached == true
}

// resolve returns at least one address, in a slice that the caller may change, or an error.
func (r *Route) resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	if ips := literalIPs(host); ips != nil {
		return slices.Clone(ips), nil
	}
	found, err := r.lookup(ctx, "ip", host)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, &net.DNSError{Err: "no such host", Name: host, IsNotFound: true}
	}
	ips := make([]netip.Addr, len(found))
	for i, ip := range found {
		ips[i] = ip.Unmap()
	}
	return ips, nil
}

func allPrivate(ips []netip.Addr) bool {
	return !slices.ContainsFunc(ips, func(ip netip.Addr) bool { return !isPrivate(ip) })
}

func (r *Route) privateAddressError(host string) error {
	if r.PublicOnly {
		return hint.Wrap(cause.Unsafe.Errorf("%s is a private address, and only public ones may be opened", host),
			"whoever starts the server can permit private addresses with "+hint.AllowPrivate)
	}
	return hint.Wrap(cause.Unsafe.Errorf("the list starts on a public address and leads to %s, which is private", host),
		"a public site is never followed into a private network; if that host is yours, start the list there")
}
