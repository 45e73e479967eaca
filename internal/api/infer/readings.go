package infer

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/payload"
	"github.com/pagedrain/pagedrain/netcapture"
)

const (
	mostReadings = 12
	mostSearched = 48 // the latest calls of one endpoint
)

var lastIndex = regexp.MustCompile(`^(.*)\[\d+\]`)

// readingsOf returns the places in an endpoint's answers where records of the cards stand, the fullest first.
func readingsOf(calls []netcapture.Call, evidence Evidence, matcher *matcher) []recipe.Reading {
	readings, matches := map[jsonpath.Path]recipe.Reading{}, map[jsonpath.Path]int{}
	offer := func(reading recipe.Reading, matched int) {
		reading.Base = evidence.Address
		readings[reading.Records] = reading
		matches[reading.Records] += matched
		// The array may be one of several groups, such as one a day.
		if all := inEveryGroup(reading.Records); all != "" {
			reading.Records = all
			readings[reading.Records] = reading
			matches[reading.Records] += matched
		}
	}
	for _, call := range calls[max(0, len(calls)-mostSearched):] {
		document, err := payload.Decode(Response(call))
		if err != nil {
			continue
		}
		jsonpath.Walk(document, func(path jsonpath.Path, value gjson.Result) bool {
			if layout := layoutIn(value.Str, evidence); layout != nil {
				if path == payload.HTML && document.Get("scripts").Exists() {
					path = ""
				}
				offer(recipe.Reading{Records: path, Cards: layout}, 1)
			}
			value = jsonpath.Opened(value)
			matched := len(matcher.matchAll(recordsIn(value)))
			if matched > 0 {
				offer(recipe.Reading{Records: path, Keyed: value.IsObject(), Order: orderOf(value, document)}, matched)
			}
			return matched < 10 // many records do not hold the list; a few may be its groups
		})
	}
	paths := slices.SortedFunc(maps.Keys(readings), func(a, b jsonpath.Path) int {
		return cmp.Or(cmp.Compare(matches[b], matches[a]), cmp.Compare(strings.Count(string(a), "*"), strings.Count(string(b), "*")), cmp.Compare(a, b))
	})
	var found []recipe.Reading
	for _, path := range paths[:min(len(paths), mostReadings)] {
		found = append(found, readings[path])
	}
	return found
}

// inEveryGroup is the path with its last index widened to all elements, or "" if it has no index.
func inEveryGroup(path jsonpath.Path) jsonpath.Path {
	found := lastIndex.FindStringSubmatchIndex(string(path))
	if found == nil {
		return ""
	}
	return path[:found[3]].Every() + path[found[1]:]
}

