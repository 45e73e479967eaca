package narrow

import (
	"context"
	"reflect"
	"slices"

	"github.com/pagedrain/pagedrain/internal/api/filter"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// A sample is the first batch of a narrowed list.
type sample struct {
	request message.Request
	keys    []string
	known   []bool // for each record, whether the list has brought it
	total   int    // as the site states it, or 0
	isLast  bool
}

// try asks for the first batch of a narrowed list. write returns the request with the filter in it.
func (d *divider) try(ctx context.Context, write func() (message.Request, error)) (sample, error) {
	request, err := write()
	if err != nil {
		return sample{}, errNoFilter
	}
	if at := slices.IndexFunc(d.samples, func(s sample) bool { return reflect.DeepEqual(s.request, request) }); at >= 0 {
		return d.samples[at], nil
	}
	if d.trials >= maxTrials {
		return sample{}, errOutOfTrials
	}
	d.trials++
	batch, err := d.Try(ctx, request)
	if drain.InterruptsRun(ctx, err) {
		return sample{}, err
	} else if err != nil {
		return sample{}, errNoFilter
	}
	s := sample{request: request, total: batch.Extent.Records, isLast: batch.IsLast() || batch.Final}
	for _, r := range batch.Records {
		s.keys, s.known = append(s.keys, r.Key), append(s.known, d.Has(r))
	}
	d.samples = append(d.samples, s)
	return s, nil
}

func (s sample) sameAs(other sample) bool {
	return s.total == other.total && slices.Equal(s.keys, other.keys)
}

// isTruthful reports whether a sample's total is its length. A site may state its cap in place of a greater total.
func (d *divider) isTruthful(s sample) bool {
	return len(s.keys) == 0 || s.total > 0 && (s.total < d.Cap || d.trueTotal() > 0)
}

// countOf is a sample's length, or 0 if that is not known.
func (d *divider) countOf(s sample) int {
	if d.isTruthful(s) {
		return s.total
	}
	return 0
}

// isAbout reports whether two counts differ by no more than a list that changes while it is read explains.
func isAbout(a, b int) bool { return 100*max(a-b, b-a) <= max(a, b) }

// evidenceOf returns the best evidence that a filter gives subsets of the list, or "" if there is none.
func evidenceOf(isConjunct, countsAddUp bool, samples []sample) filter.Evidence {
	switch {
	case isConjunct:
		return filter.ByLanguage
	case countsAddUp:
		return filter.ByCounts
	case keepOrder(samples):
		return filter.ByOrder
	}
	return ""
}

// keepOrder reports whether the samples show that their lists are subsets of the list, by having its records first.
// A filter that takes the place of the user's own would bring other records in between.
func keepOrder(samples []sample) bool {
	const minKnown = 3 // one or two records may come first by chance
	known := 0
	for _, s := range samples {
		if filter.Strays(s.known) > 0 {
			return false
		}
		if at := slices.Index(s.known, false); at >= 0 {
			known += at
		} else {
			known += len(s.known)
		}
	}
	return known >= minKnown
}
