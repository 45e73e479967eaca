package cards

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/region"
)

// rowsAround returns the cards with their siblings. A selector that was found on one page knows nothing of
// the class that a later page gives to a card that is on sale, or sold out.
func rowsAround(cards []*html.Node) (rows []Row) {
	isCard, holdsCard := setOf(cards), withAncestors(cards)
	visited := map[*html.Node]bool{}
	for _, card := range cards {
		if !visited[card.Parent] {
			visited[card.Parent] = true
			rows = appendSiblings(rows, card.Parent.FirstChild, isCard)
		}
		rows = append(rows, Row{Node: card})
		rows = appendSiblings(rows, card.NextSibling, isCard)
	}
	return slices.DeleteFunc(rows, func(row Row) bool { return row.IsSibling && holdsCard[row.Node] })
}

// appendSiblings adds the visible elements from one node on, until it meets one that is in stop.
func appendSiblings(rows []Row, from *html.Node, stop map[*html.Node]bool) []Row {
	for n := from; n != nil && !stop[n]; n = n.NextSibling {
		if n.Type == html.ElementNode && !dom.HidesItself(n) {
			rows = append(rows, Row{Node: n, IsSibling: true})
		}
	}
	return rows
}

// minVariantLikeness is the likeness that is enough for an element whose class calls it a variant of the card.
const minVariantLikeness = sameKind / 2

// looksLikeCard reports whether an element that the selector does not match is of the cards' kind.
func (j *Judge) looksLikeCard(n *html.Node) bool {
	if len(j.samples) == 0 || n.Data != j.samples[0].Node.Data {
		return false
	}
	card, sh := j.samples[0].Node, j.shapes.of(n)
	if slices.Contains(j.layout.Rest, signature(n)) && !j.shapes.isLookalike(n, card) {
		return false // it continues the card before it
	}
	isSideMatter := region.Of(n).Is(sideMatter) && !region.Of(card).Is(sideMatter)
	if isSideMatter || len(sh.fields) < 2 || j.cardNorm().isControl(n, sh) {
		return false
	}
	like := likeness(sh.parts, j.cardNorm().parts)
	return like >= sameKind || like >= minVariantLikeness && isVariantOf(n, card)
}

// isVariantOf reports whether an element has a class such as "card-sale", where the card has "card".
func isVariantOf(n, card *html.Node) bool {
	for _, stem := range dom.StableClasses(card) {
		extendsStem := func(class string) bool { return strings.HasPrefix(class, stem+"-") }
		if cardName.MatchString(stem) && slices.ContainsFunc(dom.Classes(n), extendsStem) {
			return true
		}
	}
	return false
}
