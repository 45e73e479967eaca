package pager

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/page/labels"
)

var optionName = regexp.MustCompile(`(?i)sort|filter|facet`)

// Tabs returns the indexes of the tabs that may each show a part of the list, and the place of the open one among them.
// They are the strip nearest above the cards. There are none if that strip sorts or filters one list, as a tab
// called "All" shows that it does.
func Tabs(controls []Shown) (strip []int, open int) {
	nearest := -1
	for i, c := range controls {
		isOpenTab := c.Tab && c.Current && !c.After && !c.Aside
		if isOpenTab && (nearest < 0 || c.Distance <= controls[nearest].Distance) {
			nearest = i
		}
	}
	if nearest < 0 {
		return nil, 0
	}
	for _, i := range groupOf(controls, nearest) {
		switch c := controls[i]; {
		case labels.SaysAll(c.Caption()) || optionName.MatchString(c.Context):
			return nil, 0
		case i == nearest, c.mayOpenPart():
			strip = append(strip, i)
		}
	}
	return strip, slices.Index(strip, nearest)
}

var countInBrackets = regexp.MustCompile(`\s*[(\[][\d\s.,]*[)\]]`)

// TabName returns a tab's caption without its count, which may be filled in late: "Sold (15)" gives "Sold".
func TabName(tab Shown) string { return countInBrackets.ReplaceAllString(tab.Caption(), "") }

// mayOpenPart leaves out a tab that is a link, because a tab with an address of its own is another list.
func (c Shown) mayOpenPart() bool {
	isHarmless := !c.Submits && (c.TabByRole || c.Meaning() != labels.Risky)
	return c.Tab && c.Href == "" && !c.Disabled && isHarmless
}

// KeepsList reports whether the page may still show the same list, after a click has taken it from one address to
// another. A tab may change only the position in the list. A pager may name that position in ways that are not known.
func KeepsList(effect Effect, before, after string) bool {
	from, fromErr := url.Parse(before)
	to, toErr := url.Parse(after)
	switch {
	case fromErr != nil || toErr != nil:
		return false
	case effect == OpensTab:
		return withoutPosition(from) == withoutPosition(to)
	case effect == AddsCards:
		return sameListPath(from, to)
	}
	return relate(from, to) != unrelated
}

// withoutPosition returns an address without its page number, offset or cursor. Its fragment counts only if it is
// a route, as "#/sold" is, and not if it merely names an element.
func withoutPosition(u *url.URL) string {
	query := u.Query()
	for name := range query {
		if pageKey.MatchString(name) || offsetKey.MatchString(name) || cursorKey.MatchString(name) {
			query.Del(name)
		}
	}
	address := u.Host + "/" + listPath(u) + "?" + query.Encode()
	route := &url.URL{RawQuery: u.Fragment}
	if strings.Contains(u.Fragment, "/") {
		route.Path, route.RawQuery, _ = strings.Cut(u.Fragment, "?")
	}
	if strings.ContainsAny(u.Fragment, "/=") && withoutPosition(route) != "/?" {
		address += "#" + withoutPosition(route)
	}
	return address
}
