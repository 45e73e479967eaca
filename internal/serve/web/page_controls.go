package web

import (
	"errors"
	"net/http"
	"net/url"

	"github.com/pagedrain/pagedrain/internal/serve/daemon"
)

// Pausing and resuming are two routes and no toggle, so that a repeated request changes nothing.

func (s *server) submitPause(w http.ResponseWriter, r *http.Request) error {
	return s.submitPaused(w, r, true)
}

func (s *server) submitResume(w http.ResponseWriter, r *http.Request) error {
	return s.submitPaused(w, r, false)
}

func (s *server) submitPaused(w http.ResponseWriter, r *http.Request, paused bool) error {
	if err := s.daemon.SetPaused(r.PathValue("site"), paused); err != nil {
		return err
	}
	return seeOther(w, r, sitePath(r.PathValue("site")))
}

type removeView struct {
	daemon.Site
	Version    string
	HasChanged bool // since the user was first asked
}

func (s *server) removePage(w http.ResponseWriter, r *http.Request) error {
	return s.confirmRemoval(w, r, http.StatusOK)
}

func (s *server) confirmRemoval(w http.ResponseWriter, r *http.Request, status int) error {
	file, err := s.daemon.ProfileFile(r.PathValue("site"))
	if err != nil {
		return err
	}
	site, err := s.daemon.Site(r.Context(), file.Name, 1)
	if err != nil {
		return err
	}
	return s.render(w, r, status, "remove", removeView{site, file.Version, status == http.StatusConflict})
}

func (s *server) submitRemove(w http.ResponseWriter, r *http.Request) error {
	form, err := postedForm(r)
	if err != nil {
		return err
	}
	switch err := s.daemon.RemoveProfile(r.Context(), r.PathValue("site"), form.Get("version")); {
	case errors.Is(err, daemon.ErrChanged):
		return s.confirmRemoval(w, r, http.StatusConflict)
	case err != nil && !errors.Is(err, daemon.ErrNotFound): // after a double press, it is gone already
		return err
	}
	return seeOther(w, r, "/")
}

// postedForm returns the values of a form's body.
func postedForm(r *http.Request) (url.Values, error) {
	err := r.ParseForm()
	if _, isTooLarge := errors.AsType[*http.MaxBytesError](err); err != nil && !isTooLarge {
		err = problem{http.StatusBadRequest, "the form cannot be read; load the page again"}
	}
	return r.PostForm, err
}
