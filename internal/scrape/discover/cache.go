package discover

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/doubt"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
)

// PlanCache holds the plans that work for some of a site's lists, so that not each list needs a discovery of its own.
// The zero value is empty. It is safe for concurrent use.
type PlanCache struct {
	mu      sync.Mutex
	entries []cachedPlan // the most useful first
	version int
}

type cachedPlan struct {
	plan   source.Plan
	tokens recipe.Session
	first  source.Batch // empty for a plan of the mode browser
}

// maxCachedPlans is enough, because lists that can share a plan do so after two or three. Each entry costs a request
// whenever another is added.
const maxCachedPlans = 6

// Version changes whenever a plan is added.
func (c *PlanCache) Version() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.version
}

// Recipes returns those of the cached plans.
func (c *PlanCache) Recipes() (recipes []*recipe.Recipe) {
	for _, entry := range c.all() {
		recipes = append(recipes, entry.plan.Recipe)
	}
	return recipes
}

func (c *PlanCache) all() []cachedPlan {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.entries)
}

func (c *PlanCache) insert(entry cachedPlan) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.version++
	c.entries = slices.Insert(c.entries, 0, entry)
	// A plan that has been seen to page comes first, and then one that serves more addresses.
	slices.SortStableFunc(c.entries, func(a, b cachedPlan) int {
		switch {
		case a.hasPaged() == b.hasPaged():
			return cmp.Compare(len(b.plan.Slots), len(a.plan.Slots))
		case a.hasPaged():
			return -1
		}
		return 1
	})
	c.entries = c.entries[:min(len(c.entries), maxCachedPlans)]
}

// setTokens hands on the tokens that a list has had to fetch for a cached plan.
func (c *PlanCache) setTokens(plan source.Plan, tokens recipe.Session) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, entry := range c.entries {
		if entry.plan.Address == plan.Address {
			c.entries[i].tokens = maps.Clone(tokens)
		}
	}
}

// hasPaged reports whether the plan has been seen to lead from one batch to the next.
func (e cachedPlan) hasPaged() bool {
	r := e.plan.Recipe
	return r != nil && r.Paged() && (!r.TurnsPages() || !e.plan.Whole)
}

// sessionFor returns a session with the cached plan's tokens. Cookies are not shared: each list gets its own.
func (e cachedPlan) sessionFor(v *visit.Visit) *visit.Session {
	session := v.NewSession()
	if len(e.tokens) > 0 {
		session.Tokens = maps.Clone(e.tokens)
	}
	return session
}

// Reuse returns the plan of another list, moved to the finder's, if the cache has one that reads it.
func (c *PlanCache) Reuse(ctx context.Context, f *Finder) (_ Result, found bool) {
	entries := c.all()
	for _, entry := range entries {
		plan, movable := entry.plan.Move(f.Visit.Address)
		changesKeys := f.Pinned != nil && !f.Pinned.SameKeys(plan.Scheme)
		changesColumns := f.hasRowsOfBrowser() && !plan.ReadsCards()
		if !movable || changesKeys || changesColumns {
			continue
		}
		session := entry.sessionFor(f.Visit)
		if plan.Mode == source.Browser {
			plan.Doubts = f.withStartDoubt(plan.Doubts, false)
			return Result{Plan: plan, Session: session}, true
		}
		// Only the best plan that can be moved is tried: a page that it does not read, the others will not read either.
		first, err := f.firstBatch(ctx, session, plan)
		if err != nil || !entry.readsAllOf(first, entries) {
			break
		}
		c.setTokens(entry.plan, session.Tokens)
		plan.Whole, plan.Doubts = first.IsLast(), f.withStartDoubt(plan.Doubts, first.Extent.Page > 1)
		return Result{Plan: plan, Session: session}, true
	}
	return Result{}, false
}

// readsAllOf reports whether the plan can be trusted to read the whole of a list that begins with a batch.
// A list that seems to end there may go on in a way that the plan has never seen.
func (e cachedPlan) readsAllOf(first source.Batch, all []cachedPlan) bool {
	count := len(first.Records)
	// An empty batch may mean that this list's cards look different, or that its page calls it by another name
	// than its address does.
	movedByName := slices.ContainsFunc(e.plan.Slots, func(slot recipe.Slot) bool { return slot.From.Figure == 0 })
	if count == 0 && (movedByName || first.Claim == recipe.Linked) {
		return false
	}
	if e.hasPaged() && (!e.plan.Recipe.TurnsPages() || first.Next != source.Nowhere) {
		return true
	}
	if first.Extent.Records > 0 || first.Claim != recipe.NoMore {
		return first.Extent.Records == count
	}
	// A list of exactly 20 may have been cut off at a page size of 20.
	// Trust that length only if two other lists also ended there.
	endedThere := 0
	for _, other := range all {
		if other.plan.Whole && len(other.first.Records) == count {
			endedThere++
		}
	}
	return count < len(e.first.Records) || endedThere >= 2
}

// Add caches the plan that has been found for the finder's list.
func (c *PlanCache) Add(ctx context.Context, f *Finder, found Result) {
	plan := found.Plan
	fellBackOnBrowser := plan.Mode == source.Browser && plan.Provisional && f.Mode != source.Browser
	fellBack := fellBackOnBrowser || doubt.Has(plan.Doubts, doubt.More)
	if f.API != nil || len(plan.Head) > 0 || plan.SideList || fellBack {
		return // the plan holds for this list alone
	}
	entry := cachedPlan{plan: plan}
	if plan.Mode != source.Browser {
		var err error
		if entry.first, err = f.firstBatch(ctx, found.Session, plan); err != nil {
			return
		}
		entry.tokens = maps.Clone(found.Session.Tokens)
		if _, movable := plan.Move(plan.Address); !movable {
			entry.plan.Slots = c.learnSlots(ctx, f, entry)
		}
	}
	c.insert(entry)
}

// learnSlots looks for a cached plan that differs from a new one only by values of their addresses. If that plan,
// so moved, brings the new list's first batch, both can from then on be moved to further lists.
func (c *PlanCache) learnSlots(ctx context.Context, f *Finder, added cachedPlan) []recipe.Slot {
	plan, slots := added.plan, added.plan.Slots
	for _, other := range c.all() {
		if other.plan.Recipe == nil || other.plan.Mode != plan.Mode || beginSameList(other.first, added.first) {
			continue
		}
		other.plan.Slots = recipe.SlotsBetween(other.plan.Address, *other.plan.Recipe, plan.Address, *plan.Recipe)
		moved, movable := other.plan.Move(plan.Address)
		if !movable || len(other.plan.Slots) <= len(slots) {
			continue
		}
		if first, err := f.firstBatch(ctx, other.sessionFor(f.Visit), moved); err == nil && beginSameList(first, added.first) {
			slots = other.plan.Slots
			c.insert(other)
		}
	}
	return slots
}

// beginSameList reports whether two first batches are those of one list. One may have been asked for in a larger size.
func beginSameList(a, b source.Batch) bool {
	shorter := min(len(a.Records), len(b.Records))
	totalsDiffer := a.Extent.Records > 0 && b.Extent.Records > 0 && a.Extent.Records != b.Extent.Records
	return !totalsDiffer && likeness(a.Records[:shorter], b.Records[:shorter]) == record.Same
}
