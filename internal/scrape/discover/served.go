package discover

import (
	"cmp"
	"context"
	"slices"

	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
)

// onlyServedCounts reports whether Chrome would show nothing else than the served page, or is ruled out by --mode http.
func (f *Finder) onlyServedCounts(served *survey.Page) bool {
	return f.Mode == source.HTTP || !served.MayChange()
}

// planFromServed gives the result a plan if the list needs no browser. If the HTML leaves doubt, it gives none.
func (f *Finder) planFromServed(ctx context.Context, result *Result) error {
	served := result.Snapshot.Served
	servedOnly := f.onlyServedCounts(served)
	if !servedOnly && (f.Click != "" || f.ScrollOnly) {
		result.addFinding("profile_moves", "the profile says that the list moves on in the browser")
		return nil
	}
	wanted := f.Wanted
	wanted.CardsOnly = !servedOnly || f.Rules.WantsCards() // Chrome can tell a script's list by its cards, which beats a guess
	if err := f.chooseServed(ctx, result, wanted); err != nil && servedOnly {
		return cmp.Or(served.WallError(), err)
	} else if err != nil {
		result.addFinding("no_served_list", "the served HTML has no list, and has scripts that may draw one")
		return nil
	}
	plan, err := f.proveChain(ctx, result, result.Choice.Reading(), nil)
	if err == nil && plan.Whole {
		if err = f.planFromPostbacks(ctx, result); result.hasPlan() {
			return err
		}
	}
	switch {
	case err != nil:
		return err
	case plan.Mode != "" && !plan.Whole:
		result.addFinding("next_link", "the served HTML has the list, and its next link leads to other records")
	case !servedOnly:
		result.addFinding("scripts", "no link in the served HTML leads to more records, and its scripts may bring some")
		return nil
	case !result.Choice.Clear && served.WallError() != nil:
		return served.WallError()
	case plan.Mode == "":
		return survey.NoList(result.Snapshot, f.Wanted.Card)
	default:
		result.addFinding("one_page", "the served HTML has the list, and no link in it leads to more records")
	}
	result.Plan = plan
	return nil
}

// chooseServed takes a list of the served page. Of several, the next page tells which one is paged.
// It also tells whether a record above the list belongs to it.
func (f *Finder) chooseServed(ctx context.Context, result *Result, wanted survey.Wanted) error {
	if err := result.choose(wanted); err != nil {
		return err
	}
	hasRival := slices.ContainsFunc(result.Survey[1:], func(rival survey.Candidate) bool { return rival.Clear })
	if !hasRival && !result.Choice.HasLead() {
		return nil
	}
	f.observeNextPage(ctx, result, result.Choice.Reading())
	return result.choose(wanted)
}

// planFromConfirmedHTML gives the result a plan if Chrome has shown that the cards come from the served HTML:
// as JSON that a script draws, or as a list that does not grow.
func (f *Finder) planFromConfirmedHTML(ctx context.Context, result *Result) error {
	served, w := result.Snapshot.Served, result.Snapshot.Watched()
	if served == nil || f.Mode != source.Auto || result.replayObjection != nil || !w.FeedIsPage() {
		return nil
	}
	holdsEveryCard := w.Feed.Calls[0].URL == served.URL && len(w.Feed.Head) == 0 && w.Feed.Covered == len(w.Cards)
	mayGrow := w.Feed.Form == record.Card && !w.Ended // served cards with a next link would not have come this far
	if !holdsEveryCard || mayGrow || w.InParts || w.Stuck || f.mustKeepCards(w.Feed) {
		return nil
	}
	plan, err := f.proveChain(ctx, result, w.Feed.Recipe.Reading, w.FeedSamples())
	switch {
	case plan.Mode == "":
	case !plan.Whole:
		result.Plan = plan
		result.addFinding("served_data", "the cards are drawn from JSON in the served HTML, and its next link leads to other records")
	case w.Ended:
		result.Plan = plan
		result.addFinding("stands_still", "no move in Chrome brought a card that the served HTML lacks")
	}
	return err
}
