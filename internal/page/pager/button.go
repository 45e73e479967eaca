package pager

import (
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/labels"
)

// OffersMore reports whether a "load more" button is shown right after the cards, in their container or beside it.
// Only a browser can press such a button.
func OffersMore(cards []*html.Node) bool {
	if len(cards) == 0 {
		return false
	}
	for n, level := cards[len(cards)-1], 0; n != nil && level <= adjacentDistance; n, level = n.Parent, level+1 {
		after := n.NextSibling
		for after != nil && after.Type != html.ElementNode {
			after = after.NextSibling
		}
		if after == nil || dom.HidesItself(after) || (Control{Text: dom.Text(after)}).Meaning() != labels.More {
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
