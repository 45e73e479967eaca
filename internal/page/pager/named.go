package pager

import (
	"regexp"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

var anyFigure = regexp.MustCompile(figure)

// NamedTotal returns the count of records in the element that a selector finds on the page of the cards, or 0.
// Of several figures, as in "21-40 of 485", the count is the largest.
func NamedTotal(cards []*html.Node, selector string) (total int) {
	matcher, err := cascadia.Compile(selector)
	if err != nil || len(cards) == 0 {
		return 0
	}
	root := cards[0]
	for root.Parent != nil {
		root = root.Parent
	}
	if element := cascadia.Query(root, matcher); element != nil {
		for _, text := range anyFigure.FindAllString(dom.Text(element), -1) {
			total = max(total, integer(text))
		}
	}
	return total
}
