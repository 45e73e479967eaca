package web

import (
	"net/http"

	"github.com/pagedrain/pagedrain/internal/serve/daemon"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

const (
	recentChangesShown = 8
	picturesInARow     = 3
)

// siteRecords is what a site's page shows of its dataset.
type siteRecords struct {
	Changes []event
	Table   recordTable
}

func (s *server) recordsOf(r *http.Request, site daemon.Site) (view siteRecords, _ error) {
	cells, err := s.cellMakerFor(r.Context(), site.Name, picturesInARow)
	if err != nil {
		return view, err
	}
	if view.Changes, err = s.events(r.Context(), cells, dataset.EventFilter{Limit: recentChangesShown}); err != nil {
		return view, err
	}
	view.Table, err = s.recordTableOf(r, site, cells)
	return view, err
}
