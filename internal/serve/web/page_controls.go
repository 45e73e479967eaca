package web

import (
	"errors"
	"net/http"
	"net/url"
	"path/filepath"

	"github.com/pagedrain/pagedrain/internal/profile"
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
	err := s.setPaused(r, paused)
	if errors.Is(err, daemon.ErrChanged) { // most likely by the first half of a double press
		err = s.setPaused(r, paused)
	}
	if err != nil {
		return err
	}
	return seeOther(w, r, sitePath(r.PathValue("site")))
}

func (s *server) setPaused(r *http.Request, paused bool) error {
	file, err := s.daemon.ProfileFile(r.PathValue("site"))
	if err != nil {
		return err
	}
	editor, err := profile.NewEditor(filepath.Join(s.daemon.Folder, file.File), []byte(file.Text))
	if err != nil {
		return problem{http.StatusConflict, file.File + " has mistakes; mend them first"}
	}
	if err := editor.SetPaused(paused); err != nil {
		return problem{http.StatusConflict, err.Error()}
	}
	if editor.Text() != file.Text {
		_, err = s.daemon.SaveProfile(r.Context(), file.Name, editor.Text(), file.Version)
	}
	return err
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
