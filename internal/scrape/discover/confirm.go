package discover

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/chrome"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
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
	extra, err := f.scrollPast(ctx, result, first.Records)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, chrome.ErrUnavailable):
		result.found("unconfirmed", "the page has scripts, and there is no Chrome to see whether they add cards")
		return nil
	case len(extra) < minExtraCards:
		result.found("confirmed", "scrolling the page in Chrome brought no cards that its HTML lacks")
		return nil
	}
	if second, err := replay.Peek(ctx, first.Next); err != nil {
		return ctx.Err()
	} else if likeness(extra[:min(len(extra), len(second.Records))], second.Records) != record.Different {
		result.found("confirmed", "scrolling the page in Chrome brought the cards of its next page")
		return nil
	}
	result.Plan, result.needsBrowser = source.Plan{}, objectionf("each page loads more of its cards as it is scrolled, which its next link skips")
	return nil
}

// scrollPast scrolls the page in Chrome, without a click, until it shows more cards than were served or stops growing.
// It returns the records of the cards beyond the served ones.
func (f *Finder) scrollPast(ctx context.Context, result *Result, served []record.Record) (extra []record.Record, _ error) {
	plan, settings := result.Plan, f.Settings
	plan.Layout, settings.ScrollOnly = plan.CardLayout(), true
	screen, err := source.Open(ctx, result.Session, settings, plan, source.Feed{})
	if err != nil {
		return nil, err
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
	if errors.Is(err, io.EOF) {
		err = nil
	}
	// Counting first allows for a page whose cards differ from load to load.
	if len(shown) <= len(served) {
		return nil, err
	}
	servedIDs := record.Identities(served)
	extra = slices.DeleteFunc(slices.Clone(shown), func(r record.Record) bool { return slices.Contains(servedIDs, r.Identity()) })
	return extra[len(extra)-(len(shown)-len(served)):], err
}
