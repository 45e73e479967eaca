package split

import (
	"slices"

	"github.com/pagedrain/pagedrain/internal/api/filter"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
)

// This file tells whether the parts of a divided list have brought records from outside the list.

// isWider reports whether the parts have brought records that are not the list's. total is the site's count, or 0.
func (d *divided) isWider(total int) bool {
	// A search engine's total may be an estimate, and its filters cannot widen a list.
	mayWiden := func(n *node) bool { return !n.isLeaf() && n.result.Division.Evidence != filter.ByLanguage }
	switch {
	case d.isStated(total) && len(d.keys) > total+slack(total):
		return slices.ContainsFunc(d.nodes, mayWiden)
	case d.isStated(total) && len(d.keys) == total:
		return false
	case d.isStated(total) && len(d.keys) > total && d.hasOtherKeysInParts():
		return true
	}
	return slices.ContainsFunc(d.nodes, d.hasStrays) || !d.isStated(total) && slices.ContainsFunc(d.nodes, d.hasPartApart)
}

// hasOtherKeysInParts reports whether most of the list's own records are in no part. If the parts still make up the
// total, they have those records under other keys, as when each card's link carries the filter.
func (d *divided) hasOtherKeysInParts() bool { return 2*d.leakOf(d.root) > len(d.keysByPart[d.root]) }

// hasStrays reports whether some part of n has failed, as a whole, the test that its first batch has passed.
func (d *divided) hasStrays(n *node) bool {
	if n.isLeaf() || n.result.Division.Evidence != filter.ByOrder {
		return false
	}
	return slices.ContainsFunc(d.knownTo(n), func(known []bool) bool { return filter.Strays(known) > slack(len(known)) })
}

// knownTo says, for each record of each part of n, whether n itself has shown that record.
func (d *divided) knownTo(n *node) [][]bool {
	own, known := setOf(d.keysByPart[n]), make([][]bool, len(n.children))
	for i, child := range n.children {
		for _, key := range d.keysByPart[child] {
			known[i] = append(known[i], own[key])
		}
	}
	return known
}

// hasPartApart reports whether a value of the facet that divides n may be outside n; see [filter.LiesApart].
func (d *divided) hasPartApart(n *node) bool {
	isByFacet := !n.isLeaf() && len(n.children[0].part.Narrowed.Facets) > len(n.part.Narrowed.Facets)
	if !isByFacet || n.result.Division.Evidence != filter.ByOrder || d.isSortedByParts(n) {
		return false
	}
	all := len(d.keysBelow(n, map[uint64]bool{}))
	for i, known := range d.knownTo(n) {
		size := len(d.keysBelow(n.children[i], setOf(d.keysByPart[n.children[i]])))
		if filter.LiesApart(known, float64(size)/float64(all), len(d.keysByPart[n])) {
			return true
		}
	}
	return false
}

// isSortedByParts reports whether n goes through several of its parts, one after the other. That explains why it has
// not come to the rest.
func (d *divided) isSortedByParts(n *node) bool {
	partOf := map[uint64]int{} // from 1
	for i, child := range n.children {
		for key := range d.keysBelow(child, setOf(d.keysByPart[child])) {
			partOf[key] = i + 1
		}
	}
	var visited []int
	for _, key := range d.keysByPart[n] {
		visited = append(visited, partOf[key])
	}
	visited = slices.Compact(visited)
	return len(visited) > 1 && len(visited) == len(slices.Compact(slices.Sorted(slices.Values(visited))))
}

// partsGoOn reports whether some part begins with the list's records and has more, which shows that the list was cut off.
func (d *divided) partsGoOn() bool {
	for i, known := range d.knownTo(d.root) {
		hasMore := slices.Contains(known, false) || d.root.children[i].part.Narrowed.Count > len(known)
		if slices.Contains(known, true) && hasMore {
			return !d.hasStrays(d.root)
		}
	}
	return false
}

func (d *divided) widerOutcome() verdict.Outcome {
	root := d.root.result
	if root.Verdict != verdict.Complete {
		root.Reason += "; "
	} else {
		root.Reason = ""
	}
	return verdict.Because(verdict.Incomplete, hint.Wrap(
		cause.Total.Errorf("%sthe list's parts by %s have records that may not be its own, and were left out", root.Reason, root.Division.Name), drain.SplitHint))
}
