package record

import (
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// A tag is a parameter that a few of a list's links have, always with the same value, as in ?via=featured.
// It says why a record is shown, and not which record it is: the same record may come again without it.

// minTagged is the fewest links that show a parameter's value to be the same for different records.
const minTagged = 2

// withoutTags returns the scheme with the links' tags left out of the key. Only the value that was seen is left out,
// so that ?color=red and ?color=blue stay two records.
func (s Scheme) withoutTags(links column, columns []column) Scheme {
	for _, p := range parameterColumns(s.linkKeys(links.values)) {
		seenTwice := len(p.values) >= minTagged || s.Evidence.changes(parameterField(p.pair()))
		if !p.mayBeTag() || !seenTwice {
			continue
		}
		shorter := s
		shorter.Ignored = append(slices.Clip(s.Ignored), p.pair())
		if !shorter.mergesRecords(links, columns) {
			s = shorter
			s.Steady = withoutLabelsOf(p, links, s.Steady, columns)
		}
	}
	return s
}

// mayBeTag reports whether fewer than half of the links have the parameter, and all of those with one value.
func (c column) mayBeTag() bool { return c.distinct == 1 && 2*len(c.values) < c.samples }

// pair returns a parameter with its first value, as [Scheme.Ignored] has it.
func (c column) pair() string { return c.name + "=" + strings.ToLower(c.values[0]) }

// mergesRecords reports whether the scheme gives one key to two links whose records differ in a steady value.
func (s Scheme) mergesRecords(links column, columns []column) bool {
	keys := s.linkKeys(links.values)
	return slices.ContainsFunc(columns, func(c column) bool {
		if c.path == links.path || !c.isSteady() {
			return false
		}
		values, firstWith := c.byRow(), map[string]int{}
		for i, key := range keys {
			first, isKnown := firstWith[key]
			if !isKnown {
				firstWith[key] = i
				continue
			}
			one, other := values[links.rows[first]], values[links.rows[i]]
			if links.values[first] != links.values[i] && one != "" && other != "" && one != other {
				return true
			}
		}
		return false
	})
}

// withoutLabelsOf takes out of the steady paths those of the columns that only the tagged records have, such as
// a badge that says "Featured". The same record lacks them where it comes without the tag.
func withoutLabelsOf(tag, links column, steady []jsonpath.Path, columns []column) []jsonpath.Path {
	isTagged := map[int]bool{}
	for _, link := range tag.rows {
		isTagged[links.rows[link]] = true
	}
	for _, c := range columns {
		if !slices.ContainsFunc(c.rows, func(row int) bool { return !isTagged[row] }) {
			steady = slices.DeleteFunc(steady, func(path jsonpath.Path) bool { return path == c.path })
		}
	}
	return steady
}
