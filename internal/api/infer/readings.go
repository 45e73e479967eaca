package infer

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/prefer"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/payload"
	"github.com/pagedrain/pagedrain/netcapture"
)

// Where an endpoint's answers may have their records. A place scores a point for each card that it matches.
const (
	maxCallsSearched = 48 // only the latest calls of an endpoint are searched, since a page may poll it without end
	maxReadings      = 12 // each candidate costs another pass over all the answers
	pointsForHTML    = 1  // the cards in a string of HTML are not matched until the reading is tried
	// An array that matches this many cards is the list itself, and is not searched for lists inside it.
	// With fewer matches, its elements may be groups of records.
	minMatchesOfFlatList = 10
	minKeyedRecords      = 2 // an object that holds just one object is a wrapper, not a map of records by id
)

// candidateReadings returns the places in an endpoint's answers that hold records of the cards, best first.
func candidateReadings(calls []netcapture.Call, evidence Evidence, matcher *matcher) []recipe.Reading {
	readings, points := map[jsonpath.Path]recipe.Reading{}, map[jsonpath.Path]int{}
	propose := func(reading recipe.Reading, score int) {
		reading.Base = evidence.Address
		readings[reading.Records] = reading
		points[reading.Records] += score
		// The array may be one of several groups, such as one for each day.
		if all := inEveryGroup(reading.Records); all != "" {
			reading.Records = all
			readings[reading.Records] = reading
			points[reading.Records] += score
		}
	}
	var places []bestPlace
	for _, call := range calls[max(0, len(calls)-maxCallsSearched):] {
		document, err := payload.Decode(Response(call))
		if err != nil {
			continue
		}
		place := bestPlace{document: document}
		jsonpath.Walk(document, func(path jsonpath.Path, value gjson.Result) bool {
			if path == payload.NuxtTable {
				return false
			}
			if layout := layoutIn(value.Str, evidence); layout != nil {
				// payload.Decode turns an HTML answer into an object with its markup and its scripts.
				// A reading of such an answer has no path.
				if path == payload.HTML && document.Get("scripts").Exists() {
					path = ""
				}
				propose(recipe.Reading{Records: path, Cards: layout}, pointsForHTML)
			}
			value = jsonpath.Unwrap(value)
			matched := len(matcher.matchAll(recordsIn(value)))
			if matched > 0 {
				reading := recipe.Reading{Records: path, Keyed: value.IsObject(), Order: orderOf(value, document)}
				propose(reading, matched)
				if matched > place.matched {
					place.reading, place.matched = reading, matched
				}
			}
			return matched < minMatchesOfFlatList
		})
		places = append(places, place)
	}
	proposeVaryingKeys(places, propose)
	wildcards := func(path jsonpath.Path) int { return strings.Count(string(path), "*") }
	paths := slices.SortedFunc(maps.Keys(readings), func(a, b jsonpath.Path) int {
		return cmp.Or(prefer.More(points[a], points[b]), prefer.Fewer(wildcards(a), wildcards(b)), cmp.Compare(a, b))
	})
	var best []recipe.Reading
	for _, path := range paths[:min(len(paths), maxReadings)] {
		best = append(best, readings[path])
	}
	return best
}

var lastIndex = regexp.MustCompile(`^(.*)\[\d+\]`)

// inEveryGroup turns a path's last index into a wildcard: $.days[0].items becomes $.days[*].items.
// It returns "" if the path has no index.
func inEveryGroup(path jsonpath.Path) jsonpath.Path {
	found := lastIndex.FindStringSubmatchIndex(string(path))
	if found == nil {
		return ""
	}
	before, after := path[:found[3]], path[found[1]:]
	return before.Every() + after
}

// widenToAllGroups makes the recipe read every group, if that gives the same records from the calls that were seen.
// Those batches may have had one group each, and a later batch may have two.
func (f *Feed) widenToAllGroups() {
	wider := f.Recipe.Reading
	wider.Records = inEveryGroup(wider.Records)
	if wider.Records == "" || wider.Cards != nil {
		return
	}
	for _, call := range f.Calls {
		answer, err := wider.Open(call.Answer.Response)
		if err != nil || !slices.Equal(answer.Records, call.Answer.Records) {
			return
		}
	}
	f.Recipe.Reading = wider
	for i := range f.Rewinds {
		f.Rewinds[i].Reading = wider
	}
}

// layoutIn returns the layout of the cards in a text, if it is HTML that may hold some.
func layoutIn(text string, evidence Evidence) *cards.Layout {
	if !strings.Contains(text, "</") || !strings.HasPrefix(strings.TrimSpace(text), "<") {
		return nil
	}
	if evidence.Layout.Card != "" {
		return &evidence.Layout
	}
	page, err := dom.ParseFragment(text, evidence.Address)
	if err != nil {
		return nil
	}
	if lists := cards.Find(page); len(lists) > 0 && lists[0].Clear {
		return new(lists[0].Layout())
	}
	return nil
}

// recordsIn returns the elements of an array of objects or rows, or of an object that holds objects by id.
func recordsIn(value gjson.Result) (records []string) {
	if value.Type != gjson.JSON {
		return nil
	}
	keyed, usualFirstKey := value.IsObject(), ""
	value.ForEach(func(key, element gjson.Result) bool {
		element = jsonpath.Unwrap(element)
		if !keyed {
			if element.Type == gjson.JSON {
				records = append(records, element.Raw)
			}
			return true
		}
		// The members of a map by id have digits in their keys, or else are objects that all start alike.
		usualFirstKey = cmp.Or(usualFirstKey, firstKey(element))
		isRecord := element.IsObject() && (strings.ContainsAny(key.Str, "0123456789") || firstKey(element) == usualFirstKey)
		if !isRecord {
			records = nil
			return false
		}
		records = append(records, element.Raw)
		return true
	})
	if keyed && len(records) < minKeyedRecords {
		return nil
	}
	return records
}

func firstKey(object gjson.Result) string { return object.Get("@keys.0").Str }

// orderOf finds the array in the document that lists the ids of keyed records, and so gives their order.
func orderOf(keyed, document gjson.Result) (order jsonpath.Path) {
	if !keyed.IsObject() {
		return ""
	}
	byID := keyed.Map()
	isUnknown := func(id gjson.Result) bool { return !byID[jsonpath.Text(id)].Exists() }
	jsonpath.Walk(document, func(path jsonpath.Path, value gjson.Result) bool {
		if ids := value.Array(); value.IsArray() && len(ids) == len(byID) && !slices.ContainsFunc(ids, isUnknown) {
			order = path
		}
		return order == "" && value.IsObject() && value.Raw != keyed.Raw
	})
	return order
}
