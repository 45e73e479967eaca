// Package pager reads what a page says about the rest of its list: how to get there, and how long the list is.
// Start with [Next] for served HTML, and with [Clicks] for a page in a browser. Both read a link or a button
// as a [Control], and rank it by one table of weights. [Size] reads the length that the list claims.
// The package fetches and clicks nothing.
package pager

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// Candidate is an address that the page offers as its list's next page.
type Candidate struct {
	Address string // absolute
	Rating

	target *target
}

// Candidates returns the addresses that may be the list's next page, likeliest first: the credible ones by their
// scores, then the others. Hidden and disabled links are left out.
func Candidates(page *dom.Page) []Candidate {
	var all []Candidate
	for _, t := range findTargets(page) {
		if t.has(claims) {
			rating := Rating{Credible: t.credible(), Clues: append(t.clues(), relationWeights[t.relation])}
			all = append(all, Candidate{Address: t.address.String(), Rating: rating, target: t})
		}
	}
	slices.SortStableFunc(all, func(a, b Candidate) int { return a.compare(b.Rating) })
	return all
}

// Next returns the address of the likeliest of the page's [Candidates]. It returns "" if none is credible,
// or if there is a [Tie].
func Next(page *dom.Page) string {
	if best := leaders(page); len(best) == 1 {
		return best[0].Address
	}
	return ""
}

// Tie returns the [Candidates] among which [Next] cannot decide, such as the "More" links of two lists, or nil.
func Tie(page *dom.Page) []Candidate {
	if best := leaders(page); len(best) > 1 {
		return best
	}
	return nil
}

// HasSeveralWaysOn reports whether the page's credible [Candidates] lead to more than one page.
func HasSeveralWaysOn(page *dom.Page) bool {
	credible := slices.DeleteFunc(Candidates(page), func(c Candidate) bool { return !c.Credible })
	return slices.ContainsFunc(credible, func(c Candidate) bool {
		return c.Address != credible[0].Address && !c.target.duplicates(credible[0].target)
	})
}

// AnySeries stands for the series of a list whose pages have addresses with nothing in common.
const AnySeries = "*"

// NextByLabel returns the address of a link on the page's own host that says "next" or has the next page number,
// whatever that address looks like, or "". Such a link may as well lead to the next chapter or month.
func NextByLabel(page *dom.Page) string {
	for _, c := range Candidates(page) {
		claimsNext := c.target.has(saysNext|nextNumber) && !c.target.has(notNext|headline)
		if claimsNext && c.target.relation >= unrelated && c.target.address.Host == page.Address.Host {
			return c.Address
		}
	}
	return ""
}

// NextOfSeries is [Next] for a list whose pages are known to be of one [Candidate.Series], or of [AnySeries].
func NextOfSeries(page *dom.Page, series string) string {
	if series == AnySeries {
		return cmp.Or(Next(page), NextByLabel(page))
	}
	for _, candidate := range Candidates(page) {
		if candidate.Credible && candidate.Series() == series {
			return candidate.Address
		}
	}
	return ""
}

// NextAlike is [Next] for a later page of a list, whose next page has an address like its own.
func NextAlike(page *dom.Page) string { return NextOfSeries(page, seriesOf(page.Address)) }

// Series is what the candidate's address has in common with those of the pages after it, as in "hats?after&sort".
func (c Candidate) Series() string { return seriesOf(c.target.address) }

// leaders returns the different pages that share the best score among the credible candidates.
func leaders(page *dom.Page) (best []Candidate) {
	for _, c := range Candidates(page) {
		if c.Credible && (best == nil || c.Clues.Score() == best[0].Clues.Score() && !c.target.duplicates(best[0].target)) {
			best = append(best, c)
		}
	}
	// Where "More" leads both ways, the way on is the one that led here: ?after=k9 goes on with ?after=m2.
	onward := slices.DeleteFunc(slices.Clone(best), func(c Candidate) bool { return c.Series() != seriesOf(page.Address) })
	if len(onward) == 1 {
		return onward
	}
	return best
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
	add := func(address *url.URL, found signs) {
		t := byAddress[address.String()]
		if t == nil {
			t = &target{address: address, relation: relate(page.Address, address)}
			byAddress[address.String()] = t
			all = append(all, t)
		}
		t.signs |= found
	}
	links := findLinks(page)
	rows := findRows(page, links)
	pagers := pagerAreasOf(rows)
	var pagerLinks []link
	for _, link := range links {
		if found := link.signs(); found.has(claims) && pagers.contain(link.node) {
			add(link.address, found|inPager)
			pagerLinks = append(pagerLinks, link)
		} else if found != 0 {
			add(link.address, found)
		}
	}
	ended := false
	for _, row := range rows {
		if next := row.next(); next != nil {
			add(next, nextNumber|inPager)
			if slices.Contains(digits.FindAllString(next.RequestURI(), -1), strconv.Itoa(row.current+1)) || row.hasOffsets(page.Address) {
				add(next, numberInAddress)
			}
		}
		ended = ended || row.ended()
	}
	// A link that leaps gives way to its row's next number, which the loop above has added, if that can be followed.
	for _, link := range pagerLinks {
		row := pagers.rowAround(link.node)
		if row != nil && row.isLeap(page.Address, link.address) && byAddress[row.next().String()].credible() {
			byAddress[link.address.String()].relation = laterPage
		}
	}
	// Templates often write the head's link without asking whether there is a next page.
	for _, address := range headLinks(page, "next") {
		if !ended {
			add(address, headNext)
		}
	}
	return all
}

// credible asks more of the markup the less the address looks like another page of this list.
func (t *target) credible() bool {
	numbered, doubted := t.has(nextNumber), t.has(notNext|headline)
	if t.has(besidePageCount) && !doubted && t.relation >= unrelated {
		return true
	}
	switch t.relation {
	case followingPage:
		// WordPress numbers its articles with ?p=, and joins them with rel="next".
		trustedRel := t.has(relNext|headNext) && !t.address.Query().Has("p")
		return numbered || t.has(saysNext) || trustedRel || !doubted
	case somePage:
		return numbered || t.has(saysNext) || !t.has(notNext) && t.has(relNext|headNext|lazy|saysMore|inPager)
	case numberGoesUp:
		return numbered || !doubted && t.has(saysNext|relNext|headNext|lazy|saysMore|inPager)
	case samePath:
		return numbered || !doubted && t.has(saysNext|relNext|lazy|saysMore|inPager)
	case subpath:
		plainlyNext := t.has(saysNext|relNext) || t.hasAll(looksNext|inPager)
		return numbered || !doubted && plainlyNext
	case unrelated:
		confirmedNumber := numbered && t.has(claims&^nextNumber|numberInAddress)
		return confirmedNumber || !doubted && t.hasAll(saysNext|inPager)
	default:
		return false
	}
}

// duplicates reports whether two targets are one page under two addresses, as the pagers above and below
// a list may give it, each with its own tracking parameter.
func (t *target) duplicates(other *target) bool {
	return sameListPath(t.address, other.address) && t.has(saysNext|relNext|nextNumber)
}
