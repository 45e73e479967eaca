package web

import (
	"net/http"

	"github.com/pagedrain/pagedrain/internal/serve/daemon"
)

type sitesView struct {
	Sites                        []daemon.Site
	Records, Open, NeedAttention int
}

func (s *server) sitesPage(w http.ResponseWriter, r *http.Request) (err error) {
	var view sitesView
	if view.Sites, err = s.daemon.Sites(r.Context(), sparklineRuns); err != nil {
		return err
	}
	for _, site := range view.Sites {
		view.Records += site.Records
		if site.OpenRun != 0 {
			view.Open++
		}
		lastRunFailed := len(site.Results) > 0 && !site.Results[0].Success
		if site.Problem != "" || site.OutputError != "" || lastRunFailed {
			view.NeedAttention++
		}
	}
	return s.render(w, r, http.StatusOK, "sites", view)
}
