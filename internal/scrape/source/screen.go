package source

import (
	"cmp"
	"context"
	"fmt"
	"slices"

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

	list    *visit.List
	rules   *transform.Rules
	failure error // that leaves a gap in the list, such as a card that could not be read

	judge         *cards.Judge
	drawn         *drawnCards
	filling       *filling
	waitsForCards bool            // false if the records are taken from the calls
	skeletons     map[int64]bool  // the elements that have become such since the last sight
	adverts       []record.Raw    // since the last sight
	seenAdverts   map[string]bool // by their fields
}

// watch readies the screen for a list whose cards are read with its layout.
func (s *Screen) watch(list *visit.List, rules *transform.Rules, feed Feed) {
	s.list, s.rules, s.waitsForCards = list, rules, !feed.HasRecords
	s.judge, s.drawn, s.filling = s.Layout.Judge(), newDrawnCards(), newFilling()
	s.skeletons, s.seenAdverts = map[int64]bool{}, map[string]bool{}
}

// Sight is what a screen has newly shown.
type Sight struct {
	Cards   []record.Raw // not seen before
	Changed []Change
	Adverts []record.Raw // not seen before
	Calls   []netcapture.Call
	Move    string // see [browser.Update]

	texts   []textSet // of each of Cards
	redrawn int       // how many cards that were seen before have come again in other elements
}

// Change is a later state of a card that a [Sight] has had.
type Change struct {
	Number int // how many cards the screen had shown before that one
	Card   record.Raw
}

// Next moves the list on until new cards come, or until see, which is told of every change, has seen enough.
// It returns [io.EOF] at the end of the list.
func (s *Screen) Next(ctx context.Context, see func(Sight) (enough bool)) error {
	err := s.list.Next(ctx, func(update browser.Update) bool {
		sight := s.read(ctx, update)
		return see(sight) || len(sight.Cards) > 0 || s.failure != nil
	})
	if s.failure != nil {
		return s.failure
	}
	return err
}

// Idle reports whether the list waits for no call.
func (s *Screen) Idle() bool { return s.list.Idle() }

// InParts is [browser.List.InParts]. The list cannot be moved on afterwards.
func (s *Screen) InParts(ctx context.Context) (bool, error) {
	return s.list.InParts(ctx, func(update browser.Update) bool { return len(s.read(ctx, update).Cards) > 0 })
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
		if shown, _, _ := s.Layout.Cards(page.DOM(), true); len(shown) > 0 { // the selector has been used before
			return pager.EndSignsOf(page.DOM(), shown)
		}
	}
	return pager.EndSigns{}
}

// Close closes the tab.
func (s *Screen) Close() { s.Tab.Close() }

// read takes in an update, waits for the cards that it shows unfinished, and returns what is new.
func (s *Screen) read(ctx context.Context, update browser.Update) Sight {
	calls := update.Calls
	clear(s.skeletons)
	s.hold(update)
	if w := s.wait(); w.isNeeded() && s.waitsForCards {
		result := waitResult{before: s.drawn.unseen(), afterMove: update.Move != ""}
		err := s.list.Settle(ctx, s.filling.patience(w), func(later browser.Update) bool {
			calls = append(calls, later.Calls...)
			result.changed = s.hold(later) || result.changed
			return !s.wait().isNeeded()
		})
		s.failure = cmp.Or(s.failure, err)
		result.after, result.left = s.drawn.unseen(), s.wait()
		s.filling.noteWait(w, result)
	}
	s.filling.noteFinished(s.drawn.unseen())
	sight := s.drawn.release()
	sight.Calls, sight.Move, sight.Adverts, s.adverts = calls, update.Move, s.adverts, nil
	return sight
}

func (s *Screen) wait() wait { return s.filling.waitFor(s.drawn.unseen(), len(s.skeletons)) }

// hold sorts the rows of an update by their roles. It reports whether a card that was held has changed.
func (s *Screen) hold(update browser.Update) bool {
	page := dom.Blank(update.URL)
	rows, elements := s.parse(update)
	s.judge.Assign(page, rows)
	for _, element := range update.Gone {
		delete(s.skeletons, element)
	}
	var states []drawing
	for i, row := range rows {
		delete(s.skeletons, elements[i])
		switch row.Role {
		case cards.Skeleton:
			s.skeletons[elements[i]] = true
		case cards.Advert:
			if raw := s.rawOf(page, row, update.URL); !s.seenAdverts[raw.Card] {
				s.adverts, s.seenAdverts[raw.Card] = append(s.adverts, raw), true
			}
		case cards.Record:
			if raw := s.rawOf(page, row, update.URL); raw.Card != "" {
				states = append(states, newDrawing(elements[i], raw, row.Texts(), s.rules.CardText(row.Node)))
			}
		}
	}
	return s.drawn.hold(states, update.Gone)
}

// parse returns an update's rows, and the element of each.
func (s *Screen) parse(update browser.Update) (rows []cards.Row, elements []int64) {
	for _, card := range update.Cards {
		fragment, err := dom.ParseFragment(card.HTML, update.URL)
		if err != nil && !card.IsSibling {
			s.failure = fmt.Errorf("a card on %s: %w", message.Public(update.URL), err)
		}
		if err == nil && fragment.Root().FirstChild != nil {
			rows = append(rows, cards.Row{Node: fragment.Root().FirstChild, IsSibling: card.IsSibling})
			elements = append(elements, card.Element)
		}
	}
	return rows, elements
}

func (s *Screen) rawOf(page *dom.Page, row cards.Row, base string) record.Raw {
	return record.Raw{Card: s.Layout.Read(page, row.Node), HTML: s.Layout.Markup(row.Node), Base: base}
}
