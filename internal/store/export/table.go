package export

import (
	"fmt"
	"iter"
	"strings"
)

// A Kind is the type of a column's values, for formats that have types of their own, such as XLSX and Parquet.
type Kind string

// The kinds. A value that does not fit its column's kind is written as if the kind were Any.
const (
	Any      Kind = ""     // as the JSON value is
	Text     Kind = "text" // stays text, even if it looks like a date
	Integer  Kind = "integer"
	Number   Kind = "number"
	Boolean  Kind = "boolean"
	Mixed    Kind = "mixed"    // JSON of any type
	Date     Kind = "date"     // 2006-01-02
	DateTime Kind = "datetime" // RFC 3339, with or without an offset
	Money    Kind = "money"    // an exact number, which is shown with its cents
)

// IsTime reports whether the kind is that of dates, with or without a time of day.
func (k Kind) IsTime() bool { return k == Date || k == DateTime }

// A Column is a key of the rows.
type Column struct {
	Name   string
	Kind   Kind
	IsList bool // its values are arrays, and Kind is that of their elements
}

// A Table is rows, and the columns that are known before reading them.
// JSON and JSON Lines have no columns: they write each row as it is.
type Table struct {
	Name     string   // the site; names the sheet
	Leading  []Column // come first, in this order, even if no row has them
	Trailing []Column // come last, in this order, even if no row has them
	// Kinds has the kinds of other columns, which are written where the rows have them.
	Kinds map[string]Kind
	// Rows yields JSON objects. It may be iterated more than once, and need not yield the same rows each time.
	Rows iter.Seq2[string, error]
}

// objects yields the rows up to the first error. It checks only that a row starts like an object, as parsing would be
// slow.
func (t Table) objects() iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		if t.Rows == nil {
			return
		}
		number := 0
		for row, err := range t.Rows {
			number++
			if err == nil && !strings.HasPrefix(strings.TrimSpace(row), "{") {
				err = fmt.Errorf("row %d is not a JSON object", number)
			}
			if !yield(row, err) || err != nil {
				return
			}
		}
	}
}
