package record

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// A column is one field of the samples.
type column struct {
	path     jsonpath.Path
	name     string
	values   []string // of the samples that have the field
	rows     []int    // which samples those are
	distinct int      // values
	samples  int      // with the field or without
}

// usualColumns is exceeded where records have keys of their own, such as dates. Rare ones are then no columns.
const usualColumns = 1000

// columnsOf returns the plain values at the top of the samples. An object that only wraps a text counts too.
func columnsOf(samples []string) []column {
	var columns []column
	at := map[jsonpath.Path]int{}
	add := func(sample int, path jsonpath.Path, name string, value gjson.Result) {
		if _, ok := at[path]; !ok {
			at[path] = len(columns)
			columns = append(columns, column{path: path, name: name, samples: len(samples)})
		}
		if c := &columns[at[path]]; len(c.rows) == 0 || c.rows[len(c.rows)-1] != sample {
			c.values, c.rows = append(c.values, jsonpath.Text(value)), append(c.rows, sample)
		}
	}
	for i, sample := range samples {
		gjson.Parse(sample).ForEach(func(key, value gjson.Result) bool {
			path := jsonpath.Root.Key(key.Str)
			if inner := value.Map(); len(inner) == 1 {
				for name, only := range inner {
					path, value = path.Key(name), only
				}
			}
			if value.Type == gjson.String || value.Type == gjson.Number {
				add(i, path, key.Str, value)
			}
			return true
		})
	}
	if len(columns) > usualColumns {
		columns = slices.DeleteFunc(columns, func(c column) bool { return 100*len(c.rows) < len(samples) })
	}
	for i, c := range columns {
		columns[i].distinct = distinct(c.values)
	}
	return columns
}

func distinct(values []string) int {
	set := map[string]bool{}
	for _, value := range values {
		set[value] = true
	}
	delete(set, "")
	return len(set)
}

func (c column) mostly(test func(string) bool) bool {
	passed := 0
	for _, value := range c.values {
		if test(value) {
			passed++
		}
	}
	return 2*passed > c.samples
}

// wordy columns hold text that a person wrote: no price, date, count or address.
func (c column) wordy() bool {
	return !c.passing() && c.mostly(func(value string) bool {
		return strings.ContainsFunc(value, unicode.IsLetter) && !strings.HasPrefix(value, "http") && (len(value) > 30 || !changing.MatchString(value))
	})
}

// passing columns may differ when the same record is read again.
func (c column) passing() bool {
	return passingName.MatchString(c.name) || imageName.MatchString(c.name) || c.mostly(relative.MatchString) || c.ordinal()
}

// ordinal columns number the rows.
func (c column) ordinal() bool {
	steps, before := 0, 0
	for i, value := range c.values {
		if i > 0 && c.rows[i-1] != c.rows[i]-1 {
			before = 0
		}
		n, err := strconv.Atoi(strings.Trim(value, "#."))
		if err == nil && n == before+1 {
			steps++
		}
		before = n
	}
	return c.samples > 2 && mostOf(steps, c.samples)
}

// tracksInQuery reports whether the column holds addresses that differ before their queries already.
func (c column) tracksInQuery() bool {
	var paths []string
	for _, value := range c.values {
		path, _, _ := strings.Cut(value, "?")
		paths = append(paths, path)
	}
	return c.mostly(func(value string) bool { return strings.Contains(value, "/") && strings.Contains(value, "?") }) &&
		c.samples > 4 && distinct(paths) == c.distinct
}
