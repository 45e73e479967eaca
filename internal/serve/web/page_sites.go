package web

import (
	"net/http"

	"github.com/pagedrain/pagedrain/internal/serve/daemon"
)

type sitesView struct {
	Sites                   []daemon.Site
	Records, Open, Troubled int
}

func (s *server) sitesPage(w http.ResponseWriter, r *http.Request) (err error) {
	var view sitesView
	if view.Sites, err = s.daemon.Sites(r.Context(), runsDrawn); err != nil {
		return err
	}
	for _, site := range view.Sites {
		view.Records += site.Records
		if site.OpenRun != 0 {
			view.Open++
		}
		if site.Problem != "" || site.OutputError != "" || len(site.Results) > 0 && !site.Results[0].Success {
			view.Troubled++
		}
	}
	return s.render(w, r, http.StatusOK, "sites", view)
}
