package engine

import (
	"cmp"
	"slices"

	"github.com/pagedrain/pagedrain/internal/explain/doubt"
	"github.com/pagedrain/pagedrain/internal/net/login"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// loginDoubts says which parts of the login file cannot apply. It sends no request, but once a list has a plan, that
// tells which API the list's page calls. With logged_in there is no doubt, since the site itself is asked.
func (s *siteRun) loginDoubts() (doubts []doubt.Doubt) {
	site := s.job.Site
	if site.Auth == "" || site.LoggedIn != "" {
		return nil
	}
	for number, address := range s.site.Addresses {
		use := login.Use{Page: address, NoBrowser: s.job.Mode == source.HTTP, Time: s.started}
		plan := cmp.Or(s.lists[number].Plan, s.history.Plans[s.storedAddresses[number]])
		if site.API != nil {
			use.API, use.NamedAPI = site.API.URL, true
		} else if plan != nil && plan.Recipe != nil {
			use.API = plan.Recipe.URL
		}
		problem := login.Problem(s.site.Access().Login, use)
		if found := (doubt.Doubt{Cause: doubt.Login, Text: "the list may be a guest's: " + problem}); problem != "" && !slices.Contains(doubts, found) {
			doubts = append(doubts, found)
		}
	}
	return doubts
}

// noteLoginDoubts tells of the doubts at once, so that the user need not wait for the end of a guest's list.
func (s *siteRun) noteLoginDoubts() {
	for _, d := range s.loginDoubts() {
		s.observer.note(s.site.Addresses[0], d.Text)
	}
}
