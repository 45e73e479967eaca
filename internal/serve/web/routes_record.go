package web

import "time"

func (s *server) recordRoutes() []route {
	return []route{
		{pattern: "GET /api/v1/sites/{site}/records", handle: s.listRecords, params: []string{"limit", "only", "since", "run", "after"}},
		{pattern: "GET /api/v1/sites/{site}/export", handle: s.export, params: []string{"format", "view", "fields", "only", "since"}, timeout: time.Hour},
		{pattern: "GET /sites/{site}/record", handle: s.recordPage},
	}
}
