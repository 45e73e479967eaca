package web

import (
	"fmt"
	"net/http"

	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/serve/daemon"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

const (
	eventsShown       = 500
	picturesOfARecord = 24 // in one field
)

type recordView struct {
	Site, Key, Label string
	Gone             bool
	Fields           []namedCell
	Events           []dataset.Event // newest first
	History          []event         // the same, as they are shown
	HasOlder         bool
	Chart            *recordChart
}

func (s *server) recordPage(w http.ResponseWriter, r *http.Request) error {
	site, err := s.daemon.Site(r.Context(), r.PathValue("site"), 1)
	if err != nil {
		return err
	}
	view := recordView{Site: site.Name, Key: r.URL.Query().Get("key")}
	if view.Events, err = s.daemon.Events(r.Context(), site.Name, dataset.EventFilter{Key: view.Key, Limit: eventsShown + 1}); err != nil {
		return err
	} else if view.Key == "" || len(view.Events) == 0 {
		return fmt.Errorf("%w such record of %s", daemon.ErrNotFound, site.Name)
	}
	if len(view.Events) > eventsShown {
		view.Events = view.Events[:eventsShown]
		view.HasOlder = true
	}
	latest := view.Events[0]
	view.Label, view.Gone = record.Label(view.Key, latest.Fields), latest.Change == dataset.Gone
	cells, err := s.cellMakerFor(r.Context(), site.Name, picturesOfARecord)
	if err != nil {
		return err
	}
	view.Fields = cells.allCells(view.Key, latest.Fields)
	if view.History, err = s.showEvents(r.Context(), cells, view.Events); err != nil {
		return err
	}
	view.Chart = recordChartOf(site, cells.Schema, view.Key, view.Events, r.URL.Query().Get("field"))
	return s.render(w, r, http.StatusOK, "record", view)
}
