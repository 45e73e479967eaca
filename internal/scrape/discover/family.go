package discover

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// Family is what the lists of one site can teach each other, so that not each needs a discovery of its own.
// The zero value knows nothing. It is safe for concurrent use.
type Family struct {
	mu      sync.Mutex
	members []member // the most useful first
	lessons int
}

// A member is a list whose plan is known to work.
type member struct {
	plan    source.Plan
	session recipe.Session
	first   source.Batch // if the plan is replayed
}

// Lists that can share do so after two or three. More members would only cost requests.
const mostMembers = 6

func (fam *Family) known() []member {
	fam.mu.Lock()
	defer fam.mu.Unlock()
	return slices.Clone(fam.members)
}

func (fam *Family) add(m member) {
	fam.mu.Lock()
	defer fam.mu.Unlock()
	fam.lessons++
	fam.members = slices.Insert(fam.members, 0, m)
	slices.SortStableFunc(fam.members, func(a, b member) int { return worth(b.plan) - worth(a.plan) })
	fam.members = fam.members[:min(len(fam.members), mostMembers)]
}

// worth ranks a plan that has been seen to page over one that has not, and then by how many addresses it serves.
func worth(plan source.Plan) int {
	if pages(plan) {
		return 100 + len(plan.Slots)
	}
	return len(plan.Slots)
}

// pages reports whether a plan has been seen to lead from one batch to the next.
func pages(plan source.Plan) bool {
	return plan.Recipe != nil && plan.Recipe.Paged() && (!plan.Recipe.FollowsLinks() || !plan.Whole)
}

// Lessons is how often the family has learned something.
func (fam *Family) Lessons() int {
	fam.mu.Lock()
	defer fam.mu.Unlock()
	return fam.lessons
}

// Recipes returns those of its lists.
func (fam *Family) Recipes() (recipes []*recipe.Recipe) {
	for _, m := range fam.known() {
		recipes = append(recipes, m.plan.Recipe)
	}
	return recipes
}

// Borrow returns the plan of another list, moved to this one, if there is one that reads it.
func (f *Finder) Borrow(ctx context.Context, fam *Family) (source.Plan, bool) {
	members := fam.known()
	for _, m := range members {
		plan, movable := m.plan.Move(f.Visit.Address)
		if !movable || f.Pinned != nil && !f.Pinned.SameKeys(plan.Scheme) {
			continue
		}
		if plan.Mode == source.Browser {
			return plan, true
		}
		// Only the best that can be moved is tried: a page that it does not read, the others will not either.
		batch, err := f.firstWith(ctx, plan, m.session)
		if err != nil || !m.vouchesFor(batch, members) {
			return plan, false
		}
		fam.renew(m, f.Visit.Session)
		plan.Whole = batch.Next == source.Nowhere || batch.Claim == recipe.NoMore
		return plan, true
	}
	return source.Plan{}, false
}

func (f *Finder) firstWith(ctx context.Context, plan source.Plan, session recipe.Session) (source.Batch, error) {
	f.Visit.Session = nil
	if len(session) > 0 { // else it is in the cookies, which each list gets for itself
		f.Visit.Session = maps.Clone(session)
	}
	replay := f.Replay(plan, 1)
	defer replay.Close()
	return first(ctx, replay)
}

// renew hands on the session that a list has had to fetch.
func (fam *Family) renew(m member, session recipe.Session) {
	fam.mu.Lock()
	defer fam.mu.Unlock()
	for i, other := range fam.members {
		if other.plan.Address == m.plan.Address {
			fam.members[i].session = maps.Clone(session)
		}
	}
}

// vouchesFor reports whether the member's plan can be trusted to read all of a list that begins with a batch.
// One that seems to end there may go on in a way that the plan knows nothing of.
func (m member) vouchesFor(batch source.Batch, members []member) bool {
	count := len(batch.Records)
	// Its cards may look different, or its page may call it by another name than its address does.
	byName := slices.ContainsFunc(m.plan.Slots, func(slot recipe.Slot) bool { return slot.From.Figure == 0 })
	if count == 0 && (byName || batch.Claim == recipe.Linked) {
		return false
	}
	if pages(m.plan) && (!m.plan.Recipe.FollowsLinks() || batch.Next != source.Nowhere) {
		return true
	}
	if batch.Extent.Records > 0 || batch.Claim != recipe.NoMore {
		return batch.Extent.Records == count
	}
	asLong := 0 // one list that ends with so many may have ended on the size of a batch; two hardly
	for _, other := range members {
		if other.plan.Whole && len(other.first.Records) == count {
			asLong++
		}
	}
	return count < len(m.first.Records) || asLong > 1
}

// Teach adds a list to the family. Where its plan and another list's differ by values of their addresses, and the
// other's, so moved, brings this list's first batch, both can from then on be moved to further lists.
func (f *Finder) Teach(ctx context.Context, fam *Family, plan source.Plan) {
	if f.API != nil || len(plan.Head) > 0 || plan.Mode == source.Browser && plan.Provisional && f.Mode != source.Browser {
		return
	}
	own := member{plan: plan}
	if plan.Mode == source.Browser {
		fam.add(own)
		return
	}
	replay := f.Replay(plan, 1)
	defer replay.Close()
	var err error
	if own.first, err = first(ctx, replay); err != nil {
		return
	}
	own.session = maps.Clone(f.Visit.Session)
	if _, movable := plan.Move(plan.Address); movable {
		fam.add(own)
		return
	}
	for _, other := range fam.known() {
		if other.plan.Recipe == nil || other.plan.Mode != plan.Mode || alike(other.first, own.first) {
			continue
		}
		other.plan.Slots = recipe.SlotsBetween(other.plan.Address, *other.plan.Recipe, plan.Address, *plan.Recipe)
		moved, movable := other.plan.Move(plan.Address)
		if !movable || len(other.plan.Slots) <= len(own.plan.Slots) {
			continue
		}
		if batch, err := f.firstWith(ctx, moved, other.session); err == nil && alike(batch, own.first) {
			own.plan.Slots = other.plan.Slots
			fam.add(other)
		}
	}
	f.Visit.Session = maps.Clone(own.session)
	fam.add(own)
}

// alike reports whether two first batches are those of one list. One may have been asked for in a larger size.
func alike(a, b source.Batch) bool {
	shorter := min(len(a.Records), len(b.Records))
	start := func(batch source.Batch) []record.Record { return batch.Records[:shorter] }
	return shorter > 0 && share(start(a), start(b)) >= 0.9 && (a.Extent.Records == b.Extent.Records || a.Extent.Records*b.Extent.Records == 0)
}
