package web

import "net/http"

type sitesView struct {
	Sites                   []shownSite
	Records, Open, NeedLook int
	EditRefusal             error // why no site can be added from here
}

func (s *server) sitesPage(w http.ResponseWriter, r *http.Request) error {
	sites, err := s.daemon.Sites(r.Context(), sparklineRuns)
	if err != nil {
		return err
	}
	view := sitesView{EditRefusal: s.daemon.SaveRefusal()}
	for _, site := range sites {
		shown, err := s.shownSiteOf(r.Context(), site)
		if err != nil {
			return err
		}
		view.Sites = append(view.Sites, shown)
		view.Records += site.Records
		if site.OpenRun != 0 {
			view.Open++
		}
		if shown.NeedsLook() {
			view.NeedLook++
		}
	}
	return s.render(w, r, http.StatusOK, "sites", view)
}
