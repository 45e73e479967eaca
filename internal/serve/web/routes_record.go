package web

import "time"

func (s *server) recordRoutes() []route {
	return []route{
		{pattern: "GET /api/v1/sites/{site}/records", handle: s.listRecords, params: []string{"limit", "only", "since", "run", "after", "q", "status", "sort", "order"}},
		{pattern: "GET /api/v1/sites/{site}/export", handle: s.export, params: []string{"format", "view", "fields", "only", "since", "run", "q", "status", "sort", "order"}, timeout: time.Hour},
		{pattern: "GET /sites/{site}/record", handle: s.recordPage},
		{pattern: "GET /sites/{site}/changes", handle: s.changesPage},
		{pattern: "GET /sites/{site}/picture", handle: s.sendPicture},
	}
}
