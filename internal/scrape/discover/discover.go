// Package discover looks at a list, and finds the cheapest way to read it that it can prove.
//
// Start with [Finder.Discover]. It works in four steps, first on the served HTML and then, if that leaves doubt, in Chrome:
//
//   - observe.go takes a snapshot of the page;
//   - [survey.Propose] finds the lists in the snapshot;
//   - [survey.Choose] takes one of them;
//   - served.go, chain.go and prove.go make a plan for that list, and try it against the site. So do tie.go and
//     label.go, for doubtful links, and confirm.go, for a served page that may load more of its cards.
//
// An address that answers with data in place of a page needs no Chrome: see direct.go and guesses.go.
package discover

import (
	"context"
	"fmt"
	"strings"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/clue"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/page/pager"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
)

// Finder finds the plan for one list. Discovery changes none of its fields, so a copy can be given other ones.
type Finder struct {
	Visit *visit.Visit
	source.Settings
	Mode   source.Mode
	Wanted survey.Wanted
	// CardsOnly has the browser read the cards, even where the page's answers can be read.
	CardsOnly bool
	// InPageOnly has a call replayed only from inside the page, and never by plain HTTP.
	InPageOnly bool

	// What else the profile says, if anything.
	Key []string
	API *recipe.Recipe
	// CountsPages is set if the address is one of a counted series, such as ?page=[1-40], and so may well be midway.
	CountsPages bool
	// SeveralLists is set if the site has several addresses, or a list that is split.
	SeveralLists bool

	Stored  *source.Plan       // that read the list in the last run, or nil
	Pinned  *record.Scheme     // the keys that the site's stored records have
	Samples *transform.Samples // that an earlier run took for the profile's api section
	Note    func(string)       // is told what was tried, and why it was given up; may be nil

	callsOnly bool            // a recipe must be one that a profile or a script can hold, which rules out postbacks
	evidence  record.Evidence // about the key, from the answers that discovery has compared
}

// KeepTo has each later plan read the same list as this one, with the same keys and column names.
func (f *Finder) KeepTo(plan source.Plan) {
	f.Pinned = &plan.Scheme
	f.Wanted.Stored, f.Wanted.StayWithStored = new(plan.CardLayout()), true
	f.Wanted.StoredReading = plan.Reading()
}

// Result is a plan, with all that it takes to use it and to explain it.
type Result struct {
	Plan    source.Plan
	Session *visit.Session // that the plan was proved with; it holds the batches that the proof has fetched

	// These are empty unless the page was looked at. After an error they say how far discovery came.
	Snapshot *survey.Snapshot
	Survey   survey.Survey
	Choice   survey.Choice
	ModeWhy  clue.List // the findings that led to the plan's mode, in order

	midway          bool  // the plan's first batch is not the list's first
	replayObjection error // an [objection] to every cheaper mode, if one is known before the feed is looked at
}

func (r Result) hasPlan() bool { return r.Plan.Mode != "" }

func (r *Result) addFinding(name, format string, args ...any) {
	r.ModeWhy = append(r.ModeWhy, clue.Clue{Name: name, Text: fmt.Sprintf(format, args...)})
}

// choose surveys the snapshot and takes a list. If the page has none, the error is a [*survey.NoListError].
func (r *Result) choose(wanted survey.Wanted) (err error) {
	if r.Survey = survey.Propose(r.Snapshot, wanted); len(r.Survey) == 0 {
		return survey.NoList(r.Snapshot, wanted.Card)
	}
	r.Choice, err = survey.Choose(r.Survey, wanted)
	return err
}

func (f *Finder) note(format string, args ...any) {
	if f.Note != nil {
		f.Note(fmt.Sprintf(format, args...))
	}
}

// Discover returns the plan for the list.
func (f *Finder) Discover(ctx context.Context) (result Result, err error) {
	switch {
	case f.API != nil && f.Mode != source.Browser:
		result, err = f.planFromProfile(ctx)
	case f.Wanted.Number > 1:
		result, err = f.discoverByNumber(ctx)
	default:
		result, err = f.discover(ctx)
	}
	if page := result.Choice.Page; page != nil && pager.IsMidway(page.DOM(), result.Choice.Cards()) {
		result.midway = true
	}
	if missing := f.Rules.OnlyOnCards(result.Plan.Samples); len(missing) > 0 && !result.Plan.ReadsCards() {
		f.note("the rows lack what the cards show as %s, which does not follow from the API's objects; a profile's field with a selector reads it in the browser", strings.Join(missing, ", "))
	}
	result.Plan.Address, result.Plan.Doubts = f.Visit.Address, f.withStartDoubt(result.Choice.Doubts, result.midway)
	return result, err
}

