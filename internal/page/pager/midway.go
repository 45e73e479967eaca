package pager

import (
	"net/url"
	"slices"
	"strconv"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/labels"
)

// IsMidway reports whether the page is plainly not the first of the list that cards belong to: its number is above 1,
// a range such as "41-60 of 100" starts above 1, or it links back to an earlier page of the list.
func IsMidway(page *dom.Page, cards []*html.Node) bool {
	if number := Size(page, cards, Next(page)).Page; number > 0 {
		return number > 1
	}
	var starts votes
	for _, text := range notices(page, setOf(cards)) {
		if from, _, ok := readRange(text, len(cards)); ok {
			starts.add(from)
		}
	}
	if from := starts.agreed(); from > 0 {
		return from > 1
	}
	// Many first pages have a link called "Previous" too, so the address must agree.
	return namesLaterPage(page.Address) && linksBack(page)
}

// namesLaterPage reports whether an address has a page number above 1, an offset above 0, or a cursor.
func namesLaterPage(address *url.URL) bool {
	for name, values := range address.Query() {
		offset, err := strconv.Atoi(values[0])
		isStart := values[0] == "" || err == nil && offset <= 1
		if !isStart && (offsetKey.MatchString(name) || cursorKey.MatchString(name)) {
			return true
		}
	}
	return counterOf(address) > 1
}

func linksBack(page *dom.Page) bool {
	back := headLinks(page, "prev")
	for _, link := range findLinks(page) {
		if c := link.control(); hasRel(c.Rel, "prev") || c.Meaning() == labels.Previous {
			back = append(back, link.address)
		}
	}
	return slices.ContainsFunc(back, func(address *url.URL) bool {
		return sameListPath(page.Address, address) && relate(page.Address, address) != samePage
	})
}
