package message

import (
	"errors"
	"net/http"
	"net/mail"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
)

var (
	challenge = regexp.MustCompile(`(?i)<title>[^<]*(just a moment|attention required|captcha|are you (a )?(human|robot)|security check)` +
		`|(verify|confirm|prove|checking)[a-z ]{0,20} (you are|you're) (a |not a )?(human|robot)|checking your browser|unusual traffic` +
		`|cf-chl-|_cf_chl_|px-captcha|captcha-delivery|class="[^"]*(g-recaptcha|h-captcha|cf-turnstile)`)
	loginForm = regexp.MustCompile(`(?i)<input[^>]+type=["']?password`)
)

// Err turns a status other than success into an error with a cause.
func (r Response) Err() error {
	if r.Status >= http.StatusOK && r.Status < http.StatusMultipleChoices {
		return nil
	}
	kind, advice := cause.Refused, "open the address in a browser to see what the site says"
	switch {
	case r.Status == http.StatusTooManyRequests:
		kind, advice = cause.RateLimit, "run again later, with "+hint.LongerDelay
	case IsAbsent(r.Status):
		kind, advice = cause.NotFound, "check the address in a browser"
	case r.isChallenge():
		return r.challengeError()
	case r.Status == http.StatusProxyAuthRequired:
		kind, advice = cause.Proxy, "check the user name and password in the proxy's address"
	case r.Status == http.StatusUnauthorized || r.Status == http.StatusForbidden:
		kind, advice = cause.Auth, "the site wants a login, or does not let programs in; "+howToLogIn
	case r.Status >= http.StatusInternalServerError || r.Status == http.StatusRequestTimeout:
		kind, advice = cause.Server, "the fault is the site's; run again later"
	}
	status := strings.TrimSpace(strconv.Itoa(r.Status) + " " + http.StatusText(r.Status))
	return hint.Wrap(kind.Errorf("%s answered %s", PublicPage(r.URL), status), advice)
}

var howToLogIn = hint.SaveLogin + ", or log in with before: steps in a profile"

// IsAbsent reports whether a status says that there is nothing at the address or in the range that was asked for.
func IsAbsent(status int) bool {
	return status == http.StatusNotFound || status == http.StatusGone || status == http.StatusRequestedRangeNotSatisfiable
}

// WallError returns an error if the answer is a challenge page or a login form. Call it only for an answer that lacks
// the list, since an ordinary page may have a CAPTCHA or a password field too.
func (r Response) WallError() error {
	switch {
	case r.isChallenge():
		return r.challengeError()
	case loginForm.Match(r.Body):
		return hint.Wrap(cause.Auth.Errorf("%s shows a login form in place of the list", PublicPage(r.URL)), "the site wants a login; "+howToLogIn)
	}
	return nil
}

// NotTheList is the error for an answer that should have been a batch of the list.
func (r Response) NotTheList(detail string) error {
	if err := r.WallError(); err != nil {
		return err
	}
	return hint.Wrap(cause.Shape.Errorf("%s answered with something other than the list (%s)", PublicPage(r.URL), detail),
		"the site may be under maintenance; run again later")
}

// challengeSearchLength is how much of a body is searched. A challenge page is small, and the pattern is slow.
const challengeSearchLength = 128 << 10

func (r Response) isChallenge() bool {
	return r.Header.Get("Cf-Mitigated") == "challenge" || challenge.Match(r.Body[:min(len(r.Body), challengeSearchLength)])
}

func (r Response) challengeError() error {
	return hint.Wrap(cause.Challenge.Errorf("%s asks whether the visitor is human", PublicPage(r.URL)),
		"pagedrain does not solve challenges; ask the site for access, or try "+hint.LongerDelay)
}

// RetryAfter is how long the answer asks the client to wait, or 0.
func (r Response) RetryAfter(now time.Time) time.Duration {
	const maxWait = 365 * 24 * time.Hour // keeps a huge number from overflowing
	value := strings.TrimSpace(r.Header.Get("Retry-After"))
	if seconds, err := strconv.ParseFloat(value, 64); !errors.Is(err, strconv.ErrSyntax) && seconds >= 0 {
		return time.Duration(min(seconds, maxWait.Seconds()) * float64(time.Second))
	}
	until, err := parseDate(value)
	if err != nil {
		return 0
	}
	if serverTime, err := parseDate(r.Header.Get("Date")); err == nil {
		now = serverTime // the two clocks may differ
	}
	return min(max(until.Sub(now), 0), maxWait)
}

// parseDate reads HTTP's three date formats, and also those of email, as RFC 9110, section 5.6.7 encourages.
func parseDate(text string) (time.Time, error) {
	if date, err := http.ParseTime(text); err == nil {
		return date, nil
	}
	return mail.ParseDate(text)
}
