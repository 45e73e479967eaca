package cards

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/region"
	"github.com/pagedrain/pagedrain/internal/value"
)

// Lead is a record that stands right above its list in markup of its own, as the newest article of a blog may.
type Lead struct {
	Title    string
	Selector string
}

// minLeadParts is how many of the cards' classed parts, such as a date and a byline, a lead must have too.
// One may be a class that the whole site uses.
const minLeadParts = 2

// notLeads are the kinds of side matter that show records without their belonging to the list.
const notLeads = region.Related | region.Advert | region.Carousel | region.Cart | region.Dialog

// Lead returns the record that the list seems to lack at its top. That is the one block right before the cards which
// is titled by a link like theirs, has most of their parts, and is not among them.
func (l List) Lead() (_ Lead, found bool) {
	if len(l.Cards) < minCards || len(titleLinks(l.Cards[0])) == 0 {
		return Lead{}, false
	}
	block := blockBefore(l.Cards[0])
	if block == nil {
		return Lead{}, false
	}
	titles, s := titleLinks(block), shapes{}
	if len(titles) != 1 || isPromotion(block, s) {
		return Lead{}, false
	}
	address := dom.Attr(titles[0], "href")
	linksAlike := func(card *html.Node) bool {
		return slices.ContainsFunc(titleLinks(card), func(n *html.Node) bool { return sameForm(dom.Attr(n, "href"), address) })
	}
	isListed := slices.ContainsFunc(l.Cards, func(card *html.Node) bool { return slices.Contains(s.of(card).links, address) })
	if isListed || !most(l.Cards, linksAlike) || !s.hasPartsOf(block, l.Cards) {
		return Lead{}, false
	}
	return Lead{Title: dom.Text(titles[0]), Selector: SelectorOf(block)}, true
}

// blockBefore returns the nearest element before a card that has text and is more than the list's heading, or nil.
func blockBefore(card *html.Node) *html.Node {
	for n := card; n != nil && n.Data != "body"; n = n.Parent {
		for before := n.PrevSibling; before != nil; before = before.PrevSibling {
			if before.Type == html.ElementNode && !dom.HidesItself(before) && !isHeading(before) && dom.Text(before) != "" {
				return before
			}
		}
	}
	return nil
}

// titleLinks returns the links that are in a heading or hold one.
func titleLinks(block *html.Node) (links []*html.Node) {
	for n := range dom.Elements(block) {
		if !headings[n.Data] {
			continue
		}
		around := []*html.Node{enclosing(n, "a")}
		for _, link := range slices.AppendSeq(around, dom.Elements(n)) {
			if link != nil && link.Data == "a" && dom.HasAttr(link, "href") {
				links = append(links, link)
				break
			}
		}
	}
	return links
}

// isPromotion reports whether a block is labelled or named as a teaser, or has a price. A shop puts a product above
// its list to sell it, wherever the product belongs.
func isPromotion(block *html.Node, s shapes) bool {
	isTeaser := func(n *html.Node) bool {
		return region.Of(n).Is(notLeads) || headings[n.Data] && region.IsTeaserHeading(dom.Text(n))
	}
	hasPrice := slices.ContainsFunc(valuesOf(block), func(v cardValue) bool { return value.IsPrice(v.text) })
	return hasPrice || s.of(block).saysAdvert || slices.ContainsFunc(slices.AppendSeq([]*html.Node{block}, dom.Elements(block)), isTeaser)
}

// sameForm reports whether two addresses lead to the same site, depth and type of file.
func sameForm(first, second string) bool {
	a, errA := url.Parse(first)
	b, errB := url.Parse(second)
	if errA != nil || errB != nil {
		return false
	}
	return a.Host == b.Host && strings.Count(a.Path, "/") == strings.Count(b.Path, "/") && path.Ext(a.Path) == path.Ext(b.Path)
}

// hasPartsOf reports whether a block has at least half of the classed parts that the cards usually have.
func (s shapes) hasPartsOf(block *html.Node, cards []*html.Node) bool {
	classed, shared := 0, 0
	for part := range s.usualParts(cards) {
		if strings.Contains(part, ".") {
			classed++
			if s.of(block).parts[part] {
				shared++
			}
		}
	}
	return shared >= minLeadParts && 2*shared >= classed
}
