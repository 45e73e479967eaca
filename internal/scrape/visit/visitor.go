package visit

import (
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pagedrain/pagedrain/internal/net/fetch"
	"github.com/pagedrain/pagedrain/internal/net/login"
	"github.com/pagedrain/pagedrain/internal/net/pace"
	"github.com/pagedrain/pagedrain/internal/net/route"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/scrape/chrome"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// Options say how pagedrain presents itself to a site. All are optional.
type Options struct {
	Delay      time.Duration
	UserAgent  string
	Proxies    []*url.URL       // one for each list, in turn
	PublicOnly bool             // see [route.Route]
	PaceRobots bool             // see [fetch.Options]
	OnAnswer   func(status int) // see [fetch.Options]
}

// Visitor makes the visits to one site. Lists with the same origin and proxy share their connections and robots.txt.
type Visitor struct {
	Access Access

	site    profile.Profile
	options Options
	pacer   *pace.Pacer
	seat    *chrome.Seat

	mu          sync.Mutex
	connections map[string]connection // by origin and proxy
}

type connection struct {
	route  *route.Route
	client *fetch.Client
}

// NewVisitor returns the visitor for a site. The caller must close it.
func NewVisitor(site profile.Profile, options Options, pacer *pace.Pacer, pool *chrome.Pool) (*Visitor, error) {
	access, err := accessOf(site)
	if err != nil {
		return nil, err
	}
	return &Visitor{Access: access, site: site, options: options, pacer: pacer, seat: pool.Seat(), connections: map[string]connection{}}, nil
}

// Visit begins a visit to an address, which is the site's list of that number or a part of it. The caller must close it.
func (v *Visitor) Visit(list int, address string) (*Visit, error) {
	shared, err := v.connect(list, address)
	if err != nil {
		return nil, err
	}
	visit := &Visit{
		Access: v.Access, Address: address, client: shared.client, seat: v.seat,
		proxy: &chromeProxy{route: shared.route}, page: &sendingPage{}, trail: &trail{}, sawMember: &atomic.Bool{},
	}
	if v.site.API != nil {
		visit.namedAPI = message.Origin(v.site.API.URL)
	}
	return visit, nil
}

func (v *Visitor) connect(list int, address string) (connection, error) {
	start, err := url.Parse(address)
	if err != nil {
		return connection{}, err
	}
	var proxy *url.URL
	key := message.Origin(address)
	if proxies := v.options.Proxies; len(proxies) > 0 {
		proxy = proxies[list%len(proxies)]
		key += " " + proxy.String()
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if _, known := v.connections[key]; !known {
		to := route.New(start, proxy)
		to.PublicOnly = v.options.PublicOnly
		v.connections[key] = connection{to, fetch.New(fetch.Options{
			Route: to, Pacer: v.pacer, UserAgent: v.options.UserAgent, Delay: v.options.Delay, IgnoreRobots: v.site.IgnoresRobots(),
			Cookies: login.Cookies(v.Access.Login), OnAnswer: v.options.OnAnswer, PaceRobots: v.options.PaceRobots,
		})}
	}
	return v.connections[key], nil
}

// Close closes the connections.
func (v *Visitor) Close() {
	for _, open := range v.connections {
		open.route.Close()
	}
}
