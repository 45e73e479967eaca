package login

import (
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// maxOtherSites tells a login that was exported for one page, with its API and its sign-in service, from the export of
// a whole browser. A page must not be able to act as the user on every site that the user is logged in to.
const maxOtherSites = 3

// ForPage returns a login as Chrome is to get it for the page at an address.
//
// A cookies.txt does not say a cookie's SameSite. Chrome would take it for Lax, and hold it back from the page's calls
// to another site. Such a cookie can serve this page only as SameSite=None, and so it gets that.
func ForPage(storage browser.Storage, address string) browser.Storage {
	ownSite, otherSites := message.Site(address), map[string]bool{}
	loosened := slices.Clone(storage.Cookies)
	for i, c := range loosened {
		if siteOf(c) == ownSite {
			continue
		}
		otherSites[siteOf(c)] = true
		// Chrome takes SameSite=None only with Secure, and then sends the cookie only by HTTPS or to this machine.
		// A page on HTTPS can call nothing else.
		maySecure := c.Secure || strings.HasPrefix(address, "https:") || isLoopback(hostOf(c))
		if c.SameSite == "" && maySecure {
			loosened[i].SameSite, loosened[i].Secure = "None", true
		}
	}
	if len(otherSites) <= maxOtherSites {
		storage.Cookies = loosened
	}
	return storage
}

// IsFor reports whether a login holds anything for the page at an address.
func IsFor(storage browser.Storage, address string) bool {
	return hasStorageFor(storage, address) || slices.ContainsFunc(storage.Cookies, func(c browser.Cookie) bool { return isFor(c, address) })
}

func hasStorageFor(storage browser.Storage, address string) bool {
	return slices.ContainsFunc(storage.Origins, func(o browser.Origin) bool { return message.Origin(o.Origin) == message.Origin(address) })
}

func hostOf(c browser.Cookie) string { return message.ASCIIHost(strings.TrimPrefix(c.Domain, ".")) }

func siteOf(c browser.Cookie) string { return message.Site("//" + hostOf(c)) }

func isLoopback(host string) bool {
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || net.ParseIP(host).IsLoopback()
}

// isFor reports whether a cookie's domain covers the host of an address.
func isFor(c browser.Cookie, address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	host := message.ASCIIHost(parsed.Hostname())
	return host == hostOf(c) || strings.HasPrefix(c.Domain, ".") && strings.HasSuffix(host, "."+hostOf(c))
}
