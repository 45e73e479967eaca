package web

func (s *server) profileRoutes() []route {
	return []route{
		{pattern: "GET /sites/{site}/yaml", handle: s.yamlPage, edits: true},
		{pattern: "POST /sites/{site}/yaml", handle: s.submitYAML, edits: true, maxBody: maxProfileForm},
		{pattern: "POST /sites/{site}/pause", handle: s.submitPause, edits: true},
		{pattern: "POST /sites/{site}/resume", handle: s.submitResume, edits: true},
		{pattern: "GET /sites/{site}/remove", handle: s.removePage, edits: true},
		{pattern: "POST /sites/{site}/remove", handle: s.submitRemove, edits: true},
	}
}
