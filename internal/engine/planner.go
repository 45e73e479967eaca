package engine

import (
	"context"
	"errors"
	"strings"

	"github.com/pagedrain/pagedrain/internal/cause"
	"github.com/pagedrain/pagedrain/internal/discover"
	"github.com/pagedrain/pagedrain/internal/record"
	"github.com/pagedrain/pagedrain/internal/source"
)

// A listPlanner finds the way to read one list of a site: from memory if that still works, else by discovery.
type listPlanner struct {
	finder      discover.Finder
	stored      *source.Plan // what read the list last time
	site        *siteRun
	concurrency int
}

func (p *listPlanner) plan(ctx context.Context, r rung) (source.Plan, error) {
	if plan, ok := p.recall(ctx, r); ok || ctx.Err() != nil {
		return plan, ctx.Err()
	}
	// One list at a time, so that all lists of a site agree on their keys.
	p.site.discovering.Lock()
	defer p.site.discovering.Unlock()
	finder := p.finder
	if finder.Pinned == nil {
		finder.Pinned = p.site.scheme
	}
	if r >= useBrowser {
		finder.Mode, finder.CardsOnly = source.Browser, r == useCards
	}
	plan, err := finder.Discover(ctx)
	if err == nil {
		p.pin(plan.Scheme)
	}
	return plan, err
}

func (p *listPlanner) pin(scheme record.Scheme) {
	p.finder.Pinned = &scheme
	if p.site.scheme == nil {
		p.site.scheme = &scheme
	}
}

// recall returns the stored plan, if it may be used and still works.
func (p *listPlanner) recall(ctx context.Context, r rung) (source.Plan, bool) {
	stored, mode := p.stored, p.finder.Mode
	if r != firstPlan || stored == nil || stored.Provisional || stored.For != p.site.signature() || p.site.Rediscover ||
		mode != source.Auto && mode != stored.Mode {
		return source.Plan{}, false
	}
	// Any other failure would meet discovery too, and the loop knows best what to do about it.
	if err := p.finder.Recall(ctx, *stored); mayBeThePlan(cause.Of(err)) {
		p.finder.Note("the stored plan has stopped working: " + err.Error())
		return source.Plan{}, false
	}
	plan := *stored
	plan.Why = "as in the last run, " + strings.TrimPrefix(plan.Why, "as in the last run, ")
	return plan, true
}

func (p *listPlanner) offers(r rung, current source.Plan, failure error) bool {
	kind := cause.Of(failure)
	mayBrowse := p.finder.Mode == source.Auto || p.finder.Mode == source.Browser
	switch {
	case r == rediscover && current.Mode == source.Browser:
		return kind == cause.Browser || kind == cause.NoList
	case r == rediscover:
		return true
	case r == useBrowser:
		return mayBrowse && (current.Mode != source.Browser || kind == cause.Browser)
	}
	return mayBrowse && current.Mode == source.Browser && (kind == cause.Browser || errors.Is(failure, source.ErrUnread))
}

func (p *listPlanner) open(plan source.Plan) batchSource {
	if plan.Mode == source.Browser {
		return source.NewLive(p.finder.Visit, plan)
	}
	return p.finder.Replay(plan, p.concurrency)
}
