package web

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/pagedrain/pagedrain/internal/serve/daemon"
)

//go:embed openapi.json
var openAPI json.RawMessage

func sendOpenAPI(w http.ResponseWriter, _ *http.Request) error {
	return sendJSON(w, http.StatusOK, openAPI)
}

func sendJSON(w http.ResponseWriter, status int, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(text, '\n')) // the client may be gone
	return nil
}

func (s *server) listSites(w http.ResponseWriter, r *http.Request) error {
	sites, err := s.daemon.Sites(r.Context(), 1)
	if err != nil {
		return err
	}
	return sendJSON(w, http.StatusOK, sites)
}

func (s *server) getSite(w http.ResponseWriter, r *http.Request) error {
	site, err := s.daemon.Site(r.Context(), r.PathValue("site"), 1)
	if err != nil {
		return err
	}
	return sendJSON(w, http.StatusOK, site)
}

func (s *server) listRuns(w http.ResponseWriter, r *http.Request) error {
	limit, err := limitParam(r)
	if err != nil {
		return err
	}
	before, err := positiveParam(r, "before", 0, maxRunID)
	if err != nil {
		return err
	}
	runs, older, err := s.daemon.Runs(r.Context(), r.PathValue("site"), before, limit)
	if err != nil {
		return err
	}
	if older != 0 {
		linkToNext(w, r, url.Values{"before": {strconv.FormatInt(older, 10)}})
	}
	return sendJSON(w, http.StatusOK, runs)
}

func (s *server) requestRun(w http.ResponseWriter, r *http.Request) error {
	id, err := s.daemon.RequestRun(r.Context(), r.PathValue("site"))
	if err != nil {
		return err
	}
	w.Header().Set("Location", "/api/v1"+runPath(id))
	return sendJSON(w, http.StatusAccepted, map[string]int64{"id": id})
}

func (s *server) getRun(w http.ResponseWriter, r *http.Request) error {
	id, err := runID(r)
	if err != nil {
		return err
	}
	run, err := s.daemon.Run(r.Context(), id)
	if err != nil {
		return err
	}
	return sendJSON(w, http.StatusOK, run)
}

func (s *server) cancelRun(w http.ResponseWriter, r *http.Request) error {
	if err := s.cancel(r); err != nil {
		return err
	}
	return s.getRun(w, r)
}

func (s *server) cancel(r *http.Request) error {
	id, err := runID(r)
	if err != nil {
		return err
	}
	return s.daemon.Cancel(r.Context(), id)
}

// getFile sends one of a run's evidence files. Only a screenshot is shown inline. The other files hold a site's own
// content, which the browser must never render, so they are sent as downloads.
func (s *server) getFile(w http.ResponseWriter, r *http.Request) error {
	id, err := runID(r)
	if err != nil {
		return err
	}
	evidence, err := s.daemon.Evidence(r.Context(), id)
	name := r.PathValue("name")
	if err != nil {
		return err
	} else if _, kept := evidence[name]; !kept {
		return fmt.Errorf("%w file %s of run %d", daemon.ErrNotFound, name, id)
	}
	if isScreenshot(name) {
		w.Header().Set("Content-Type", "image/png")
	} else {
		asDownload(w, "application/octet-stream", name)
	}
	_, _ = w.Write(evidence[name]) // the client may be gone
	return nil
}

func isScreenshot(name string) bool { return strings.HasSuffix(name, "screenshot.png") }

func asDownload(w http.ResponseWriter, mediaType, name string) {
	w.Header().Set("Content-Type", mediaType)
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	w.Header().Set("Content-Security-Policy", "default-src 'none'; sandbox")
}

// linkToNext sets a Link header for the next page: the same request, with values replacing those in its query.
func linkToNext(w http.ResponseWriter, r *http.Request, values url.Values) {
	query := r.URL.Query()
	maps.Copy(query, values)
	w.Header().Set("Link", "<"+r.URL.EscapedPath()+"?"+query.Encode()+`>; rel="next"`)
}
