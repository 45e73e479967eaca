package web

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/serve/daemon"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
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
	if err := s.dropUnknownSort(r.Context(), &t.tableState); err != nil {
		return t, err
	}
	read := func(page int) (daemon.RecordsPage, error) {
		query := daemon.PageQuery{Selection: t.Selection, Status: statuses[t.Status()], Offset: (page - 1) * rowsShown, Limit: rowsShown}
		return s.daemon.RecordsPage(r.Context(), site.Name, query)
	}
	records, err := read(page)
	if last := lastPage(records.Found, rowsShown); err == nil && page > last { // the table has shrunk since the link was made
		page = last
		records, err = read(page)
	}
	t.Pager = newPager(t.address(), page, rowsShown, records.Found)
	t.fill(records, cells)
	return t, err
}

// dropUnknownSort removes a sort by a column that the rows lack, as an old bookmark may ask for. The page's downloads
// would refuse it.
func (s *server) dropUnknownSort(ctx context.Context, state *tableState) error {
	if state.Sort == "" {
		return nil
	}
	table, err := s.daemon.Table(ctx, state.site, 0, dataset.Query{Status: statuses[state.Status()]})
	if err != nil {
		return err
	}
	err = checkSortColumn(table, state.Sort)
	if _, isRefused := errors.AsType[problem](err); isRefused {
		state.Sort, state.Descending = "", false
		return nil
	}
	return err
}

// fill sets the columns and rows.
func (t *recordTable) fill(page daemon.RecordsPage, cells cellMaker) {
	names := ownColumns(page)
	for _, name := range names {
		if len(t.Columns) < columnsShown && !cells.isSourceOfFile(name) {
			t.Columns = append(t.Columns, recordColumn{Name: name})
		}
	}
	t.HiddenColumns = len(names) - len(t.Columns)
	for _, row := range page.Rows {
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

// ownColumns returns the profile's fields, and then the other columns of a page's rows, without those that say where and when
// a record was seen.
func ownColumns(page daemon.RecordsPage) (names []string) {
	seen := map[string]bool{}
	for _, column := range slices.Concat(page.Leading, page.Trailing) {
		seen[column.Name] = true
	}
	for _, column := range page.Leading {
		names = append(names, column.Name)
	}
	for _, row := range page.Rows {
		for name := range gjson.Parse(row).ForEach {
			if !seen[name.Str] {
				seen[name.Str] = true
				names = append(names, name.Str)
			}
		}
	}
	return names
}
