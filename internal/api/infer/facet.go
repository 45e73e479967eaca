package infer

import (
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

const maxFacetRecords = 50 // a sample of this many records is enough to find a facet's field

// findFacet looks for counts that add up to the length of the list.
//
// Tags add up to more, since a record has several. So a facet is taken only if each record is seen to have one of its
// values, or if another facet has the same sum. A facet may also ignore a filter, so the smallest sum is taken.
func (f *Feed) findFacet() {
	answer := f.Calls[0].Answer
	atLeast := max(recipe.ParseCount(answer.Value(f.Recipe.Total)), f.Covered)
	bySum := map[int][]recipe.Facet{}
	answer.Walk(func(path jsonpath.Path, value gjson.Result) bool {
		if path == f.Recipe.Records.BeforeWildcard() {
			return false
		}
		if facet, ok := f.facetAt(path, value); ok && facet.Sum(answer) >= atLeast {
			bySum[facet.Sum(answer)] = append(bySum[facet.Sum(answer)], facet)
		}
		return true
	})
	for _, sum := range slices.Sorted(maps.Keys(bySum)) {
		facets := bySum[sum]
		withField := slices.IndexFunc(facets, func(facet recipe.Facet) bool { return facet.Field != "" })
		if withField >= 0 || len(facets) > 1 {
			f.Recipe.Facet = facets[max(withField, 0)]
			f.addReason("the counts in %s add up to %d records", f.Recipe.Facet.At, sum)
			return
		}
	}
}

// facetAt reads a value as a facet, in the way whose values the records show, if there is one.
func (f *Feed) facetAt(path jsonpath.Path, value gjson.Result) (_ recipe.Facet, ok bool) {
	facets := recipe.FacetsAt(path, value)
	for _, facet := range facets {
		var texts []string
		for _, value := range facet.Values(f.Calls[0].Answer) {
			texts = append(texts, value.Text)
		}
		if facet.Field = f.fieldWith(texts); facet.Field != "" {
			return facet, true
		}
	}
	if len(facets) == 0 || facets[0].Count == "" { // numbers that are not called counts may be statistics, or the paging
		return recipe.Facet{}, false
	}
	return recipe.Facet{At: path, Count: facets[0].Count}, true
}

// fieldWith returns the place, outside any array, at which nearly all records have one of the values, or "".
func (f *Feed) fieldWith(values []string) jsonpath.Path {
	records := f.Records()
	records = records[:min(len(records), maxFacetRecords)]
	matches := map[jsonpath.Path]int{}
	for _, r := range records {
		jsonpath.Walk(gjson.Parse(r), func(path jsonpath.Path, value gjson.Result) bool {
			if text := jsonpath.Text(value); value.Type != gjson.JSON && text != "" && slices.Contains(values, text) {
				matches[path]++
			}
			return !value.IsArray()
		})
	}
	for _, path := range slices.Sorted(maps.Keys(matches)) {
		if record.NearlyAll(matches[path], len(records)) {
			return path
		}
	}
	return ""
}
