package fields

import (
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// pairWithin returns the pair that the parent's child at an index is, if its label does not stand before its value:
// a number with its unit, a value with an icon, or a definition that comes before its term.
func pairWithin(parent *node, at int) (p pair, ok bool) {
	n := parent.children[at]
	if n.isText() || cellTags[n.tag] || n.tag == "dt" || isHeading(n) || !isShort(n) || parent.closest(isHeading) != nil {
		return pair{}, false
	}
	p = pair{parent: parent, nodes: parent.children[at : at+1], value: []*node{n}, form: implied}
	parts := partsOf(n)
	isTwoTexts := len(parts) == 2 && count(n.children, (*node).hasContent) == 2 && n.link == "" && n.image == "" && !parts[1].contains(hasAddress)
	switch unit := unitStem(unitOf(n.text())); {
	case isTwoTexts && parts[0].tag == "dd" && parts[1].tag == "dt":
		p.name, p.value, p.form = Name(parts[1].text()), parts[:1], inElement
	case isTwoTexts && len(unit) >= minUnitLength && parts[0].kind() == numberKind && n.kind() == numberKind:
		p.name, p.value, p.form = unit, parts[:1], inUnit
	case len(parts) != 1:
	case iconLabel(n) != "":
		p.name = iconLabel(n)
	case len(unit) >= minUnitLength && n.kind() == numberKind:
		p.name = unit
	}
	return p, p.name != ""
}

// minUnitLength keeps out the K of "29K".
const minUnitLength = 2

// isShort spares longer elements the work of putting their text together.
func isShort(n *node) bool {
	const maxBytes = 400 // with the white space around the words
	size := 0
	return !n.contains(func(inner *node) bool { size += len(inner.data) + 1; return size > maxBytes }) && lengthOf(n.text()) <= maxLineLength
}

// iconNames are the icons that are known by a picture of something else.
var iconNames = synonyms(`
	company building briefcase
	location marker pin map geo
	date calendar
	time clock
	author person
	views eye
	comments comment chat
	likes heart
	stars star
	forks fork forked
	email envelope
`)

var iconFillers = dom.Set("fas far fab solid regular octicon glyphicon lucide feather material icons mdi")

// iconLabel returns what the icon before the element's text stands for, or "" if there is none.
func iconLabel(n *node) string {
	for inner := range n.all() {
		if isWords(inner) {
			break
		}
		if inner == n || inner.tag != "i" && inner.tag != "svg" && inner.tag != "span" || inner.hasWords() {
			continue
		}
		words := wordsOf(strings.Join([]string{inner.attr("aria-label"), inner.attr("title"), inner.attr("data-icon"), inner.attr("class")}, " "))
		for _, word := range words {
			if iconNames[word] != "" {
				return iconNames[word]
			}
		}
		if at := slices.IndexFunc(words, func(word string) bool { return isWord(word) && !iconFillers[word] && !fillerWords[word] }); at >= 0 {
			return words[at]
		}
	}
	return ""
}
