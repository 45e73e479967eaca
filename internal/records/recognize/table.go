// Package recognize compares the records that a run has read with the stored ones, where their keys do not agree.
// It answers two questions from the records' values:
//
//   - [Match]: are these stored records under new keys, because the site has changed its links or its ids?
//   - [Compare]: are these records of the same kind as the stored ones at all, or is this some other list?
//
// Both take a [Table] for each side. The package reads no database.
package recognize

import (
	"hash/maphash"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// These bound the memory that a table takes. The values beyond them are not compared.
const (
	maxColumns  = 100
	maxElements = 3 // of each array
)

// SampleSize is how many records are enough to tell what a column holds.
const SampleSize = 500

// A Table holds records to be compared, with a column for each value at any depth. Except for a sample, it keeps only
// hashes of the values, so that a large site fits in memory. The zero value is empty.
type Table struct {
	keys    []string
	columns []*column
	byPath  map[string]*column
}

// Len returns the number of records.
func (t *Table) Len() int { return len(t.keys) }

// Add adds a record, whose fields are a JSON object.
func (t *Table) Add(key, fields string) {
	t.keys = append(t.keys, strings.Clone(key)) // a substring would keep its whole batch in memory
	for name, value := range gjson.Parse(fields).ForEach {
		t.addValue(name.Str, name.Str, value)
	}
}

// addValue adds a value of the latest record. field is the top-level field that the value is in.
func (t *Table) addValue(field, path string, value gjson.Result) {
	switch {
	case value.IsArray():
		elements := value.Array()
		for i, element := range elements[:min(len(elements), maxElements)] {
			t.addValue(field, path+"["+strconv.Itoa(i)+"]", element)
		}
	case value.IsObject():
		for name, inner := range value.ForEach {
			t.addValue(field, path+"."+name.Str, inner)
		}
	case value.String() != "":
		if c := t.column(field, path); c != nil {
			c.add(len(t.keys)-1, value.String())
		}
	}
}

// column returns the column at a path, and makes it if need be. It returns nil if the table has no room for another.
func (t *Table) column(field, path string) *column {
	if c, exists := t.byPath[path]; exists || len(t.columns) == maxColumns {
		return c
	}
	if t.byPath == nil {
		t.byPath = map[string]*column{}
	}
	c := &column{field: strings.Clone(field), path: strings.Clone(path)}
	t.columns, t.byPath[c.path] = append(t.columns, c), c
	return c
}

// A fingerprint is a hash of one or more values. It is 0 where there is no value.
type fingerprint = uint64

var seed = maphash.MakeSeed()

func fingerprintOf(text string) fingerprint {
	if text == "" {
		return 0
	}
	return maphash.String(seed, text)
}

// isMost reports whether part is more than half of whole.
func isMost(part, whole int) bool { return 2*part > whole }

// share returns what share of the table's records a count is.
func (t *Table) share(count int) float64 { return float64(count) / float64(max(t.Len(), 1)) }

// columnsOf returns the columns in which at least a share of the records have a value.
func (t *Table) columnsOf(minShare float64) []*column {
	return slices.DeleteFunc(slices.Clone(t.columns), func(c *column) bool { return t.share(c.filled) < minShare })
}
