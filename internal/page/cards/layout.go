package cards

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Layout says what a list's cards are and what their fields are called. It is plain data.
type Layout struct {
	Card   string  `json:"card" yaml:"card"`
	Alike  bool    `json:"alike,omitempty" yaml:"alike,omitempty"` // siblings that look like the cards are cards too
	Fields []Field `json:"fields,omitempty" yaml:"fields,omitempty"`
}

// Field is one place in a card. Several places may share a name, where cards differ in their markup.
type Field struct {
	Name  string `json:"name" yaml:"name"` // "" for a label, which is the same on every card and no data
	Place string `json:"place" yaml:"place"`
	All   bool   `json:"all,omitempty" yaml:"all,omitempty"` // the place repeats, and the field is an array

	heading string // the table heading that gave a freshly learned field its name; see [Layout.Continuing]
}

// Learn works out the layout from sample cards.
func Learn(selector string, samples []*html.Node) Layout {
	layout := Layout{Card: selector}
	columns := columnsOf(samples)
	nameColumns(columns, len(samples))
	for _, c := range columns {
		layout.Fields = append(layout.Fields, Field{Name: c.name, Place: c.place, All: c.repeats, heading: c.heading})
	}
	rank := func(f Field) int {
		return cmp.Or(slices.Index([]string{"title", "url"}, f.Name)+1, 3)
	}
	slices.SortStableFunc(layout.Fields, func(a, b Field) int { return cmp.Compare(rank(a), rank(b)) })
	return layout
}

// Cards returns the cards of a page, or of a piece of one.
func (l *Layout) Cards(page *dom.Page, whole bool) ([]*html.Node, error) {
	selector := l.Card
	if !whole {
		selector = InFragment(selector)
	}
	cards, err := Select(page, selector)
	if l.Alike {
		cards = withAlike(cards)
	}
	return cards, err
}

// Read returns a card's fields as a JSON object, or "" if it has none. A place that no card had before is added
// to the layout, so that nothing is lost and its name stays.
func (l *Layout) Read(page *dom.Page, card *html.Node) string {
	values := labelled(valuesOf(card), func(name string) bool {
		return slices.ContainsFunc(l.Fields, func(f Field) bool { return f.Place == labelPlace(name) })
	})
	byPlace := map[string][]string{}
	for _, v := range values {
		text := v.text
		if v.attr != "" {
			if address := page.Resolve(text); address != nil {
				text = address.String()
			}
		}
		byPlace[v.place()] = append(byPlace[v.place()], jsonpath.Quote(text))
	}

	var object jsonpath.Object
	for _, field := range l.extend(values, byPlace) {
		switch texts := byPlace[field.Place]; {
		case field.Name == "" || len(texts) == 0:
		case field.All || len(texts) > 1:
			object.Add(field.Name, "["+strings.Join(texts, ",")+"]")
		default:
			object.Add(field.Name, texts[0])
		}
	}
	if object.String() == "{}" {
		return ""
	}
	return object.String()
}

// usualFields is how many places a layout remembers, unless one card has nearly as many. More come of classes that
// differ from card to card, and their values are named anew each time.
const usualFields = 300

// extend returns the layout's fields, and one more for each value that has none.
func (l *Layout) extend(values []value, present map[string][]string) []Field {
	fields := slices.Clip(l.Fields) // so that a copy of the layout does not see a new field
	known, taken := map[string]bool{}, map[string]bool{}
	for _, f := range fields {
		if present[f.Place] != nil {
			known[f.Place], taken[f.Name] = true, true
		}
	}
	tried, table := map[string]int{}, headers{}
	for _, v := range values {
		if known[v.place()] {
			continue
		}
		stem := usualName(v, table)
		for taken[numbered(stem, tried[stem])] {
			tried[stem]++
		}
		field := Field{Name: numbered(stem, tried[stem]), Place: v.place()}
		known[field.Place], taken[field.Name] = true, true
		fields = append(fields, field)
	}
	if kept := min(len(fields), max(usualFields, 2*len(values))); kept > len(l.Fields) {
		l.Fields = fields[:kept]
	}
	return fields
}

// numbered returns the name for a field that comes after so many others of its name.
func numbered(name string, others int) string {
	if others == 0 {
		return name
	}
	return name + "_" + strconv.Itoa(others+1)
}

// A column is one place, seen on all the samples.
type column struct {
	place, name string
	heading     string // of the table's column that the text stands in
	first       value
	texts       map[int]string // by sample
	repeats     bool
}

func columnsOf(samples []*html.Node) []*column {
	var columns []*column
	byPlace := map[string]*column{}
	values, labels := make([][]value, len(samples)), map[string]int{}
	for i, card := range samples {
		values[i] = valuesOf(card)
		for _, p := range pairsIn(values[i]) {
			labels[p.name]++
		}
	}
	usual := func(name string) bool { return labels[name] > max(1, len(samples)/2) }
	for i := range samples {
		for _, v := range labelled(values[i], usual) {
			c := byPlace[v.place()]
			if c == nil {
				if len(columns) == usualFields {
					continue // [Layout.Read] adds it
				}
				c = &column{place: v.place(), first: v, texts: map[int]string{}}
				byPlace[c.place] = c
				columns = append(columns, c)
			}
			if _, seen := c.texts[i]; seen {
				c.repeats = true
			} else {
				c.texts[i] = v.text
			}
		}
	}
	return columns
}

func (c *column) distinct() int {
	set := map[string]bool{}
	for _, text := range c.texts {
		set[text] = true
	}
	return len(set)
}

// meets reports whether some card has both columns.
func (c *column) meets(other *column) bool {
	for i := range c.texts {
		if _, ok := other.texts[i]; ok {
			return true
		}
	}
	return false
}
