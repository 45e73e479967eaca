package cards

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// withAlike adds the siblings that look like the cards. A selector that was found on one page knows nothing of
// the class that a later page gives to a card that is on sale, or sold out.
func withAlike(cards []*html.Node) []*html.Node {
	isCard := make(map[*html.Node]bool, len(cards))
	for _, card := range cards {
		isCard[card] = true
	}
	shapes := shapes{}
	var usual map[string]bool
	alike := func(n *html.Node) bool {
		if n.Data != cards[0].Data || placeWeight(n) < placeWeight(cards[0]) || shapes.of(n).fields < 2 {
			return false
		}
		if usual == nil {
			usual = shapes.usual(cards)
		}
		likeness := shapes.of(n).likeness(usual)
		return likeness >= sameKind || likeness >= sameKind/2 && namedAfter(n, cards[0])
	}
	var all []*html.Node
	visited := map[*html.Node]bool{}
	for _, card := range cards {
		if visited[card.Parent] {
			continue
		}
		visited[card.Parent] = true
		for sibling := range dom.Children(card.Parent) {
			if isCard[sibling] || alike(sibling) && !holdsAny(sibling, isCard) {
				all = append(all, sibling)
			}
		}
	}
	if len(all) == len(cards) {
		return cards // in the document's order, also where their parents nest
	}
	return all
}

// namedAfter reports whether an element has a class such as "card-sale", where the card has "card".
func namedAfter(n, card *html.Node) bool {
	return slices.ContainsFunc(stableClasses(card), func(stem string) bool {
		return cardName.MatchString(stem) && slices.ContainsFunc(dom.Classes(n), func(class string) bool { return strings.HasPrefix(class, stem+"-") })
	})
}

func holdsAny(n *html.Node, nodes map[*html.Node]bool) bool {
	for inner := range dom.Elements(n) {
		if nodes[inner] {
			return true
		}
	}
	return false
}
