package source

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/pager"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/netcapture"
)

// Screen is a list that is open in Chrome.
type Screen struct {
	Layout  cards.Layout
	Address string // of the frame that shows the list
	Extent  pager.Extent

	visit   *Visit
	tab     *browser.Tab
	release func(lost bool)
	lost    bool
	refused error // why a card could not be read, so that the list has a gap
	feed    Feed
	list    *browser.List
	rivals  map[string]int    // how many cards each candidate for the list had at first
	early   []netcapture.Call // made before the list showed

	seed     maphash.Seed
	seen     map[uint64]bool  // cards, by all that they say
	elements map[int64]uint64 // what card each element showed last, by its title and link
}

// Sight is what a screen has newly shown.
type Sight struct {
	Cards   []record.Raw // not seen before
	Changed []record.Raw // that were seen, and have changed in place
	Calls   []netcapture.Call
}

// Next moves the list on until new cards come, or until see, which is told of everything, has seen enough.
// It returns [io.EOF] at the end of the list.
func (s *Screen) Next(ctx context.Context, see func(Sight) (enough bool)) error {
	var problem error
	err := s.list.Next(ctx, func(update browser.Update) bool {
		sight := s.read(update)
		sight.Calls, s.early = append(s.early, update.Calls...), nil
		problem = errors.Join(problem, s.visit.witness(ctx, update.Calls))
		return see(sight) || len(sight.Cards) > 0 || s.refused != nil
	})
	if s.refused != nil {
		return s.refused
	}
	return errors.Join(problem, s.explain(err))
}

// WithCookies returns a request of the page with the cookies that the page has now: its answer may have replaced some.
func (s *Screen) WithCookies(ctx context.Context, request message.Request) (message.Request, error) {
	if request.Headers["Cookie"] == "" {
		return request, nil
	}
	cookies, err := s.tab.Cookies(ctx, request.URL)
	if err != nil {
		return request, s.explain(err)
	}
	pairs := strings.Split(request.Headers["Cookie"], "; ")
	for i, pair := range pairs {
		name, _, _ := strings.Cut(pair, "=")
		named := func(c *http.Cookie) bool { return c.Name == name }
		if at := slices.IndexFunc(cookies, named); at >= 0 && !slices.ContainsFunc(cookies[at+1:], named) {
			pairs[i] = name + "=" + cookies[at].Value
		}
	}
	request = request.Clone()
	request.Headers["Cookie"] = strings.Join(pairs, "; ")
	return request, nil
}

// Idle reports whether the list waits for no call.
func (s *Screen) Idle() bool { return s.list.Idle() }

func (s *Screen) read(update browser.Update) (sight Sight) {
	for _, card := range update.Cards {
		page, err := dom.ParseFragment(card.HTML, update.URL)
		if err != nil {
			s.refused = fmt.Errorf("a card on %s: %w", message.Public(update.URL), err)
		}
		if err != nil || page.Root().FirstChild == nil {
			continue
		}
		fields := s.Layout.Read(page, page.Root().FirstChild)
		if fields == "" {
			continue
		}
		// Count what cards say, not elements: a list that reuses its elements shows twenty however far it has moved.
		raw := record.Raw{Card: fields, HTML: cards.Markup(page.Root().FirstChild), Base: update.URL}
		says, name := maphash.String(s.seed, fields+s.visit.Rules.Says(page.Root().FirstChild)), gjson.Get(fields, "[title,url]").Raw
		sameCard := name != "[]" && s.elements[card.Element] == maphash.String(s.seed, name)
		s.elements[card.Element] = maphash.String(s.seed, name)
		switch {
		case s.seen[says]:
		case sameCard && gjson.Get(fields, "url").Exists():
			sight.Changed = append(sight.Changed, raw)
		case sameCard && len(update.Cards) < 3: // with no link, only many changes at once are another page of the list
			sight.Changed = append(sight.Changed, raw)
		default:
			sight.Cards = append(sight.Cards, raw)
		}
		s.seen[says] = true
	}
	return sight
}

// witness adds the page's own calls to the trail, and lets a refusal slow the pace.
func (v *Visit) witness(ctx context.Context, calls []netcapture.Call) error {
	for _, call := range calls {
		if call.Kind == netcapture.WebSocket {
			continue
		}
		var failure error
		if call.Failure != "" {
			failure = errors.New(call.Failure)
		}
		v.trail.add(infer.Request(call), infer.Response(call), failure)
		if err := v.Client.Observe(ctx, infer.Response(call)); err != nil {
			return err
		}
	}
	return nil
}

// explain gives an error of the browser its cause.
func (s *Screen) explain(err error) error {
	failed, isCall := errors.AsType[*browser.CallError](err)
	switch {
	case err == nil || errors.Is(err, io.EOF) || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded):
		return err
	case errors.Is(err, browser.ErrLost):
		s.lost = true
		return cause.Browser.Errorf("%w", err)
	case isCall && failed.Call.Failure != "":
		return s.visit.unreachable(err)
	case isCall && failed.Call.Status >= 400:
		return infer.Response(failed.Call).Err()
	case isCall:
		return infer.Response(failed.Call).NotTheList("in a call of the page")
	case errors.Is(err, browser.ErrListGone):
		return cause.Shape.Errorf("%w", err)
	}
	return err
}

// unreachable blames the proxy or the guard if either has stopped Chrome, and else the network.
func (v *Visit) unreachable(err error) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.forwarder != nil && v.forwarder.Err() != nil {
		return v.forwarder.Err()
	}
	return cause.Network.Errorf("%w", err)
}

// Remember keeps what the screen shows as evidence.
func (s *Screen) Remember(ctx context.Context) {
	if s.lost || ctx.Err() != nil {
		return
	}
	screenshot, _ := s.tab.Screenshot(ctx) // evidence is kept as far as it can be had
	pages, _ := s.tab.Pages(ctx)
	t := &s.visit.trail
	t.mu.Lock()
	defer t.mu.Unlock()
	t.screenshot = screenshot
	if len(pages) > 0 {
		t.page = pages[max(0, slices.IndexFunc(pages, func(p browser.Page) bool { return p.URL == s.Address }))].HTML
	}
}

// Close closes the tab.
func (s *Screen) Close() { s.release(s.lost) }
