package pager

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/region"
)

// ShowsPageAfter reports whether the pager right after the cards marks a page as the current one, and shows the number
// after it. It goes by the text, so it also sees a pager in which nothing is known to be a control.
func ShowsPageAfter(cards []*html.Node, page int) bool {
	// A pager that only hides and shows cards has none to bring.
	if len(cards) == 0 || page == 0 || slices.ContainsFunc(cards, dom.Hidden) {
		return false
	}
	box := pagerAfter(cards[len(cards)-1])
	if box == nil {
		return false
	}
	row := numberRow{box, readNumbers(box, nil)}
	isNext := func(n number) bool { return n.value == page+1 && !isDisabledIn(n.node, box) }
	return row.current() == page && slices.ContainsFunc(row.numbers, isNext)
}

// pagerAfter returns the first element after a card that is named for pagination, which calendars and ratings are not.
// It returns nil if more than a notice comes between the two, as the pager is then of something else.
func pagerAfter(card *html.Node) (found *html.Node) {
	passed := 0 // bytes of text
	var search func(first *html.Node)
	search = func(first *html.Node) {
		for n := first; n != nil && found == nil && passed <= maxNoticeLength; n = n.NextSibling {
			switch {
			case n.Type != html.ElementNode || dom.HidesItself(n) || n.Data == "select":
			case !isOfCarousel(n) && region.Of(n).Is(region.Pager):
				found = n
			case isOfCarousel(n), isAside(n), isLine(n):
				passed += len(dom.Text(n))
			default:
				search(n.FirstChild)
			}
		}
	}
	for n, level := card, 0; n != nil && level <= nearDistance; n, level = n.Parent, level+1 {
		if isOfCarousel(n) {
			return nil // the numbers are those of its slides
		}
		search(n.NextSibling)
	}
	return found
}

func isOfCarousel(n *html.Node) bool { return carouselName.MatchString(dom.Attr(n, "class")) }

// isDisabledIn reports whether a number is greyed out, as in a pager that always shows as many numbers.
func isDisabledIn(n, box *html.Node) bool {
	for ; n != box; n = n.Parent {
		if n.Type == html.ElementNode && disabled(n) {
			return true
		}
	}
	return false
}
