package cards

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/fields"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Layout says what a list's cards are, where their fields are and what those are called. It is stored with a plan,
// and is the cards section of a profile's api.
type Layout struct {
	Card    string  `json:"card" yaml:"card"`
	Alike   bool    `json:"alike,omitempty" yaml:"alike,omitempty"`     // siblings that look like the cards are cards too
	Version int     `json:"version,omitempty" yaml:"version,omitempty"` // see [CurrentVersion]
	Fields  []Field `json:"fields,omitempty" yaml:"fields,omitempty"`
	// Charset is that of the queries in the cards' links, or "" for UTF-8; see [dom.EncodeQuery]. It is kept here
	// and not taken from each page, because a link may be a record's key, and must be the same in every mode and run.
	Charset string `json:"charset,omitempty" yaml:"charset,omitempty"`
	// Language is the lang of the page that the cards are on, or "". It helps to read their prices and dates.
	Language string `json:"language,omitempty" yaml:"-"`
	// Currencies holds what the headings of a table give as the currency of a field, as "Fee (€)" does, by the field's name.
	Currencies map[string]string `json:"currencies,omitempty" yaml:"-"`
	// Lead is the [Lead.Selector] of a record that a page may have right above its cards, or "".
	Lead string `json:"lead,omitempty" yaml:"-"`
	// Former is empty in a layout of version 1.
	Former Former `json:"former,omitzero" yaml:"-"`

	// The following say what belongs to a record although it stands outside the card; see [Layout.Assemble].

	// Rest lists the kinds of sibling that continue a card, each as a tag with its first class, and as often as it may come.
	Rest []string `json:"rest,omitempty" yaml:"rest,omitempty"`
	// Line is set if a record is the whole line of text that its card stands in.
	Line LineKind `json:"line,omitempty" yaml:"line,omitempty"`
	// Group is the selector of the headings that hold for the cards below them, such as days.
	Group string `json:"group,omitempty" yaml:"group,omitempty"`
	// Above holds the selectors that a profile's fields give as above.
	Above []string `json:"above,omitempty" yaml:"-"`
}

// Field names one place in a card.
type Field = fields.Field

// maxFields is how many places a layout remembers, unless a single card has nearly as many. More places come from
// classes that differ from card to card, and the values there are named anew on each card.
const maxFields = 300

// Learn works out the layout from sample cards.
func Learn(selector string, samples []*html.Node) Layout {
	return Layout{Card: selector, Version: CurrentVersion}.withOutsideOf(samples).learn(samples)
}

// LearnVersion1 is [Learn] by the rules of version 1.
func LearnVersion1(selector string, samples []*html.Node) Layout {
	return Layout{Card: selector, Version: 1}.learn(samples)
}

// learn returns the layout with the fields that its version's rules find on the samples.
func (l Layout) learn(samples []*html.Node) Layout {
	if l.Version <= 1 {
		l.Fields, _ = learnVersion1(samples)
	} else {
		l.Fields = learnMore(nil, l.drawnSamples(samples))
		l.Currencies = headingCurrencies(samples)
	}
	return l
}

// maxLearned is how many cards are compared. Reading adds a field for whatever only a later card shows.
const maxLearned = 200

// drawnSamples returns the first cards of a page as their fields are read; see [asDrawn].
func (l *Layout) drawnSamples(cards []*html.Node) []*html.Node {
	records, _ := l.AssembleAll(cards[:min(len(cards), maxLearned)], nil)
	for i, record := range records {
		records[i] = asDrawn(record)
	}
	return records
}

// learnMore returns the known fields, and those that the samples have beyond them.
func learnMore(known []Field, samples []*html.Node) []Field {
	samples = slices.DeleteFunc(slices.Clone(samples[:min(len(samples), maxLearned)]), showsNoRecord)
	return fields.Learn(known, samples, newTableHeadings().of)
}

func showsNoRecord(n *html.Node) bool { return IsPlaceholder(n) || headerRow.Match(n) }

// Cards returns the records of a whole page, or of a fragment of one, and the adverts that stand among them.
// They are the page's own elements, and are to be read after [Layout.AssembleAll].
func (l *Layout) Cards(page *dom.Page, whole bool) (cards, adverts []*html.Node, _ error) {
	selector := l.Card
	if !whole {
		selector = InFragment(selector)
	}
	selected, err := selectCards(page, selector, func(*html.Node) bool { return true })
	rows := rowsAround(selected)
	if !l.Alike {
		rows = slices.DeleteFunc(rows, func(row Row) bool { return row.IsSibling })
	}
	l.Judge().Assign(page, l.withRecords(rows))
	return l.withLead(withRole(rows, Record)), withRole(rows, Advert), err
}

// withRecords assembles the rows that the selector has matched. A heading or a link is judged with the rest of its record.
func (l *Layout) withRecords(rows []Row) []Row {
	var selected []*html.Node
	for _, row := range rows {
		if !row.IsSibling {
			selected = append(selected, row.Node)
		}
	}
	records, _ := l.AssembleAll(selected, nil)
	for i := range rows {
		if !rows[i].IsSibling {
			rows[i].Assembled, records = records[0], records[1:]
		}
	}
	return rows
}

func withRole(rows []Row, role Role) (nodes []*html.Node) {
	for _, row := range rows {
		if row.Role == role {
			nodes = append(nodes, row.Node)
		}
	}
	return nodes
}

// Read returns a card's fields as a JSON object, or "" if it has none. A place that no card had before is added
// to the layout, so that no value is lost and later cards use the same name for it.
func (l *Layout) Read(page *dom.Page, root *html.Node) string {
	var object jsonpath.Object
	for _, cell := range l.Open(page, root).cells() {
		if cell.isArray {
			object.Add(cell.name, jsonArray(cell.matches))
		} else {
			object.Add(cell.name, jsonpath.Quote(cell.matches[0].Text))
		}
	}
	if text := object.String(); text != "{}" {
		return l.withUsedFormer(text, page, root)
	}
	return ""
}

func jsonArray(matches []Match) string {
	texts := make([]string, len(matches))
	for i, match := range matches {
		texts[i] = jsonpath.Quote(match.Text)
	}
	return "[" + strings.Join(texts, ",") + "]"
}

// Places returns the places of the fields that have a name, in the order in which [Layout.Read] tries them.
func (l *Layout) Places(name string) (places []string) {
	for _, field := range l.Fields {
		if field.Name == name {
			places = append(places, field.Place)
		}
	}
	return places
}
