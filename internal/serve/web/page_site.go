package web

import (
	"cmp"
	"context"
	"net/http"
)

const runsShown = 8

type siteView struct {
	shownSite
	siteRecords
	runsPage
	Repair      repairView
	EditRefusal error // why the profile cannot be changed from here
}

// RefreshSeconds is how often the page is updated.
func (v siteView) RefreshSeconds() int {
	switch {
	case v.Repair.Working:
		return 1
	case v.OpenRun != 0:
		return 2
	}
	return 5
}

// A runsPage is some of a site's runs, newest first. A page is named by its parameter before, which is 0 for the first.
type runsPage struct {
	Runs                 []shownRun
	Before, Newer, Older int64 // this page and its neighbours; Older is 0 on the last page
}

func (s *server) runsPageOf(ctx context.Context, site string, before int64) (runsPage, error) {
	runs, older, err := s.daemon.Runs(ctx, site, before, runsShown)
	page := runsPage{Before: before, Older: older}
	for _, run := range runs {
		page.Runs = append(page.Runs, shownRun{run})
	}
	if err == nil && before != 0 {
		page.Newer, err = s.daemon.NewerRuns(ctx, site, before, runsShown)
	}
	return page, err
}

func (s *server) sitePage(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	before, beforeErr := positiveParam(r, "before", 0, maxRunID)
	site, err := s.daemon.Site(ctx, r.PathValue("site"), sparklineRuns)
	if err = cmp.Or(err, beforeErr); err != nil {
		return err
	}
	view := siteView{EditRefusal: s.daemon.SaveRefusal()}
	if view.shownSite, err = s.shownSiteOf(ctx, site); err != nil {
		return err
	}
	if view.Repair, err = s.repairOf(ctx, view.shownSite); err != nil {
		return err
	}
	if view.runsPage, err = s.runsPageOf(ctx, site.Name, before); err != nil {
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
