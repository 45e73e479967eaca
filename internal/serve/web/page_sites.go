package web

import (
	"context"
	"errors"
	"net/http"

	"github.com/pagedrain/pagedrain/internal/explain/doubt"
	"github.com/pagedrain/pagedrain/internal/serve/daemon"
)

type sitesView struct {
	Sites                        []daemon.Site
	Doubts                       map[string][]doubt.Doubt // by site
	Records, Open, NeedAttention int
}

func (s *server) sitesPage(w http.ResponseWriter, r *http.Request) (err error) {
	view := sitesView{Doubts: map[string][]doubt.Doubt{}}
	if view.Sites, err = s.daemon.Sites(r.Context(), sparklineRuns); err != nil {
		return err
	}
	for _, site := range view.Sites {
		if view.Doubts[site.Name], err = s.latestDoubts(r.Context(), site); err != nil {
			return err
		}
		view.Records += site.Records
		if site.OpenRun != 0 {
			view.Open++
		}
		lastRunFailed := len(site.Results) > 0 && !site.Results[0].Success
		isBroken := site.Problem != "" || site.OutputError != "" || lastRunFailed
		if isBroken || len(view.Doubts[site.Name]) > 0 {
			view.NeedAttention++
		}
	}
	return s.render(w, r, http.StatusOK, "sites", view)
}

// latestDoubts returns the doubts of a site's latest finished run, if it has one.
func (s *server) latestDoubts(ctx context.Context, site daemon.Site) ([]doubt.Doubt, error) {
	run, err := s.daemon.Run(ctx, site.LastRun)
	if errors.Is(err, daemon.ErrNotFound) {
		return nil, nil
	}
	return run.Doubts, err
}
