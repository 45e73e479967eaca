package fields

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// IsStruckOut reports whether an element, or one around it, is marked up as an old price.
func IsStruckOut(n *html.Node) bool {
	for ; n != nil; n = n.Parent {
		if n.Type == html.ElementNode && (struckTags[n.Data] || slices.ContainsFunc(dom.Classes(n), oldPriceClass.MatchString)) {
			return true
		}
	}
	return false
}

// NamesOldPrice reports whether a name or a selector has a word for an old price.
func NamesOldPrice(text string) bool { return hasAny(wordsOf(text), oldPriceWords) }
