package web

import (
	"cmp"
	"net/http"

	"github.com/pagedrain/pagedrain/internal/explain/doubt"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/serve/daemon"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/store/export"
)

const (
	runsShown    = 8
	changesShown = 8
	rowsShown    = 25
	columnsShown = 12

	maxPageNumber = 1 << 24 // keeps the number of a page's first row from overflowing
)

type siteView struct {
	daemon.Site
	Doubts  []doubt.Doubt // of the latest finished run
	Runs    []report.Status
	Older   int64 // the parameter before for the next page of runs, or 0
	Changes []dataset.Event
	Formats []export.Format
	Table   recordTable
}

func (s *server) sitePage(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	before, beforeErr := positiveParam(r, "before", 0, maxRunID)
	page, pageErr := positiveParam(r, "page", 1, maxPageNumber)
	site, err := s.daemon.Site(ctx, r.PathValue("site"), sparklineRuns)
	if err = cmp.Or(err, beforeErr, pageErr); err != nil {
		return err
	}
	view := siteView{Site: site, Formats: export.Formats}
	if view.Doubts, err = s.latestDoubts(ctx, site); err != nil {
		return err
	}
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

func (s *server) submitRun(w http.ResponseWriter, r *http.Request) error {
	id, err := s.daemon.RequestRun(r.Context(), r.PathValue("site"))
	if err != nil {
		return err
	}
	return seeOther(w, r, runPath(id))
}
