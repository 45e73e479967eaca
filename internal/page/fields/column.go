package fields

import (
	"cmp"
	"slices"
	"strings"
)

// A column is what one or more places hold on all the samples.
type column struct {
	places  []place
	attr    attribute
	isList  bool
	heading string    // of its table's column, or its label
	cells   [][]match // by card
	firsts  []match   // the first match of each card that has any
	texts   []string  // the whole value of each of those cards

	kind       kind // of most of its texts
	isPrice    bool
	markupName string // what its classes call it, if that is in the [vocabulary]

	isRepeat bool   // another column has the same values
	caption  string // the fixed words that stand before it
	name     string
}

// newColumn reads a proposed place on every card. It returns nil if the place has nothing that is unread.
func (t *table) newColumn(p proposal) *column {
	c := &column{places: []place{p.place}, attr: p.attr, isList: p.isList}
	for _, card := range t.cards {
		matches := slices.DeleteFunc(p.matches(card), match.isTaken)
		for _, m := range matches {
			m.take()
		}
		c.cells, c.isList = append(c.cells, matches), c.isList || len(matches) > 1
	}
	if c.summarise(); len(c.firsts) == 0 {
		return nil
	}
	c.heading = cmp.Or(p.label, t.headingOf(c.firsts[0].element))
	return c
}

func (c *column) summarise() {
	c.firsts, c.texts = nil, nil
	for i, cell := range c.cells {
		if len(cell) > 0 {
			c.firsts, c.texts = append(c.firsts, cell[0]), append(c.texts, c.textOn(i))
		}
	}
	if c.isText() {
		c.kind, _ = commonest(mapped(c.firsts, func(m match) kind { return kindOf(m.value) }))
	}
	if len(c.firsts) > 0 {
		c.isPrice, c.markupName = c.holdsPrices(), c.vocabularyName()
	}
}

func (c *column) textOn(card int) string {
	return strings.Join(mapped(c.cells[card], func(m match) string { return m.value }), "\n")
}

func (c *column) isText() bool { return c.attr&(linkIn|imageIn) == 0 }

func (c *column) distinct() int { return distinct(c.texts) }

func (c *column) isConstant() bool { return len(c.texts) > 1 && c.distinct() == 1 }

// isCommon reports whether at least half of the cards have the column.
func (c *column) isCommon() bool { return 2*len(c.texts) >= len(c.cells) }

func (c *column) meanLength() int {
	return sum(mapped(c.firsts, func(m match) int { return lengthOf(m.value) })) / len(c.firsts)
}

// position is where the column stands in its cards, from 0 at the start to 1 at the end.
func (c *column) position() (mean float64) {
	for _, m := range c.firsts {
		mean += float64(m.order) / float64(m.root().size) / float64(len(c.firsts))
	}
	return mean
}

// sharesCardWith reports whether some card has both columns. Columns that never do may be one.
func (c *column) sharesCardWith(other *column) bool {
	for i := range c.cells {
		if len(c.cells[i]) > 0 && len(other.cells[i]) > 0 {
			return true
		}
	}
	return false
}

// mostly reports whether the column's node passes a test on most cards.
func (c *column) mostly(test func(*node) bool) bool {
	return most(c.firsts, func(m match) bool { return test(m.node) })
}

// mostlyIn reports whether the column's node, or one around it below the card, passes a test on most cards.
func (c *column) mostlyIn(test func(*node) bool) bool {
	return c.mostly(func(n *node) bool {
		found := n.closest(test)
		return found != nil && found.parent != nil
	})
}

// linkAround returns the link that the column's text is in, or that is all of its text, or nil.
func (m match) linkAround() *node {
	if link := m.closest(isLink); link != nil {
		return link
	}
	for n := range m.all() {
		if isLink(n) && n.text() == m.value {
			return n
		}
	}
	return nil
}

// isLinkOf reports whether the column holds the links that another column's texts or images are in.
func (c *column) isLinkOf(other *column) bool {
	shared, same := 0, 0
	for i, cell := range c.cells {
		if len(cell) > 0 && len(other.cells[i]) > 0 {
			shared++
			if link := other.cells[i][0].linkAround(); link != nil && link.element == cell[0].element {
				same++
			}
		}
	}
	return c.attr == linkIn && other.attr != linkIn && 2*same > shared
}
