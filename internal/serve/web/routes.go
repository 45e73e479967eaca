package web

import (
	"net/http"
	"slices"
	"time"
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

func (s *server) routes() []route {
	return slices.Concat(s.baseRoutes(), s.recordRoutes(), s.editRoutes(), s.profileRoutes(), s.lookRoutes(), s.formRoutes(), s.repairRoutes())
}
