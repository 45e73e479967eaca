// Package discover looks at a list and finds the cheapest way to read it that it can prove.
// Start with [Finder.Discover]. It tries plain HTTP first, and opens Chrome only if the HTML leaves doubt.
package discover

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// Finder finds the plan for one list.
type Finder struct {
	Visit *source.Visit
	Mode  source.Mode
	// CardsOnly has the browser read the cards, even where the page's answers can be read.
	CardsOnly bool

	// What the profile says, if anything.
	Card, Link string
	Key        []string
	API        *recipe.Recipe

	Pinned  *record.Scheme     // the keys that the site's stored records have
	Samples *transform.Samples // that an earlier run took for the profile's api section
	Note    func(string)       // is told what was tried, and why it was given up
}

func (f *Finder) note(format string, args ...any) {
	if f.Note != nil {
		f.Note(fmt.Sprintf(format, args...))
	}
}

// Discover returns a plan, and leaves the visit with the session for it.
func (f *Finder) Discover(ctx context.Context) (source.Plan, error) {
	f.Visit.Forget()
	plan, err := f.discover(ctx)
	plan.Address = f.Visit.Address
	return plan, err
}

func (f *Finder) discover(ctx context.Context) (source.Plan, error) {
	if f.API != nil && f.Mode != source.Browser {
		return f.written(ctx)
	}
	if len(f.Visit.Steps) > 0 {
		return f.afterSteps(ctx)
	}
	served, err := f.serve(ctx)
	var plain source.Plan // reads the HTML, and lacks the API's objects that the profile asks for
	switch kind := cause.Of(err); {
	case err == nil && (f.Mode == source.Auto || f.Mode == source.HTTP):
		plain, err = f.fromHTML(ctx, served)
		if err != nil || plain.Mode != "" && (f.Mode == source.HTTP || !f.Visit.Rules.WantsObjects() || !served.mayChange()) {
			return plain, err
		}
	case err == nil:
	case f.Mode == source.HTTP || kind != cause.Auth && kind != cause.Challenge && kind != cause.Refused:
		return source.Plan{}, err
	default:
		f.note("%v; trying the browser", err)
	}
	found, err := f.Watch(ctx, served)
	if plain.Mode != "" && found.Plan.Samples == nil && ctx.Err() == nil {
		return plain, nil
	}
	return found.Plan, cmp.Or(err, f.checkMode(found.Plan))
}

// afterSteps discovers a list that is not at its address until the profile's steps have been taken.
func (f *Finder) afterSteps(ctx context.Context) (source.Plan, error) {
	if f.Mode == source.HTTP {
		return source.Plan{}, hint.Wrap(cause.Step.Errorf("the profile's before steps need a browser"), "leave out --mode http, or give the address that the steps lead to")
	}
	found, err := f.Watch(ctx, nil)
	return found.Plan, cmp.Or(err, f.checkMode(found.Plan))
}

func (f *Finder) checkMode(plan source.Plan) error {
	if f.Mode == source.API && plan.Mode == source.Browser {
		return hint.Wrap(cause.NoList.Errorf("no call of the page can be replayed: %s", plan.Why), "leave out --mode api")
	}
	return nil
}

// Finding is a plan with the evidence for it.
type Finding struct {
	Plan     source.Plan
	Evidence infer.Evidence
	Feed     *infer.Feed // nil if no call holds the cards
}

// Watch discovers in Chrome. served is the page as plain HTTP brought it, or nil.
func (f *Finder) Watch(ctx context.Context, served *Served) (Finding, error) {
	seen, err := source.Retry(ctx, func() (*watched, error) { return f.watch(ctx, served) })
	if cause.Of(err) == cause.NoList && !f.Visit.Media && served != nil && served.hasImages() {
		f.Visit.Media = true // some lists are drawn only when their images have come
		seen, err = f.watch(ctx, served)
	}
	if none, ok := errors.AsType[*source.NoListError](err); ok {
		return Finding{Evidence: infer.Evidence{Address: f.Visit.Address, Calls: none.Calls}}, err
	}
	if err != nil {
		return Finding{}, err
	}
	found := Finding{Plan: seen.plan, Evidence: seen.Evidence, Feed: seen.feed}
	if found.Plan.Mode != "" {
		return found, nil
	}
	if len(f.Visit.Steps) > 0 && seen.feed != nil && seen.feed.Sifted(seen.ended) {
		seen.feed = nil
		found.Plan, err = f.live(seen, nil, "the page shows only some of the records that its calls bring", nil)
		return found, err
	}
	why, samples := "nothing is to be replayed", seen.feedSamples()
	var forced error
	if samples != nil && seen.covered() {
		forced = f.Visit.Rules.Unbound(samples)
	}
	if f.Mode != source.Browser && forced == nil {
		var objection objection
		if found.Plan, err = f.replayable(ctx, seen, samples); cause.Of(err) == cause.Field {
			forced = err
		} else if !errors.As(err, &objection) {
			return found, err
		}
		why = objection.Error()
		seen.doubtful = seen.doubtful || objection.passing
	}
	if forced != nil && f.Mode == source.API {
		return found, forced
	}
	if forced != nil {
		why = forced.Error()
	}
	found.Plan, err = f.live(seen, samples, why, forced)
	return found, err
}

