package fields

import (
	"net/url"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// looksLikeList reports whether siblings are the items of one field, such as tags, and not fields that happen
// to share their markup.
func (g group) looksLikeList() bool {
	// minSingles is how many cards must have exactly one tag each for that to be a category.
	const minSingles = 8
	items := filter(g.nodes(), (*node).hasContent)
	fewest, greatest := g.sizes()
	switch {
	case len(items) == 0, slices.ContainsFunc(items, func(n *node) bool { return n.contains(isTakenText) }):
		return false
	case greatest == 1:
		return nearlyAll(items, isMarkedAsItem) && (len(items) < len(g.rows) || len(items) < minSingles)
	case nearlyAll(items, isMarkedAsItem), nearlyAll(items, func(n *node) bool { return n.isInline() && n.hasClassWord(tagWords) }):
		return true
	case g.isSeldomRepeated() || !areAlike(items):
		return false
	case g.tag == lineTag:
		return greatest-fewest > 1 && !g.hasUsualSize()
	case !slices.ContainsFunc(items, (*node).hasWords):
		return fewest < greatest || greatest > 2
	case g.tag == "li" || every(items, func(n *node) bool { return n.contains(isLink) }):
		return fewest < greatest || len(g.rows) == 1 || g.valuesMove()
	}
	return greatest-fewest > 1 || (fewest < greatest || greatest > 2) && g.valuesMove()
}

// hasUsualSize reports whether nearly all the parents that have any of the children have equally many.
func (g group) hasUsualSize() bool {
	sizes := filter(mapped(g.rows, func(row []*node) int { return len(row) }), func(size int) bool { return size > 0 })
	usual, _ := commonest(sizes)
	return nearlyAll(sizes, func(size int) bool { return size == usual })
}

var (
	tagWords     = dom.Set("tag chip")
	tagListWords = dom.Set("tags chips keywords categories labels genres skills topics authors")
)

// isMarkedAsItem reports whether the markup calls n a tag. Its field is then an array even if no sample has two.
func isMarkedAsItem(n *node) bool {
	isItem := n.tag == "li" || n.isInline() && !n.contains(isNamedBlock)
	isInTagList := isItem && n.parent != nil && n.parent.parent != nil && n.parent.hasClassWord(tagListWords)
	isLabelLink := hasAny(wordsOf(n.link), tagListWords) && n.hasClassWord(badgeWords)
	return isInTagList || isLabelLink || slices.Contains(strings.Fields(n.attr("rel")), "tag")
}

// areAlike reports whether the items have the same markup and kind of text, and link to the same kind of page.
func areAlike(items []*node) bool {
	agreeIn := func(trait func(*node) string) bool {
		usual, _ := commonest(mapped(items, trait))
		return nearlyAll(items, func(n *node) bool { return trait(n) == usual })
	}
	return !items[0].kind().isFigure() && agreeIn(markupOf) && agreeIn(func(n *node) string { return string(n.kind()) }) &&
		agreeIn(func(n *node) string { return unitStem(unitOf(n.text())) })
}

// markupOf sums up an item by the elements at its top levels, and by where its first link leads.
func markupOf(item *node) string {
	const levels = 2
	var parts []string
	level := []*node{item}
	for range levels {
		level = slices.Concat(mapped(level, func(n *node) []*node { return n.children })...)
		for _, n := range level {
			if !n.isText() && !isEmphasis(n) && n.hasContent() {
				parts = append(parts, n.tag+"."+strings.Join(n.classes[:min(len(n.classes), 1)], ""))
			}
		}
	}
	if links := appendAddresses(nil, item, linkIn); len(links) > 0 {
		parts = append(parts, sectionOf(links[0].value))
	}
	slices.Sort(parts)
	return strings.Join(slices.Compact(parts), " ")
}

// sectionOf returns the part of a site that a link leads to: the first folder of its path.
func sectionOf(link string) string {
	address, err := url.Parse(link)
	if err != nil {
		return ""
	}
	if folder, _, found := strings.Cut(strings.Trim(address.Path, "/"), "/"); found {
		return folder
	}
	return ""
}

// valuesMove reports whether the same text stands at different positions, as a tag does and a field's value does not.
func (g group) valuesMove() bool {
	positions := map[string]int{}
	for _, row := range g.rows {
		for i, n := range row {
			text := n.text()
			if before, seen := positions[text]; seen && before != i && hasLetter(text) {
				return true
			}
			positions[text] = i
		}
	}
	return false
}
