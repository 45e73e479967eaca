package web

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// An excerpt is a few rows that are not stored yet, or are shown for comparison.
type excerpt struct {
	Columns []string
	Rows    []excerptRow
}

type excerptRow struct {
	Reason string // why the record is rejected, if it is
	Cells  []excerptCell
}

type excerptCell struct {
	Now    cell
	Before *cell // nil unless the value has changed
}

// excerpt lays rows out in the columns of columnsFrom. Both are rows of a dataset's table, whose own columns are left out.
func (m cellMaker) excerpt(rows, columnsFrom []string) (s excerpt) {
	const maxColumns = 12
	for _, row := range columnsFrom {
		for name := range gjson.Parse(row).ForEach {
			if !strings.HasPrefix(name.Str, "_") && !slices.Contains(s.Columns, name.Str) && len(s.Columns) < maxColumns {
				s.Columns = append(s.Columns, name.Str)
			}
		}
	}
	for _, row := range rows {
		values := gjson.Parse(row).Map()
		shown, previous := excerptRow{Reason: values["_reason"].Str}, values["_previous"].Map()
		before := maps.Clone(values)
		maps.Copy(before, previous)
		for _, name := range s.Columns {
			c := excerptCell{Now: m.cell("", name, values)}
			if _, hasChanged := previous[name]; hasChanged {
				c.Before = new(m.cell("", name, before))
			}
			shown.Cells = append(shown.Cells, c)
		}
		s.Rows = append(s.Rows, shown)
	}
	return s
}

// HasReasons reports whether the rows are rejects.
func (s excerpt) HasReasons() bool { return len(s.Rows) > 0 && s.Rows[0].Reason != "" }
