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
	Distinct bool // the selector tells it from the cards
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
	s := shapes{}
	block := s.unlistedAbove(l.Cards)
	if block == nil || len(titleLinks(block)) != 1 || isPromotion(block, s) {
		return Lead{}, false
	}
	title := titleLinks(block)[0]
	linksAlike := func(card *html.Node) bool {
		return slices.ContainsFunc(titleLinks(card), func(n *html.Node) bool { return sameForm(dom.Attr(n, "href"), dom.Attr(title, "href")) })
	}
	if !most(l.Cards, linksAlike) {
		return Lead{}, false
	}
	selector := SelectorOf(block)
	return Lead{Title: dom.Text(title), Selector: selector, Distinct: selector != SelectorOf(l.Cards[0])}, true
}

// withLead puts the page's lead before its cards, if the layout has one. It asks less than [List.Lead] does: the place
// is known to hold a record, and tomorrow's may well name a price.
func (l *Layout) withLead(cards []*html.Node) []*html.Node {
	if l.Lead == "" || len(cards) == 0 {
		return cards
	}
	if block := (shapes{}).unlistedAbove(cards); block != nil && l.isLead(block) {
		return slices.Insert(cards, 0, block)
	}
	return cards
}

func (l *Layout) isLead(n *html.Node) bool { return l.Lead != "" && SelectorOf(n) == l.Lead }

// unlistedAbove returns the block before the cards if it has their parts, and a title link that none of them has.
func (s shapes) unlistedAbove(cards []*html.Node) *html.Node {
	block := blockBefore(cards[0])
	if block == nil || len(titleLinks(block)) == 0 || !s.hasPartsOf(block, cards) {
		return nil
	}
	address := dom.Attr(titleLinks(block)[0], "href")
	if slices.ContainsFunc(cards, func(card *html.Node) bool { return slices.Contains(s.of(card).links, address) }) {
		return nil
	}
	return block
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
