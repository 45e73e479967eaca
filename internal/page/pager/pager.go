// Package pager reads what a page says about the other pages of its list.
// Start with [Next]; [Size] tells how long the list claims to be. It is given HTML and never fetches any.
package pager

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"

	"github.com/pagedrain/pagedrain/internal/explain/clue"
	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// Candidate is an address that the page offers as its list's next page.
type Candidate struct {
	Address string // absolute
	// Credible says that the clues are enough to follow the address. A high score alone is not enough:
	// "Next article" with rel="next" scores well.
	Credible bool
	Clues    clue.List

	target *target
}

// Candidates returns the addresses that may be the list's next page, likeliest first: the credible ones by their
// scores, then the others. Hidden and disabled links are left out.
func Candidates(page *dom.Page) []Candidate {
	var all []Candidate
	for _, t := range findTargets(page) {
		if t.has(claims) {
			t.relation = relate(page.Address, t.address)
			all = append(all, Candidate{t.address.String(), t.credible(), append(t.clues(), relationWeights[t.relation]), t})
		}
	}
	slices.SortStableFunc(all, func(a, b Candidate) int { return byLikelihood(a.Credible, b.Credible, a.Clues, b.Clues) })
	return all
}

func byLikelihood(aCredible, bCredible bool, a, b clue.List) int {
	switch {
	case aCredible == bCredible:
		return cmp.Compare(b.Score(), a.Score())
	case aCredible:
		return -1
	}
	return 1
}

// Next returns the address of the likeliest of the page's [Candidates]. It returns "" if none is credible,
// or if two different pages tie, as the "More" links of two lists do.
func Next(page *dom.Page) string {
	all := Candidates(page)
	if len(all) == 0 || !all[0].Credible {
		return ""
	}
	best := all[0]
	for _, rival := range all[1:] {
		if rival.Credible && rival.Clues.Score() == best.Clues.Score() && !rival.target.duplicates(best.target) {
			return ""
		}
	}
	return best.Address
}

// A target is an address with the signs of all the links to it.
type target struct {
	address *url.URL
	signs
	relation relation
}

func findTargets(page *dom.Page) []*target {
	var all []*target
	byAddress := map[string]*target{}
	note := func(address *url.URL, found signs) {
		t := byAddress[address.String()]
		if t == nil {
			t = &target{address: address}
			byAddress[address.String()] = t
			all = append(all, t)
		}
		t.signs |= found
	}
	links := findLinks(page)
	rows := findRows(page, links)
	pagers := boxesOf(rows)
	for _, link := range links {
		if found := link.signs(); found.has(claims) && pagers.hold(link.node) {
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
	return all
}

// credible asks more of the markup the less the address looks like another page of this list.
func (t *target) credible() bool {
	doubted := t.has(notNext | headline)
	switch t.relation {
	case follows:
		// Blogs number their articles with "p", and join them with rel="next".
		return !doubted || t.has(saysNext|nextNumber) || t.has(relNext|headNext) && !t.address.Query().Has("p")
	case paged:
		return t.has(saysNext|nextNumber) || !t.has(notNext) && t.has(relNext|headNext|lazy|saysMore|inPager)
	case counts:
		return t.has(nextNumber) || !doubted && t.has(saysNext|relNext|headNext|lazy|saysMore|inPager)
	case near:
		return t.has(nextNumber) || !doubted && t.has(saysNext|relNext|lazy|saysMore|inPager)
	case below:
		return t.has(nextNumber) || !doubted && (t.has(saysNext|relNext) || t.has(looksNext) && t.has(inPager))
	case unrelated:
		return t.has(nextNumber) && t.has(claims&^nextNumber|spellsNumber) || !doubted && t.has(saysNext) && t.has(inPager)
	default:
		return false
	}
}

// duplicates reports whether two targets are one page spelled twice, as by the pagers above and below a list.
func (t *target) duplicates(other *target) bool {
	return samePlace(t.address, other.address) && t.has(saysNext|relNext|nextNumber)
}
