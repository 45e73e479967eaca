package pager

import (
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/labels"
)

// OffersMore reports whether a "load more" button is shown right after the cards.
func OffersMore(cards []*html.Node) bool {
	if len(cards) == 0 {
		return false
	}
	const levels = 2 // among the cards, or beside their box
	for n, level := cards[len(cards)-1], 0; n != nil && level < levels; n, level = n.Parent, level+1 {
		after := n.NextSibling
		for after != nil && after.Type != html.ElementNode {
			after = after.NextSibling
		}
		if after == nil || dom.HidesItself(after) || labels.Of(dom.Text(after)) != labels.More {
			continue
		}
		if isButton(after) {
			return true
		}
		for inner := range dom.Elements(after) {
			if isButton(inner) {
				return true
			}
		}
	}
	return false
}

func isButton(n *html.Node) bool {
	return (n.Data == "button" || dom.Attr(n, "role") == "button" || dom.HasAttr(n, "onclick")) && !disabled(n)
}
