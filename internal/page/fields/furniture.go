package fields

import (
	"slices"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// dropFurniture sets aside the columns that belong to the page and not to the records: buttons, share links, icons,
// captions and repeats of another column. A text that merely is the same on every sample, such as "In stock", stays.
func (t *table) dropFurniture() {
	captions := t.findCaptions()
	isCaption := func(c *column) bool { return slices.Contains(captions, c) }
	for _, isFurniture := range []func(*column) bool{t.isControl, t.isDecoration, isCaption} {
		for _, c := range filter(t.columns, isFurniture) {
			t.drop(c)
		}
	}
	// One at a time, so that one of two equal columns stays.
	for _, c := range slices.Backward(slices.Clone(t.columns)) {
		if c.isRepeat = t.repeatsAnother(c); c.isRepeat {
			t.drop(c)
		}
	}
}

// drop sets a column aside, unless it has a heading to itself or is all that the cards show.
func (t *table) drop(c *column) {
	if isLastColumn := len(t.columns) == 1 && len(t.known) == 0; !isLastColumn && !t.isUnderHeading(c) {
		t.columns, t.furniture = filter(t.columns, func(other *column) bool { return other != c }), append(t.furniture, c)
	}
}

// isUnderHeading reports whether the column is all the text that is left under a heading or a label.
func (t *table) isUnderHeading(c *column) bool {
	return c.heading != "" && c.attr == textOf && !t.has(func(other *column) bool {
		return other != c && other.heading == c.heading && other.attr == textOf
	}) && !c.mostlyIn(isButton)
}

// isDecoration reports whether the column is icons, separators, or the alternative text of pictures beside a text.
func (t *table) isDecoration(c *column) bool {
	switch c.attr {
	case imageIn:
		hasOtherImage := t.has(func(other *column) bool { return other != c && other.attr == imageIn })
		isBesideWords := c.mostly(func(n *node) bool { return n.parent != nil && n.parent.isInline() && n.parent.hasWords() })
		isRepeated := 2*c.distinct() <= len(c.texts) || len(c.texts) < minRegular
		return c.mostly(isIconImage) && (isRepeated || c.isList) || c.isConstant() && (hasOtherImage || isBesideWords)
	case altOf:
		isOnlyValueOfCell := c.heading != "" && !t.has(func(other *column) bool { return other.attr == textOf && other.heading == c.heading })
		if isOnlyValueOfCell && !c.isConstant() || t.has(c.completes) {
			return false
		}
		return len(t.known) > 0 || c.isConstant() || t.has(func(other *column) bool {
			return other.attr == textOf && other.kind == wordsKind && other.isCommon() && !other.isConstant()
		})
	case textOf:
		isSameSymbol := c.isConstant() && c.firsts[0].icon == symbol
		return !slices.ContainsFunc(c.texts, hasWords) || isSameSymbol || c.mostlyIn(isForScreenReaders) && t.has(c.spellsOut) || c.isInitials()
	}
	return false
}

// completes reports whether the column has in full a text that the other column cuts short on some card.
func (c *column) completes(other *column) bool {
	for card := range c.cells {
		if other.attr == textOf && isCutShort(other.textOn(card), c.textOn(card)) {
			return true
		}
	}
	return false
}

var avatarWords = dom.Set("avatar")

// isInitials reports whether the column is the letters that stand in for a missing portrait.
func (c *column) isInitials() bool {
	return c.meanLength() <= 2 && c.mostlyIn(func(n *node) bool { return n.hasClassWord(avatarWords) })
}

// furniturePlaces returns what a layout stores in order to leave the column out.
func (c *column) furniturePlaces() []string {
	words := filter(slices.Collect(c.firsts[0].all()), isWords)
	fitsCaption := func(n *node) bool { return len(n.data) <= maxCaptionBytes }
	switch {
	case c.attr == altOf, c.attr == textOf && !slices.ContainsFunc(c.texts, hasWords):
		return nil // neither an alternative text nor a separator counts as unread
	case c.isRepeat:
		return mapped(c.places, func(p place) string { return repeatPrefix + p.String() })
	case c.attr == textOf && c.distinct() == 1 && every(words, fitsCaption) && c.places[0].label == "":
		return mapped(words, func(n *node) string { return captionPrefix + captionKey(n.data) })
	}
	return mapped(c.places, place.String)
}
