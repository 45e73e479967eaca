package pager

import (
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/labels"
)

// EndSigns are what a page shows, outside its cards, of whether its list goes on. One look says little, since a page
// may have such words for other things. Compare two with [EndSigns.ShowEndSince].
type EndSigns struct {
	hasCards bool
	controls int // that offer more or the next page, and can be used
	notices  int // that say that there is no more
}

// EndSignsOf looks at a page with these cards.
func EndSignsOf(page *dom.Page, cards []*html.Node) EndSigns {
	signs, isCard := EndSigns{hasCards: len(cards) > 0}, map[*html.Node]bool{}
	for _, card := range cards {
		isCard[card] = true
	}
	var visit func(parent *html.Node)
	visit = func(parent *html.Node) {
		for n := range dom.Children(parent) {
			switch {
			case isCard[n] || dom.HidesItself(n):
			case isButton(n) || n.Data == "a" && !disabled(n):
				if meaning := (Control{Text: dom.Text(n)}).Meaning(); meaning == labels.More || meaning == labels.Next {
					signs.controls++
				}
			case isLine(n) && len(dom.Text(n)) <= maxNoticeLength && labels.SaysNoMore(dom.Text(n)):
				signs.notices++
			default:
				visit(n)
			}
		}
	}
	visit(page.Root())
	return signs
}

// ShowEndSince reports whether a control for more has gone since an earlier look, or a notice of the end has come.
func (s EndSigns) ShowEndSince(earlier EndSigns) bool {
	return s.hasCards && earlier.hasCards && (s.controls < earlier.controls || s.notices > earlier.notices)
}