// discoverByNumber finds the plan for another list than the likeliest. The numbers are those that inspect shows, and
// they depend on how far the look at the likeliest list goes. So that look is taken first.
func (f *Finder) discoverByNumber(ctx context.Context) (Result, error) {
	forFirstList := *f
	forFirstList.Wanted.Number, forFirstList.Note = 1, nil
	first, err := forFirstList.discover(ctx)
	lookWasCutShort := survey.IsOutage(err) || cause.Of(err) == cause.Browser || cause.Of(err) == cause.Machine
	if len(first.Survey) == 0 || lookWasCutShort {
		return first, err
	}
	choice, err := survey.Choose(first.Survey, f.Wanted)
	if err != nil {
		return first, err
	}
	other := *f
	other.Wanted.Settled = &choice
	result, err := other.discover(ctx)
	result.Survey = first.Survey
	return result, err
}

// discover finds the plan for the likeliest list, or for the one that is settled. A page without a list may be what
// an API shows to browsers, such as its documentation.
func (f *Finder) discover(ctx context.Context) (Result, error) {
	result, err := f.discoverAsBrowser(ctx)
	served := result.Snapshot.Served
	if cause.Of(err) == cause.NoList && served != nil && variesByAccept(served.Response) {
		if data := (Result{Session: f.Visit.NewSession()}); f.observeJSON(ctx, &data, anyRecord) {
			err = f.planFromData(ctx, &data)
			return data, err
		}
	}
	return result, err
}

// discoverAsBrowser asks for what a browser would: by plain HTTP, and then in Chrome.
func (f *Finder) discoverAsBrowser(ctx context.Context) (Result, error) {
	plain := Result{Snapshot: &survey.Snapshot{Address: f.Visit.Address}, Session: f.Visit.NewSession()}
	settled, err := f.tryPlainHTTP(ctx, &plain)
	if settled || err != nil {
		return plain, err
	}
	inChrome, err := f.tryChrome(ctx, plain)
	switch {
	case plain.hasPlan() && inChrome.Plan.Samples == nil && ctx.Err() == nil:
		return plain, nil // Chrome was only to find the API's objects, and there are none
	case err == nil && f.Mode == source.API && inChrome.Plan.Mode == source.Browser:
		err = hint.Wrap(cause.NoList.Errorf("no call of the page can be replayed: %s", inChrome.Plan.Why), "leave out "+hint.ModeAPI)
	}
	return inChrome, err
}

// tryPlainHTTP fills in the result as far as the served HTML allows. It reports whether that leaves nothing for Chrome to do.
func (f *Finder) tryPlainHTTP(ctx context.Context, result *Result) (settled bool, _ error) {
	if len(f.Visit.Steps) > 0 { // the list is not at its address until they have been taken
		if f.Mode == source.HTTP {
			return false, hint.Wrap(cause.Step.Errorf("the profile's before steps need a browser"), "leave out "+hint.ModeHTTP+", or give the address that the steps lead to")
		}
		result.addFinding("steps", "the profile's before steps need a browser")
		return false, nil
	}
	err := f.observeServed(ctx, result)
	kind := cause.Of(err)
	refusesPlainClients := kind == cause.Auth || kind == cause.Challenge || kind == cause.Refused
	switch {
	case refusesPlainClients && f.Mode != source.HTTP && result.Snapshot.Data == nil:
		f.note("%v; trying the browser", err)
		result.addFinding("refused", "plain HTTP did not get the page: %v", err)
		return false, nil
	case err != nil:
		return false, err
	case result.Snapshot.Data != nil:
		return true, f.planFromData(ctx, result)
	case f.Mode != source.Auto && f.Mode != source.HTTP:
		result.addFinding("asked", "the mode %s was asked for", f.Mode)
		return false, nil
	}
	if err := f.planFromServed(ctx, result); err != nil || !result.hasPlan() {
		return false, err
	}
	if f.Rules.WantsObjects() && !f.onlyServedCounts(result.Snapshot.Served) {
		result.addFinding("json_fields", "the profile has json fields, which only a call of the page can give")
		return false, nil
	}
	if f.Mode == source.Auto && result.Snapshot.Served.DOM().HasScripts() {
		err = f.confirmInChrome(ctx, result)
	}
	return result.hasPlan(), err
}

// InChrome discovers in Chrome even where plain HTTP would do, so that the result has the page's calls.
func (f Finder) InChrome(ctx context.Context) (Result, error) {
	f.callsOnly = true
	plain := Result{Snapshot: &survey.Snapshot{Address: f.Visit.Address}, Session: f.Visit.NewSession()}
	_ = f.observeServed(ctx, &plain) // whatever is wrong with the page, Chrome meets it too, and may get past it
	return f.tryChrome(ctx, plain)
}
