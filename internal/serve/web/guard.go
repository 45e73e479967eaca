package web

import (
	"crypto/hmac"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

func setPolicy(header http.Header) {
	header.Set("Content-Security-Policy", "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; "+
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Referrer-Policy", "same-origin") // with no-referrer, our own forms would have the origin null
	header.Set("Cache-Control", "no-store")
}

var crossOrigin = http.NewCrossOriginProtection()

// admit returns the problem with a request that may not be served.
func (s *server) admit(r *http.Request, route route) error {
	switch {
	case r.ContentLength > largestRequest:
		return problem{http.StatusRequestEntityTooLarge, fmt.Sprintf("a request's body has %d KiB at most, and the API needs none", largestRequest>>10)}
	// A page on the web can point its own name at 127.0.0.1. It has no token and gets no cookie, so with a token any name will do.
	case s.token == "" && !namesLoopback(r.Host):
		return problem{http.StatusForbidden, "without a token, only localhost and loopback addresses are answered for; to use another name, give serve a --token"}
	case crossOrigin.Check(r) != nil:
		return problem{http.StatusForbidden, "another site's page cannot make this request"}
	case !route.public && !s.knows(r):
		return problem{http.StatusUnauthorized, "send the token, as in Authorization: Bearer TOKEN"}
	}
	return checkQuery(r.URL.RawQuery, route.takes)
}

// checkQuery refuses a filter that is garbled or misspelt, which would else count as not given.
func checkQuery(query string, takes []string) error {
	values, err := url.ParseQuery(query)
	if err != nil {
		return problem{http.StatusBadRequest, "the query cannot be read: " + err.Error()}
	}
	for name := range values {
		if takes != nil && !slices.Contains(takes, name) {
			return badParameter(name, fmt.Errorf("there is no such parameter; this address takes %s", strings.Join(takes, ", ")))
		}
	}
	return nil
}

func namesLoopback(host string) bool {
	name := strings.ToLower((&url.URL{Host: host}).Hostname())
	address, err := netip.ParseAddr(name)
	return name == "localhost" || strings.HasSuffix(name, ".localhost") || err == nil && address.IsLoopback()
}

func (s *server) knows(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if s.token == "" || strings.EqualFold(scheme, "Bearer") && equal(strings.TrimSpace(token), s.token) {
		return true
	}
	cookie, err := r.Cookie(sessionCookie)
	if err != nil {
		return false
	}
	number, _, _ := strings.Cut(cookie.Value, ".")
	until, _ := strconv.ParseInt(number, 10, 64)
	return time.Now().Unix() < until && equal(cookie.Value, s.session(until))
}

// equal takes as long whatever the two have in common, their lengths included.
func equal(a, b string) bool {
	x, y := sha256.Sum256([]byte(a)), sha256.Sum256([]byte(b))
	return subtle.ConstantTimeCompare(x[:], y[:]) == 1
}

const (
	sessionCookie = "pagedrain_session"
	sessionTime   = 7 * 24 * time.Hour
)

// session is a time, signed with the token. So nothing is stored, and a new token ends all sessions.
func (s *server) session(until int64) string {
	signature := hmac.New(sha256.New, []byte(s.token))
	_, _ = fmt.Fprint(signature, "session until ", until)
	return fmt.Sprintf("%d.%x", until, signature.Sum(nil))
}

type loginView struct {
	Next  string
	Wrong bool
}

// A browser reads // and /\ as the start of another host, and skips tabs and line breaks.
var ownPath = regexp.MustCompile(`^/(?:sites|runs)/[!-~]+$`)

func (s *server) logIn(w http.ResponseWriter, r *http.Request) error {
	next := r.PostFormValue("next")
	if !ownPath.MatchString(next) || strings.Contains(next, `\`) {
		next = "/"
	}
	if !equal(strings.TrimSpace(r.PostFormValue("token")), s.token) {
		s.daemon.Log.Warn("a login with the wrong token", "from", r.RemoteAddr)
		return s.render(w, r, http.StatusUnauthorized, "login", loginView{next, true})
	}
	setSession(w, r, s.session(time.Now().Add(sessionTime).Unix()), int(sessionTime.Seconds()))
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
