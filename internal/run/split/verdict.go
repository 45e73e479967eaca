package split

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
)

// judge gives the list its verdict, from those of its parts and from what merging them has shown.
// total is the site's for the whole range, or 0.
func (t *tree) judge(total int) verdict.Outcome {
	if t.fitsInOnePart() {
		return t.root.result.Outcome
	}
	incomplete := func(err error, advice string) verdict.Outcome {
		return verdict.Because(verdict.Incomplete, hint.Wrap(err, advice))
	}
	leaves := t.root.leaves()
	worst, failed := t.worstLeaf(leaves, total)
	switch {
	case failed > 0:
		return incomplete(worst.result.Cause.Errorf("%d of %d parts could not be read to their ends; %s: %s", failed, len(leaves), &worst.part.Range, worst.result.Reason),
			worst.result.Hint)
	case len(t.unfiltered) > 0:
		return incomplete(cause.Cap.Errorf("the parts %s are full, and begin with the same records", rangesOf(t.unfiltered)),
			"check in a browser that the site heeds the values in the place of {from} and {to}")
	case len(t.tooFull) > 0:
		return incomplete(cause.Cap.Errorf("at the cap of %d records, and not to be halved any further: %s", t.options.Cap, rangesOf(t.tooFull)),
			"write the range with decimals, as in [0, 5000.00], or with times; or give an address for each value of another filter")
	case len(t.leaking) > 0:
		return incomplete(cause.Cap.Errorf("the part %s has records that neither of its halves has", rangesOf(t.leaking)),
			"the site may leave out both ends of a range; look for a filter that keeps one, such as gte in place of gt")
	case worst != nil: // it was stopped by a limit
		return worst.result.Outcome
	case slices.ContainsFunc(leaves, func(n *node) bool { return n.result.Halved }):
		return verdict.Because(verdict.Incomplete, cause.Cap.Errorf("some parts have yet to be halved"))
	case len(t.keys) < total:
		return incomplete(cause.Total.Errorf("the site says that %s has %d records, and its %d parts gave %d", &t.options.Range, total, len(leaves), len(t.keys)),
			"records with no value for the filter may be in no part; else the list has changed while it was read")
	}
	return verdict.Outcome{Verdict: verdict.Complete, Reason: fmt.Sprintf("all %d parts ended under the cap of %d", len(leaves), t.options.Cap)}
}

// worstLeaf returns the first of the worst leaves, or nil if none counts against the list. failed is how many were
// stopped by something other than a limit.
func (t *tree) worstLeaf(leaves []*node, total int) (worst *node, failed int) {
	matchesTotal := total > 0 && len(t.keys) >= total
	for _, n := range leaves {
		read := n.result
		// A part that ran into the cap is reported as too full, which says more than its own failure.
		ranIntoCap := slices.Contains(t.tooFull, n) && slices.Contains([]cause.Cause{cause.Total, cause.Stuck, cause.Refused}, read.Cause)
		provedEmpty := matchesTotal && read.Cause == cause.NoList
		if read.Verdict == verdict.Complete || ranIntoCap || provedEmpty {
			continue
		}
		if !read.Verdict.Succeeded() {
			failed++
		}
		if worst == nil || read.Verdict.WorseThan(worst.result.Verdict) {
			worst = n
		}
	}
	return worst, failed
}

// rangesOf names the ranges of some parts, for a message.
func rangesOf(nodes []*node) string {
	return namesOf(nodes, ", ", func(n *node) string { return n.part.Range.String() })
}

func namesOf(nodes []*node, separator string, name func(*node) string) string {
	const maxNamed = 10
	var names []string
	for _, n := range nodes[:min(len(nodes), maxNamed)] {
		names = append(names, name(n))
	}
	if len(nodes) > maxNamed {
		names = append(names, fmt.Sprintf("and %d more", len(nodes)-maxNamed))
	}
	return strings.Join(names, separator)
}
