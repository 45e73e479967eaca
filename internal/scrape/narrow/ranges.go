package narrow

import (
	"context"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/api/filter"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// This file looks for the value at which to cut a range in two. The range's ends may be open, and its records
// anywhere between them, so the search goes by the sizes of the halves.

// A cut is the two halves of a range.
type cut struct {
	to, from  string // where the low half ends, and where the high half begins
	low, high sample
}

// A halving is the search for one range's cut. Dates are counted in days since 1970.
type halving struct {
	*divider
	filter.Range
	from, to     float64   // infinite if open
	above, below float64   // between which the search has narrowed down the middle record
	seen         []float64 // the values that the list's first records seem to have, in order
}

// The steps in which a range is cut: whole numbers or days, and then cents.
const (
	whole = 1
	cent  = 0.01
)

// proveRange returns two halves that are each smaller than the list.
func (d *divider) proveRange(ctx context.Context, r filter.Range) (*proof, error) {
	h := &halving{divider: d, Range: r}
	h.from, h.to, h.seen = h.parse(r.From, math.Inf(-1)), h.parse(r.To, math.Inf(1)), h.valuesInRecords()
	h.above, h.below = h.from, h.to
	found, err := h.search(ctx, whole)
	// Neighbours such as 2001 and 2002 have no value between them, and are each a half.
	if found == nil && err == nil && h.to-h.from == whole {
		if found, err = h.cutAt(ctx, h.from, h.to); found != nil && (h.isShort(found) || !h.shrinks(found)) {
			found = nil
		}
	}
	if found == nil && err == nil && !r.IsDate && h.below-h.above <= 2*whole {
		found, err = h.search(ctx, cent)
	}
	if found == nil || err != nil {
		return nil, err
	}
	addsUp := d.trueTotal() > 0 && isAbout(found.low.total+found.high.total, d.Total)
	wasProvedAbove := d.Part != nil && slices.Contains(d.Lessons.Proved, r.Way)
	evidence := evidenceOf(r.IsConjunct, addsUp || wasProvedAbove, []sample{found.low, found.high})
	if evidence == "" {
		return nil, errNoFilter
	}
	part := func(label string, s sample) filter.Part {
		return filter.Part{Label: d.label(r.Name + label), Request: s.request, Count: d.countOf(s), Facets: d.usedFacets()}
	}
	parts := []filter.Part{part(" up to "+found.to, found.low), part(" from "+found.from, found.high)}
	return &proof{parts: parts, evidence: evidence, isShort: h.isShort(found)}, nil
}

// search bisects the range until the halves are of like size, and returns the most even cut that it has seen, or nil.
func (h *halving) search(ctx context.Context, step float64) (best *cut, _ error) {
	const (
		maxCuts   = 14 // enough to get from an open range to a year
		evenShare = 5  // a half with a fifth of the records is large enough
	)
	smaller := func(c *cut) int { return min(h.sizeOf(c.low), h.sizeOf(c.high)) }
	for range maxCuts {
		pivot := math.Round(h.nextPivot()/step) * step
		if pivot < h.above+step/2 || pivot > h.below-step/2 {
			break
		}
		c, err := h.cutAround(ctx, pivot, step)
		if err != nil {
			return nil, err
		}
		if h.shrinks(c) && (best == nil || smaller(c) > smaller(best)) {
			best = c
		}
		if best != nil && evenShare*smaller(best) >= max(h.length(), h.Cap) {
			break
		}
		if h.sizeOf(c.low) < h.sizeOf(c.high) {
			h.above = pivot
		} else {
			h.below = pivot
		}
	}
	return best, nil
}

// nextPivot returns the value to cut at next.
func (h *halving) nextPivot() float64 {
	const (
		growth    = 4      // of an open end with each try
		firstTry  = 100    // for a number of which nothing is known
		firstDate = 20_000 // in 2024
	)
	above, below := h.above, h.below
	inside := slices.DeleteFunc(slices.Clone(h.seen), func(value float64) bool { return value < above+whole || value > below-whole })
	switch isOpen := math.IsInf(above, 0) || math.IsInf(below, 0); {
	case len(inside) > 0 && (isOpen || above == h.from && below == h.to):
		return inside[len(inside)/2]
	case !math.IsInf(below, 0) && math.IsInf(above, 0):
		return math.Min(below/2, below-whole)
	case !isOpen:
		return (above + below) / 2
	case h.IsDate:
		return math.Max(firstDate, above+above/growth)
	}
	return math.Max(firstTry, above*growth)
}

// cutAround returns halves that share the pivot, so that nothing is lost if the filter leaves out one of its ends.
// If records are lost all the same, the filter may leave out both, and the halves overlap by a step.
func (h *halving) cutAround(ctx context.Context, pivot, step float64) (*cut, error) {
	shared, err := h.cutAt(ctx, pivot, pivot)
	if err != nil || !h.isShort(shared) || pivot+step > h.to-step/2 {
		return shared, err
	}
	overlapping := *shared
	overlapping.to = h.format(pivot + step)
	overlapping.low, err = h.try(ctx, func() (message.Request, error) { return h.UpTo(overlapping.to) })
	if err == nil && h.isShort(&overlapping) {
		return shared, nil
	}
	return &overlapping, err
}

func (h *halving) cutAt(ctx context.Context, to, from float64) (_ *cut, err error) {
	c := &cut{to: h.format(to), from: h.format(from)}
	if c.low, err = h.try(ctx, func() (message.Request, error) { return h.UpTo(c.to) }); err != nil {
		return nil, err
	}
	if c.high, err = h.try(ctx, func() (message.Request, error) { return h.Onward(c.from) }); err != nil {
		return nil, err
	}
	isWider := h.trueTotal() > 0 && !isAbout(max(c.low.total, c.high.total, h.Total), h.Total)
	isIgnored := c.low.sameAs(c.high) && !slices.Contains(h.Lessons.Proved, h.Way)
	if isWider || isIgnored {
		return nil, errNoFilter
	}
	return c, nil
}

// sizeOf is how many records a half has, or the cap if the site does not say and there may be more.
func (h *halving) sizeOf(s sample) int {
	switch {
	case s.total > 0:
		return s.total
	case s.isLast || len(s.keys) == 0:
		return len(s.keys)
	}
	return h.Cap
}

// shrinks reports whether both halves have records, and neither is the whole list again.
func (h *halving) shrinks(c *cut) bool {
	low, high := h.sizeOf(c.low), h.sizeOf(c.high)
	return min(low, high) > 0 && !c.low.sameAs(c.high) && (h.trueTotal() == 0 || max(low, high) < h.Total)
}

// isShort reports whether the halves are known to lack some of the list's records.
func (h *halving) isShort(c *cut) bool {
	return h.isTruthful(c.low) && h.isTruthful(c.high) && c.low.total+c.high.total < h.length()
}

const secondsPerDay = 24 * 60 * 60

// parse reads an end of the range. It returns open for one that is empty.
func (h *halving) parse(text string, open float64) float64 {
	if day, err := time.Parse(time.DateOnly, text); err == nil && h.IsDate {
		return float64(day.Unix() / secondsPerDay)
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil && !h.IsDate {
		return number
	}
	return open
}

func (h *halving) format(value float64) string {
	if h.IsDate {
		return time.Unix(int64(value)*secondsPerDay, 0).UTC().Format(time.DateOnly)
	}
	return strings.TrimSuffix(strconv.FormatFloat(value, 'f', 2, 64), ".00")
}

var firstFigure = regexp.MustCompile(`\d{4}-\d\d-\d\d|\d+`)

// valuesInRecords returns the values of the field that is named like the range. They only say where to begin the search.
func (h *halving) valuesInRecords() (values []float64) {
	for _, r := range h.Records {
		for key, field := range gjson.Parse(r).ForEach {
			if value := h.parse(firstFigure.FindString(field.String()), math.NaN()); filter.AreAkin(key.Str, h.Name) && !math.IsNaN(value) {
				values = append(values, value)
				break
			}
		}
	}
	slices.Sort(values)
	return values
}
