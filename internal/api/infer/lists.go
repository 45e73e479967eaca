package infer

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/clue"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/internal/wire/payload"
)

// List is a place in an API's answer that holds records.
type List struct {
	Reading recipe.Reading
	Records []string // none if the answer has an empty array where its records belong
	Clues   clue.List
}

// The weights of the clues for a list in an answer, in log odds. No cards show which list is meant, so names count most.
const (
	weightSize      = 1.5 // for a list that is the whole answer; a smaller one gets its share
	weightMainName  = 2
	weightAskedName = 3  // the address names the list, as /teas does {"teas": […]}
	weightSideName  = -4 // related objects may well be more than the records
	weightInRecord  = -4
	weightWrapper   = -4
)

const (
	// An array of so few elements may be an envelope around the list, as in [{"page": 1}, [records]].
	maxEnvelopeLength = 2
	maxLists          = 50 // an answer with more arrays is searched no further
)

var (
	mainListName = regexp.MustCompile(`(?i)^(hydra:)?(data|items|results?|records|hits|docs|documents|values?|content|children|features|rows|` +
		`entries|entry|edges|nodes|members?|objects|list|elements)$`)
	sideListName = regexp.MustCompile(`(?i)^(included|includes|facets?|facet_counts|aggregations|filters|fields|columns|sort|meta|metadata|` +
		`schema|pagination|paging|highlighting|suggest|suggestions|breadcrumbs)$`)
	// neverListName matches the keys under which an answer talks about itself.
	neverListName = regexp.MustCompile(`(?i)^(errors?|warnings?|_?links?|@context)$`)
	// wrappedName matches the keys under which GraphQL, Elasticsearch, JSON:API, Reddit, Airtable, Typesense and GeoJSON wrap a record.
	wrappedName = regexp.MustCompile(`^(node|_source|attributes|data|fields|document|properties)$`)
)

// Lists returns the lists in an API's answer, likeliest first.
func Lists(response message.Response) (lists []List) {
	document, err := payload.Decode(response)
	if err != nil {
		return nil
	}
	jsonpath.Walk(document, func(at jsonpath.Path, value gjson.Result) bool {
		if value.Type != gjson.JSON || len(lists) >= maxLists || neverListName.MatchString(at.Name()) {
			return false
		}
		elements := recordsIn(value)
		isEmptyList := value.IsArray() && !value.Get("0").Exists() && (hasMainName(at) || isAskedFor(at, response.URL))
		if len(elements) == 0 && !isEmptyList || value.IsObject() && holdsSections(value) {
			return value.IsObject()
		}
		list := List{Reading: recipe.Reading{Records: at, Keyed: value.IsObject(), Order: orderOf(value, document), Base: response.URL}}
		if list.read(response) {
			list.weigh(value, document, response.URL)
			lists = append(lists, list)
		}
		return isEnvelope(value)
	})
	slices.SortStableFunc(lists, func(a, b List) int { return cmp.Compare(b.Clues.Score(), a.Clues.Score()) })
	return lists
}

// read fills in the list's records, without their envelope and wrappers. It reports whether they can be read.
func (l *List) read(response message.Response) bool {
	answer, err := l.Reading.Open(response)
	if err != nil {
		return false
	}
	feed := &Feed{Recipe: recipe.Recipe{Reading: l.Reading}, Calls: []Observed{{Answer: answer}}, matcher: newMatcher(nil)}
	feed.Recipe.Except = feed.findEnvelope()
	feed.rereadAnswers()
	feed.Recipe.Unwrap = wrappedPath(feed.Records())
	feed.rereadAnswers()
	l.Reading, l.Records = feed.Recipe.Reading, feed.Records()
	return true
}

// wrappedPath returns the path from each element to the record that it wraps, or "". Without cards, only the name
// tells a wrapped record from a large part of a record, such as its author.
func wrappedPath(elements []string) jsonpath.Path {
	const maxOuterKeys = 4 // JSON:API has type, id, links and relationships beside the attributes
	if len(elements) == 0 {
		return ""
	}
	members, innerKey, outerKeys := gjson.Parse(elements[0]).Map(), "", 0
	for key, value := range gjson.Parse(elements[0]).ForEach {
		if innerKey == "" && value.IsObject() && wrappedName.MatchString(key.Str) {
			innerKey = key.Str
		} else if !recipe.IsWrapperKey(key.Str) {
			outerKeys++
		}
	}
	if innerKey == "" || outerKeys > maxOuterKeys {
		return ""
	}
	for key := range members[innerKey].ForEach {
		if members[key.Str].Exists() && !recipe.IsWrapperKey(key.Str) {
			return "" // one of the two values would be lost
		}
	}
	return jsonpath.Root.Key(innerKey)
}

func (l *List) weigh(holder, document gjson.Result, address string) {
	add := func(name string, weight float64, text string) {
		l.Clues = append(l.Clues, clue.Clue{Name: name, Weight: weight, Text: text})
	}
	at := l.Reading.Records
	share := float64(len(holder.Raw)) / float64(len(document.Raw))
	add("size", weightSize*share, fmt.Sprintf("%s is %.0f%% of the answer", at, 100*share))
	switch {
	case isAskedFor(at, address):
		add("asked", weightAskedName, "the address names it")
	case slices.ContainsFunc(pathSteps(string(at)), sideListName.MatchString):
		add("side_name", weightSideName, "its name is that of something that goes with the records")
	case hasMainName(at):
		add("main_name", weightMainName, "it is where APIs usually have their records")
	case document.Get("id").Exists():
		add("in_record", weightInRecord, "the answer has an id, and so seems to be a single record")
	}
	if isEnvelope(holder) {
		add("envelope", weightWrapper, "it only wraps another list")
	}
}

// hasMainName reports whether a path is the root, an element of the root, or ends in a usual name for the records.
func hasMainName(at jsonpath.Path) bool {
	return at.Name() == "" || mainListName.MatchString(at.Name())
}

// isAskedFor reports whether a list's name ends the path of the address, as products does in /products.json.
func isAskedFor(at jsonpath.Path, address string) bool {
	resource, _, _ := strings.Cut(path.Base(message.Public(address)), ".")
	return at.Name() != "" && strings.EqualFold(at.Name(), resource)
}

// isEnvelope reports whether a short array has a list in one of its elements, and is no list itself.
// Two groups that each have their items are a list, as three would be. To take the items of one would lose the other's.
func isEnvelope(array gjson.Result) bool {
	if !array.IsArray() || array.Get("#").Int() > maxEnvelopeLength {
		return false
	}
	holdsList := func(element gjson.Result) bool {
		return element.IsArray() && element.Get("0").IsObject() || wrapsList(element)
	}
	areGroups := wrapsList(array.Get("0")) && wrapsList(array.Get("1"))
	return !areGroups && slices.ContainsFunc(array.Array(), holdsList)
}

// holdsSections reports whether the members of an object each wrap a list, so that they are not records by id.
func holdsSections(object gjson.Result) bool { return wrapsList(object.Get("@values.0")) }

// wrapsList reports whether an object has records under a usual name. An order with an id and its items does not.
func wrapsList(object gjson.Result) bool {
	for key, value := range object.ForEach {
		if mainListName.MatchString(key.Str) && value.IsArray() && value.Get("0").IsObject() {
			return !object.Get("id").Exists()
		}
	}
	return false
}
