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
	limit, err := limitOf(r)
	if err != nil {
		return err
	}
	before, err := wholeNumber(r, "before", 0, 1<<62)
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

// getFile sends what a run has kept. Only the screenshot is ours: all else is a site's, and must never be rendered.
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

func runID(r *http.Request) (int64, error) {
	id, err := strconv.ParseInt(r.PathValue("id"), 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%w run %s", daemon.ErrNotFound, r.PathValue("id"))
	}
	return id, nil
}

// wholeNumber returns a parameter that counts from 1, or unset if there is none.
func wholeNumber(r *http.Request, name string, unset, most int64) (int64, error) {
	text := r.URL.Query().Get(name)
	if text == "" {
		return unset, nil
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < 1 {
		return 0, badParameter(name, fmt.Errorf("%q is not a whole number from 1 up", text))
	}
	return min(n, most), nil
}

func limitOf(r *http.Request) (int, error) {
	limit, err := wholeNumber(r, "limit", 100, 1000)
	return int(limit), err
}

// linkToNext leads to the same request with other values.
func linkToNext(w http.ResponseWriter, r *http.Request, values url.Values) {
	query := r.URL.Query()
	maps.Copy(query, values)
	w.Header().Set("Link", "<"+r.URL.EscapedPath()+"?"+query.Encode()+`>; rel="next"`)
}