// allowForGroups reads every group wherever that gives the same records: the batches that were seen may have had
// one group each, and a later one may have two.
func (f *Feed) allowForGroups() {
	wider := f.Recipe.Reading
	wider.Records = inEveryGroup(wider.Records)
	if wider.Records == "" || wider.Cards != nil {
		return
	}
	for _, call := range f.Calls {
		if answer, err := wider.Open(call.Answer.Response); err != nil || !slices.Equal(answer.Records, call.Answer.Records) {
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
	keyed, firstKeys := value.IsObject(), ""
	value.ForEach(func(key, element gjson.Result) bool {
		element = jsonpath.Opened(element)
		if !keyed {
			if element.Type == gjson.JSON {
				records = append(records, element.Raw)
			}
			return true
		}
		firstKeys = cmp.Or(firstKeys, element.Get("@keys.0").Str)
		if !element.IsObject() || !strings.ContainsAny(key.Str, "0123456789") && element.Get("@keys.0").Str != firstKeys {
			records = nil
			return false
		}
		records = append(records, element.Raw)
		return true
	})
	if keyed && len(records) < 2 {
		return nil
	}
	return records
}

// orderOf finds the array that lists the keys of an object.
func orderOf(keyed, document gjson.Result) (order jsonpath.Path) {
	if !keyed.IsObject() {
		return ""
	}
	byID := keyed.Map()
	jsonpath.Walk(document, func(path jsonpath.Path, value gjson.Result) bool {
		if ids := value.Array(); value.IsArray() && len(ids) == len(byID) &&
			!slices.ContainsFunc(ids, func(id gjson.Result) bool { return !byID[jsonpath.Text(id)].Exists() }) {
			order = path
		}
		return order == "" && value.IsObject() && value.Raw != keyed.Raw
	})
	return order
}

// shapeRecords takes the wrappers off the feed's records, names the cells of rows, and binds the cards to the result.
func (f *Feed) shapeRecords() {
	reopen := func() {
		for i, call := range f.Calls {
			if answer, err := f.Recipe.Open(call.Answer.Response); err == nil {
				f.Calls[i].Answer = answer
			}
		}
	}
	f.Recipe.Except = f.envelope()
	if f.Recipe.Except != "" {
		reopen()
	}
	f.Recipe.Unwrap = f.wrapped()
	if f.Recipe.Unwrap != "" {
		reopen()
	}
	f.Bindings = record.Bind(f.pairs())
	for _, b := range f.Bindings {
		number, isColumn := strings.CutPrefix(b.Path.Name(), "column_")
		if n, err := strconv.Atoi(number); isColumn && err == nil && n > 0 && n < 1000 && b.Prefix+b.Suffix == "" {
			f.Recipe.Columns = append(f.Recipe.Columns, make([]string, max(0, n-len(f.Recipe.Columns)))...)
			f.Recipe.Columns[n-1] = cmp.Or(f.Recipe.Columns[n-1], b.Field)
		}
	}
	if f.Recipe.Columns != nil {
		reopen()
		f.Bindings = record.Bind(f.pairs())
	}
	if !strings.Contains(f.Calls[0].Answer.Records[0], `"column_1"`) && f.Recipe.Columns == nil {
		f.Recipe.Base = "" // only markup has links to resolve
	}
}

// envelope returns a key of the element that opens or closes each batch and is no record, as in a stream of lines:
// it has no key in common with the records.
func (f *Feed) envelope() jsonpath.Path {
	var key string
	for _, call := range f.Calls {
		records := call.Answer.Records
		if len(records) < 3 {
			continue
		}
		usual := gjson.Parse(records[len(records)/2]).Map()
		edges := slices.DeleteFunc([]string{records[0], records[len(records)-1]}, func(edge string) bool {
			return slices.ContainsFunc(gjson.Get(edge, "@keys").Array(), func(key gjson.Result) bool { return usual[key.Str].Exists() })
		})
		if len(edges) == 0 || len(f.cards.cards) > 0 && f.cards.match(edges[0]) >= 0 {
			return ""
		}
		key = gjson.Get(edges[0], "@keys.0").Str
	}
	if key == "" {
		return ""
	}
	return jsonpath.Root.Key(key)
}

func (f *Feed) pairs() []record.Raw { return f.cards.pairs(f.Records()) }

// wrapped returns the path of the object inside each element that is the record proper: it has more to say than
// what is around it, and what is around it is not enough to find the card by.
func (f *Feed) wrapped() jsonpath.Path {
	records := f.Records()
	at := slices.IndexFunc(records, func(r string) bool { return f.cards.match(r) >= 0 })
	path, element := jsonpath.Root, gjson.Parse(records[max(at, 0)])
	for {
		var innerKey string
		var inner gjson.Result
		var rest jsonpath.Object
		others := -1
		element.ForEach(func(key, value gjson.Result) bool {
			if value.IsObject() && len(value.Raw) > len(inner.Raw) && (key.Str == "_source" || !recipe.IsWrapperKey(key.Str)) {
				innerKey, inner = key.Str, value
			}
			return true
		})
		element.ForEach(func(key, value gjson.Result) bool {
			if key.Str == innerKey || !recipe.IsWrapperKey(key.Str) {
				others++
			}
			if key.Str != innerKey && !recipe.IsWrapperKey(key.Str) && !strings.HasSuffix(strings.ToLower(key.Str), "id") && value.Type != gjson.JSON {
				rest.Add(key.Str, value.Raw)
			}
			return true
		})
		if innerKey == "" || len(inner.Map()) <= min(others, 4) || len(f.cards.cards) > 0 && f.cards.search(rest.String()) >= 0 ||
			len(f.cards.cards) == 0 && others > 3 {
			break
		}
		path, element = path.Key(innerKey), inner
	}
	if path == jsonpath.Root {
		return ""
	}
	return path
}
