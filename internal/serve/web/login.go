package web

import (
	"crypto/hmac"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

func (s *server) isAuthenticated(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	hasToken := strings.EqualFold(scheme, "Bearer") && equalSecrets(strings.TrimSpace(token), s.token)
	if s.token == "" || hasToken {
		return true
	}
	cookie, err := r.Cookie(sessionCookie)
	if err != nil {
		return false
	}
	expiresText, _, _ := strings.Cut(cookie.Value, ".")
	expires, _ := strconv.ParseInt(expiresText, 10, 64)
	return time.Now().Unix() < expires && equalSecrets(cookie.Value, s.signSession(expires))
}

// equalSecrets compares in constant time. Hashing first hides the lengths as well.
func equalSecrets(a, b string) bool {
	x, y := sha256.Sum256([]byte(a)), sha256.Sum256([]byte(b))
	return subtle.ConstantTimeCompare(x[:], y[:]) == 1
}

const (
	sessionCookie   = "pagedrain_session"
	sessionLifetime = 7 * 24 * time.Hour
)

// signSession returns a session cookie's value: its expiry time, signed with the token. The server stores no sessions,
// and changing the token ends all of them.
func (s *server) signSession(expires int64) string {
	signature := hmac.New(sha256.New, []byte(s.token))
	_, _ = fmt.Fprint(signature, "session until ", expires)
	return fmt.Sprintf("%d.%x", expires, signature.Sum(nil))
}

type loginView struct {
	Next  string
	Wrong bool
}

// localPagePath matches the pages that a login may redirect to. It is strict to prevent an open redirect: a browser
// reads // and /\ as the start of another host, and ignores tabs and line breaks.
var localPagePath = regexp.MustCompile(`^/(?:sites|runs)/[!-~]+$`)

func (s *server) logIn(w http.ResponseWriter, r *http.Request) error {
	next := r.PostFormValue("next")
	if !localPagePath.MatchString(next) || strings.Contains(next, `\`) {
		next = "/"
	}
	if !equalSecrets(strings.TrimSpace(r.PostFormValue("token")), s.token) {
		s.daemon.Log.Warn("a login with the wrong token", "from", r.RemoteAddr)
		return s.render(w, r, http.StatusUnauthorized, "login", loginView{next, true})
	}
	setSession(w, r, s.signSession(time.Now().Add(sessionLifetime).Unix()), int(sessionLifetime.Seconds()))
	return seeOther(w, r, next)
}

func (s *server) logOut(w http.ResponseWriter, r *http.Request) error {
	setSession(w, r, "", -1)
	return seeOther(w, r, "/")
}

func setSession(w http.ResponseWriter, r *http.Request, value string, seconds int) {
	http.SetCookie(w, &http.Cookie{
		Name: sessionCookie, Value: value, Path: "/", MaxAge: seconds, HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: r.Header.Get("X-Forwarded-Proto") == "https",
	})
}
