package web

import (
	"cmp"
	"net/http"

	"github.com/pagedrain/pagedrain/internal/explain/doubt"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/serve/daemon"
)

const runsShown = 8

type siteView struct {
	daemon.Site
	siteRecords
	Repair repairView
	Doubts []doubt.Doubt // of the latest finished run
	Runs   []report.Status
	Older  int64 // the parameter before for the next page of runs, or 0
}

func (s *server) sitePage(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	before, beforeErr := positiveParam(r, "before", 0, maxRunID)
	site, err := s.daemon.Site(ctx, r.PathValue("site"), sparklineRuns)
	if err = cmp.Or(err, beforeErr); err != nil {
		return err
	}
	view := siteView{Site: site}
	if view.Doubts, err = s.latestDoubts(ctx, site); err != nil {
		return err
	}
	if view.Repair, err = s.repairOf(ctx, site); err != nil {
		return err
	}
	if view.Runs, view.Older, err = s.daemon.Runs(ctx, site.Name, before, runsShown); err != nil {
		return err
	}
	if view.siteRecords, err = s.recordsOf(r, site); err != nil {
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
