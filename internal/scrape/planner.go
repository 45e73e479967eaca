package scrape

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/profile/span"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
)

// Part is what one drain loop reads: a list of the site, or a range of one that is split.
type Part struct {
	List        int
	Range       *span.Range // nil unless the list is split
	Card        string      // as an earlier part of the list has shown it, or ""
	Concurrency int
	ReadsToEnd  bool // see [source.Replay]
	// Narrowed is set for a part of a list that was divided by the site's own filters.
	Narrowed *Narrowed

	Stored    *source.Plan // what read the list in the last run, or nil
	Signature string       // of today's settings; a stored plan is used only if it was made for the same
}

// Planner is the [drain.Planner] for one part. It takes the first plan that works: that of another of the site's
// lists, the stored one, or a new one.
type Planner struct {
	site    *Site
	part    Part
	finder  *discover.Finder
	planned *visit.Session // that goes with the latest plan, which the loop may turn down
	opened  *visit.Session // that goes with the latest source
	replay  *source.Replay // the latest source, unless that is a browser
}

// Planner returns the planner for a part. The caller must close it.
func (s *Site) Planner(part Part) (*Planner, error) {
	finder, err := s.finder(part.List, part.Range)
	if err != nil {
		return nil, err
	}
	p := &Planner{site: s, part: part, finder: finder, planned: finder.Visit.NewSession()}
	if finder.Wanted.Card == "" && part.Card != "" {
		finder.Wanted.Card, finder.Wanted.Alike, finder.Wanted.Number = part.Card, true, 0 // the parent part has found the selector
	}
	if part.Narrowed != nil {
		p.planned.Tokens = s.tokensOf(part.List)
	}
	if part.Stored != nil {
		finder.KeepTo(*part.Stored)
		finder.Stored, finder.Wanted.StayWithStored = part.Stored, !s.options.Rediscover
	}
	return p, nil
}

// Close stops what the planner has started.
func (p *Planner) Close() {
	if p.opened != nil && len(p.opened.Tokens) > 0 {
		p.site.tokens.Store(p.part.List, p.opened.Tokens)
	}
	p.finder.Visit.Close()
}

// Attach tells the planner where its notes go, and the plan with which the part was begun before an interruption, if any.
func (p *Planner) Attach(note func(string), begun *source.Plan) {
	p.finder.Note = note
	if begun != nil && !begun.Empty {
		p.finder.KeepTo(*begun)
	}
}

// Plan returns the plan for a rung of the loop's ladder.
func (p *Planner) Plan(ctx context.Context, rung drain.Rung) (source.Plan, error) {
	var found discover.Result
	var err error
	if p.part.Narrowed != nil {
		return planWith(p.part.Narrowed.List, p.part.Narrowed.Request), nil
	}
	if rung == drain.FirstPlan {
		found, err = p.firstPlan(ctx)
	} else {
		p.site.discovering.Lock()
		defer p.site.discovering.Unlock()
		found, err = p.discover(ctx, rung)
	}
	if err == nil {
		p.planned = cmp.Or(found.Session, p.planned)
	}
	return found.Plan, err
}

func (p *Planner) firstPlan(ctx context.Context) (discover.Result, error) {
	versionTried := p.site.plans.Version()
	if reused, ok := p.reuse(ctx); ok {
		return reused, nil
	}
	stored, storedErr := p.stored(ctx)
	if storedErr == nil || ctx.Err() != nil {
		p.share(ctx, stored)
		return stored, ctx.Err()
	}
	p.site.discovering.Lock()
	defer p.site.discovering.Unlock()
	if p.site.plans.Version() > versionTried { // another list has found a plan while this one waited
		if reused, ok := p.reuse(ctx); ok {
			return reused, nil
		}
	}
	found, err := p.discover(ctx, drain.FirstPlan)
	switch {
	case err == nil:
		p.share(ctx, found)
	case survey.IsNoList(err) && errors.Is(storedErr, discover.ErrEmpty):
		return stored, nil // the page and the stored plan agree that the list is empty
	case p.mayBeEmpty() && source.ShowsEmpty(err, p.site.plans.Recipes()...):
		return discover.Result{Plan: source.Plan{Mode: source.HTTP, Why: "the page shows that the list is empty", Empty: true}}, nil
	}
	return found, err
}

// mayBeEmpty reports whether the profile gives reason to think that the address is a list's, although it shows no cards.
// For a bare address, "no list" is the more useful answer.
func (p *Planner) mayBeEmpty() bool {
	return p.finder.Wanted.Card != "" || len(p.site.Addresses) > 1 || len(p.site.Profile.Before) > 0
}

