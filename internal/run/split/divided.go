package split

import (
	"context"
	"hash/maphash"
	"slices"

	"github.com/pagedrain/pagedrain/internal/api/filter"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/scrape"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
)

// These bound the reading of a divided list. No level of parts is begun beyond them.
const (
	maxParts  = 5000
	maxLevels = 32
	// maxReadings is how often each record may be read on average. Every level reads some again, and facets overlap.
	maxReadings = 12
)

// A divided tree is one whose parts were found by the drain loop, which has proved their filters.
type divided struct {
	*tree
	keysByPart map[*node][]uint64 // in the order in which the site has listed them
	levels     int
	readings   int // the records of all parts, with repeats
}

// ReadDivided takes a list that has been read as far as the site allows, and reads the parts that were found for it,
// if any. Parts that the site cuts off too are divided in turn.
func ReadDivided(ctx context.Context, options Options, list drain.Result) (Result, error) {
	if list.Division == nil || list.LoginFailure != nil {
		return Result{Merged: list, Parts: []int{options.List}}, nil
	}
	options.Cap = list.Division.Cap
	d := &divided{tree: newTree(options), keysByPart: map[*node][]uint64{}}
	d.root = d.add(Part{Narrowed: &scrape.Narrowed{List: *list.Plan, Part: filter.Part{Request: list.Plan.Recipe.Request}}})
	d.root.result = list
	below := func(level []*node) ([]*node, error) { return d.divide(ctx, level) }
	first, err := below([]*node{d.root})
	if err == nil {
		err = d.readLevels(ctx, first, below)
	}
	if err != nil {
		return Result{}, err
	}
	return d.merge(ctx)
}

// divide takes in the keys of a level that has been read, and returns the parts of its parts.
func (d *divided) divide(ctx context.Context, level []*node) (below []*node, _ error) {
	if err := d.addKeys(ctx, level); err != nil {
		return nil, err
	}
	d.levels++
	// No key is added while a level is read, so its parts can share the map.
	prepaid := func(key string) bool { return d.keys[maphash.String(d.seed, key)] }
	for _, n := range level {
		division := n.result.Division
		if division == nil || d.isOverBudget(len(division.Parts)) {
			continue
		}
		for _, part := range division.Parts {
			narrowed := &scrape.Narrowed{List: *d.root.result.Plan, Part: part, Lessons: division.Lessons}
			n.children = append(n.children, d.add(Part{Narrowed: narrowed, Stops: drain.Stops{FoundCap: division.Cap, ExactBelow: d.root.result.Total, Prepaid: prepaid}}))
		}
		below = append(below, n.children...)
	}
	return below, nil
}

func (d *divided) isOverBudget(newParts int) bool {
	return len(d.nodes)+newParts > maxParts || d.levels > maxLevels || d.readings > maxReadings*len(d.keys)
}

// addKeys adds the keys of those of the parts that it has not had yet.
func (d *divided) addKeys(ctx context.Context, parts []*node) error {
	for _, n := range parts {
		if _, added := d.keysByPart[n]; added {
			continue
		}
		keys, err := d.keysOf(ctx, n)
		if err != nil {
			return err
		}
		seen := map[uint64]bool{} // a part may have been read twice
		d.keysByPart[n] = slices.DeleteFunc(keys, func(key uint64) bool {
			isRepeat := seen[key]
			seen[key], d.keys[key] = true, true
			return isRepeat
		})
		d.readings += len(seen)
	}
	return nil
}

// merge makes one list of the parts. The list's own records come first, in the site's order.
func (d *divided) merge(ctx context.Context) (list Result, err error) {
	parts, root := d.nodes, d.root.result
	if err := d.addKeys(ctx, parts); err != nil {
		return list, err
	}
	for _, n := range parts {
		list.add(n)
	}
	merged := &list.Merged
	merged.Plan, merged.Mode, merged.LedTo = new(*root.Plan), root.Mode, root.LedTo
	merged.Plan.Split = filter.Lessons{}
	total, err := d.expectedTotal(ctx)
	if err != nil {
		return list, err
	}
	isWider := d.isWider(total)
	if isWider || d.hasAddedNothing() {
		return d.withoutParts(list, isWider), nil
	}
	merged.Outcome = d.judge(total)
	// If the parts fall short of their totals just as the list did, the totals are wrong, and the list's own reason says so.
	if merged.Cause == cause.Total && root.Cause == cause.Total && !merged.Resumable && len(d.keys) == len(d.keysByPart[d.root]) {
		return d.withoutParts(list, false), nil
	}
	list.Leaves, merged.Records, merged.Ended, merged.Total = len(d.root.leaves()), len(d.keys), drain.EndedSplit, total
	// The next run leaves the list after its first batch, so the parts alone must have every record.
	if merged.Verdict == verdict.Complete && d.leakOf(d.root) == 0 {
		merged.Plan.Split = d.lessons()
	}
	return list, nil
}

// expectedTotal returns the site's count of the list's records: its total, or else the sum of a facet; or 0.
func (d *divided) expectedTotal(ctx context.Context) (int, error) {
	root := d.root.result
	// A site may count further than it lists, and still only to a round number. The parts then have more than its total.
	const roundTotal = 100
	totalIsCapped := root.Total <= d.options.Cap || root.Total%roundTotal == 0 && len(d.keys) > root.Total+slack(root.Total)
	if totalIsCapped && root.FacetSum > max(root.Total, d.options.Cap) {
		return root.FacetSum, nil
	}
	return d.statedTotal(ctx)
}

// lookedWhole reports whether the list had ended complete, and was divided only because of its round length.
func (d *divided) lookedWhole() bool {
	return d.root.result.Verdict == verdict.Complete && d.root.result.Ended != drain.EndedSplit
}

// hasAddedNothing reports whether the parts have only confirmed a list that had ended complete.
func (d *divided) hasAddedNothing() bool {
	return d.lookedWhole() && len(d.keys) == len(d.keysByPart[d.root]) && !slices.ContainsFunc(d.root.leaves(), (*node).isUnfinished)
}

// withoutParts returns the list as it was before it was divided.
func (d *divided) withoutParts(list Result, isWider bool) Result {
	root := d.root.result
	root.Pages, root.Story, root.Plan = list.Merged.Pages, list.Merged.Story, list.Merged.Plan
	if isWider && (!d.lookedWhole() || d.partsGoOn()) {
		root.Outcome = d.widerOutcome()
	}
	return Result{Merged: root, Parts: list.Parts[:1]}
}

// lessons returns the cap, and the ways that have divided any part.
func (d *divided) lessons() filter.Lessons {
	lessons := filter.Lessons{Cap: d.options.Cap}
	for _, n := range d.nodes {
		if division := n.result.Division; division != nil {
			lessons.Cap, lessons.Proved = min(lessons.Cap, division.Cap), append(lessons.Proved, division.Proved...)
			if len(division.Parameters) > len(lessons.Parameters) {
				lessons.Parameters = slices.Clone(division.Parameters)
			}
		}
	}
	// A control may have other options by the next run, so only the page can tell them.
	lessons.Parameters = slices.DeleteFunc(lessons.Parameters, func(p filter.Parameter) bool { return p.Options != nil })
	lessons.Proved = slices.Compact(slices.Sorted(slices.Values(lessons.Proved)))
	return lessons
}
