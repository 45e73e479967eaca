package login

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// Use is how a login is used to read one list.
type Use struct {
	Page      string // the list's address
	API       string // the address of the calls that feed the list, if that is known
	NamedAPI  bool   // the profile names the API, so that pagedrain calls it, and not the page
	NoBrowser bool
	Time      time.Time
}

// Problem says why part of a login cannot apply, with the cure, or returns "". It quotes no cookie's value.
func Problem(storage browser.Storage, use Use) string {
	cookies := slices.DeleteFunc(slices.Clone(storage.Cookies), func(c browser.Cookie) bool { return !isFor(c, use.Page) && !isFor(c, use.API) })
	hasStorage := hasStorageFor(storage, use.Page)
	canUseStorage := hasStorage && !use.NoBrowser
	isExpired := func(c browser.Cookie) bool { return c.Expires > 0 && c.Expires < float64(use.Time.Unix()) }
	nothingIsLeft := !canUseStorage && !slices.ContainsFunc(cookies, func(c browser.Cookie) bool { return !isExpired(c) })
	for _, c := range cookies {
		if isExpired(c) && (nothingIsLeft || mayHoldLogin(c)) {
			return fmt.Sprintf("the login's cookie %s expired on %s; %s", c.Name, time.Unix(int64(c.Expires), 0).UTC().Format(time.DateOnly), hint.LogInAgain)
		}
	}
	switch {
	case nothingIsLeft && hasStorage:
		return "the login is in the browser's storage, which mode http does not use; leave the mode out"
	case nothingIsLeft:
		return fmt.Sprintf("the login holds nothing for %s, only for %s; give the address that the browser shows, or %s",
			message.Origin(use.Page), strings.Join(firstHosts(storage), ", "), hint.LogInAgain)
	case isHeldBack(storage, use):
		return fmt.Sprintf("Chrome holds the login's cookies back from the page's calls to %s, which is another site; %s", message.Origin(use.API), hint.LogInAgain)
	}
	return ""
}

var (
	loginName = regexp.MustCompile(`(?i)sess|sid|auth|token|login|logged|remember|jwt|user|member`)
	// The cookies of analytics, bot checks and load balancers last for minutes, and the site sets them again by itself.
	shortLivedName = regexp.MustCompile(`(?i)^(_hj|_ga|_uet|_pk_|__cf|_cf|cf_|awsalb|ak_bmsc|bm_|incap_)|[cx]srf`)
)

func mayHoldLogin(c browser.Cookie) bool {
	return (c.HTTPOnly || loginName.MatchString(c.Name)) && !shortLivedName.MatchString(c.Name)
}

// isHeldBack reports whether the page calls another site's API without a cookie that [ForPage] could not free.
func isHeldBack(storage browser.Storage, use Use) bool {
	if use.NamedAPI || message.Site(use.API) == message.Site(use.Page) {
		return false
	}
	return slices.ContainsFunc(ForPage(storage, use.Page).Cookies, func(c browser.Cookie) bool { return c.SameSite == "" && isFor(c, use.API) })
}

// firstHosts returns a few of the hosts and origins that a login is for.
func firstHosts(storage browser.Storage) (hosts []string) {
	const maxShown = 3
	for _, c := range storage.Cookies {
		hosts = append(hosts, hostOf(c))
	}
	for _, origin := range storage.Origins {
		hosts = append(hosts, origin.Origin)
	}
	slices.Sort(hosts)
	hosts = slices.Compact(hosts)
	if len(hosts) > maxShown {
		return append(hosts[:maxShown], "…")
	}
	return hosts
}
