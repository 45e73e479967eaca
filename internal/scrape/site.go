// Package scrape puts together what it takes to read a site's lists. Start with [NewSite].
//
// The work is done in the packages below it. [visit] does the I/O. [survey] and [discover] find a plan for a list.
// A [source] brings the list's batches by that plan, and [drain] reads them to the end.
package scrape

import (
	"sync"
	"time"

	"github.com/pagedrain/pagedrain/internal/api/filter"
	"github.com/pagedrain/pagedrain/internal/net/pace"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/profile/span"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/chrome"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

// Options say how a site is read this time, beyond what its profile says.
type Options struct {
	visit.Options
	Mode       source.Mode
	List       int       // which of the page's lists to take, from 1; 0 for the likeliest
	Rediscover bool      // use no stored plan
	Today      time.Time // for a split list whose range ends today
}

// Site is one site, ready to be read. Its lists share their connections, their keys and what discovery has learned.
type Site struct {
	Profile   profile.Profile
	Addresses []string    // of its lists
	Whole     *span.Range // nil unless the lists are split
	Rules     *transform.Rules
	Mask      secret.Mask // for the credentials in its addresses

	options Options
	visitor *visit.Visitor
	plans   discover.PlanCache
	tokens  sync.Map // the latest recipe.Session of each list, by its number, so that its parts need not open the page for one

	// discovering lets one list discover at a time, so that all agree on their keys and can use each other's plans.
	// It guards the fields below it.
	discovering sync.Mutex
	keys        *record.Scheme             // that a list with no stored plan is to have
	samples     *transform.Samples         // for the profile's api section
	parameters  map[int][]filter.Parameter // what the controls of each list's page have shown, by the list's number
}

// NewSite returns a site, which the caller must close.
func NewSite(site profile.Profile, options Options, pacer *pace.Pacer, pool *chrome.Pool) (_ *Site, err error) {
	s := &Site{Profile: site, Addresses: site.Lists(), Mask: site.Mask(), options: options, parameters: map[int][]filter.Parameter{}}
	if site.Split != nil {
		s.Whole = new(site.Split.Whole(options.Today.In(site.Zone())))
	}
	spec := transform.Spec{Locale: site.Locale, Fields: site.Fields, Key: site.Key}
	if site.Detail != nil {
		spec.Detail = site.Detail.Fields
	}
	if s.Rules, err = transform.Compile(spec); err != nil {
		return nil, err
	}
	if s.visitor, err = visit.NewVisitor(site, options.Options, pacer, pool); err != nil {
		return nil, err
	}
	return s, nil
}

// Close closes the site's connections.
func (s *Site) Close() { s.visitor.Close() }

// Access returns the site's login, headers and steps.
func (s *Site) Access() visit.Access { return s.visitor.Access }

// PinKeys gives the site the keys that its lists are to have, unless it has some.
func (s *Site) PinKeys(keys *record.Scheme) {
	s.discovering.Lock()
	defer s.discovering.Unlock()
	if s.keys == nil {
		s.keys = keys
	}
}

// HasKeys reports whether the site's keys are settled. Until they are, two processes might choose different ones.
func (s *Site) HasKeys() bool {
	s.discovering.Lock()
	defer s.discovering.Unlock()
	return s.keys != nil
}

// Finder returns a finder for the whole of one of the site's lists. The caller must close its visit.
func (s *Site) Finder(list int) (*discover.Finder, error) { return s.finder(list, s.Whole) }

// finder is Finder for a part of the list, if that is split.
func (s *Site) finder(list int, part *span.Range) (_ *discover.Finder, err error) {
	site, address := s.Profile, s.Addresses[list]
	finder := &discover.Finder{
		Settings: source.Settings{
			Rules: s.Rules, Click: site.More.Click, Link: site.More.Link, ScrollOnly: site.More.Scroll,
			IgnoreTotal: site.Total.Ignore, TotalSelector: site.Total.Selector,
		},
		Mode: s.options.Mode, Wanted: survey.Wanted{Card: site.Card, Alike: site.Alike, Number: s.options.List, Names: site.FoundNames()},
		Key: site.Key, API: site.API, CountsPages: len(s.Addresses) > len(site.URL),
	}
	finder.Wanted.Above, finder.Wanted.Version1 = s.Rules.SelectorsAbove(), s.Rules.WantsVersion1Keys()
	finder.SeveralLists = len(s.Addresses) > 1 || s.Whole != nil
	if part != nil {
		address = part.Fill(address)
	}
	if part != nil && site.API != nil {
		if finder.API, err = site.APIFor(*part); err != nil {
			return nil, err
		}
	}
	finder.Visit, err = s.visitor.Visit(list, address)
	return finder, err
}
