package split

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
)

// This file checks the parts of a divided list against the counts, and gives the list its verdict.

// slack is how many records a list of some length may gain while it is read.
func slack(length int) int { return 2 + length/100 }

// isStated reports whether a count is the site's total for the list itself. A facet's sum may leave records out.
func (d *divided) isStated(total int) bool {
	return total > d.options.Cap && total <= d.root.result.Total
}

func setOf(keys []uint64) map[uint64]bool {
	set := map[uint64]bool{}
	for _, key := range keys {
		set[key] = true
	}
	return set
}

// keysBelow adds to a set the keys of all the parts below n.
func (d *divided) keysBelow(n *node, set map[uint64]bool) map[uint64]bool {
	for _, child := range n.children {
		for _, key := range d.keysByPart[child] {
			set[key] = true
		}
		d.keysBelow(child, set)
	}
	return set
}

// leakOf returns how many records of a divided part are in none of its own parts.
func (d *divided) leakOf(n *node) int {
	if n.isLeaf() {
		return 0
	}
	below := d.keysBelow(n, map[uint64]bool{})
	return len(slices.DeleteFunc(slices.Clone(d.keysByPart[n]), func(key uint64) bool { return below[key] }))
}

// judge gives the list its verdict. total is the site's count of its records, or 0.
func (d *divided) judge(total int) verdict.Outcome {
	const advice = "narrow the list's address by another filter, and give an address for each of its values; or "
	records, leaves := len(d.keys), d.root.leaves()
	incomplete := func(kind cause.Cause, format string, args ...any) verdict.Outcome {
		reason := fmt.Sprintf(format, args...)
		return verdict.Because(verdict.Incomplete, hint.Wrap(kind.Errorf("%s (%d records came)", reason, records), advice+drain.SplitHint))
	}
	// A total that the site states for the list itself, and that is met exactly, leaves no room for a missing record.
	matchesTotal := d.isStated(total) && total == records
	failed, limited, cutOff := d.sortLeaves(matchesTotal)
	switch {
	case len(failed) > 0:
		first := failed[0].result
		return verdict.Because(verdict.Incomplete, hint.Wrap(
			first.Cause.Errorf("%d of %d parts could not be read to their ends; %s: %s", len(failed), len(leaves), labelsOf(failed[:1]), first.Reason), first.Hint))
	case len(limited) > 0:
		return limited[0].result.Outcome
	case len(cutOff) > 0:
		return incomplete(cause.Cap, "at the cap of %d records, and not to be divided any further: %s", d.options.Cap, labelsOf(cutOff))
	case records < total:
		return incomplete(cause.Total, "the site counts %d records, and some are in none of the %d parts by %s", total, len(leaves), d.names())
	}
	if !d.isStated(total) || records > total+slack(total) { // only the facets' counts vouch for the parts
		if short := slices.IndexFunc(d.nodes, d.lacksRecords); short >= 0 {
			return incomplete(cause.Total, "the parts by %s do not hold all the records of %s", d.names(), labelsOf(d.nodes[short:short+1]))
		}
	}
	return verdict.Outcome{Verdict: verdict.Complete, Reason: fmt.Sprintf(
		"the site gives only %d records of a list, and %d parts by %s make up its count of %d", d.options.Cap, len(leaves), d.names(), max(total, records))}
}

// sortLeaves returns the undivided parts that were not read to their ends, by the reason.
func (d *divided) sortLeaves(matchesTotal bool) (failed, limited, cutOff []*node) {
	for _, n := range d.root.leaves() {
		read := n.result
		// A page with no cards may be an empty part or an error page, and only the total can tell.
		mayBeEmpty := read.Records == 0 && slices.Contains([]cause.Cause{cause.NoList, cause.Shape, cause.NotFound}, read.Cause)
		switch {
		case read.Verdict == verdict.Capped:
			limited = append(limited, n)
		case matchesTotal && (mayBeEmpty || d.isCutOff(n)):
		case d.isCutOff(n):
			cutOff = append(cutOff, n)
		case read.Verdict != verdict.Complete:
			failed = append(failed, n)
		}
	}
	return failed, limited, cutOff
}

// isCutOff reports whether an undivided part may have records beyond the cap. At the cap, it takes a count that is
// known to go further to show that it has none: a facet's, or a total on a site whose totals are not capped.
func (d *divided) isCutOff(n *node) bool {
	read, limit := n.result, n.part.Stops.FoundCap
	byFacet := n.part.Narrowed.Count == read.Records
	byTotal := d.root.result.Total > d.options.Cap && read.Total == read.Records
	isWhole := read.Verdict == verdict.Complete && (byFacet || byTotal)
	return !isWhole && (read.Records >= limit || read.Division != nil)
}

// lacksRecords reports whether a part is short of its facet's count, or shows that its own parts leave records out.
func (d *divided) lacksRecords(n *node) bool {
	return len(d.keysBelow(n, setOf(d.keysByPart[n]))) < n.part.Narrowed.Count || d.leakOf(n) > 0
}

// names returns the names of the filters that have divided the list or its parts.
func (d *divided) names() string {
	var names []string
	for _, n := range d.nodes {
		if division := n.result.Division; division != nil && !slices.Contains(names, division.Name) {
			names = append(names, division.Name)
		}
	}
	return strings.Join(names, " and ")
}

// labelsOf names some parts, for a message.
func labelsOf(nodes []*node) string {
	return namesOf(nodes, "; ", func(n *node) string { return cmp.Or(n.part.Narrowed.Label, "the list") })
}
