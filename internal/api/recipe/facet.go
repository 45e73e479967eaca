package recipe

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Facet is where an answer counts the list's records by a property, such as {"Ely": 3, "York": 9} for their towns.
// Each record has one value of it, so the counts add up to the list's true length, even if the site caps its total.
type Facet struct {
	// At is an object of counts by value, or an array with an object for each value.
	At    jsonpath.Path `json:"at,omitempty"`
	Count string        `json:"count,omitempty"` // the key of the count in such an object
	Value string        `json:"value,omitempty"` // the key of the value there, if records show it
	Field jsonpath.Path `json:"field,omitempty"` // where a record has its value, or "" if records do not show it
}

// Sum adds up the facet's counts in an answer.
func (f Facet) Sum(a *Answer) (sum int) {
	for _, count := range f.counts(a) {
		sum += count
	}
	return sum
}

// facetSum is the length of the list by its facet, or 0. If one value has exactly the list's total, the list is
// filtered by that value, and the other counts are of other lists.
func (r Recipe) facetSum(a *Answer) int {
	if total := ParseCount(a.Value(r.Total)); total > 0 && slices.Contains(r.Facet.counts(a), total) {
		return 0
	}
	return r.Facet.Sum(a)
}

func (f Facet) counts(a *Answer) (counts []int) {
	if f.At == "" {
		return nil
	}
	f.At.Get(a.Document()).ForEach(func(_, count gjson.Result) bool {
		if f.Count != "" {
			count = jsonpath.Root.Key(f.Count).Get(count)
		}
		counts = append(counts, ParseCount(jsonpath.Text(count)))
		return true
	})
	return counts
}
