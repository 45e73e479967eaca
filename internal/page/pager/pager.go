// Package pager reads what a page says about the other pages of its list.
// Start with [Next]; [Size] tells how long the list claims to be. It is given HTML and never fetches any.
package pager

import (
	"net/url"
	"slices"
	"strconv"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// Clues are the reasons to think that an address is, or is not, the next page.
type clues uint

const (
	saysNext     clues = 1 << iota // a label in words
	saysMore                       // "Load more"
	looksNext                      // an arrow, an icon or a class name
	relNext                        // rel="next" on a link that is shown
	headNext                       // rel="next" in the head
	lazy                           // a script would fetch it as the reader scrolls
	nextNumber                     // the number after the current one
	spellsNumber                   // that number is in the address too
	inPager                        // among page numbers, or in a box named for paging
	headline                       // its text reads as a title
	notNext                        // a label or a name says that it leads somewhere else

	claims = saysNext | saysMore | looksNext | relNext | headNext | lazy | nextNumber
)

func (c clues) has(anyOf clues) bool { return c&anyOf != 0 }

// A candidate is an address with the clues of all the links to it.
type candidate struct {
	address *url.URL
	clues
	relation relation
}

// Next returns the absolute address of the list's next page, or "" if there is none or it is in doubt.
// It never takes a hidden or disabled link.
func Next(page *dom.Page) string {
	var best *candidate
	tied := false
	for _, c := range candidates(page) {
		switch {
		case !c.credible():
		case best == nil || c.score() > best.score():
			best, tied = c, false
		case c.score() == best.score():
			tied = tied || !c.twin(best)
		}
	}
	if best == nil || tied {
		return ""
	}
	return best.address.String()
}

func candidates(page *dom.Page) []*candidate {
	var all []*candidate
	byAddress := map[string]*candidate{}
	note := func(address *url.URL, found clues) {
		c := byAddress[address.String()]
		if c == nil {
			c = &candidate{address: address}
			byAddress[address.String()] = c
			all = append(all, c)
		}
		c.clues |= found
	}
	links := findLinks(page)
	rows := findRows(page, links)
	pagers := boxesOf(rows)
	for _, link := range links {
		if found := link.clues(); found.has(claims) && pagers.hold(link.node) {
			note(link.address, found|inPager)
		} else if found != 0 {
			note(link.address, found)
		}
	}
	ended := false
	for _, row := range rows {
		if next := row.next(); next != nil {
			note(next, nextNumber|inPager)
			if slices.Contains(digits.FindAllString(next.RequestURI(), -1), strconv.Itoa(row.current+1)) {
				note(next, spellsNumber)
			}
		}
		ended = ended || row.ended()
	}
	// Templates often write the head's link without asking whether there is a next page.
	for _, address := range headLinks(page, "next") {
		if !ended {
			note(address, headNext)
		}
	}
	for _, c := range all {
		if c.has(claims) {
			c.relation = relate(page.Address, c.address)
		}
	}
	return all
}

// credible asks more of the markup the less the address looks like another page of this list.
func (c *candidate) credible() bool {
	if !c.has(claims) {
		return false
	}
	doubted := c.has(notNext | headline)
	switch c.relation {
	case follows:
		// Blogs number their articles with "p", and join them with rel="next".
		return !doubted || c.has(saysNext|nextNumber) || c.has(relNext|headNext) && !c.address.Query().Has("p")
	case paged:
		return c.has(saysNext|nextNumber) || !c.has(notNext) && c.has(relNext|headNext|lazy|saysMore|inPager)
	case counts:
		return c.has(nextNumber) || !doubted && c.has(saysNext|relNext|headNext|lazy|saysMore|inPager)
	case near:
		return c.has(nextNumber) || !doubted && c.has(saysNext|relNext|lazy|saysMore|inPager)
	case below:
		return c.has(nextNumber) || !doubted && (c.has(saysNext|relNext) || c.has(looksNext) && c.has(inPager))
	case unrelated:
		return c.has(nextNumber) && c.has(claims&^nextNumber|spellsNumber) || !doubted && c.has(saysNext) && c.has(inPager)
	default:
		return false
	}
}

// twin reports whether two candidates are one page spelled twice, as by the pagers above and below a list.
func (c *candidate) twin(other *candidate) bool {
	return samePlace(c.address, other.address) && c.has(saysNext|relNext|nextNumber)
}

// score ranks credible candidates. What a reader would press comes before what only the markup says.
func (c *candidate) score() int {
	score := int(c.relation)
	for clue, weight := range weights {
		if c.has(clue) {
			score += weight
		}
	}
	return score
}

var weights = map[clues]int{saysNext: 5, relNext: 4, nextNumber: 3, looksNext: 2, saysMore: 2, lazy: 2, headNext: 1, inPager: 2}
