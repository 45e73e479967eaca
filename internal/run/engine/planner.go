package engine

import (
	"context"
	"errors"
	"strings"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// A listPlanner finds the way to read one list of a site: from memory if that still works, else by discovery.
type listPlanner struct {
	finder      discover.Finder
	stored      *source.Plan // what read the list last time
	site        *siteRun
	concurrency int
}

func (p *listPlanner) Plan(ctx context.Context, r drain.Rung) (source.Plan, error) {
	family := &p.site.family
	tried := family.Lessons()
	if plan, ok := p.borrow(ctx, r); ok {
		return plan, nil
	}
	recalled, problem := p.recall(ctx, r)
	if problem == nil || ctx.Err() != nil {
		p.teach(ctx, recalled)
		return recalled, ctx.Err()
	}
	// One list at a time, so that all lists of a site agree on their keys, and can learn from each other.
	p.site.discovering.Lock()
	defer p.site.discovering.Unlock()
	if family.Lessons() > tried {
		if plan, ok := p.borrow(ctx, r); ok {
			return plan, nil
		}
	}
	plan, err := p.discover(ctx, r)
	switch {
	case err == nil:
		p.pin(plan.Scheme)
		if r == drain.FirstPlan {
			p.teach(ctx, plan)
		}
	case cause.Of(err) == cause.NoList && errors.Is(problem, discover.ErrEmpty):
		return recalled, nil // the page and the plan agree that the list is empty
	case r == drain.FirstPlan && (p.finder.Card != "" || len(p.site.lists) > 1 || len(p.site.Site.Before) > 0) && source.ShowsEmpty(err, family.Recipes()...):
		return source.Plan{Mode: source.HTTP, Why: "the page shows that the list is empty", Empty: true}, nil
	}
	return plan, err
}

func (p *listPlanner) discover(ctx context.Context, r drain.Rung) (source.Plan, error) {
	finder := p.finder
	if finder.Pinned == nil {
		finder.Pinned = p.site.scheme
	}
	if r >= drain.UseBrowser {
		finder.Mode, finder.CardsOnly = source.Browser, r == drain.UseCards
	}
	finder.Samples = p.site.samples
	if finder.Samples == nil && r == drain.FirstPlan && p.mayRecall() {
		finder.Samples = p.stored.Samples
	}
	plan, err := finder.Discover(ctx)
	if err == nil && finder.API != nil {
		p.site.samples = plan.Samples
	}
	return plan, err
}

func (p *listPlanner) borrow(ctx context.Context, r drain.Rung) (source.Plan, bool) {
	if r != drain.FirstPlan {
		return source.Plan{}, false
	}
	plan, ok := p.finder.Borrow(ctx, &p.site.family)
	if ok {
		p.finder.Pinned, plan.Why = &plan.Scheme, "by the recipe of another of the site's addresses"
	}
	return plan, ok
}

func (p *listPlanner) teach(ctx context.Context, plan source.Plan) {
	if ctx.Err() == nil && (len(p.site.lists) > 1 || p.site.whole != nil) {
		p.finder.Teach(ctx, &p.site.family, plan)
	}
}

func (p *listPlanner) mayRecall() bool {
	return p.stored != nil && p.stored.For == p.site.signatures.Plan && !p.site.Rediscover
}

func (p *listPlanner) pin(scheme record.Scheme) {
	p.finder.Pinned = &scheme
	if p.site.scheme == nil {
		p.site.scheme = &scheme
	}
}

var errNoPlan = errors.New("no stored plan may be used")

// recall returns the stored plan, and why it may not be used or no longer works.
func (p *listPlanner) recall(ctx context.Context, r drain.Rung) (source.Plan, error) {
	stored, mode := p.stored, p.finder.Mode
	if r != drain.FirstPlan || !p.mayRecall() || stored.Provisional ||
		mode != source.Auto && mode != stored.Mode || mode == source.Browser && p.site.rules.WantsCards() {
		return source.Plan{}, errNoPlan
	}
	plan := *stored
	if address := p.finder.Visit.Address; plan.Address != address { // it is that of some part of the list
		var movable bool
		if plan, movable = plan.Move(address); !movable {
			return plan, errNoPlan
		}
	}
	plan.Why = "as in the last run, " + strings.TrimPrefix(plan.Why, "as in the last run, ")
	// Any other failure would meet discovery too, and the loop knows best what to do about it.
	if err := p.finder.Recall(ctx, plan); drain.PlanMayBeAtFault(cause.Of(err)) {
		p.finder.Note("the stored plan has stopped working: " + err.Error())
		return plan, err
	}
	return plan, nil
}

func (p *listPlanner) Offers(r drain.Rung, current source.Plan, failure error) bool {
	kind := cause.Of(failure)
	mayBrowse := p.finder.Mode == source.Auto || p.finder.Mode == source.Browser
	switch {
	case kind == cause.Field:
		return mayBrowse && r == drain.UseCards
	case r == drain.Rediscover && current.Mode == source.Browser:
		return kind == cause.Browser || kind == cause.NoList
	case r == drain.Rediscover:
		return true
	case r == drain.UseBrowser:
		return mayBrowse && (current.Mode != source.Browser || kind == cause.Browser)
	}
	return mayBrowse && current.Mode == source.Browser && (kind == cause.Browser || errors.Is(failure, source.ErrUnread))
}

func (p *listPlanner) Open(plan source.Plan) drain.Source {
	if plan.Empty {
		return source.Empty{}
	}
	if plan.Mode == source.Browser {
		return source.NewLive(p.finder.Visit, plan)
	}
	return p.finder.Replay(plan, p.concurrency)
}
