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

// checkTimeout bounds a lookup that is made only to judge a name.
const checkTimeout = 3 * time.Second

// guarded reports whether private addresses are out of bounds. They are, unless the start is known to be private.
func (r *Route) guarded(ctx context.Context) bool {
	if r.proxy != nil {
		return !r.leadsInside(ctx, r.start)
	}
	ips, err := r.firstStartIPs(ctx)
	return err != nil || !allPrivate(ips)
}

// firstStartIPs never changes its answer, so DNS cannot turn the guard off later.
func (r *Route) firstStartIPs(ctx context.Context) ([]netip.Addr, error) {
	if r.startIPs.Load() == nil {
		ips, err := r.resolve(ctx, r.start)
		if err != nil {
			return nil, err
		}
		r.startIPs.CompareAndSwap(nil, &ips)
	}
	return *r.startIPs.Load(), nil
}

// permittedIPs returns the addresses of host that may be dialled: at least one, or an error.
func (r *Route) permittedIPs(ctx context.Context, host string) ([]netip.Addr, error) {
	host = canonical(host)
	if host == r.start {
		// A start that turned the guard off stays where it was. Otherwise a public site could
		// answer with a private address once, and be trusted from then on.
		if ips, err := r.firstStartIPs(ctx); err != nil || allPrivate(ips) {
			return ips, err
		}
	}
	ips, err := r.resolve(ctx, host)
	if err != nil || !r.guarded(ctx) {
		return ips, err
	}
	if allPrivate(ips) {
		return nil, unsafe(host)
	}
	return slices.DeleteFunc(ips, private), nil
}

// checkName is the guard behind a proxy, where the address really dialled is out of sight.
func (r *Route) checkName(ctx context.Context, host string) error {
	host = canonical(host)
	if host != r.start && r.leadsInside(ctx, host) && r.guarded(ctx) {
		return unsafe(host)
	}
	return nil
}

// leadsInside reports whether the proxy would find host at a private address, as far as can be told from here.
// A lookup shows the name to the local network, so it is made only if the proxy is on that network too,
// and never with socks5h, which asks for no local lookups.
func (r *Route) leadsInside(ctx context.Context, host string) bool {
	if looksPrivate(host) {
		return true
	}
	if r.proxy.Scheme == "socks5h" || !looksPrivate(canonical(r.proxy.Hostname())) {
		return false
	}
	verdict, known := r.privateName.Load(host)
	if !known {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), checkTimeout)
		defer cancel()
		ips, err := r.resolve(ctx, host) // may well fail: often only the proxy can see outside
		inside := slices.ContainsFunc(ips, private)
		if host == r.start {
			inside = allPrivate(ips)
		}
		verdict, _ = r.privateName.LoadOrStore(host, err == nil && inside)
	}
	return verdict == true
}

// resolve returns at least one address, in a slice that the caller may change, or an error.
func (r *Route) resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	if ips := literal(host); ips != nil {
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
	return !slices.ContainsFunc(ips, func(ip netip.Addr) bool { return !private(ip) })
}

func unsafe(host string) error {
	return hint.Wrap(cause.Unsafe.Errorf("the list starts on a public address and leads to %s, which is private", host),
		"a public site is never followed into a private network; if that host is yours, start the list there")
}
