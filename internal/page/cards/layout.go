package cards

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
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
	// Lead is the [Lead.Selector] of a record that a page may have right above its cards, or "".
	Lead string `json:"lead,omitempty" yaml:"-"`
	// Former is empty in a layout of version 1.
	Former Former `json:"former,omitzero" yaml:"-"`
}

// Field names one place in a card. Several places may share a name, where cards differ in their markup.
type Field struct {
	Name  string `json:"name" yaml:"name"` // "" for a place that is left out, such as a label or a repeated link
	Place string `json:"place" yaml:"place"`
	All   bool   `json:"all,omitempty" yaml:"all,omitempty"` // the place repeats, and the field is an array

	heading string // the table heading that gave a freshly learned field its name; see [Layout.MergeStored]
}

// maxFields is how many places a layout remembers, unless a single card has nearly as many. More places come from
// classes that differ from card to card, and the values there are named anew on each card.
const maxFields = 300

// Learn works out the layout from sample cards.
func Learn(selector string, samples []*html.Node) Layout {
	return Layout{Card: selector, Version: CurrentVersion}.learn(samples)
}

// learn returns the layout with the fields that its version's rules find on the samples.
func (l Layout) learn(samples []*html.Node) Layout {
	l.Fields = nil
	columns := l.recogniser().columnsOf(samples)
	l.recogniser().nameColumns(columns, len(samples))
	for _, c := range columns {
		l.Fields = append(l.Fields, Field{Name: c.name, Place: c.place, All: c.repeats, heading: c.heading})
	}
	priority := map[string]int{"title": 2, "url": 1} // these come first
	slices.SortStableFunc(l.Fields, func(a, b Field) int { return priority[b.Name] - priority[a.Name] })
	return l
}

// Cards returns the records of a whole page, or of a fragment of one, and the adverts that stand among them.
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
	l.Judge().Assign(page, rows)
	return l.withLead(withRole(rows, Record)), withRole(rows, Advert), err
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
	card := l.Open(page, root)
	var object jsonpath.Object
	for _, field := range l.extend(card) {
		matches := card.Select(Selector{Places: []string{field.Place}})
		switch {
		case field.Name == "" || len(matches) == 0:
		case field.All || len(matches) > 1:
			object.Add(field.Name, jsonArray(matches))
		default:
			object.Add(field.Name, jsonpath.Quote(matches[0].Text))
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

// extend returns the layout's fields, and one more for each place of the card that has none.
func (l *Layout) extend(card *Card) []Field {
	card.split()
	fields := slices.Clip(l.Fields) // so that a copy of the layout does not see a new field
	known, taken := map[string]bool{}, map[string]bool{}
	for _, f := range fields {
		if card.byPlace[f.Place] != nil {
			known[f.Place], taken[f.Name] = true, true
		}
	}
	if len(known) == len(card.byPlace) {
		return fields
	}
	tried := map[string]int{} // how many numbers are taken for each name; freeName would try them all again
	table := l.recogniser().newHeadings()
	for _, v := range card.values {
		if known[v.place()] {
			continue
		}
		stem := l.recogniser().nameOf(v, table)
		for taken[numbered(stem, tried[stem])] {
			tried[stem]++
		}
		field := Field{Name: numbered(stem, tried[stem]), Place: v.place()}
		known[field.Place], taken[field.Name] = true, true
		fields = append(fields, field)
	}
	if kept := min(len(fields), max(maxFields, 2*len(card.values))); kept > len(l.Fields) {
		l.Fields = fields[:kept]
	}
	return fields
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

func (l *Layout) hasLabel(name string) bool {
	place := labelPlace(name)
	return slices.ContainsFunc(l.Fields, func(f Field) bool { return f.Place == place })
}
