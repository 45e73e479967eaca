package heal

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/mend"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
)

// moveInChrome reads the first batches of a list in the browser, and checks the profile's way on.
func (h *healer) moveInChrome(ctx context.Context, finder *discover.Finder, found discover.Result) (list mend.List, _ error) {
	hasEnoughOf := func(pages []*dom.Page) bool {
		list = h.locate(pages, found)
		return hasEnough(len(pages), list.Recognised())
	}
	watch := func(more profile.More) ([]*dom.Page, error) {
		settings := finder.Settings
		settings.Click, settings.ScrollOnly = more.Click, more.Scroll
		return watchList(ctx, found, settings, finder.Wanted, hasEnoughOf)
	}
	pages, err := watch(h.site.More)
	switch {
	case err != nil || h.site.More.Click == "" && !h.site.More.Scroll:
		return list, err
	case len(pages) > 1:
		h.parts = append(h.parts, moreNotMended(mend.Intact, ""))
		return list, nil
	}
	buttons := mend.MoreButtons(pages[0])
	for _, button := range buttons[:min(len(buttons), maxButtons)] {
		more := profile.More{Click: button}
		if pages, err = watch(more); err != nil || len(pages) > 1 {
			h.parts = append(h.parts, morePart(more))
			return list, err
		}
	}
	if pages, err = watch(profile.More{}); len(pages) > 1 {
		h.parts = append(h.parts, moreNotMended(mend.Unmended, "it brings no new cards; leave out more, since pagedrain finds the way on by itself"))
	} else {
		h.parts = append(h.parts, moreNotMended(mend.Unchecked, noSecondBatch))
	}
	return list, err
}

// maxButtons is how many controls are tried, each on a fresh page.
const maxButtons = 3

// watchList opens a list, and returns its page as it is after each move that has brought new cards.
func watchList(ctx context.Context, found discover.Result, settings source.Settings, wanted survey.Wanted, isDone func([]*dom.Page) bool) (pages []*dom.Page, _ error) {
	screen, err := source.Explore(ctx, found.Session, settings, wanted, found.Plan.Images)
	if err != nil {
		return nil, err
	}
	defer screen.Close()
	for {
		hasNewCards := len(pages) == 0
		moveErr := screen.Next(ctx, func(sight source.Sight) bool {
			hasNewCards = hasNewCards || len(sight.Cards) > 0
			return false
		})
		hasEnded := errors.Is(moveErr, io.EOF)
		if moveErr != nil && !hasEnded {
			return nil, moveErr
		}
		if hasNewCards {
			page, err := frameOfList(ctx, screen)
			if err != nil {
				return nil, err
			}
			if pages = append(pages, page); isDone(pages) {
				return pages, nil
			}
		}
		if hasEnded {
			return pages, nil
		}
	}
}

// frameOfList returns the frame that shows the list, or else the main one, whose address may have changed.
func frameOfList(ctx context.Context, screen *source.Screen) (*dom.Page, error) {
	view, err := screen.View(ctx)
	if err != nil {
		return nil, err
	}
	if len(view) == 0 {
		return nil, cause.Browser.Errorf("the browser shows no page")
	}
	return view[max(slices.IndexFunc(view, func(frame *survey.Page) bool { return frame.URL == screen.Frame }), 0)].DOM(), nil
}
