package recipe

import (
	"regexp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Facet is where an answer counts the list's records by a property, such as {"Ely": 3, "York": 9} for their towns.
// Each record has one value of it, so the counts add up to the list's true length, even if the site caps its total.
type Facet struct {
	// At is an object of counts by value, an array of values and counts in turn, or an array with an object for each value.
	At    jsonpath.Path `json:"at,omitempty"`
	Count string        `json:"count,omitempty"` // the key of the count in such an object
	Value string        `json:"value,omitempty"` // the key of the value there, if records show it
	Field jsonpath.Path `json:"field,omitempty"` // where a record has its value, or "" if records do not show it
}

// A FacetValue is one of a facet's values, and how many records have it.
type FacetValue struct {
	Text  string `json:"text"`
	Count int    `json:"count,omitempty"` // 0 if that is not known
}

// countName tells a facet's counts from its other numbers, such as ids.
var countName = regexp.MustCompile(`(?i)count$|^(total|hits|n|num)$`)

const minFacetValues = 2

// FacetsAt returns the ways in which a value of an answer can be read as a facet: one for {"Ely": 3, …} and for
// ["Ely", 3, …], and one for each key beside the count in [{"id": 7, "name": "Ely", "count": 3}, …].
func FacetsAt(path jsonpath.Path, value gjson.Result) (facets []Facet) {
	if value.Type != gjson.JSON {
		return nil
	}
	var entries []gjson.Result
	for _, entry := range value.ForEach {
		entries = append(entries, entry)
	}
	isNotNumber := func(entry gjson.Result) bool { return entry.Type != gjson.Number }
	switch {
	case len(entries) < minFacetValues:
		return nil
	case value.IsObject() && !slices.ContainsFunc(entries, isNotNumber), value.IsArray() && alternates(entries):
		return []Facet{{At: path}}
	case value.IsObject() || !entries[0].IsObject():
		return nil
	}
	count := ""
	for key, first := range entries[0].ForEach {
		if first.Type == gjson.Number && countName.MatchString(key.Str) {
			count = key.Str
		}
	}
	for key := range entries[0].ForEach {
		if count != "" && key.Str != count {
			facets = append(facets, Facet{At: path, Count: count, Value: key.Str})
		}
	}
	if count != "" && facets == nil { // the counts add up all the same
		return []Facet{{At: path, Count: count}}
	}
	return facets
}

// alternates reports whether an array has values and counts in turn, as Solr's facets do.
func alternates(entries []gjson.Result) bool {
	for pair := range slices.Chunk(entries, 2) {
		if len(pair) < 2 || pair[0].Type != gjson.String || pair[1].Type != gjson.Number {
			return false
		}
	}
	return len(entries) >= 2*minFacetValues
}

// Values returns the facet's values in an answer.
func (f Facet) Values(a *Answer) (values []FacetValue) {
	if f.At == "" {
		return nil
	}
	add := func(value, count gjson.Result) {
		values = append(values, FacetValue{jsonpath.Text(value), ParseCount(jsonpath.Text(count))})
	}
	facet := a.Get(f.At)
	if f.Count == "" && facet.IsArray() {
		for pair := range slices.Chunk(facet.Array(), 2) {
			add(pair[0], pair[len(pair)-1])
		}
		return values
	}
	for key, entry := range facet.ForEach {
		if f.Count == "" {
			add(key, entry)
		} else {
			add(jsonpath.Root.Key(f.Value).Get(entry), jsonpath.Root.Key(f.Count).Get(entry))
		}
	}
	return values
}

// Sum adds up the facet's counts in an answer.
func (f Facet) Sum(a *Answer) int { return SumOf(f.Values(a)) }

// SumOf adds up the counts of a facet's values.
func SumOf(values []FacetValue) (sum int) {
	for _, value := range values {
		sum += value.Count
	}
	return sum
}

// facetSum is the length of the list by its facet, or 0. If one value has exactly the list's total, the list is
// filtered by that value, and the other counts are of other lists.
func (r Recipe) facetSum(a *Answer) int {
	total, values := ParseCount(a.Value(r.Total)), r.Facet.Values(a)
	if total > 0 && slices.ContainsFunc(values, func(value FacetValue) bool { return value.Count == total }) {
		return 0
	}
	return SumOf(values)
}
