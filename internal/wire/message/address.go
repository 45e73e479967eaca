package message

import (
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

// Public is an address as it may be shown or logged: without a password, and without its query, which may hold a token.
func Public(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return "an unreadable address"
	}
	return (&url.URL{Scheme: parsed.Scheme, Host: parsed.Host, Path: parsed.Path, RawPath: parsed.RawPath}).String()
}

// pageNumber matches a parameter whose value is a small number. No token is that short, but a one-time code may be.
var (
	pageNumber = regexp.MustCompile(`^([\w.%\[\]-]{1,40})=\d{1,6}$`)
	codeName   = regexp.MustCompile(`(?i)code|pin|otp|key|pass|pwd|token|secret|auth|sig|sess|sid`)
)

// PublicPage is [Public] with the numbers in the query that say which page of a list is meant, as in ?…&page=4.
func PublicPage(address string) string {
	address, _, _ = strings.Cut(address, "#")
	_, query, _ := strings.Cut(address, "?")
	return Public(address) + PublicQuery(query)
}

// PublicQuery returns what [PublicPage] shows of a query, with its question mark, or "".
func PublicQuery(query string) string {
	parameters := strings.Split(query, "&")
	for i, parameter := range parameters {
		if found := pageNumber.FindStringSubmatch(parameter); found == nil || codeName.MatchString(found[1]) {
			parameters[i] = "…"
		}
	}
	if shown := strings.Join(slices.Compact(parameters), "&"); shown != "…" {
		return "?" + shown
	}
	return ""
}

// ASCIIHost is a host's name as browsers and DNS spell it: in lower case, and xn--bcher-kva.example for bücher.example.
func ASCIIHost(name string) string {
	isInternational := strings.ContainsFunc(name, func(c rune) bool { return c > unicode.MaxASCII })
	if !isInternational {
		return strings.ToLower(name)
	}
	ascii, _ := idna.Lookup.ToASCII(name) // a name that breaks IDNA's rules is still converted as far as it can be
	return ascii
}

// Origin is the scheme and host of an address, with its port unless that is the default.
func Origin(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	host := strings.Replace(parsed.Host, parsed.Hostname(), ASCIIHost(parsed.Hostname()), 1)
	switch parsed.Scheme {
	case "http":
		host = strings.TrimSuffix(host, ":80")
	case "https":
		host = strings.TrimSuffix(host, ":443")
	}
	return parsed.Scheme + "://" + host
}

// Site is the registrable domain of an address, by the public suffix list: api.shop.co.uk and www.shop.co.uk are both
// shop.co.uk. An IP address, or a name such as localhost, is its own site. The site of an unreadable address is "".
func Site(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	host := ASCIIHost(parsed.Hostname())
	if domain, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil && net.ParseIP(host) == nil {
		return domain
	}
	return host
}
