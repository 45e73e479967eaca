package web

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/serve/daemon"
)

// A problem is an error that is safe to show to the client. The API sends it as RFC 9457 problem details.
type problem struct {
	Status int
	Detail string
}

func (p problem) Error() string { return p.Detail }

// Title is the status's phrase in RFC 9110.
func (p problem) Title() string {
	switch p.Status { // net/http still has the older phrases
	case http.StatusRequestEntityTooLarge:
		return "Content Too Large"
	case http.StatusUnprocessableEntity:
		return "Unprocessable Content"
	}
	return http.StatusText(p.Status)
}

func badParameter(name string, err error) error {
	return problem{http.StatusBadRequest, name + ": " + err.Error()}
}

// problemOf returns the problem for an error that is the client's to know.
func problemOf(err error) (_ problem, known bool) {
	if p, ok := errors.AsType[problem](err); ok {
		return p, true
	}
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return problem{http.StatusRequestEntityTooLarge, fmt.Sprintf("this request's body has %d KiB at most", tooLarge.Limit>>10)}, true
	}
	switch _, hasMistakes := errors.AsType[profile.Mistakes](err); {
	case hasMistakes || errors.Is(err, daemon.ErrBadName):
		return problem{http.StatusUnprocessableEntity, err.Error()}, true
	case errors.Is(err, daemon.ErrReadOnly):
		return problem{http.StatusForbidden, err.Error()}, true
	case errors.Is(err, daemon.ErrNotFound):
		return problem{http.StatusNotFound, err.Error()}, true
	case errors.Is(err, daemon.ErrConflict):
		return problem{http.StatusConflict, err.Error()}, true
	}
	return problem{}, false
}

// fail sends an error: as JSON for the API, and as a page otherwise. The text of an unexpected error goes only to the
// log.
func (s *server) fail(w http.ResponseWriter, r *http.Request, err error) {
	p, known := problemOf(err)
	switch {
	case known:
	case r.Context().Err() != nil:
		p = problem{http.StatusServiceUnavailable, "the request took too long, or the daemon is stopping"}
	default:
		s.daemon.Log.Error("a request failed", "route", r.Pattern, "error", err)
		p = problem{http.StatusInternalServerError, "the daemon's log says what went wrong"}
	}
	if p.Status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", `Bearer realm="pagedrain"`)
	}
	// Write errors are ignored, as they only mean that the client is gone.
	isAPI := strings.HasPrefix(r.URL.Path, "/api/") || r.URL.Path == "/metrics" || r.URL.Path == "/healthz"
	switch {
	case p.Status == http.StatusUnauthorized && (!isAPI || isFollowedLink(r)):
		_ = s.askForLogin(w, r)
	case isAPI:
		w.Header().Set("Content-Type", "application/problem+json")
		w.WriteHeader(p.Status)
		body := map[string]any{"type": "about:blank", "title": p.Title(), "status": p.Status, "detail": p.Detail}
		if mistakes, ok := errors.AsType[profile.Mistakes](err); ok {
			body["mistakes"] = mistakes
		}
		_ = json.NewEncoder(w).Encode(body)
	default:
		_ = s.render(w, r, p.Status, "problem", p)
	}
}

// noRoute handles a request that matches no route: 405 if the path exists for another method, and otherwise 404.
func noRoute(mux *http.ServeMux, w http.ResponseWriter, r *http.Request) error {
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodDelete} {
		if _, pattern := mux.Handler(&http.Request{Method: method, URL: r.URL, Host: r.Host}); pattern != "/" {
			allowed = append(allowed, method)
		}
	}
	if len(allowed) == 0 {
		return problem{http.StatusNotFound, "there is nothing at this address; /api/v1/openapi.json lists the API's"}
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	return problem{http.StatusMethodNotAllowed, "this address takes " + strings.Join(allowed, ", ")}
}
