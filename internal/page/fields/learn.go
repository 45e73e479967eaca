package fields

import (
	"cmp"
	"slices"

	"golang.org/x/net/html"
)

// Headings returns the name of the table's column that an element stands in, or "".
type Headings func(*html.Node) string

const (
	// maxColumns bounds the work, which grows with the square of the columns. A card with more is read as one text.
	maxColumns         = 2000
	proposalsPerColumn = 3 // a text, a link and an image
)

// maxRounds is how often the cards are walked. The first walk leaves the attachments of texts, such as badges.
const maxRounds = 3

// Learn returns the known fields, followed by fields for all that the samples show and those do not read.
func Learn(known []Field, samples []*html.Node, headingOf Headings) []Field {
	t := &table{known: known, named: map[string][]*column{}, headingOf: headingOf}
	t.cards = mapped(samples, func(sample *html.Node) *Card { return Open(sample, known) })
	for _, field := range known {
		t.named[field.Name] = nil
	}
	for _, card := range t.cards {
		cells, _ := card.Read()
		t.knownCells = append(t.knownCells, cells)
	}
	labels := learnLabels(mapped(t.cards, (*Card).unreadPairs))
	for _, card := range t.cards {
		card.lift(func(name string) bool { return slices.Contains(labels, name) })
	}
	for range maxRounds {
		if !t.addColumns() {
			break
		}
	}
	slices.SortStableFunc(t.columns, func(a, b *column) int { return cmp.Compare(a.position(), b.position()) })
	t.demoteLabels()
	t.mergeColumns()
	t.dropFurniture()
	t.nameColumns()
	return slices.Concat(known, t.fields())
}

// ReadAll returns a card's cells. If the card shows something that the known fields do not read, it learns fields
// for that, and returns them after the known ones.
func ReadAll(root *html.Node, known []Field, headingOf Headings) (cells []Cell, extended []Field) {
	cells, isWhole := Open(root, known).Read()
	// A new label can take a value from an older place, so one round may not be enough.
	for round := 0; !isWhole && round < maxRounds; round++ {
		known = Learn(known, []*html.Node{root}, headingOf)
		cells, isWhole = Open(root, known).Read()
	}
	return cells, known
}

// A table is the samples, and the columns that have been found on them.
type table struct {
	cards      []*Card
	headingOf  Headings
	known      []Field
	knownCells [][]Cell // by card
	columns    []*column
	furniture  []*column
	named      map[string][]*column // has every name that is in use, also those of the known fields
}

// find returns the first column that passes a test, or nil.
func (t *table) find(test func(*column) bool) *column {
	if at := slices.IndexFunc(t.columns, test); at >= 0 {
		return t.columns[at]
	}
	return nil
}

func (t *table) has(test func(*column) bool) bool { return t.find(test) != nil }

// addColumns walks the cards once, and reports whether it found anything.
func (t *table) addColumns() (found bool) {
	proposals := split(startAt(""), mapped(t.cards, func(card *Card) *node { return card.root }), len(t.cards))
	var labels []string
	for _, card := range t.cards {
		labels = append(labels, filter(card.labels, func(label string) bool { return !slices.Contains(labels, label) })...)
	}
	for _, label := range labels {
		values := filter(mapped(t.cards, func(card *Card) *node { return card.labelled[label] }), func(n *node) bool { return n != nil })
		proposals = append(proposals, split(startAt(label), values, len(t.cards))...)
	}
	if len(t.columns)+len(proposals) > proposalsPerColumn*maxColumns {
		proposals = whole(startAt(""), false)
	}
	for _, p := range proposals {
		if c := t.newColumn(p); c != nil {
			t.columns, found = append(t.columns, c), true
		}
	}
	return found
}

// fields returns the columns as fields: the title and its link, the others in the order of the card, and the furniture.
func (t *table) fields() (fields []Field) {
	priority := map[string]int{"title": 2, "url": 1}
	slices.SortStableFunc(t.columns, func(a, b *column) int { return priority[b.name] - priority[a.name] })
	for _, c := range t.columns {
		for _, p := range c.places {
			fields = append(fields, Field{Name: c.name, Place: p.String(), All: c.isList})
		}
	}
	for _, c := range t.furniture {
		for _, place := range c.furniturePlaces() {
			if field := (Field{Place: place}); !slices.Contains(fields, field) {
				fields = append(fields, field)
			}
		}
	}
	return fields
}
