// Package visit does all the I/O with a site: plain requests, and tabs in Chrome.
//
// Start with [NewVisitor], which gives a [Visit] for each list. A visit says where the list is and how it is reached.
// What the site hands out, such as cookies and tokens, belongs to a [Session], of which a visit can have several.
// The package knows nothing of cards or records.
package visit

import (
	"context"
	"net/url"
	"sync"
	"sync/atomic"

	"github.com/pagedrain/pagedrain/internal/net/fetch"
	"github.com/pagedrain/pagedrain/internal/net/route"
	"github.com/pagedrain/pagedrain/internal/scrape/chrome"
)

// Visit is the way to one list.
type Visit struct {
	Access
	Address string
	// OnActivity, if set, is told what the visit is about to do. It may be called from several goroutines at once.
	OnActivity func(Activity)

	namedAPI string        // the origin of the API that the profile describes, or ""
	client   *fetch.Client // sends nothing itself: each session has a copy with its own cookies
	seat     *chrome.Seat
	proxy    *chromeProxy
	page     *sendingPage
	trail    *trail
	// sawMember is set once a served page has shown the sign of a login. Until then, that sign may be drawn by a script.
	sawMember *atomic.Bool
}

// Close stops what the visit has started.
func (v *Visit) Close() {
	v.page.close()
	v.proxy.close()
}

// A chromeProxy makes Chrome take the same route as the visit's plain requests: through the user's proxy, and
// under the rule against private addresses. Its forwarder is started for the first tab that needs one.
type chromeProxy struct {
	route *route.Route

	mu        sync.Mutex
	forwarder *route.Forwarder
}

// address returns the proxy for a tab, or nil if Chrome may connect directly.
func (p *chromeProxy) address(ctx context.Context) (_ *url.URL, err error) {
	if p.route.Direct(ctx) {
		return nil, nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.forwarder == nil {
		if p.forwarder, err = p.route.Forward(); err != nil {
			return nil, err
		}
	}
	address, err := url.Parse(p.forwarder.Address)
	if err != nil {
		return nil, err
	}
	address.User = url.UserPassword(p.forwarder.User, p.forwarder.Password)
	return address, nil
}

// refusal returns why the forwarder has stopped a connection, or nil. Chrome itself sees only a failed request.
func (p *chromeProxy) refusal() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.forwarder == nil {
		return nil
	}
	return p.forwarder.Err()
}

func (p *chromeProxy) close() {
	if p.forwarder != nil {
		p.forwarder.Close()
	}
}
