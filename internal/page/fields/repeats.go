package fields

import (
	"slices"
	"strings"
)

// repeatsAnother reports whether another column, which is kept, has the column's value on every card.
// Prices, dates and numbers may agree by chance on the first page, so it takes more of them.
func (t *table) repeatsAnother(c *column) bool {
	const minDistinctFigures = 3
	if c.isText() && c.kind != wordsKind && c.distinct() < minDistinctFigures && !c.mostlyIn(isHiddenFromReaders) {
		return false
	}
	if c.isText() && c.meanLength() <= 1 {
		return false // single letters and digits agree by chance
	}
	for card := range c.cells {
		if len(c.cells[card]) > 0 && !t.showsElsewhere(c, card) {
			return false
		}
	}
	return true
}

// spellsOut reports whether the column's texts are sentences around the other's, as "Original price was £30" is.
func (c *column) spellsOut(other *column) bool {
	for card, cell := range c.cells {
		if text := other.textOn(card); len(cell) > 0 && (text == "" || text == cell[0].value || !strings.Contains(cell[0].value, text)) {
			return false
		}
	}
	return other.attr == textOf
}

func isHiddenFromReaders(n *node) bool { return n.attr("aria-hidden") == "true" }

// showsElsewhere reports whether a card has each of the column's values in a column that is to be preferred.
func (t *table) showsElsewhere(c *column, card int) bool {
	return every(c.cells[card], func(m match) bool {
		return m.repeats(t.knownCells[card]) || t.has(func(other *column) bool {
			isSame := func(shown match) bool { return m.isRepeatOf(shown.value, shown.attr == linkIn) }
			return other != c && (c.isList || !other.isList) && slices.ContainsFunc(other.cells[card], isSame) && other.outranks(c)
		})
	})
}

// repeats reports whether one of a card's cells has the match's value.
func (m match) repeats(cells []Cell) bool {
	return slices.ContainsFunc(cells, func(cell Cell) bool {
		return slices.ContainsFunc(cell.Values, func(shown Value) bool { return m.isRepeatOf(shown.Text, shown.IsAddress) })
	})
}

// isRepeatOf ignores what differs between two showings of a text or an address. A link to a part of the same page,
// such as #comments, is a repeat too.
func (m match) isRepeatOf(shown string, isAddress bool) bool {
	if m.attr == textOf && isAddress && !strings.Contains(shown, "//") {
		return false // a file's name, as in a directory index
	}
	essence := func(text string) string {
		text = strings.TrimPrefix(strings.TrimPrefix(text, "https://"), "http://")
		return strings.TrimSuffix(strings.ReplaceAll(text, " ", ""), "/")
	}
	return essence(m.value) == essence(shown) || m.attr == linkIn && essence(withoutSection(m.value)) == essence(shown)
}

// withoutSection returns a link without a fragment that is only a word.
func withoutSection(link string) string {
	if page, fragment, _ := strings.Cut(link, "#"); !isRoute(fragment) && !hasDigit(fragment) {
		return page
	}
	return link
}

// outranks reports whether c is at least as good a place for a value as the other: a link before its address in
// words, a fuller column, and a heading or a link with a text before the rest.
func (c *column) outranks(other *column) bool {
	rank := func(c *column) int {
		isTitle := c.mostlyIn(isHeading) || c.mostly(func(n *node) bool { return isLink(n) && n.hasWords() })
		if isTitle || c.heading != "" {
			return 2*len(c.texts) + 1
		}
		return 2 * len(c.texts)
	}
	switch {
	case c.attr == altOf, c.attr == textOf && other.attr == linkIn:
		return false
	case c.attr == linkIn && other.attr == textOf:
		return true
	}
	return rank(c) >= rank(other) || other.attr == linkIn && withoutSection(other.texts[0]) != other.texts[0]
}
