package discover

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/chrome"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
)

// minExtraCards is how many cards Chrome must show beyond those of the served page to count as showing more.
// One may be an advertisement that a script has put in.
const minExtraCards = 2

// confirmInChrome checks a plan for following next links against what a person sees. Some pages are served with only
// their first cards, and load the rest as they are scrolled; their next links then skip records. For such a page
// the result loses its plan. If Chrome cannot tell, the plan stands.
func (f *Finder) confirmInChrome(ctx context.Context, result *Result) error {
	replay := f.probe(result.Session, result.Plan)
	defer replay.Close()
	first, err := peekFirst(ctx, replay)
	if err != nil {
		return ctx.Err() // the drain loop will meet the failure too
	}
	extra, inParts, err := f.scrollPast(ctx, result, first.Records)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, chrome.ErrUnavailable):
		result.addFinding("unconfirmed", "the page has scripts, and there is no Chrome to see whether they add cards")
		return nil
	case err != nil && len(extra) < minExtraCards:
		result.addFinding("unconfirmed", "the page has scripts, and Chrome could not show whether they add cards: %v", err)
		// After a failure that may pass, the next run tries again.
		result.Plan.Provisional = result.Plan.Provisional || survey.IsOutage(err) || cause.Of(err) == cause.Browser
		return nil
	case inParts:
		result.Plan, result.replayObjection = source.Plan{}, errInParts
		return nil
	case len(extra) < minExtraCards:
		result.addFinding("confirmed", "scrolling the page in Chrome brought no cards that its HTML lacks")
		return nil
	}
	if second, err := replay.Peek(ctx, first.Next); err != nil {
		return ctx.Err()
	} else if likeness(extra[:min(len(extra), len(second.Records))], second.Records) != record.Different {
		result.addFinding("confirmed", "scrolling the page in Chrome brought the cards of its next page")
		return nil
	}
	result.Plan, result.replayObjection = source.Plan{}, objectionf("each page loads more of its cards as it is scrolled, which its next link skips")
	return nil
}

// scrollPast scrolls the page in Chrome, without a click, until it shows more cards than were served or stops growing.
// It returns the records of the cards beyond the served ones, and whether other tabs or sections have more.
func (f *Finder) scrollPast(ctx context.Context, result *Result, served []record.Record) (extra []record.Record, inParts bool, _ error) {
	plan, settings := result.Plan, f.Settings
	plan.Layout, settings.ScrollOnly = plan.CardLayout(), true
	screen, err := source.Open(ctx, result.Session, settings, plan, source.Feed{})
	if err != nil {
		return nil, false, err
	}
	defer screen.Close()
	reader := f.Rules.Reader(f.Visit.Address, plan.Scheme, nil)
	var shown []record.Record
	isShown := map[record.Identity]bool{}
	for moves := 0; err == nil && moves < maxMoves && len(shown) < len(served)+minExtraCards; moves++ {
		err = screen.Next(ctx, func(sight source.Sight) bool {
			records, _, _ := reader.Read(sight.Cards, time.Now()) // only an API's object can leave a field in doubt
			for _, r := range records {
				if !isShown[r.Identity()] {
					isShown[r.Identity()], shown = true, append(shown, r)
				}
			}
			return false
		})
	}
	if err == nil || errors.Is(err, io.EOF) {
		inParts, err = screen.InParts(ctx)
	}
	// A page's cards may differ from load to load, so only as many count as extra as it has grown by.
	growth := max(len(shown)-len(served), 0)
	isServed := make(map[record.Identity]bool, len(served))
	for _, r := range served {
		isServed[r.Identity()] = true
	}
	notServed := slices.DeleteFunc(shown, func(r record.Record) bool { return isServed[r.Identity()] })
	return notServed[len(notServed)-growth:], inParts, err
}
