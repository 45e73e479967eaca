package infer

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/records/bind"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Limits for telling a wrapper, such as {"cursor": …, "node": {…}}, from a record.
// Keys that are about the search, such as a score, are not counted.
const (
	// An inner object is the record if it has more keys than stand beside it, or at least this many.
	keysOfFullRecord = 5
	// With no cards to check against, an element with more keys beside its inner object is a record itself.
	maxKeysOfWrapper = 3
	// To tell an envelope from the records, a batch needs an element in the middle to compare its ends with.
	minBatchWithEnvelope = 3
)

// maxColumn bounds the list of column names, in case a site has a key of its own such as column_99999.
const maxColumn = 999

// shapeRecords strips the envelope and wrappers from the feed's JSON records, names the cells of rows,
// and binds the cards' fields to the result.
func (f *Feed) shapeRecords() {
	f.Recipe.Except = f.findEnvelope()
	if f.Recipe.Except != "" {
		f.rereadAnswers()
	}
	f.Recipe.Unwrap = f.findInnerRecord()
	if f.Recipe.Unwrap != "" {
		f.rereadAnswers()
	}
	f.bindCards()
	f.Recipe.Columns = columnNames(f.Bindings)
	if f.Recipe.Columns != nil {
		f.rereadAnswers()
		f.bindCards()
	}
	hasRows := f.Recipe.Columns != nil || strings.Contains(f.Calls[0].Answer.Records[0], `"column_1"`)
	if !hasRows {
		f.Recipe.Base = "" // only the cells of rows hold markup, whose links need a base
	}
}

// rereadAnswers applies the recipe's reading again after it has changed.
func (f *Feed) rereadAnswers() {
	for i, call := range f.Calls {
		if answer, err := f.Recipe.Open(call.Answer.Response); err == nil {
			f.Calls[i].Answer = answer
		}
	}
}

func (f *Feed) bindCards() { f.Bindings = record.Bind(f.matcher.pairs(f.Records())) }

// columnNames names each cell of a row, which is read as column_1, column_2 and so on, after the field that shows it.
func columnNames(bindings []bind.Binding) (names []string) {
	for _, b := range bindings {
		number, isColumn := strings.CutPrefix(b.Path.Name(), "column_")
		if !isColumn || b.Prefix+b.Suffix != "" {
			continue
		}
		n, err := strconv.Atoi(number)
		if err != nil || n < 1 || n > maxColumn {
			continue
		}
		for len(names) < n {
			names = append(names, "")
		}
		names[n-1] = cmp.Or(names[n-1], b.Field)
	}
	return names
}

// findEnvelope looks for an element that opens or closes every batch and is not a record, such as the last line of
// a JSON Lines stream with the next cursor. Such an element shares no key with the records.
// The result is the path of its first key, or "".
func (f *Feed) findEnvelope() jsonpath.Path {
	var key string
	for _, call := range f.Calls {
		records := call.Answer.Records
		if len(records) < minBatchWithEnvelope {
			continue
		}
		middle := gjson.Parse(records[len(records)/2]).Map()
		sharesKey := func(element string) bool {
			return slices.ContainsFunc(gjson.Get(element, "@keys").Array(), func(key gjson.Result) bool { return middle[key.Str].Exists() })
		}
		envelopes := slices.DeleteFunc([]string{records[0], records[len(records)-1]}, sharesKey)
		if len(envelopes) == 0 || f.matcher.hasCards() && f.matcher.isShown(envelopes[0]) {
			return ""
		}
		key = firstKey(gjson.Parse(envelopes[0]))
	}
	if key == "" {
		return ""
	}
	return jsonpath.Root.Key(key)
}

// findInnerRecord returns the path from each element to the record that it wraps, or "" if the elements are the records.
func (f *Feed) findInnerRecord() jsonpath.Path {
	records := f.Records()
	sample := max(slices.IndexFunc(records, f.matcher.isShown), 0)
	path, element := jsonpath.Root, gjson.Parse(records[sample])
	for {
		key, inner := largestInnerObject(element)
		if key == "" || !f.onlyWraps(element, key, inner) {
			break
		}
		path, element = path.Key(key), inner
	}
	if path == jsonpath.Root {
		return ""
	}
	return path
}

func largestInnerObject(element gjson.Result) (innerKey string, inner gjson.Result) {
	element.ForEach(func(key, value gjson.Result) bool {
		// Elasticsearch has the record under _source, and data about the search under its other underscored keys.
		mayHoldRecord := key.Str == "_source" || !recipe.IsWrapperKey(key.Str)
		if mayHoldRecord && value.IsObject() && len(value.Raw) > len(inner.Raw) {
			innerKey, inner = key.Str, value
		}
		return true
	})
	return innerKey, inner
}

// onlyWraps reports whether an element is just a wrapper around its inner object: the inner object has more keys
// than stand beside it, and the values beside it do not identify a card.
func (f *Feed) onlyWraps(element gjson.Result, innerKey string, inner gjson.Result) bool {
	outerKeys := 0
	var outerValues jsonpath.Object // without ids, which a wrapper may repeat from its record
	element.ForEach(func(key, value gjson.Result) bool {
		if key.Str == innerKey || recipe.IsWrapperKey(key.Str) {
			return true
		}
		outerKeys++
		if value.Type != gjson.JSON && !strings.HasSuffix(strings.ToLower(key.Str), "id") {
			outerValues.Add(key.Str, value.Raw)
		}
		return true
	})
	if innerKeys := len(inner.Map()); innerKeys <= outerKeys && innerKeys < keysOfFullRecord {
		return false
	}
	if f.matcher.hasCards() {
		return f.matcher.bestCard(outerValues.String()) == noCard
	}
	return outerKeys <= maxKeysOfWrapper
}
