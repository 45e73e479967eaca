package web

func (s *server) baseRoutes() []route {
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
		{pattern: "GET /{$}", handle: s.sitesPage},
		{pattern: "GET /sites/{site}", handle: s.sitePage},
		{pattern: "POST /sites/{site}/runs", handle: s.submitRun},
		{pattern: "GET /runs/{id}", handle: s.runPage},
		{pattern: "POST /runs/{id}/cancel", handle: s.submitCancel},
		{pattern: "GET /login", handle: s.loginPage, public: true},
		{pattern: "POST /login", handle: s.logIn, public: true},
		{pattern: "POST /logout", handle: s.logOut, public: true},
		{pattern: "GET /static/{name}", handle: sendStatic, public: true},
	}
}