// discover looks at the page. The caller must hold the site's lock for that.
func (p *Planner) discover(ctx context.Context, rung drain.Rung) (discover.Result, error) {
	finder := *p.finder
	finder.Pinned = cmp.Or(finder.Pinned, p.site.keys)
	finder.InPageOnly = rung == drain.SendInPage
	if rung == drain.UseBrowser || rung == drain.UseCards {
		finder.Mode, finder.CardsOnly = source.Browser, rung == drain.UseCards
	}
	finder.Samples = p.site.samples
	if finder.Samples == nil && rung == drain.FirstPlan && p.storedIsCurrent() {
		finder.Samples = p.part.Stored.Samples
	}
	found, err := finder.Discover(ctx)
	if err != nil {
		return found, err
	}
	if finder.API != nil {
		p.site.samples = found.Plan.Samples
	}
	p.finder.KeepTo(found.Plan)
	p.site.keys = cmp.Or(p.site.keys, p.finder.Pinned)
	return found, nil
}

func (p *Planner) reuse(ctx context.Context) (discover.Result, bool) {
	reused, ok := p.site.plans.Reuse(ctx, p.finder)
	if ok {
		p.finder.KeepTo(reused.Plan)
		reused.Plan.Why = "by the recipe of another of the site's addresses"
	}
	return reused, ok
}

// share offers a plan to the site's other lists and parts, if it has any. An API's own address needs no Chrome,
// and what its first answer says holds only for itself.
func (p *Planner) share(ctx context.Context, found discover.Result) {
	if ctx.Err() == nil && !found.Plan.Direct && (len(p.site.Addresses) > 1 || p.site.Whole != nil) {
		p.site.plans.Add(ctx, p.finder, found)
	}
}

func (p *Planner) storedIsCurrent() bool {
	return p.part.Stored != nil && p.part.Stored.For == p.part.Signature && !p.site.options.Rediscover
}

var errNoStoredPlan = errors.New("no stored plan may be used")

// stored returns the last run's plan, and why it may not be used or no longer works.
func (p *Planner) stored(ctx context.Context) (discover.Result, error) {
	if !p.storedIsCurrent() || p.part.Stored.Provisional {
		return discover.Result{}, errNoStoredPlan
	}
	plan, mode := *p.part.Stored, p.finder.Mode
	isOtherMode := mode != source.Auto && mode != plan.Mode
	// A stored plan of the mode browser may read the page's answers, and --mode browser promises the cards.
	if isOtherMode || mode == source.Browser && p.site.Rules.WantsCards() {
		return discover.Result{}, errNoStoredPlan
	}
	if layout := plan.CardLayout(); layout.OmitsFormer(p.finder.Wanted.Names) { // the profile has gained a name
		return discover.Result{}, errNoStoredPlan
	}
	if address := p.finder.Visit.Address; plan.Address != address { // it was made for some part of the list
		var movable bool
		if plan, movable = plan.Move(address); !movable {
			return discover.Result{}, errNoStoredPlan
		}
	}
	const asBefore = "as in the last run, "
	plan.Why = asBefore + strings.TrimPrefix(plan.Why, asBefore)
	verified, err := p.finder.Verify(ctx, plan)
	if drain.PlanMayBeAtFault(cause.Of(err)) {
		p.finder.Note("the stored plan has stopped working: " + err.Error())
		return verified, err
	}
	return verified, nil // any other failure would meet discovery too, and the loop knows best what to do about it
}

// Offers reports whether a rung is allowed, and might get past the failure that stopped the current plan.
func (p *Planner) Offers(rung drain.Rung, current source.Plan, failure error) bool {
	kind := cause.Of(failure)
	mayBrowse := (p.finder.Mode == source.Auto || p.finder.Mode == source.Browser) && !current.Direct
	inBrowser, crashed := current.Mode == source.Browser, kind == cause.Browser
	switch {
	case p.part.Narrowed != nil: // the page knows nothing of the part's filter, and would show the whole list
		return false
	case kind == cause.Field:
		return mayBrowse && rung == drain.UseCards
	case rung == drain.Rediscover:
		return !inBrowser || crashed || kind == cause.NoList
	case rung == drain.SendInPage:
		isPlainReplay := current.Mode == source.API && current.InPage == nil && p.finder.API == nil && !current.Direct
		return isPlainReplay && (kind == cause.Auth || kind == cause.Refused || kind == cause.Challenge)
	case kind == cause.Total, kind == cause.Stuck: // the user who has written the recipe knows what it should read
		return mayBrowse && !inBrowser && p.finder.API == nil
	case rung == drain.UseBrowser:
		return mayBrowse && (!inBrowser || crashed)
	}
	return mayBrowse && inBrowser && (crashed || errors.Is(failure, source.ErrUnread))
}

// Open returns the source for a plan.
func (p *Planner) Open(plan source.Plan) drain.Source {
	p.opened, p.replay = p.planned, nil
	switch {
	case plan.Empty:
		return source.Empty{}
	case plan.Mode == source.Browser:
		return drain.FromPage(source.NewLive(p.opened, p.finder.Settings, plan))
	}
	p.replay = p.finder.Replay(p.opened, plan, p.part.Concurrency)
	p.replay.ReadsToEnd = p.part.ReadsToEnd
	return p.replay
}

// VerifyLogin is [discover.Finder.VerifyLogin] for the session that has read the part.
func (p *Planner) VerifyLogin(ctx context.Context, plan source.Plan, latest []source.Position) error {
	return p.finder.VerifyLogin(ctx, cmp.Or(p.opened, p.planned), plan, latest)
}