// An objection is why a list's call cannot be replayed. It is no failure: the browser can still read the list.
type objection struct {
	reason  string
	passing bool // it may not hold next time
}

func (o objection) Error() string { return o.reason }

func object(format string, args ...any) error { return objection{reason: fmt.Sprintf(format, args...)} }

// live is the plan for staying in the browser. forced, if not nil, is why a field needs the cards.
func (f *Finder) live(seen *watched, samples *transform.Samples, why string, forced error) (plan source.Plan, err error) {
	plan = source.Plan{Mode: source.Browser, Why: why, Layout: seen.Layout, Samples: samples, Provisional: seen.ended || seen.doubtful || f.Mode == source.Browser}
	feed := seen.feed
	readable := feed != nil && feed.Form == record.JSON && seen.covered()
	cardsOnly := f.CardsOnly || f.Mode == source.Browser && f.Visit.Rules.WantsCards() // which is how to do without bindings
	if readable && !cardsOnly && forced == nil && len(feed.Head) == 0 {
		plan.Recipe = new(storable(feed.Recipe, feed.Opaque, nil))
		plan.Scheme, err = f.scheme(feed.Raws(), samples, feed.Bindings, false)
		return plan, err
	}
	if forced != nil {
		plan.Forced = forced.Error()
	}
	// The answers still give the fields that no card shows, and the total that checks the cards.
	if readable && f.Visit.Rules.HasFields() {
		plan.Recipe = new(storable(feed.Recipe, feed.Opaque, nil))
		plan.Join = new(record.Choose(feed.Records(), record.JSON, feed.Bindings, true))
	}
	var bindings []record.Binding
	if readable {
		bindings = feed.Bindings
	}
	plan.Scheme, err = f.scheme(seen.rawsOf(seen.Cards), samples, bindings, false)
	return plan, err
}

// Replay returns the source for a plan of the mode http or api.
func (f *Finder) Replay(plan source.Plan, concurrency int) *source.Replay {
	// A profile's recipe is kept out of its plan: plans are stored, and it may hold a key.
	plan.Recipe = cmp.Or(plan.Recipe, f.API)
	replay := source.NewReplay(f.Visit, plan, concurrency)
	replay.LinksOnly = f.Mode == source.HTTP
	return replay
}

// first returns the first batch, with a fresh session if the site refuses the one at hand.
func first(ctx context.Context, replay *source.Replay) (source.Batch, error) {
	peek := func() (source.Batch, error) { return replay.Peek(ctx, source.Start) }
	batch, err := source.Retry(ctx, peek)
	if kind := cause.Of(err); kind == cause.Auth || kind == cause.Refused || kind == cause.Shape {
		if renewed, problem := replay.Renew(ctx); renewed && problem == nil {
			return source.Retry(ctx, peek)
		}
	}
	return batch, err
}

// ErrEmpty is wrapped by the error for a plan whose first batch is well-formed, and has no records.
var ErrEmpty = errors.New("has no records")

// Recall checks that a stored plan still reads the list: a recipe that has stopped paging looks just like a list
// that has ended. The answers are kept, so the check costs no request.
func (f *Finder) Recall(ctx context.Context, plan source.Plan) error {
	if plan.Mode == source.Browser {
		return nil
	}
	moves, err := f.moves(ctx, plan)
	if err == nil && !moves && !plan.Whole {
		err = cause.Shape.Errorf("%s no longer leads past its first batch", message.Public(plan.Recipe.URL))
	}
	return err
}

// moves reports whether the plan's second batch brings anything that its first did not.
func (f *Finder) moves(ctx context.Context, plan source.Plan) (bool, error) {
	replay := f.Replay(plan, 1)
	defer replay.Close()
	one, err := first(ctx, replay)
	if err == nil && len(one.Records) == 0 {
		err = cause.Shape.Errorf("%s %w", message.Public(plan.Recipe.URL), ErrEmpty)
	}
	if err != nil || one.Next == source.Nowhere || one.Claim == recipe.NoMore {
		return false, err
	}
	two, err := replay.Peek(ctx, one.Next)
	switch kind := cause.Of(err); {
	case kind == cause.NotFound:
		return false, nil
	case err != nil:
		return true, ctx.Err() // that says nothing about the plan, and the loop will deal with it
	case len(two.Records) == 0:
		return two.Claim == recipe.More || two.Claim == recipe.Cursor || two.Claim == recipe.Linked, nil
	}
	return share(two.Records, one.Records) < 0.7, nil
}

// share is the part of the wanted records that are among the others.
func share(wanted, among []record.Record) float64 {
	keys := map[record.Identity]bool{}
	for _, r := range among {
		keys[r.Identity()] = true
	}
	found := 0
	for _, r := range wanted {
		if keys[r.Identity()] {
			found++
		}
	}
	return float64(found) / float64(max(len(wanted), 1))
}
