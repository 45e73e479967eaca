// Package narrow divides a list that the site cuts off at a cap. Start with [Divide].
//
// Package filter guesses how the list's request might be narrowed. Here each guess is tried, likeliest first, until
// one is seen to give subsets of the list. The package does no I/O of its own, and reads no part beyond its first
// batch: package split has the parts read, and checks them against the counts.
package narrow

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/pagedrain/pagedrain/internal/api/filter"
	"github.com/pagedrain/pagedrain/internal/explain/prefer"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// A FilterSource returns the filters that one place shows, such as the list's first answer or its page.
type FilterSource func(context.Context) (filter.Filters, error)

// List is a list that is to be divided.
type List struct {
	drain.Cutoff
	Records []string       // of its first batch, as JSON
	Part    *filter.Part   // nil unless it is a part of another list
	Lessons filter.Lessons // from that other list, or from the last run
	Filters []FilterSource // from the cheapest
	// Try returns the first batch of the list with another request.
	Try func(context.Context, message.Request) (source.Batch, error)
}

// maxTrials bounds the requests that are spent on dividing one list or part.
const maxTrials = 60

var (
	errOutOfTrials = errors.New("all trials have been used")
	// errNoFilter is for a way that the site refuses or ignores, or that gives records from outside the list.
	errNoFilter = errors.New("it does not narrow the list")
)

// A divider is the search for one list's division.
type divider struct {
	List
	trials  int
	samples []sample // so that no request is sent twice
}

// A candidate is a filter that is yet to be tried.
type candidate struct {
	name, way string
	rank      rank
	// prove returns no proof and no error if the filter works, but cannot divide this list.
	prove func(context.Context) (*proof, error)
}

// A rank says how well a filter promises to divide a list. The lowest is tried first.
type rank int

const (
	rankExact   rank = iota // a facet whose counts add up to the list's length
	rankRange               // it misses only the records that lack a value
	rankUnclear             // a facet whose values overlap, are very many, or have no counts
	rankShort               // a facet whose counts fall short of the list's length
)

// A proof is the parts that a filter has been seen to give.
type proof struct {
	parts    []filter.Part
	evidence filter.Evidence
	isShort  bool // the parts are known to lack some of the list's records
	mayWiden bool // some part may be outside the list; see [filter.LiesApart]
}

func (p *proof) isFlawed() bool { return p.isShort || p.mayWiden }

// Divide returns the parts of a list, or nil, and how many requests it has sent. It returns an error only if the run
// is interrupted. Parts that may have too few or too many records are taken only if there are no better ones.
func Divide(ctx context.Context, list List) (_ *filter.Division, trials int, _ error) {
	d := &divider{List: list}
	d.Lessons.Cap = list.Cap
	best, err := d.search(ctx)
	if drain.InterruptsRun(ctx, err) && !errors.Is(err, errOutOfTrials) {
		return nil, d.trials, err
	}
	if best != nil {
		best.Lessons = d.Lessons
	}
	return best, d.trials, nil
}

func (d *divider) search(ctx context.Context) (best *filter.Division, _ error) {
	for _, find := range d.Filters {
		filters, err := find(ctx)
		if drain.InterruptsRun(ctx, err) {
			return nil, err
		}
		for _, c := range d.candidates(filters) {
			proved, err := c.prove(ctx)
			switch {
			case errors.Is(err, errNoFilter):
				d.Lessons.Failed = append(slices.Clip(d.Lessons.Failed), c.way)
			case err != nil:
				return best, err
			case proved == nil:
			case proved.isFlawed() && (d.HasOtherWay || best != nil && sumOfCounts(proved.parts) <= sumOfCounts(best.Parts)):
			default:
				best = &filter.Division{Name: c.name, Parts: proved.parts, Evidence: proved.evidence}
				if !slices.Contains(d.Lessons.Proved, c.way) {
					d.Lessons.Proved = append(slices.Clip(d.Lessons.Proved), c.way)
				}
				if !proved.isFlawed() {
					return best, nil
				}
			}
		}
	}
	return best, nil
}

func sumOfCounts(parts []filter.Part) (sum int) {
	for _, part := range parts {
		sum += part.Count
	}
	return sum
}

// candidates returns the filters that are worth a trial, in the order in which to try them.
func (d *divider) candidates(filters filter.Filters) (all []candidate) {
	for _, facet := range slices.SortedStableFunc(slices.Values(filters.Facets), d.compareFacets) {
		if d.mayDivideBy(facet) {
			all = append(all, candidate{facet.Name, facet.Way, d.rankOf(facet), func(ctx context.Context) (*proof, error) { return d.proveFacet(ctx, facet) }})
		}
	}
	for _, r := range filters.Ranges {
		if d.isCounted() {
			all = append(all, candidate{r.Name, r.Way, rankRange, func(ctx context.Context) (*proof, error) { return d.proveRange(ctx, r) }})
		}
	}
	isProved := func(c candidate) bool { return slices.Contains(d.Lessons.Proved, c.way) }
	all = slices.DeleteFunc(all, func(c candidate) bool { return slices.Contains(d.Lessons.Failed, c.way) && !isProved(c) })
	slices.SortStableFunc(all, func(a, b candidate) int {
		return cmp.Or(prefer.True(isProved(a), isProved(b)), cmp.Compare(a.rank, b.rank))
	})
	return all
}

// trueTotal is the list's length as the site states it, or 0 if the site counts no further than its cap.
func (d *divider) trueTotal() int {
	if d.Total > d.Cap {
		return d.Total
	}
	return 0
}

// length is how many records the list has, as far as any count tells, or 0.
func (d *divider) length() int {
	if d.Part != nil && d.Part.Count > d.Cap {
		return cmp.Or(d.trueTotal(), d.Part.Count)
	}
	if d.FacetSum > d.Cap {
		return cmp.Or(d.trueTotal(), d.FacetSum)
	}
	return d.trueTotal()
}

// isCounted reports whether there is a count to check the parts against, if they bring none of their own.
func (d *divider) isCounted() bool { return d.Part != nil || d.length() > 0 }
