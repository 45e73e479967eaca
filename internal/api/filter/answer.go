package filter

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// This file finds the facets in an API's answer, and the leaves of the request that may take their values.

var (
	// valueKeys are the keys under which a facet's entry may have what the filter takes, likeliest first.
	valueKeys = []string{"value", "val", "key_as_string", "key", "slug", "id", "code", "name", "term", "label", "title"}
	// nameKeys are the keys under which an object names the facet whose entries it holds.
	nameKeys = []string{"field_name", "facetParameter", "param", "field", "attribute", "facet", "code", "key", "id", "name"}
	// entriesKey matches the keys that say only that a facet's entries follow.
	entriesKey = regexp.MustCompile(`(?i)^(buckets|values|counts|options|items|terms|entries|data)$`)
	// figuresKey matches the names of objects whose numbers count no records.
	figuresKey = regexp.MustCompile(`(?i)stat|timing|pag(e|ing|ination)|shards|meta$|^(min|max|total|limit|offset|size)$`)
	// filtersKey matches the names of a request's object that holds its filters by name.
	filtersKey = regexp.MustCompile(`(?i)filter|facet|refine|where`)
)

// A countedFacet is a facet as an answer gives it.
type countedFacet struct {
	name     string
	valueKey string // "" unless each value has an object
	values   []recipe.FacetValue
}

func (q *request) answerFacets(answer *recipe.Answer, engine *engine) (facets []Facet) {
	for _, counted := range countedFacets(q.recipe, answer) {
		if engine != nil {
			facets = append(facets, engine.facet(counted))
		} else {
			facets = append(facets, q.waysFor(counted)...)
		}
	}
	return facets
}

func countedFacets(r recipe.Recipe, answer *recipe.Answer) (found []countedFacet) {
	const maxReadings = 2 // of one facet, such as by its ids and by its names
	names := map[jsonpath.Path]string{}
	answer.Walk(func(path jsonpath.Path, value gjson.Result) bool {
		// The records may be in each of several groups, as in $.results[*].hits, with the facets beside them.
		isRecords := path == r.Records || r.Records != r.Records.BeforeWildcard() && path.Name() == r.Records.Name()
		isFigures := figuresKey.MatchString(path.Name()) && isFlat(value)
		if isRecords || isFigures || len(found) >= maxFacets {
			return false
		}
		nameEntries(names, path, value)
		readings := recipe.FacetsAt(path, value)
		slices.SortStableFunc(readings, func(a, b recipe.Facet) int { return cmp.Compare(rankOfKey(a.Value), rankOfKey(b.Value)) })
		for _, facet := range readings[:min(len(readings), maxReadings)] {
			if values := usable(facet.Values(answer)); values != nil {
				found = append(found, countedFacet{cmp.Or(names[path], path.Name()), facet.Value, values})
			}
		}
		return !strings.Contains(strings.ToLower(path.Name()), "stats")
	})
	return found
}

// isFlat reports whether a value has no object or array inside it.
func isFlat(value gjson.Result) bool {
	return len(value.Raw) < 2 || !strings.ContainsAny(value.Raw[1:], "{[")
}

// nameEntries notes the facet's name for the entries in an object such as {"field": "town", "values": […]}.
func nameEntries(names map[jsonpath.Path]string, path jsonpath.Path, object gjson.Result) {
	if !object.IsObject() {
		return
	}
	for key := range object.ForEach {
		if !entriesKey.MatchString(key.Str) {
			continue
		}
		names[path.Key(key.Str)] = path.Name()
		if at := slices.IndexFunc(nameKeys, func(name string) bool { return object.Get(name).Type == gjson.String }); at >= 0 {
			names[path.Key(key.Str)] = object.Get(nameKeys[at]).Str
		}
	}
}

func rankOfKey(key string) int {
	if rank := slices.Index(valueKeys, key); rank >= 0 {
		return rank
	}
	return len(valueKeys)
}

// usable returns the values that have records, or nil if they are no facet's: too few, too many or not distinct.
func usable(values []recipe.FacetValue) (kept []recipe.FacetValue) {
	seen := map[string]bool{}
	for _, value := range values {
		if seen[value.Text] {
			return nil
		}
		if seen[value.Text] = true; value.Text != "" && value.Count > 0 {
			kept = append(kept, value)
		}
	}
	if len(kept) < 2 || len(kept) > maxValues {
		return nil
	}
	return kept
}

// waysFor returns the ways in which an API of no known kind may take a facet's values, likeliest first.
func (q *request) waysFor(counted countedFacet) (ways []Facet) {
	const maxUnrelated = 2 // empty leaves whose names say nothing of the facet
	add := func(address string, asArray, isGuess bool) {
		way := strings.TrimSuffix(counted.name+"."+counted.valueKey, ".") + " in " + address
		if asArray {
			way += "[]"
		}
		if !q.isOpen(address) || slices.ContainsFunc(ways, func(f Facet) bool { return f.Way == way }) {
			return
		}
		ways = append(ways, Facet{Name: counted.name, Way: way, Values: counted.values, IsGuess: isGuess, Only: func(value string) (message.Request, error) {
			if asArray {
				value = "[" + jsonpath.Quote(value) + "]"
			}
			return q.set(address, value)
		}})
	}
	var unrelated []leaf.Leaf
	for _, l := range q.leaves {
		switch {
		case AreAkin(l.Name, counted.name) && !q.isOpen(l.Address) && !strings.HasPrefix(l.Value, "{"):
			return nil // the list is filtered by this facet already, and another value would widen it
		case AreAkin(l.Name, counted.name):
			add(l.Address, l.Value == "[]", false)
		case strings.HasPrefix(l.Value, "{") && filtersKey.MatchString(l.Name):
			add(leaf.Join(l.Address, counted.name), true, false)
			add(leaf.Join(l.Address, counted.name), false, false)
		case q.isOpen(l.Address) && !isSearchOrSort.MatchString(l.Name):
			unrelated = append(unrelated, l)
		}
	}
	for _, holder := range q.holders {
		add(leaf.Join(holder, counted.name), false, true)
		if strings.HasPrefix(q.index[holder].Value, "{") {
			add(leaf.Join(holder, counted.name), true, true)
			continue
		}
		add(leaf.Join(holder, singular(counted.name)), false, true)
		add(leaf.Join(holder, "filter["+counted.name+"]"), false, true)
	}
	for _, l := range unrelated[:min(len(unrelated), maxUnrelated)] {
		add(l.Address, l.Value == "[]", true)
	}
	return ways
}

// isSearchOrSort matches the names of parameters that are no facet's.
var isSearchOrSort = regexp.MustCompile(`(?i)^(q|s|query|term|text|view|dir|lang|locale|currency|limit|size|p)$|search|keyword|sort|order|page`)

// singular turns a facet's name such as categories or brands into that of its parameter.
func singular(name string) string {
	if rest, ok := strings.CutSuffix(name, "ies"); ok {
		return rest + "y"
	}
	return strings.TrimSuffix(name, "s")
}
