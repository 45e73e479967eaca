package cards

import (
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/region"
)

// withAlike adds the siblings that look like the cards. A selector that was found on one page knows nothing of
// the class that a later page gives to a card that is on sale, or sold out.
func withAlike(cards []*html.Node) []*html.Node {
	isCard, holdsCard := setOf(cards), withAncestors(cards)
	looksLikeCard := likeCards(cards)
	var all []*html.Node
	visited := map[*html.Node]bool{}
	for _, card := range cards {
		if visited[card.Parent] {
			continue
		}
		visited[card.Parent] = true
		amongTeasers := false
		for sibling := range dom.Children(card.Parent) {
			switch {
			case isCard[sibling]:
				all, amongTeasers = append(all, sibling), false
			case holdsCard[sibling]:
			case !amongTeasers && looksLikeCard(sibling):
				all = append(all, sibling)
			case isHeading(sibling):
				amongTeasers = region.IsTeaserHeading(dom.Text(sibling))
			}
		}
	}
	if len(all) == len(cards) {
		return cards // these are in document order, even where their parents nest
	}
	return all
}

// minNamedLikeness is the likeness that is enough for an element whose class calls it a variant of the card.
const minNamedLikeness = sameKind / 2

// likeCards returns a test for whether an element is of the cards' kind.
func likeCards(cards []*html.Node) func(*html.Node) bool {
	shapes := shapes{}
	typicalCard := sync.OnceValue(func() typical { return shapes.typicalOf(cards) }) // most pages never need it
	return func(n *html.Node) bool {
		isSideMatter := region.Of(n).Is(sideMatter) && !region.Of(cards[0]).Is(sideMatter)
		if n.Data != cards[0].Data || isSideMatter || len(shapes.of(n).fields) < 2 || typicalCard().isControl(n, shapes.of(n)) {
			return false
		}
		like := likeness(shapes.of(n).parts, typicalCard().parts)
		return like >= sameKind || like >= minNamedLikeness && isVariantOf(n, cards[0])
	}
}

// isVariantOf reports whether an element has a class such as "card-sale", where the card has "card".
func isVariantOf(n, card *html.Node) bool {
	for _, stem := range stableClasses(card) {
		extendsStem := func(class string) bool { return strings.HasPrefix(class, stem+"-") }
		if cardName.MatchString(stem) && slices.ContainsFunc(dom.Classes(n), extendsStem) {
			return true
		}
	}
	return false
}
