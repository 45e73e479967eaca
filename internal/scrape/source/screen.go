package source

import (
	"context"
	"slices"
	"time"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/pager"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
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
	failure error // set if the list has a gap, as when a card could not be read

	judge         *cards.Judge
	drawn         *drawnCards
	filling       *filling
	headings      headingMemory
	waitsForCards bool            // false if the records are taken from the calls
	skeletons     map[int64]bool  // the elements that have become skeletons since the last sight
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

// callEndTimeout is how long a call gets to end once its cards have been drawn.
const callEndTimeout = 5 * time.Second

// AwaitIdle waits for the list's calls to end, and tells see of what has come meanwhile.
func (s *Screen) AwaitIdle(ctx context.Context, see func(Sight)) error {
	lookUntil := func(isDone func() bool) error {
		return s.list.Settle(ctx, callEndTimeout, func(update browser.Update) bool {
			see(s.read(ctx, update))
			return isDone()
		})
	}
	if err := lookUntil(s.Idle); err != nil {
		return err
	}
	return lookUntil(func() bool { return true }) // the last call may have ended just after the last look
}

// Idle reports whether the list waits for no call.
func (s *Screen) Idle() bool { return s.list.Idle() }

// InParts is [browser.List.InParts]. The list cannot be moved on afterwards.
func (s *Screen) InParts(ctx context.Context) (bool, error) {
	return s.list.InParts(ctx, func(update browser.Update) bool { return len(s.read(ctx, update).Cards) > 0 })
}

// OffersMore reports whether a list that no move brings further has pages that were not read: a click has
// skipped some, or a page that does not say in words that it is the last has a control or a page number for more.
func (s *Screen) OffersMore(ctx context.Context) (bool, error) {
	if s.list.SkippedPages() {
		return true, nil
	}
	hasControl, pagesRead := s.list.Unfollowed() != "", s.list.PagesRead()
	if !hasControl && pagesRead == 0 {
		return false, nil
	}
	view, err := s.View(ctx)
	showsLaterPage := func(frame *survey.Page) bool {
		page := frame.DOM()
		return pager.ShowsPageAfter(page.Find(s.Layout.Card).Nodes, pagesRead)
	}
	if !hasControl && !slices.ContainsFunc(view, showsLaterPage) {
		return false, err
	}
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
