package web

import "github.com/pagedrain/pagedrain/internal/serve/daemon"

func (s *server) repairRoutes() []route {
	return []route{
		{pattern: "POST /api/v1/runs/{id}/accept", handle: s.acceptRun, timeout: daemon.AcceptTimeout},
		{pattern: "GET /runs/{id}/withheld", handle: s.withheldPage},
		{pattern: "POST /runs/{id}/accept", handle: s.submitAccept, timeout: daemon.AcceptTimeout},
		{pattern: "GET /sites/{site}/heal", handle: s.healPage},
		{pattern: "POST /sites/{site}/heal", handle: s.submitHeal, edits: true},
		{pattern: "POST /sites/{site}/heal/apply", handle: s.submitRemedy, edits: true},
	}
}
