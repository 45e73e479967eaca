package fields

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// findCaptions returns the columns whose fixed words only say what another value is, and hands those words to
// that value's column, as evidence for its name. The fixed words of a link go to the link's column.
func (t *table) findCaptions() (captions []*column) {
	for _, fixed := range filter(t.columns, (*column).isFixedText) {
		for _, link := range filter(t.columns, func(c *column) bool { return c.isLinkOf(fixed) }) {
			link.caption = fixed.texts[0]
		}
		next := t.find(func(c *column) bool { return c.attr == textOf && fixed.isRightBefore(c) })
		number := t.find(func(c *column) bool { return c.isBareNumber() && c.isRightBefore(fixed) })
		switch {
		case next != nil && 2*len(fixed.texts) < len(next.texts) && !fixed.mostlyIn(isForScreenReaders) && fixed.endsInColon():
			continue // a prefix that few titles have, such as "Sticky:"
		case next != nil && (fixed.saysItIsCaption() || fixed.introduces(next)):
			next.caption = fixed.texts[0]
		case number != nil && fixed.isUnitOf(number):
			number.caption = cmp.Or(number.caption, fixed.texts[0])
		case !fixed.saysItIsCaption():
			continue
		}
		captions = append(captions, fixed)
	}
	return captions
}

// isFixedText reports whether the column has the same words on each card. One card is enough if they end in a colon.
func (c *column) isFixedText() bool {
	return c.attr == textOf && !c.isList && c.kind == wordsKind && (c.isConstant() || c.distinct() == 1 && c.endsInColon())
}

func (c *column) lastWords() *node {
	words := filter(slices.Collect(c.firsts[0].all()), isWords)
	return words[len(words)-1]
}

func (c *column) endsInColon() bool {
	_, found := cutColon(strings.TrimSpace(c.lastWords().data))
	return found
}

// linkingWords introduce a value, as in "by Ann in News".
var linkingWords = dom.Set("by in on at from to of for with via and posted published updated written added starting submitted")

// saysItIsCaption reports whether fixed words are a caption wherever they stand.
func (c *column) saysItIsCaption() bool {
	return c.endsInColon() || every(wordsOf(c.texts[0]), func(word string) bool { return linkingWords[word] }) ||
		c.mostly(func(n *node) bool { return n.tag == "dt" || n.tag == "label" || n.tag == "th" }) ||
		c.mostlyIn(isForScreenReaders)
}

// introduces reports whether fixed words lead up to the next column's value: they run into it on one line,
// or the two share a box and the words name a figure. "In stock" before a price does neither.
func (c *column) introduces(next *column) bool {
	first, last := c.firsts[0], c.lastWords()
	if first.isPartial {
		siblings := last.parent.children
		at := slices.Index(siblings, last)
		return at >= 0 && at+1 < len(siblings) && !siblings[at+1].endsLine() && strings.HasSuffix(strings.TrimSpace(last.data), first.value)
	}
	return c.sharesBoxWith(next) && !c.mostlyIn(isLink) && (next.isBareNumber() || c.mostly(func(n *node) bool { return n.hasClassWord(labelWords) }))
}

// isUnitOf reports whether fixed words say what the number before them counts, as in "<b>12</b> replies".
func (c *column) isUnitOf(number *column) bool {
	return len(wordsOf(c.texts[0])) <= len(wordsOf("out of 5")) && (c.firsts[0].isPartial || c.sharesBoxWith(number))
}

// sharesBoxWith reports whether some element below the card holds the two columns' texts and no others.
func (c *column) sharesBoxWith(other *column) bool {
	box := c.firsts[0].parent
	return box != nil && box.parent != nil && count(box.children, (*node).hasWords) == 2 &&
		slices.ContainsFunc(other.firsts, func(m match) bool { return m.closest(box.is) != nil })
}

func (c *column) isBareNumber() bool {
	return c.kind == numberKind && most(c.texts, func(text string) bool { return unitOf(text) == "" })
}

// isRightBefore reports whether the other column's text is the next one in the same parent, on the first card with both.
func (c *column) isRightBefore(other *column) bool {
	for i, cell := range c.cells {
		if len(cell) == 0 || len(other.cells[i]) == 0 {
			continue
		}
		own := filter(slices.Collect(cell[0].all()), isWords)
		around := cell[0].parent
		if cell[0].isPartial && len(own) > 0 {
			around = own[0].parent
		}
		if around == nil || len(own) == 0 || cellTags[cell[0].tag] && !cell[0].isPartial {
			return false
		}
		words := filter(slices.Collect(around.all()), isWords)
		next := slices.Index(words, own[len(own)-1]) + 1
		return next > 0 && next < len(words) && other.cells[i][0].contains(words[next].is)
	}
	return false
}

// demoteLabels turns into captions the labels that are no names: "In:", and the label of a price that may be
// the cards' price or old price. That is one such as "Special price", or one that stands in for an unlabelled price.
func (t *table) demoteLabels() {
	for _, c := range filter(t.columns, func(c *column) bool { return c.places[0].label != "" }) {
		label := c.places[0].label
		isIntroduction := every(wordsOf(label), func(word string) bool { return linkingWords[word] })
		standsIn := t.has(func(other *column) bool {
			return other.kind == priceKind && other.places[0].label == "" && !other.sharesCardWith(c)
		})
		hasRival := t.has(func(other *column) bool {
			return other != c && other.isPrice && !other.isOldPrice() && other.sharesCardWith(c)
		})
		if isIntroduction || c.isPrice && (standsIn && (!hasRival || c.isOldPrice()) || strings.HasSuffix(label, "_price")) {
			c.heading, c.caption = "", label
		}
	}
}
