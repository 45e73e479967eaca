package cli

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/run/preview"
	"github.com/pagedrain/pagedrain/internal/store/export"
	"github.com/pagedrain/pagedrain/internal/system/term"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

const previewRows = 10

// preview shows the first rows of a table, and counts them all. Unless allColumns is set, it leaves out the
// bookkeeping columns that every record has.
func (a *app) preview(table export.Table, allColumns bool) (count int, _ error) {
	var rows []string
	for row, err := range table.Rows {
		if err != nil {
			return 0, err
		}
		count++
		if count <= previewRows {
			rows = append(rows, row)
		}
	}
	header := slices.DeleteFunc(preview.ColumnNames(rows), func(name string) bool {
		return !allColumns && slices.Contains([]string{"_key", "_url", "_first_seen", "_last_seen", "_site"}, name)
	})
	// A narrow terminal loses the last columns, so those that say what happened to a record go first.
	priority := map[string]int{"_reason": 2, "_change": 1}
	slices.SortStableFunc(header, func(a, b string) int { return priority[b] - priority[a] })
	a.showRows(header, rows, count)
	return count, nil
}

// showRows shows rows as a table, and how many of count are left out.
func (a *app) showRows(header, rows []string, count int) {
	if len(rows) == 0 {
		return
	}
	var cells [][]string
	for _, fields := range rows {
		values := gjson.Parse(fields).Map()
		row := make([]string, len(header))
		for i, name := range header {
			row[i] = jsonpath.Text(values[name])
		}
		cells = append(cells, row)
	}
	a.stdout.Print("\n" + a.stdout.Table(header, cells))
	if count > len(rows) {
		a.stdout.Print(a.stdout.Paint(term.Faint, "… and "+term.Number(count-len(rows))+" more") + "\n")
	}
}
