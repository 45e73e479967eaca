package web

import (
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/serve/daemon"
)

// maxProfileForm is the limit for a form that holds a profile, whose encoding may take three bytes for one.
const maxProfileForm = 3*profile.MaxFileSize + maxRequestBytes

func (s *server) getProfile(w http.ResponseWriter, r *http.Request) error {
	file, err := s.daemon.ProfileFile(r.PathValue("site"))
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/yaml")
	w.Header().Set("ETag", etagOf(file))
	_, _ = io.WriteString(w, file.Text) // the client may be gone
	return nil
}

// putProfile takes the body for YAML whatever its Content-Type, since curl calls every body a form.
func (s *server) putProfile(w http.ResponseWriter, r *http.Request) error {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return err
	}
	text, err := profile.DecodeText(body)
	if err != nil {
		return problem{http.StatusBadRequest, "the body is no text in UTF-8 or UTF-16"}
	}
	base, exists, err := s.baseVersion(r)
	if err != nil {
		return err
	}
	file, err := s.daemon.SaveProfile(r.Context(), r.PathValue("site"), text, base)
	if err != nil {
		return asPrecondition(err, base)
	}
	site, err := s.daemon.Site(r.Context(), file.Name, 1)
	if err != nil {
		return err
	}
	w.Header().Set("ETag", etagOf(file))
	if exists {
		return sendJSON(w, http.StatusOK, site)
	}
	w.Header().Set("Location", "/api/v1"+sitePath(file.Name))
	return sendJSON(w, http.StatusCreated, site)
}

func (s *server) deleteProfile(w http.ResponseWriter, r *http.Request) error {
	base, _, err := s.baseVersion(r)
	if err != nil {
		return err
	}
	if err := s.daemon.RemoveProfile(r.Context(), r.PathValue("site"), base); err != nil {
		return asPrecondition(err, base)
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}

func etagOf(file daemon.ProfileFile) string { return `"` + file.Version + `"` }

// baseVersion checks If-Match and If-None-Match, and returns the version that the file must still have when it is written.
func (s *server) baseVersion(r *http.Request) (base string, exists bool, _ error) {
	file, err := s.daemon.ProfileFile(r.PathValue("site"))
	if err != nil && !errors.Is(err, daemon.ErrNotFound) {
		return "", false, err
	}
	exists = err == nil
	namesFile := func(header []string) bool {
		return exists && slices.ContainsFunc(strings.Split(strings.Join(header, ","), ","), func(tag string) bool {
			tag = strings.Trim(strings.TrimPrefix(strings.TrimSpace(tag), "W/"), `"`) // a proxy that compresses marks tags as weak
			return tag == "*" || tag == file.Version
		})
	}
	switch match, noneMatch := r.Header.Values("If-Match"), r.Header.Values("If-None-Match"); {
	case match == nil && noneMatch == nil:
		return daemon.AnyVersion, exists, nil
	case match != nil && !namesFile(match):
		return "", exists, problem{http.StatusPreconditionFailed, "the profile has been changed or removed meanwhile; read it again, and repeat your change"}
	case namesFile(noneMatch):
		return "", exists, problem{http.StatusPreconditionFailed, "there is a site " + file.Name + " already"}
	}
	return file.Version, exists, nil
}

// asPrecondition gives the status 412 to a change of the file that came after [server.baseVersion].
func asPrecondition(err error, base string) error {
	if errors.Is(err, daemon.ErrChanged) && base != daemon.AnyVersion {
		return problem{http.StatusPreconditionFailed, err.Error()}
	}
	return err
}
