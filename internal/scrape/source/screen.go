package source

import (
	"context"
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/pager"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/netcapture"
)

// Screen is a list that is open in Chrome. It turns what the page draws into raw records.
type Screen struct {
	Tab    *visit.Tab
	AtRest survey.View // what the page showed before the first move
	Layout cards.Layout
	Frame  string // the address of the frame that shows the list
	Extent pager.Extent

	list       *visit.List
	rules      *transform.Rules
	seen       seenCards
	unreadable error // why a card could not be read, which leaves a gap in the list
}

// Sight is what a screen has newly shown.
type Sight struct {
	Cards   []record.Raw // not seen before
	Changed []record.Raw // seen before, and changed in place since
	Calls   []netcapture.Call
	Move    string // see [browser.Update]
}

// Next moves the list on until new cards come, or until see, which is told of every change, has seen enough.
// It returns [io.EOF] at the end of the list.
func (s *Screen) Next(ctx context.Context, see func(Sight) (enough bool)) error {
	err := s.list.Next(ctx, func(update browser.Update) bool {
		sight := s.read(update)
		return see(sight) || len(sight.Cards) > 0 || s.unreadable != nil
	})
	if s.unreadable != nil {
		return s.unreadable
	}
	return err
}

// Idle reports whether the list waits for no call.
func (s *Screen) Idle() bool { return s.list.Idle() }

// InParts is [browser.List.InParts]. The list cannot be moved on afterwards.
func (s *Screen) InParts(ctx context.Context) (bool, error) {
	return s.list.InParts(ctx, func(update browser.Update) bool { return len(s.read(update).Cards) > 0 })
}

// OffersMore reports whether a list that no move brings further has a control that plainly offers more, on a page
// that does not say in words that it is the last.
func (s *Screen) OffersMore(ctx context.Context) (bool, error) {
	if s.list.Unfollowed() == "" {
		return false, nil
	}
	view, err := s.View(ctx)
	saysLast := func(frame *survey.Page) bool {
		page := frame.DOM()
		extent := pager.Size(page, page.Find(s.Layout.Card).Nodes, "")
		return extent.Pages > 0 && extent.Page == extent.Pages || pager.SaysEmpty(page)
	}
	return err == nil && !slices.ContainsFunc(view, saysLast), err
}

// View returns what the page shows now.
func (s *Screen) View(ctx context.Context) (survey.View, error) {
	frames, err := s.Tab.Frames(ctx)
	view, _, _ := viewOf(frames)
	return view, err
}

// ShowsEnd reports whether the page has changed, since it was opened, to show that its list has ended.
func (s *Screen) ShowsEnd(ctx context.Context) (bool, error) {
	now, err := s.View(ctx)
	first, last := s.signsIn(s.AtRest), s.signsIn(now)
	return last.ShowEndSince(first), err
}

func (s *Screen) signsIn(view survey.View) pager.EndSigns {
	for _, page := range view {
		if shown, _ := s.Layout.Cards(page.DOM(), true); len(shown) > 0 { // the selector has been used before
			return pager.EndSignsOf(page.DOM(), shown)
		}
	}
	return pager.EndSigns{}
}

// Close closes the tab.
func (s *Screen) Close() { s.Tab.Close() }

// minCardsOfPageTurn tells a turned page from cards that were updated, where cards have no link to know them by.
// If this many elements change at once, they have been reused for other records, even where a title stays the same.
const minCardsOfPageTurn = 3

func (s *Screen) read(update browser.Update) Sight {
	sight := Sight{Calls: update.Calls, Move: update.Move}
	for _, card := range update.Cards {
		page, err := dom.ParseFragment(card.HTML, update.URL)
		if err != nil {
			s.unreadable = fmt.Errorf("a card on %s: %w", message.Public(update.URL), err)
			continue
		}
		element := page.Root().FirstChild
		if element == nil {
			continue
		}
		fields := s.Layout.Read(page, element)
		if fields == "" {
			continue
		}
		raw := record.Raw{Card: fields, HTML: s.Layout.Markup(element), Base: update.URL}
		isNew, sameName := s.seen.add(card.Element, fields, s.rules.CardText(element))
		switch {
		case !isNew:
		case sameName && (gjson.Get(fields, "url").Exists() || len(update.Cards) < minCardsOfPageTurn):
			sight.Changed = append(sight.Changed, raw)
		default:
			sight.Cards = append(sight.Cards, raw)
		}
	}
	return sight
}

// seenCards deduplicates cards by what they say. Counting elements would not do: a virtual list reuses the same
// twenty however far it is scrolled.
type seenCards struct {
	seed     maphash.Seed
	contents map[uint64]bool
	names    map[int64]uint64 // for each element, the title and link that it showed last
}

func newSeenCards() seenCards {
	return seenCards{maphash.MakeSeed(), map[uint64]bool{}, map[int64]uint64{}}
}

// add notes what an element shows: its found fields, and its texts for the profile's fields. It reports whether no
// card has said the same before, and whether the element still has the title and link that it had.
func (s seenCards) add(element int64, fields, profileTexts string) (isNew, sameName bool) {
	content, name := maphash.String(s.seed, fields+profileTexts), gjson.Get(fields, "[title,url]").Raw
	isNew = !s.contents[content]
	sameName = name != "[]" && s.names[element] == maphash.String(s.seed, name)
	s.contents[content], s.names[element] = true, maphash.String(s.seed, name)
	return isNew, sameName
}
