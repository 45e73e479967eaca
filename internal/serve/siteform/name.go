package siteform

import (
	"cmp"
	"fmt"
	"net/netip"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
)

// maxNameLength keeps a proposed name short enough for the table of sites on a phone.
const maxNameLength = 40

var (
	nameWord = regexp.MustCompile(`[\pL\pN]+`)
	// fillerSegment matches the parts of a path that say nothing about the list, such as index, page-2 and en-gb.
	fillerSegment = regexp.MustCompile(`^(index|default|(page|p)?\PL*|[a-z]{2}([-_][a-z]{2})?)$`)
)

// ProposeName returns a name for the site at an address, such as shop-teas for https://www.shop.example/teas/page-2.
func ProposeName(address string, isTaken func(string) bool) string {
	parsed, err := url.Parse(strings.ToLower(address))
	if err != nil {
		parsed = &url.URL{}
	}
	words := nameWord.FindAllString(hostName(parsed.Hostname())+" "+topic(parsed.Path), -1)
	letters := []rune(strings.Join(words, "-"))
	stem := cmp.Or(strings.TrimRight(string(letters[:min(len(letters), maxNameLength)]), "-"), "site")
	name := stem
	for n := 2; isTaken(name); n++ {
		name = fmt.Sprintf("%s-%d", stem, n)
	}
	return name
}

// hostName returns a host without www and its last label. An IP address names nothing.
func hostName(host string) string {
	if _, err := netip.ParseAddr(host); err == nil {
		return ""
	}
	host = strings.TrimPrefix(host, "www.")
	return strings.TrimSuffix(host, path.Ext(host))
}

// topic returns the last segment of a path that says something.
func topic(urlPath string) string {
	for _, segment := range slices.Backward(strings.Split(urlPath, "/")) {
		if segment = strings.TrimSuffix(segment, path.Ext(segment)); !fillerSegment.MatchString(segment) {
			return segment
		}
	}
	return ""
}
