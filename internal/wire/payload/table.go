package payload

import (
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// A table is a flattened value, as devalue and turbo-stream 2 send it: a JSON array with an entry for each distinct value,
// in which arrays and objects hold the indexes of their members. [{"id":1,"tags":2},7,[3,3],"new"] is
// {"id":7,"tags":["new","new"]}. An array that starts with a string is a tagged value, such as a date.
type table struct {
	dialect
	entries  []gjson.Result // as they were sent
	data     []*datum       // their values
	isUsed   []bool         // by index: something refers to the entry
	used     int            // how many entries are used
	isMisfit bool           // an entry breaks the rules, so this may be plain JSON that only looked like a table
}

// A dialect is what the libraries do differently.
type dialect struct {
	// Negative indexes stand for undefined, NaN and the like. All but the one for -0 become null.
	lowestIndex, negativeZero int
	key                       func(t *table, key string) *datum
	tagged                    func(t *table, tag string, arguments []gjson.Result) *datum
}

// add appends the entries in a JSON array, and returns the value of the first. In place of the array there may be
// just a negative index.
func (t *table) add(entries gjson.Result) *datum {
	if entries.Type == gjson.Number && entries.Num < 0 {
		return t.at(entries)
	}
	list, first := entries.Array(), len(t.data)
	if !entries.IsArray() || len(list) == 0 {
		return t.misfit()
	}
	t.entries = append(t.entries, list...)
	// Entries refer forward, so every datum must exist before any is filled in.
	for range list {
		t.data, t.isUsed = append(t.data, &datum{}), append(t.isUsed, false)
	}
	for i := 0; i < len(list) && !t.isMisfit; i++ {
		*t.data[first+i] = *t.decode(list[i])
	}
	return t.use(first)
}

func (t *table) decode(entry gjson.Result) *datum {
	switch {
	case entry.IsObject():
		result := newObject()
		entry.ForEach(func(key, index gjson.Result) bool {
			result.members = append(result.members, t.key(t, key.Str), t.at(index))
			return true
		})
		return result
	case entry.IsArray():
		elements := entry.Array()
		if len(elements) > 0 && elements[0].Type == gjson.String {
			return t.tagged(t, elements[0].Str, elements[1:])
		}
		return newArray(t.allAt(elements)...)
	case entry.Type == gjson.String: // devalue writes "<" as \u003C, which a record need not keep
		return newText(entry.Str)
	}
	return newScalar(entry.Raw)
}

// at returns the value that an index stands for.
func (t *table) at(index gjson.Result) *datum {
	i, err := strconv.Atoi(index.Raw)
	switch {
	case err != nil || i < t.lowestIndex || i >= len(t.data):
		return t.misfit()
	case i == t.negativeZero:
		return newScalar("0")
	case i < 0:
		return newNull()
	}
	return t.use(i)
}

// entryAt returns an entry as it was sent, for a tag that needs its argument before that has been decoded.
func (t *table) entryAt(index gjson.Result) gjson.Result {
	if t.at(index); t.isMisfit || index.Num < 0 {
		return gjson.Result{}
	}
	return t.entries[index.Int()]
}

func (t *table) use(index int) *datum {
	if !t.isUsed[index] {
		t.isUsed[index] = true
		t.used++
	}
	return t.data[index]
}

func (t *table) allAt(indexes []gjson.Result) []*datum {
	values := make([]*datum, len(indexes))
	for i, index := range indexes {
		values[i] = t.at(index)
	}
	return values
}

// mapAt returns the Map whose keys and values are at these indexes, in turn.
func (t *table) mapAt(indexes []gjson.Result) *datum {
	if len(indexes)%2 != 0 {
		return t.misfit()
	}
	return newObject(t.allAt(indexes)...)
}

func (t *table) misfit() *datum {
	t.isMisfit = true
	return newNull()
}

// isSound reports whether every index leads to an entry, and every entry is used. Plain JSON hardly ever passes.
func (t *table) isSound() bool { return !t.isMisfit && t.used == len(t.data) }

// parseLine parses one line of a streamed answer. If the last line is not JSON, the answer was cut short.
func parseLine(line string, isLast bool) (gjson.Result, error) {
	switch {
	case jsonpath.Valid(line):
		return gjson.Parse(line), nil
	case jsonpath.TooDeep(line):
		return gjson.Result{}, errTooDeep
	case isLast:
		return gjson.Result{}, errTruncated
	}
	return gjson.Result{}, errDamaged
}
