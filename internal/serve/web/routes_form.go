package web

func (s *server) formRoutes() []route {
	return []route{
		{pattern: "GET /add", handle: s.addPage, edits: true},
		{pattern: "POST /add", handle: s.submitAddress, edits: true},
		{pattern: "GET /looks/{look}", handle: s.lookingPage, edits: true},
		{pattern: "POST /looks/{look}/cancel", handle: s.submitCancelLook, edits: true},
		{pattern: "GET /looks/{look}/picture", handle: s.sendLookPicture, edits: true},
		{pattern: "GET /add/{look}", handle: s.newSitePage, edits: true},
		{pattern: "POST /add/{look}", handle: s.submitSiteForm, edits: true, maxBody: maxProfileForm},
		{pattern: "GET /sites/{site}/edit", handle: s.editSitePage, edits: true},
		{pattern: "POST /sites/{site}/edit", handle: s.submitSiteForm, edits: true, maxBody: maxProfileForm},
	}
}
