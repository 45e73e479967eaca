package record

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/value"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// A column is one field of the samples.
type column struct {
	path     jsonpath.Path
	name     string
	values   []string // of the samples that have the field
	rows     []int    // which samples those are
	distinct int      // how many different values there are
	samples  int      // how many samples there are, with the field or without
	records  int      // how many of the samples differ

	describesRequest bool // see [Chooser.describesRequest]
}

// add gives a sample its value, unless it has one.
func (c *column) add(row int, value string) {
	if len(c.rows) == 0 || c.rows[len(c.rows)-1] != row {
		c.values, c.rows = append(c.values, value), append(c.rows, row)
	}
}

// byRow returns the value of each sample, which is "" if the sample lacks the field.
func (c column) byRow() []string {
	values := make([]string, c.samples)
	for i, row := range c.rows {
		values[row] = c.values[i]
	}
	return values
}

// Records that use data as field names, such as dates, have columns without end. Beyond manyColumns,
// a field counts only if it is in minColumnPercent of the samples.
const (
	manyColumns      = 1000
	minColumnPercent = 1
)

// columnsOf returns the plain values at the top of the samples. An object that only wraps one value,
// such as {"$oid": "5f3a"}, counts too.
func (ch Chooser) columnsOf(samples []string) []column {
	var columns []column
	at, records := map[jsonpath.Path]int{}, distinct(samples)
	add := func(sample int, path jsonpath.Path, name string, value gjson.Result) {
		if _, ok := at[path]; !ok {
			at[path] = len(columns)
			columns = append(columns, column{path: path, name: name, samples: len(samples), records: records})
		}
		columns[at[path]].add(sample, jsonpath.Text(value))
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
	if len(columns) > manyColumns {
		columns = slices.DeleteFunc(columns, func(c column) bool { return 100*len(c.rows) < minColumnPercent*len(samples) })
	}
	for i, c := range columns {
		columns[i].distinct, columns[i].describesRequest = distinct(c.values), ch.describesRequest(c, columns)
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

// spread says in words how well the column tells the samples apart.
func (c column) spread() string {
	if c.distinct == 1 {
		return fmt.Sprintf("has one value in %d records", c.samples)
	}
	return fmt.Sprintf("has %d different values in %d records", c.distinct, c.samples)
}

// mostly reports whether more than half of the samples have a value that passes the test.
// Of a long column, it tests about maxTested values, evenly spaced.
func (c column) mostly(test func(string) bool) bool {
	const maxTested = 200 // enough to tell what a column holds; a single batch may have a million values
	passed, stride := 0, max(1, len(c.values)/maxTested)
	for i := 0; i < len(c.values); i += stride {
		if test(c.values[i]) {
			passed += stride
		}
	}
	return 2*passed > c.samples
}

func isAddress(text string) bool { return strings.HasPrefix(text, "http") }

// isFigure reports whether a text is of a kind that a site updates: a price, a quantity or a timestamp.
// A date in words does not count, as it is often what tells two events with the same title apart.
func isFigure(text string) bool {
	const maxBytes = 30 // a longer text is prose
	if len(text) > maxBytes {
		return false
	}
	return value.IsQuantity(text) || value.HasPrice(text) || value.StartsWithISODate(text) || value.IsRelativeTime(text)
}

// isCount reports whether a text is a whole number with at most a short caption, such as "12 views".
// A number as in #4711, A-12 or 12/B names something, and may be all that tells two records apart.
func isCount(text string) bool {
	number, ok := value.LoneNumber(text)
	return ok && number.Exponent() == 0 && !value.HasPrice(text) && !strings.ContainsAny(text, "#-/")
}

// isProse reports whether the column holds text that a person wrote: no price, date, count or address.
func (c column) isProse() bool {
	return !c.isVolatile() && c.mostly(func(text string) bool {
		return strings.ContainsFunc(text, unicode.IsLetter) && !isAddress(text) && !isFigure(text)
	})
}

// isVolatile reports whether the column may differ when the same record is read again.
func (c column) isVolatile() bool {
	return c.describesRequest || imageName.MatchString(c.name) || c.mostly(value.IsRelativeTime) || c.isOrdinal()
}

// isSteady reports whether the column seldom changes while a list is read. Counts, such as views, and addresses do.
func (c column) isSteady() bool {
	return !c.isVolatile() && !c.mostly(isCount) && !c.mostly(isAddress)
}

// isOrdinal reports whether the column numbers the rows, as 1, 2, 3 or #1, #2, #3.
func (c column) isOrdinal() bool {
	const minSamples = 3 // in fewer rows, 1, 2 may be chance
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
	return c.samples >= minSamples && NearlyAll(steps, c.samples)
}
