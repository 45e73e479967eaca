package fields

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// Field names one place in a card. Several places may share a name, where cards differ in their markup.
type Field struct {
	Name  string `json:"name" yaml:"name"` // "" for a place that is left out, such as a button or a repeated link
	Place string `json:"place" yaml:"place"`
	All   bool   `json:"all,omitempty" yaml:"all,omitempty"` // the place repeats, and the field is an array
}

// These start the places of furniture that is left out only while it is furniture. If a later card has something
// else there, that is unread and becomes a column.
const (
	captionPrefix = "text="   // fixed words, wherever they stand: text=posted_by
	repeatPrefix  = "repeat=" // a place, where it shows what the card has shown before: repeat=h3 > a@href
)

// Card is one card, opened to have its fields read.
type Card struct {
	root     *node
	fields   []Field
	labelled map[string]*node // the values that were lifted out of the card, by their labels
	labels   []string         // in document order
}

// Open returns a card with the given fields. Their labels decide which labelled values are lifted out of it.
func Open(root *html.Node, fields []Field) *Card {
	card := &Card{root: newTree(root), fields: fields, labelled: map[string]*node{}}
	var labels []string
	for _, field := range fields {
		if place := strings.TrimPrefix(field.Place, repeatPrefix); strings.HasPrefix(place, labelPrefix) {
			p, _ := parsePlace(place) // a mistaken place has no label, and finds nothing
			labels = append(labels, p.label)
		}
	}
	if labels != nil {
		card.lift(func(name string) bool { return slices.Contains(labels, name) })
	}
	return card
}

// Value is something that a card shows.
type Value struct {
	Element *html.Node
	Text    string
	// IsAddress is set for a link or an image. Its text is as the markup has it, and so may be relative.
	IsAddress bool
	// IsWhole is set if the text is that of the element with all that is in it.
	IsWhole bool
}

func (m match) export() Value {
	isWhole := m.attr == textOf && !m.isPartial && !m.contains(func(n *node) bool { return n.icon != noIcon })
	return Value{Element: m.element, Text: m.value, IsAddress: m.attr&(linkIn|imageIn) != 0, IsWhole: isWhole && m.value == elementText(m.node)}
}

// Select returns the values at a place, in document order.
func (c *Card) Select(place string) []Value { return mapped(c.matches(place), match.export) }

func (c *Card) matches(place string) []match {
	if p, ok := parsePlace(place); ok {
		return p.matches(c)
	}
	return nil
}

// Cell is the content of one column on one card.
type Cell struct {
	Name    string
	Values  []Value
	IsArray bool
}

// Read returns the card's cells. Each value goes to the first field that finds it, and is marked as taken, so a card
// can be read only once. isWhole is false if the card shows something that no field has taken.
func (c *Card) Read() (cells []Cell, isWhole bool) {
	filled := map[string]bool{}
	for _, field := range c.fields {
		if caption, isCaption := strings.CutPrefix(field.Place, captionPrefix); isCaption {
			c.takeCaption(caption)
			continue
		}
		if filled[field.Name] {
			continue
		}
		place, isRepeat := strings.CutPrefix(field.Place, repeatPrefix)
		matches := slices.DeleteFunc(c.matches(place), func(m match) bool { return m.isTaken() || isRepeat && !m.repeats(cells) })
		for _, m := range matches {
			m.take()
		}
		if field.Name != "" && len(matches) > 0 {
			filled[field.Name] = true
			cells = append(cells, Cell{Name: field.Name, Values: mapped(matches, match.export), IsArray: field.All || len(matches) > 1})
		}
	}
	return cells, !slices.ContainsFunc(c.trees(), func(tree *node) bool { return tree.contains(isUnread) })
}

func (c *Card) takeCaption(name string) {
	for _, tree := range c.trees() {
		for n := range tree.all() {
			if isFreeText(n) && len(n.data) <= maxCaptionBytes && captionKey(n.data) == name {
				n.taken |= textOf
			}
		}
	}
}

// maxCaptionBytes leaves room for the white space around a caption.
const maxCaptionBytes = 400

func captionKey(text string) string { return strings.Join(wordsOf(text), "_") }

// trees returns the card's own tree and those of its labelled values.
func (c *Card) trees() []*node {
	return append(mapped(c.labels, func(label string) *node { return c.labelled[label] }), c.root)
}
