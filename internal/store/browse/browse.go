// Package browse searches and sorts a table's rows as a person expects it: "cafe" finds "Café", and "£9" comes before
// "£10". Start with [Selection].
//
// It reads every row, because no database knows these rules, and so it gives the same result on all of them. The rows
// come from package dataset.
package browse

import (
	"encoding/json"
	"errors"
	"math"

	"github.com/pagedrain/pagedrain/internal/store/export"
)

// A Selection says which of a table's rows are wanted, and in which order.
type Selection struct {
	Schema
	Search     string // words that a row must all have
	Sort       string // a column, or "" for the table's own order
	Descending bool
}

// IsEverything reports whether the selection leaves a table as it is.
func (s Selection) IsEverything() bool { return s.Search == "" && s.Sort == "" }

// All returns the selected rows.
func (s Selection) All(table export.Table) export.Table {
	table.Rows = s.matching(table.Rows)
	if s.Sort != "" {
		table.Rows = s.sorted(table.Rows, nil, math.MaxInt)
	}
	return table
}

// Page returns up to limit of the selected rows, from offset on, and how many rows are selected in all.
func (s Selection) Page(table export.Table, offset, limit int) (page []string, found int, _ error) {
	rows := func(yield func(string, error) bool) {
		for row, err := range s.matching(table.Rows) {
			found++
			if !yield(row, err) {
				return
			}
		}
	}
	if s.Sort != "" {
		rows = s.sorted(rows, nil, offset+limit)
	}
	for row, err := range rows {
		switch {
		case err != nil:
			return nil, 0, err
		case offset > 0:
			offset--
		case len(page) < limit:
			page = append(page, row)
		}
	}
	return page, found, nil
}

// ErrCursor is the error for a cursor that is not from [Selection.Cursor].
var ErrCursor = errors.New("it is no cursor")

// After returns up to limit of the selected rows that follow a cursor, or the first ones if the cursor is empty.
// With no column to sort by, they are in the order of their keys.
func (s Selection) After(table export.Table, cursor string, limit int) (export.Table, error) {
	var after *position
	if cursor != "" && json.Unmarshal([]byte(cursor), &after) != nil {
		return table, ErrCursor
	}
	table.Rows = s.sorted(s.matching(table.Rows), after, limit)
	return table, nil
}

// Cursor returns a row's place in the order. It stays valid if the row changes or goes.
func (s Selection) Cursor(row string) string {
	cursor, _ := json.Marshal(s.newOrder().positionOf(row)) // its number is finite
	return string(cursor)
}
