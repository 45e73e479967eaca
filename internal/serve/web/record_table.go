package web

import (
	"cmp"
	"iter"
	"net/http"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/serve/daemon"
	"github.com/pagedrain/pagedrain/internal/store/browse"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/store/export"
)

const (
	rowsShown    = 25
	columnsShown = 12
)

// A recordTable is one page of a site's records.
type recordTable struct {
	tableState
	Columns       []recordColumn
	HiddenColumns int // how many columns are not shown
	Rows          []recordRow
	Pager         pager
}

type recordColumn struct {
	Name      string
	IsNumeric bool
}

type recordRow struct {
	ID, Key string
	Cells   []cell
	GoneAt  time.Time // zero while the site lists the record
}

func (s *server) recordTableOf(r *http.Request, site daemon.Site, cells cellMaker) (t recordTable, _ error) {
	page, pageErr := pageParam(r)
	_, statusErr := statusParam(r)
	selection, err := s.selectionOf(r)
	if err = cmp.Or(err, pageErr, statusErr); err != nil {
		return t, err
	}
	t.tableState = tableState{site: site.Name, Selection: selection, ChosenStatus: r.URL.Query().Get("status")}
	status := statuses[t.Status()]
	table, err := s.daemon.Table(r.Context(), site.Name, 0, dataset.Query{Status: status})
	if err != nil {
		return t, err
	}
	read := func(page int) ([]string, int, error) { return selection.Page(table, (page-1)*rowsShown, rowsShown) }
	if selection.IsEverything() && status == dataset.Listed {
		read = func(page int) ([]string, int, error) { return pageOfCounted(table, site.Records, page) }
	}
	rows, found, err := read(page)
	if last := lastPage(found, rowsShown); err == nil && page > last { // the table has shrunk since the link was made
		page = last
		rows, found, err = read(page)
	}
	t.Pager = newPager(t.address(), page, rowsShown, found)
	t.fill(table, rows, cells)
	return t, err
}

// pageOfCounted returns a page of a table whose length is known, which saves reading the rows after that page.
func pageOfCounted(table export.Table, length, page int) (rows []string, found int, err error) {
	table.Rows = firstRows(table.Rows, page*rowsShown)
	rows, _, err = browse.Selection{}.Page(table, (page-1)*rowsShown, rowsShown)
	return rows, length, err
}

func firstRows(rows iter.Seq2[string, error], count int) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		taken := 0
		for row, err := range rows {
			if taken++; !yield(row, err) || taken == count {
				return
			}
		}
	}
}

// fill sets the columns and rows.
func (t *recordTable) fill(table export.Table, rows []string, cells cellMaker) {
	names := ownColumns(table, rows)
	for _, name := range names {
		if len(t.Columns) < columnsShown && !cells.isSourceOfFile(name) {
			t.Columns = append(t.Columns, recordColumn{Name: name})
		}
	}
	t.HiddenColumns = len(names) - len(t.Columns)
	for _, row := range rows {
		fields := gjson.Parse(row).Map()
		key := fields["_key"].Str
		shown := recordRow{ID: elementID("record", key), Key: key}
		if statuses[t.Status()] != dataset.Listed { // otherwise a column of this name is the site's own
			shown.GoneAt = fields["_gone_at"].Time()
		}
		for i, column := range t.Columns {
			c := cells.cell(key, column.Name, fields)
			shown.Cells = append(shown.Cells, c)
			t.Columns[i].IsNumeric = column.IsNumeric || c.IsNumber
		}
		t.Rows = append(t.Rows, shown)
	}
}

// ownColumns returns the profile's fields, and then the other columns of some rows, without those that say where and when
// a record was seen.
func ownColumns(table export.Table, rows []string) (names []string) {
	seen := map[string]bool{}
	for _, column := range slices.Concat(table.Leading, table.Trailing) {
		seen[column.Name] = true
	}
	for _, column := range table.Leading {
		names = append(names, column.Name)
	}
	for _, row := range rows {
		for name := range gjson.Parse(row).ForEach {
			if !seen[name.Str] {
				seen[name.Str] = true
				names = append(names, name.Str)
			}
		}
	}
	return names
}
