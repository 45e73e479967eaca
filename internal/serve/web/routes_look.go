package web

import "github.com/pagedrain/pagedrain/internal/serve/daemon"

func (s *server) lookRoutes() []route {
	return []route{
		{pattern: "POST /api/v1/inspections", handle: s.inspect, params: []string{}, edits: true, timeout: daemon.LookTimeout + requestTimeout},
	}
}
