package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/pager"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/netcapture"
)

// Feed is what is known of the calls that bring a list's cards. The zero value knows nothing.
type Feed struct {
	Tells    func(netcapture.Call) (feeds, broken bool)
	Suffices bool // the records are read from them alone
}

// Open opens the list in Chrome and waits for its cards. It finds what the layout lacks: the fields, or the card too.
//
// If the page shows no list, the error is a [*NoListError].
func (v *Visit) Open(ctx context.Context, layout cards.Layout, feed Feed) (*Screen, error) {
	s, err := v.load(ctx, v.Address)
	if err != nil {
		return nil, err
	}
	s.Layout, s.feed = layout, feed
	if err = s.takeSteps(ctx); err == nil {
		err = s.findList(ctx)
	}
	if err != nil {
		s.Remember(ctx)
		s.Close()
		return nil, err
	}
	return s, nil
}

// Browse opens the page for a person to use, and returns the calls that it made until done is closed.
func (v *Visit) Browse(ctx context.Context, done <-chan struct{}) ([]netcapture.Call, error) {
	s, err := v.load(ctx, v.Address)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-done:
		return s.tab.Calls(), nil
	}
}

func (v *Visit) load(ctx context.Context, address string) (*Screen, error) {
	if err := v.Client.Allow(ctx, address); err != nil {
		return nil, err
	}
	proxy, err := v.proxy(ctx)
	if err != nil {
		return nil, err
	}
	var unpaced error
	s := &Screen{visit: v, seed: maphash.MakeSeed()}
	s.tab, s.release, err = v.Chrome.open(ctx, address, browser.TabOptions{
		Proxy: proxy, Allow: v.Client.Allow, Media: v.Media, Storage: v.Login, Headers: v.headersFor,
	}, func() error { unpaced = v.Client.Wait(ctx, address); return unpaced })
	if unpaced != nil {
		return nil, unpaced
	}
	if err = s.explain(err); cause.Of(err) == cause.Machine && ctx.Err() == nil {
		err = v.unreachable(err)
	}
	return s, err
}

// NoListError says that a page shows no list.
type NoListError struct {
	Address, Card string
	Calls         []netcapture.Call // that the page made
	SaysEmpty     bool              // it tells the reader that the list has no records
}

func (e *NoListError) Error() string {
	if e.Card != "" {
		return "nothing on " + e.Address + " matches the card " + e.Card
	}
	return "no list on " + e.Address
}

// NoList returns a [*NoListError] with its cause and a hint. pages are what was shown in place of the list.
func NoList(address, card string, calls []netcapture.Call, pages ...*dom.Page) error {
	advice := "name the card in a profile, such as card: article.product"
	if card != "" {
		advice = "correct the profile's card"
	}
	return hint.Wrap(cause.NoList.Errorf("%w", &NoListError{message.Public(address), card, calls, slices.ContainsFunc(pages, pager.SaysEmpty)}),
		"check that the address shows the list in a browser; if it does, "+advice)
}

// A sighting is a list in one of the tab's frames.
type sighting struct {
	cards.List
	frame browser.Page
	page  *dom.Page
}

// sightings returns the lists in the frames, likeliest first, and the frames as pages. With a selector, that is
// the only candidate.
func sightings(frames []browser.Page, selector string) (found []sighting, pages []*dom.Page, refused error) {
	for _, frame := range frames {
		page, err := dom.Parse(frame.HTML, frame.URL)
		if cause.Of(err) == cause.TooLarge {
			refused = fmt.Errorf("%s: %w", message.Public(frame.URL), err)
		}
		if err != nil {
			continue
		}
		pages = append(pages, page)
		for _, list := range cards.Candidates(page, selector) {
			found = append(found, sighting{list, frame, page})
		}
	}
	slices.SortStableFunc(found, func(a, b sighting) int { return cmp.Compare(b.Score, a.Score) })
	return found, pages, refused
}

// await is [browser.Tab.Await]. It also returns the call that brought the page, if that was seen.
func (s *Screen) await(ctx context.Context, found func([]browser.Page) bool) (document *netcapture.Call, err error) {
	err = s.tab.Await(ctx, func(frames []browser.Page) bool {
		s.early = append(s.early, s.tab.Calls()...)
		for _, call := range s.early {
			if call.Kind == netcapture.Document && call.Status/100 != 3 && (document == nil || len(frames) > 0 && call.URL == frames[0].URL) {
				document = &call
			}
		}
		return found(frames)
	})
	return document, cmp.Or(s.visit.witness(ctx, s.early), s.explain(err))
}

func (s *Screen) findList(ctx context.Context) error {
	var found []sighting
	var pages []*dom.Page
	var refused error
	document, err := s.await(ctx, func(frames []browser.Page) bool {
		found, pages, refused = sightings(frames, s.Layout.Card)
		return len(found) > 0 && found[0].Clear
	})
	clear := len(found) > 0 && found[0].Clear
	switch {
	case err != nil && !errors.Is(err, browser.ErrNeverShown):
		return err
	case document != nil && document.Status >= 400 && (!clear || document.Status != 404):
		return infer.Response(*document).Err()
	case document != nil && !clear && infer.Response(*document).Wall() != nil:
		return infer.Response(*document).Wall()
	case !clear && refused != nil:
		return refused
	case len(found) == 0:
		return NoList(s.visit.Address, s.Layout.Card, s.early, pages...)
	}
	s.watch(found[0], found)
	return nil
}

func (s *Screen) watch(chosen sighting, all []sighting) {
	if len(s.Layout.Fields) == 0 {
		s.Layout = chosen.Layout()
	}
	s.Address, s.Extent = chosen.frame.URL, pager.Size(chosen.page, chosen.Cards, pager.Next(chosen.page))
	s.seen, s.elements, s.rivals = map[uint64]bool{}, map[int64]uint64{}, map[string]int{}
	for _, rival := range all {
		s.rivals[rival.Selector] = len(rival.Cards)
	}
	s.list = s.tab.List(chosen.frame, browser.ListOptions{
		Card: s.Layout.Card, Click: s.visit.Moves.Click, ScrollOnly: s.visit.Moves.ScrollOnly, Feeds: s.feed.Tells, CallsOnly: s.feed.Suffices,
		Pace: func(ctx context.Context) error { return s.visit.Client.Wait(ctx, s.Address) },
	})
}

// Reconsider is for a list that has not grown. If another has come or grown meanwhile, it watches that one from its start.
func (s *Screen) Reconsider(ctx context.Context) (switched bool, err error) {
	frames, err := s.tab.Pages(ctx)
	if err != nil {
		return false, s.explain(err)
	}
	found, _, _ := sightings(frames, "")
	for i, other := range found {
		before, known := s.rivals[other.Selector]
		if other.Selector != s.Layout.Card && other.Clear && (known && len(other.Cards) > before || !known && i == 0) {
			s.Layout = cards.Layout{}
			s.watch(other, found)
			return true, nil
		}
	}
	return false, nil
}
