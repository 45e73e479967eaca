package web

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/serve/daemon"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/store/export"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

const (
	runsShown    = 8
	changesShown = 8
	rowsShown    = 25
	columnsShown = 12
)

type siteView struct {
	daemon.Site
	Runs    []engine.Status
	Older   int64 // the run before which there are more
	Changes []dataset.Event
	Formats []export.Format
	Table   recordTable
}

type recordTable struct {
	Search             string
	Columns            []string
	Unshown            int // columns
	Numeric            map[int]bool
	Rows               []recordRow
	First, Last, Found int
	Previous, Next     int // pages, or 0
}

type recordRow struct {
	Key   string
	Cells []cell
}

func (s *server) sitePage(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	before, beforeErr := wholeNumber(r, "before", 0, 1<<62)
	page, pageErr := wholeNumber(r, "page", 1, 1<<24)
	site, err := s.daemon.Site(ctx, r.PathValue("site"), runsDrawn)
	if err = cmp.Or(err, beforeErr, pageErr); err != nil {
		return err
	}
	view := siteView{Site: site, Formats: export.Formats}
	if view.Runs, view.Older, err = s.daemon.Runs(ctx, site.Name, before, runsShown); err != nil {
		return err
	}
	if view.Changes, err = s.daemon.Events(ctx, site.Name, dataset.EventFilter{Limit: changesShown}); err != nil {
		return err
	}
	table, err := s.daemon.Table(ctx, site.Name, 0, dataset.Query{})
	if err != nil {
		return err
	}
	if view.Table, err = search(table, site.Records, r.URL.Query().Get("q"), int(page)); err != nil {
		return err
	}
	return s.render(w, r, http.StatusOK, "site", view)
}

// search returns a page of the records that have every word of a text in their values.
func search(table export.Table, records int, text string, page int) (recordTable, error) {
	t := recordTable{Search: text, First: (page-1)*rowsShown + 1, Previous: page - 1, Numeric: map[int]bool{}}
	words := strings.Fields(strings.ToLower(text))
	var rows []gjson.Result
	for row, err := range table.Rows {
		if err != nil {
			return t, err
		} else if len(words) == 0 && len(rows) == rowsShown {
			t.Found = records
			break
		} else if !matches(row, words) {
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

func matches(row string, words []string) bool {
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

func (t *recordTable) fill(table export.Table, rows []gjson.Result) {
	seen := map[string]bool{}
	for _, own := range table.Trailing {
		seen[own.Name] = true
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
		t.Unshown = len(t.Columns) - columnsShown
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

func (s *server) runNow(w http.ResponseWriter, r *http.Request) error {
	id, err := s.daemon.RequestRun(r.Context(), r.PathValue("site"))
	if err != nil {
		return err
	}
	return seeOther(w, r, runPath(id))
}
