package web

import "github.com/pagedrain/pagedrain/internal/profile"

func (s *server) editRoutes() []route {
	return []route{
		{pattern: "GET /api/v1/sites/{site}/profile", handle: s.getProfile, edits: true},
		{pattern: "PUT /api/v1/sites/{site}", handle: s.putProfile, edits: true, maxBody: profile.MaxFileSize},
		{pattern: "DELETE /api/v1/sites/{site}", handle: s.deleteProfile, edits: true},
	}
}
