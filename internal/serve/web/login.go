package web

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/pagedrain/pagedrain/internal/store/session"
)

const (
	sessionCookie   = "pagedrain_session"
	sessionLifetime = 7 * 24 * time.Hour
)

func (s *server) sessions() session.Store {
	return session.Store{DB: s.daemon.DB, Reader: s.daemon.Reader, Token: s.token}
}

var errNoLogin = problem{http.StatusUnauthorized, "send the token, as in Authorization: Bearer TOKEN"}

// authenticate returns errNoLogin if a request needs the token or a session, and has neither.
func (s *server) authenticate(r *http.Request) error {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	hasToken := strings.EqualFold(scheme, "Bearer") && equalSecrets(strings.TrimSpace(token), s.token)
	if s.token == "" || hasToken {
		return nil
	}
	cookie, err := r.Cookie(sessionCookie)
	if err != nil {
		return errNoLogin
	}
	if isOpen, err := s.sessions().IsOpen(r.Context(), cookie.Value); err != nil || isOpen {
		return err
	}
	return errNoLogin
}

// equalSecrets compares in constant time. Hashing first hides the lengths as well.
func equalSecrets(a, b string) bool {
	x, y := sha256.Sum256([]byte(a)), sha256.Sum256([]byte(b))
	return subtle.ConstantTimeCompare(x[:], y[:]) == 1
}

type loginView struct {
	Next  string // where to go after the login
	Wrong bool
}

// askForLogin answers a browser that is not logged in. A form cannot be sent again, so its login leads back to the
// page that the form was on.
func (s *server) askForLogin(w http.ResponseWriter, r *http.Request) error {
	view := loginView{Next: r.URL.RequestURI()}
	if r.Method != http.MethodGet {
		view.Next = "/"
		if from, err := url.Parse(r.Referer()); err == nil {
			view.Next = from.RequestURI()
		}
	}
	return s.render(w, r, http.StatusUnauthorized, "login", view)
}

// isFollowedLink reports whether a person's browser is opening the address, as it does a download link.
func isFollowedLink(r *http.Request) bool {
	return r.Method == http.MethodGet && strings.HasPrefix(r.Header.Get("Accept"), "text/html,application/xhtml+xml")
}

// localPath matches the addresses that a login may lead to. It is strict to prevent an open redirect: a browser reads
// // and /\ as the start of another host, and ignores tabs and line breaks.
var localPath = regexp.MustCompile(`^/[a-z][!-~]*$`)

func nextPath(r *http.Request) string {
	if next := r.FormValue("next"); localPath.MatchString(next) && !strings.Contains(next, `\`) {
		return next
	}
	return "/"
}

func (s *server) loginPage(w http.ResponseWriter, r *http.Request) error {
	next := nextPath(r)
	switch err := s.authenticate(r); {
	case errors.Is(err, errNoLogin):
		return s.render(w, r, http.StatusOK, "login", loginView{Next: next})
	case err != nil:
		return err
	case isDownload(next):
		w.Header().Set("Refresh", "0; url="+next)
		return s.render(w, r, http.StatusOK, "download", next)
	}
	return seeOther(w, r, next)
}

func isDownload(path string) bool { return strings.HasPrefix(path, "/api/") }

func (s *server) logIn(w http.ResponseWriter, r *http.Request) error {
	next := nextPath(r)
	if !equalSecrets(strings.TrimSpace(r.PostFormValue("token")), s.token) {
		s.daemon.Log.Warn("a login with the wrong token", "from", r.RemoteAddr)
		return s.render(w, r, http.StatusUnauthorized, "login", loginView{next, true})
	}
	id, err := s.sessions().Begin(r.Context(), sessionLifetime)
	if err != nil {
		return err
	}
	setSession(w, r, id, int(sessionLifetime.Seconds()))
	if isDownload(next) { // a redirect to the download itself would leave the login form on the screen
		next = "/login?next=" + url.QueryEscape(next)
	}
	return seeOther(w, r, next)
}

func (s *server) logOut(w http.ResponseWriter, r *http.Request) error {
	if cookie, err := r.Cookie(sessionCookie); err == nil {
		if err := s.sessions().End(r.Context(), cookie.Value); err != nil {
			return err
		}
	}
	setSession(w, r, "", -1)
	return seeOther(w, r, "/login")
}

func setSession(w http.ResponseWriter, r *http.Request, value string, seconds int) {
	http.SetCookie(w, &http.Cookie{
		Name: sessionCookie, Value: value, Path: "/", MaxAge: seconds, HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: r.Header.Get("X-Forwarded-Proto") == "https",
	})
}
