package engine

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/net/fetch"
	"github.com/pagedrain/pagedrain/internal/net/login"
	"github.com/pagedrain/pagedrain/internal/net/pace"
	"github.com/pagedrain/pagedrain/internal/net/route"
	"github.com/pagedrain/pagedrain/internal/profile/span"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// Visitor makes the visits to a site's lists. Those that go the same way share their connections and robots.txt.
type Visitor struct {
	job       Job
	addresses []string
	whole     *span.Range // if the lists are split
	rules     *transform.Rules
	access    source.Access
	pacer     *pace.Pacer
	chrome    *source.Seat

	mu   sync.Mutex
	ways map[string]way // by origin and proxy
}

type way struct {
	route  *route.Route
	client *fetch.Client
}

// NewVisitor returns the visitor for a job, which the caller must close.
func NewVisitor(job Job, pacer *pace.Pacer, chrome *source.Chrome) (_ *Visitor, err error) {
	site := job.Site
	v := &Visitor{job: job, addresses: site.Lists(), pacer: pacer, chrome: chrome.Seat(), ways: map[string]way{}}
	if site.Split != nil {
		v.whole = new(site.Split.Whole(cmp.Or(job.opened, time.Now()).In(site.Zone())))
	}
	spec := transform.Spec{Locale: site.Locale, Fields: site.Fields, Key: site.Key}
	if site.Detail != nil {
		spec.Detail = site.Detail.Fields
	}
	if v.rules, err = transform.Compile(spec); err != nil {
		return nil, err
	}
	v.access = source.Access{LoggedIn: site.LoggedIn, Steps: site.Steps(), Headers: map[string]string{}}
	if site.Auth != "" {
		if v.access.Login, err = login.Read(site.Auth); err != nil {
			return nil, err
		}
	}
	for name, value := range site.Headers {
		name = http.CanonicalHeaderKey(name)
		if name == "Cookie" {
			v.addCookies(value)
		} else {
			v.access.Headers[name] = value
		}
	}
	return v, nil
}

// addCookies makes a Cookie header part of the login, as Chrome sends only the cookies that it holds.
func (v *Visitor) addCookies(header string) {
	hosts := map[string]bool{}
	for _, address := range v.addresses {
		if parsed, err := url.Parse(address); err == nil {
			hosts[parsed.Hostname()] = true
		}
	}
	for host := range hosts {
		for pair := range strings.SplitSeq(header, ";") {
			if name, value, ok := strings.Cut(strings.TrimSpace(pair), "="); ok {
				v.access.Login.Cookies = append(v.access.Login.Cookies, browser.Cookie{Name: name, Value: value, Domain: host, Path: "/"})
			}
		}
	}
}

// Finder returns a finder for the whole of one of the site's lists, with a visit that the caller must close.
func (v *Visitor) Finder(list int) (discover.Finder, error) { return v.finder(list, v.whole) }

// finder is Finder for a part of the list, if that is split.
func (v *Visitor) finder(list int, part *span.Range) (discover.Finder, error) {
	site, address := v.job.Site, v.addresses[list]
	finder := discover.Finder{Mode: v.job.Mode, Card: site.Card, Link: site.More.Link, Key: site.Key, API: site.API}
	if part != nil {
		address = part.Fill(address)
	}
	var err error
	if part != nil && site.API != nil {
		if finder.API, err = site.APIFor(*part); err != nil {
			return finder, err
		}
	}
	way, err := v.wayTo(address, list)
	if err != nil {
		return finder, err
	}
	finder.Visit = &source.Visit{
		Access: v.access, Address: address, Route: way.route, Client: way.client.Fresh(), Chrome: v.chrome, Rules: v.rules,
		Moves: source.Moves{Click: site.More.Click, ScrollOnly: site.More.Scroll},
	}
	if site.API != nil {
		finder.Visit.Trust(site.API.URL)
	}
	return finder, nil
}

func (v *Visitor) wayTo(address string, list int) (way, error) {
	start, err := url.Parse(address)
	if err != nil {
		return way{}, err
	}
	var proxy *url.URL
	key := message.Origin(address)
	if proxies := v.job.Proxies; len(proxies) > 0 {
		proxy = proxies[list%len(proxies)]
		key += " " + proxy.String()
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if _, known := v.ways[key]; !known {
		to := route.New(start, proxy)
		v.ways[key] = way{to, fetch.New(fetch.Options{
			Route: to, Pacer: v.pacer, UserAgent: v.job.UserAgent, Delay: v.job.Delay, IgnoreRobots: v.job.Site.IgnoresRobots(),
			Cookies: login.Cookies(v.access.Login), OnAnswer: v.job.OnAnswer, PaceRobots: v.job.PaceRobots,
		})}
	}
	return v.ways[key], nil
}

// Close closes the connections.
func (v *Visitor) Close() {
	for _, way := range v.ways {
		way.route.Close()
	}
}
