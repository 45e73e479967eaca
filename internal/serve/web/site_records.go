package web

import (
	"net/http"

	"github.com/pagedrain/pagedrain/internal/serve/daemon"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/store/export"
)

const (
	changesShown = 8
	rowsShown    = 25
	columnsShown = 12

	maxPageNumber = 1 << 24 // keeps the number of a page's first row from overflowing
)

// siteRecords is what a site's page shows of its dataset.
type siteRecords struct {
	Changes []dataset.Event
	Formats []export.Format
	Table   recordTable
}

func (s *server) recordsOf(r *http.Request, site daemon.Site) (siteRecords, error) {
	view := siteRecords{Formats: export.Formats}
	page, err := positiveParam(r, "page", 1, maxPageNumber)
	if err != nil {
		return view, err
	}
	if view.Changes, err = s.daemon.Events(r.Context(), site.Name, dataset.EventFilter{Limit: changesShown}); err != nil {
		return view, err
	}
	table, err := s.daemon.Table(r.Context(), site.Name, 0, dataset.Query{})
	if err != nil {
		return view, err
	}
	view.Table, err = search(table, site.Records, r.URL.Query().Get("q"), int(page))
	return view, err
}
