package cards

import (
	"cmp"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// Pick returns the elements of a card that a selector finds: those that show, or if none does, the hidden ones.
// The card itself counts only if nothing in it matches, or with no selector.
func Pick(card *html.Node, selector cascadia.Selector) []*html.Node {
	if selector == nil {
		return []*html.Node{card}
	}
	found := cascadia.QueryAll(card, selector)
	if len(found) == 0 && selector.Match(card) {
		return []*html.Node{card}
	}
	if slices.ContainsFunc(found, func(n *html.Node) bool { return !dom.Hidden(n) }) {
		return slices.DeleteFunc(found, dom.Hidden)
	}
	return found
}

// AddressOf returns where an element links to, else the image that it shows, else "".
func AddressOf(n *html.Node) string {
	return cmp.Or(strings.TrimSpace(dom.Attr(n, "href")), imageOf(n))
}

// Waits reports whether an element only holds the place for what a script has yet to bring.
func Waits(n *html.Node) bool {
	return dom.Attr(n, "aria-busy") == "true" || placeholder.MatchString(dom.Attr(n, "class"))
}

// SelectorsWithin returns selectors that find an element of a card, from the shortest to the strictest.
func SelectorsWithin(card, n *html.Node) (selectors []string) {
	if n == card {
		return []string{signature(card)}
	}
	var path []string
	for ; n != card; n = n.Parent {
		for child, step := range steps(n.Parent) {
			if child == n {
				path = slices.Insert(path, 0, step)
				selectors = append(selectors, strings.Join(path, " > "))
			}
		}
	}
	if len(selectors) > 1 && selectors[0] == "a" { // the next card may have another link before it
		return selectors[1:]
	}
	return selectors
}
