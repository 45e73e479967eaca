package web

import (
	"net/http"
	"slices"
	"time"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/serve/daemon"
)

// A route is one endpoint. An error from its handler is sent as JSON or as a page; see [server.fail].
type route struct {
	pattern string
	handle  func(http.ResponseWriter, *http.Request) error
	params  []string      // the query parameters that it accepts; nil accepts any
	public  bool          // it needs no token
	edits   bool          // it needs serve --edit
	timeout time.Duration // set if it may take longer than requestTimeout
	maxBody int64         // set if its body may have more than maxRequestBytes
}

func (r route) bodyLimit() int64 { return max(r.maxBody, maxRequestBytes) }

func (s *server) routes() []route { return slices.Concat(s.apiRoutes(), s.pageRoutes()) }

// apiRoutes are for programs. They are promised, and openapi.json describes them.
func (s *server) apiRoutes() []route {
	return []route{
		{pattern: "GET /healthz", handle: s.health, public: true},
		{pattern: "GET /metrics", handle: s.metrics},
		{pattern: "GET /api/v1/openapi.json", handle: sendOpenAPI},
		{pattern: "GET /api/v1/sites", handle: s.listSites},
		{pattern: "GET /api/v1/sites/{site}", handle: s.getSite},
		{pattern: "GET /api/v1/sites/{site}/runs", handle: s.listRuns, params: []string{"limit", "before"}},
		{pattern: "POST /api/v1/sites/{site}/runs", handle: s.requestRun},
		{pattern: "GET /api/v1/runs/{id}", handle: s.getRun},
		{pattern: "DELETE /api/v1/runs/{id}", handle: s.cancelRun},
		{pattern: "GET /api/v1/runs/{id}/files/{name}", handle: s.getFile},
		{pattern: "GET /api/v1/sites/{site}/records", handle: s.listRecords, params: []string{"limit", "only", "since", "run", "after", "q", "status", "sort", "order"}},
		{pattern: "GET /api/v1/sites/{site}/export", handle: s.export, params: []string{"format", "view", "fields", "only", "since", "run", "q", "status", "sort", "order"}, timeout: time.Hour},
		{pattern: "POST /api/v1/runs/{id}/accept", handle: s.acceptRun, timeout: daemon.AcceptTimeout},

		{pattern: "GET /api/v1/sites/{site}/profile", handle: s.getProfile, edits: true},
		{pattern: "PUT /api/v1/sites/{site}", handle: s.putProfile, edits: true, maxBody: profile.MaxFileSize},
		{pattern: "DELETE /api/v1/sites/{site}", handle: s.deleteProfile, edits: true},
		{pattern: "POST /api/v1/inspections", handle: s.inspect, params: []string{}, edits: true, timeout: daemon.LookTimeout + requestTimeout},
	}
}

// pageRoutes are for a browser.
func (s *server) pageRoutes() []route {
	return []route{
		{pattern: "GET /{$}", handle: s.sitesPage},
		{pattern: "GET /sites/{site}", handle: s.sitePage},
		{pattern: "POST /sites/{site}/runs", handle: s.submitRun},
		{pattern: "GET /runs/{id}", handle: s.runPage},
		{pattern: "POST /runs/{id}/cancel", handle: s.submitCancel},
		{pattern: "GET /login", handle: s.loginPage, public: true},
		{pattern: "POST /login", handle: s.logIn, public: true},
		{pattern: "POST /logout", handle: s.logOut, public: true},
		{pattern: "GET /static/{name}", handle: sendStatic, public: true},
		{pattern: "GET /sites/{site}/record", handle: s.recordPage},
		{pattern: "GET /sites/{site}/changes", handle: s.changesPage},
		{pattern: "GET /sites/{site}/picture", handle: s.sendPicture},
		{pattern: "GET /runs/{id}/withheld", handle: s.withheldPage},
		{pattern: "POST /runs/{id}/accept", handle: s.submitAccept, timeout: daemon.AcceptTimeout},
		{pattern: "POST /runs/{id}/confirm-emptied", handle: s.submitConfirmEmptied, timeout: daemon.AcceptTimeout},
		{pattern: "GET /sites/{site}/heal", handle: s.healPage},

		{pattern: "GET /add", handle: s.addPage, edits: true},
		{pattern: "POST /add", handle: s.submitAddress, edits: true},
		{pattern: "GET /looks/{look}", handle: s.lookingPage, edits: true},
		{pattern: "POST /looks/{look}/cancel", handle: s.submitCancelLook, edits: true},
		{pattern: "GET /looks/{look}/picture", handle: s.sendLookPicture, edits: true},
		{pattern: "GET /add/{look}", handle: s.newSitePage, edits: true},
		{pattern: "POST /add/{look}", handle: s.submitSiteForm, edits: true, maxBody: maxProfileForm},
		{pattern: "GET /sites/{site}/edit", handle: s.editSitePage, edits: true},
		{pattern: "POST /sites/{site}/edit", handle: s.submitSiteForm, edits: true, maxBody: maxProfileForm},
		{pattern: "GET /sites/{site}/yaml", handle: s.yamlPage, edits: true},
		{pattern: "POST /sites/{site}/yaml", handle: s.submitYAML, edits: true, maxBody: maxProfileForm},
		{pattern: "POST /sites/{site}/pause", handle: s.submitPause, edits: true},
		{pattern: "POST /sites/{site}/resume", handle: s.submitResume, edits: true},
		{pattern: "GET /sites/{site}/remove", handle: s.removePage, edits: true},
		{pattern: "POST /sites/{site}/remove", handle: s.submitRemove, edits: true},
		{pattern: "POST /sites/{site}/heal", handle: s.submitHeal, edits: true},
		{pattern: "POST /sites/{site}/heal/apply", handle: s.submitRemedy, edits: true},
	}
}
