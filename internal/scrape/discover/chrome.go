package discover

import (
	"context"
	"errors"
	"slices"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
	"github.com/pagedrain/pagedrain/internal/system/waiting"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// A look is what one page load in Chrome has shown. It has a plan already if the served HTML holds the list after all.
type look struct {
	Result
	latest message.Request // the feed's last request, with the newest cookies; it holds the session
	caller visit.Caller    // of the feed
	images visit.Images
	// recording is set if the moves have shown the whole list, and no call explains its cards.
	recording *source.Recording
}

// tryChrome goes on in Chrome from what plain HTTP has found.
func (f *Finder) tryChrome(ctx context.Context, plain Result) (Result, error) {
	plain.Plan = source.Plan{}
	seen, err := f.lookAtChosen(ctx, plain)
	if err == nil && !seen.hasPlan() {
		err = f.planFromCalls(ctx, &seen)
	}
	seen.Plan.Images = seen.images
	if seen.Plan.Mode == source.Browser && seen.Plan.Recipe == nil && !seen.Plan.SideList {
		seen.Plan.Recording = seen.recording
	}
	return seen.Result, err
}

// minImagesOfList is how many images a page must have for its list to be waiting for them. Fewer are its logos.
const minImagesOfList = 4

// lookAtChosen looks at the page until the list that was moved is the one that is chosen.
func (f *Finder) lookAtChosen(ctx context.Context, plain Result) (look, error) {
	lookWith := func(wanted survey.Wanted, images visit.Images) (look, error) {
		return source.Retry(ctx, func() (look, error) {
			endWait := waiting.For(ctx, "the page to show its list in Chrome")
			seen, err := f.lookOnce(ctx, plain, wanted, images)
			endWait(err != nil)
			return seen, err
		})
	}
	seen, err := lookWith(f.Wanted, visit.SkipImages)
	served := plain.Snapshot.Served
	if survey.IsNoList(err) && served != nil && served.DOM().Find("img").Length() >= minImagesOfList {
		seen, err = lookWith(f.Wanted, visit.LoadImages) // some lists are drawn only when their images have come
	}
	if err != nil || seen.Choice.Watched != nil {
		return seen, err
	}
	// The moves have shown another list to be likelier, and may have gone past its first cards. So start afresh.
	f.note("%s is likelier than the one that was moved first; loading the page again", seen.Choice.Candidate)
	wanted := f.Wanted
	wanted.Settled = &seen.Choice
	again, err := lookWith(wanted, seen.images)
	again.Survey = seen.Survey
	return again, err
}

// lookOnce loads the page, moves the likeliest list on, and chooses again by all that this has shown.
func (f *Finder) lookOnce(ctx context.Context, plain Result, wanted survey.Wanted, images visit.Images) (look, error) {
	seen := look{Result: plain, images: images}
	seen.ModeWhy = slices.Clone(plain.ModeWhy)
	observer, err := f.openInChrome(ctx, &seen.Result, wanted, images)
	if err != nil {
		return seen, err
	}
	defer observer.close()
	// Next links may make all moves needless.
	if err = f.planFromConfirmedHTML(ctx, &seen.Result); err != nil || seen.hasPlan() {
		return seen, errors.Join(err, seen.choose(wanted))
	}
	if err = observer.moveOn(ctx); err != nil {
		return seen, err
	}
	if err = seen.choose(wanted); err != nil || seen.Choice.Watched == nil {
		return seen, err
	}
	if seen.Choice.IsStopgap() && survey.IsOutage(seen.Snapshot.FailedCall()) {
		return seen, survey.NoList(seen.Snapshot, wanted.Card)
	}
	namesWayOn := f.ScrollOnly || f.Click != ""
	err = observer.lookForRest(ctx, !namesWayOn)
	if err == nil && seen.Choice.Watched.Ended {
		err = f.planFromConfirmedHTML(ctx, &seen.Result)
	}
	if err == nil {
		seen.latest, err = observer.latestRequest(ctx)
	}
	if err == nil && f.Mode != source.Browser {
		seen.caller, err = observer.caller(ctx)
	}
	if err == nil && !seen.hasPlan() && !seen.Snapshot.Watched().FeedCoversCards() {
		seen.recording = observer.recording(ctx)
	}
	return seen, err
}

// planFromCalls gives the look a plan: replaying the feed if that can be proved, and else staying in the browser.
func (f *Finder) planFromCalls(ctx context.Context, seen *look) (err error) {
	w := seen.Snapshot.Watched()
	samples := w.FeedSamples()
	if w.InParts {
		w.Feed = nil // its answers would end the list with its first part
		return f.planInBrowser(&seen.Result, w, nil, errInParts)
	}
	if len(f.Visit.Steps) > 0 && w.Feed != nil && w.Feed.IsFilteredByPage(w.Ended) {
		w.Feed = nil // its answers have records that the search has left out
		return f.planInBrowser(&seen.Result, w, nil, objectionf("the page shows only some of the records that its calls bring"))
	}
	if w.FeedCoversCards() && f.mustKeepCards(w.Feed) {
		w.Feed = nil
		return f.planInBrowser(&seen.Result, w, nil, errStoredAsCards)
	}
	obstacle := seen.replayObjection
	if obstacle == nil && samples != nil && w.FeedCoversCards() {
		obstacle = f.Rules.CheckDerivable(samples)
	}
	switch {
	case obstacle != nil:
	case f.Mode == source.Browser:
		obstacle = objectionf("nothing is to be replayed")
	default:
		proved, err := f.prove(ctx, seen, samples)
		if err == nil {
			seen.Plan, seen.Session, seen.midway = proved.Plan, proved.Session, proved.midway
			seen.addFinding("replay", "%s", proved.Plan.Why)
			return nil
		}
		obstacle = err
	}
	_, isObjection := errors.AsType[objection](obstacle)
	needsCards := cause.Of(obstacle) == cause.Field && f.Mode != source.API
	if !isObjection && !needsCards {
		return obstacle
	}
	return f.planInBrowser(&seen.Result, w, samples, obstacle)
}

// planInBrowser gives the result the plan for staying in the browser. obstacle is why the feed is not replayed:
// an [objection], or an error that names a field which only the cards can give.
func (f *Finder) planInBrowser(result *Result, w *survey.Watched, samples *transform.Samples, obstacle error) (err error) {
	objected, isObjection := errors.AsType[objection](obstacle)
	plan := source.Plan{Mode: source.Browser, Why: obstacle.Error(), Layout: w.Layout, Samples: samples, InParts: w.InParts}
	plan.Provisional = w.Ended || w.Failed || objected.temporary || f.Mode == source.Browser
	if !isObjection {
		plan.Forced = obstacle.Error()
	}
	plan.SideList = w.Ended && w.Total > len(w.Cards) && result.Choice.IsSideList(result.Snapshot, w.Total)
	result.addFinding("no_replay", "%s", plan.Why)

	feed := w.Feed
	hasObjects := w.FeedCoversCards() && feed.Form == record.JSON
	if hasObjects {
		plan.OtherQueries = feed.OtherQueries
	}
	// With --mode browser, fields on the card are read from the card, which is the user's way to do without bindings.
	mustReadCards := f.CardsOnly || !isObjection || f.Mode == source.Browser && f.Rules.WantsCards()
	if hasObjects && !mustReadCards && len(feed.Head) == 0 {
		plan.Recipe = new(withoutSecrets(feed.Recipe, feed.SuspectHeaders, nil))
		plan.Scheme, err = f.scheme(feed.Raws(), samples, feed.Bindings, anyKey)
		result.Plan = plan
		return err
	}
	found := foundCards{layout: w.Layout, cards: w.Cards}
	if hasObjects {
		found.bindings = feed.Bindings
		found = f.namedByKeys(found)
	}
	plan.Layout = found.layout
	// The answers still give the fields that no card shows, and the total that checks the cards.
	if hasObjects && f.Rules.HasFields() {
		plan.Recipe = new(withoutSecrets(feed.Recipe, feed.SuspectHeaders, nil))
		plan.Join = new(record.Choose(feed.Records(), record.JSON, found.bindings, keyOnCards))
	}
	plan.Scheme, err = f.scheme(found.cards, samples, found.bindings, anyKey)
	result.Plan = plan
	return err
}
