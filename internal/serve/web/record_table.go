package web

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/store/export"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

type recordTable struct {
	Search             string
	Columns            []string
	HiddenColumns      int // how many columns are not shown
	Numeric            map[int]bool
	Rows               []recordRow
	First, Last, Found int
	Previous, Next     int // page numbers, or 0 if there is no such page
}

type recordRow struct {
	Key   string
	Cells []cell
}

// search returns one page of the records whose values contain every word of text. total is the number of records in the
// table, which saves reading all of them when text is empty.
func search(table export.Table, total int, text string, page int) (recordTable, error) {
	t := recordTable{Search: text, First: (page-1)*rowsShown + 1, Previous: page - 1, Numeric: map[int]bool{}}
	words := strings.Fields(strings.ToLower(text))
	var rows []gjson.Result
	for row, err := range table.Rows {
		if err != nil {
			return t, err
		} else if len(words) == 0 && len(rows) == rowsShown {
			t.Found = total
			break
		} else if !containsAllWords(row, words) {
			continue
		}
		t.Found++
		if t.Found >= t.First && len(rows) < rowsShown {
			rows = append(rows, gjson.Parse(row))
		}
	}
	t.Last = t.First + len(rows) - 1
	if t.Last < t.Found {
		t.Next = page + 1
	}
	t.fill(table, rows)
	return t, nil
}

func containsAllWords(row string, words []string) bool {
	if len(words) == 0 {
		return true
	}
	var values strings.Builder
	var collect func(name, value gjson.Result) bool
	collect = func(name, value gjson.Result) bool {
		if value.Type == gjson.JSON {
			value.ForEach(collect)
		} else if !slices.Contains([]string{"_url", "_first_seen", "_last_seen"}, name.Str) {
			values.WriteString(strings.ToLower(jsonpath.Text(value)) + "\n")
		}
		return true
	}
	gjson.Parse(row).ForEach(collect)
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(values.String(), word) })
}

// fill sets the columns and rows. It leaves out the columns that pagedrain adds.
func (t *recordTable) fill(table export.Table, rows []gjson.Result) {
	seen := map[string]bool{}
	for _, metadata := range table.Trailing {
		seen[metadata.Name] = true
	}
	for _, row := range rows {
		row.ForEach(func(name, _ gjson.Result) bool {
			if !seen[name.Str] {
				seen[name.Str] = true
				t.Columns = append(t.Columns, name.Str)
			}
			return true
		})
	}
	if len(t.Columns) > columnsShown {
		t.HiddenColumns = len(t.Columns) - columnsShown
		t.Columns = t.Columns[:columnsShown]
	}
	for _, row := range rows {
		values := row.Map()
		shown := recordRow{Key: values["_key"].Str}
		for i, name := range t.Columns {
			shown.Cells = append(shown.Cells, cellOf(values[name]))
			t.Numeric[i] = t.Numeric[i] || shown.Cells[i].IsNumber
		}
		t.Rows = append(t.Rows, shown)
	}
}
