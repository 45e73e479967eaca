package preview

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/suggest"
	"github.com/pagedrain/pagedrain/internal/records/transform"
)

// Kind is what a [Pick] reads: text, link or image.
type Kind = suggest.Kind

// A Pick is something on the cards that can become a column.
type Pick struct {
	Number int // from 1, and the same for every profile
	Kind   Kind
	Field  transform.Field // that reads it, under a name that the profile does not have yet
	Column string          // the profile's column that already shows it, or ""
	Text   string          // what the first card that has it shows
	Spots  []Spot          // where it is in the picture
}

// A Spot is a pick on one card.
type Spot struct {
	Box  Box
	Text string
}

// Picks returns what can be added to a profile. The largest come first, so that smaller ones are drawn on top of them.
func (l *Look) Picks(site profile.Profile) []Pick {
	columns := l.columnsOnCards(site)
	picks := make([]Pick, len(l.offers))
	for i, o := range l.offers {
		picks[i] = o.Pick
		picks[i].Field.Name = freeName(o.Field.Name, slices.Concat(site.Fields, detailFieldsOf(site)))
		picks[i].Column = o.shownBy(site.Fields, columns)
	}
	return picks
}

// A cardColumn is a column's values on the look's cards.
type cardColumn struct {
	name   string
	values []string
}

// columnsOnCards reads a profile's columns on the cards that the offers were read on.
func (l *Look) columnsOnCards(site profile.Profile) (columns []cardColumn) {
	rules, err := transform.Compile(transform.Spec{Locale: site.Locale, Fields: site.Fields})
	if err != nil {
		return nil
	}
	scheme := record.Scheme{Form: l.plan.Scheme.Form, Session: l.plan.Scheme.Session}
	records, _, _ := rules.Reader(l.plan.Address, scheme, l.plan.Samples).Read(l.cards, l.seen) // a card gives every field
	rows := make([]string, len(records))
	for i, r := range records {
		rows[i] = r.Fields
	}
	for _, name := range ColumnNames(rows) {
		column := cardColumn{name: name}
		for _, row := range rows {
			value := unknown
			if v := gjson.Get(row, gjson.Escape(name)); v.Exists() {
				value = textOf(v)
			}
			column.values = append(column.values, value)
		}
		columns = append(columns, column)
	}
	return columns
}

// unknown stands for the value of a column of the API's on a card whose object was not seen. No text has this byte.
const unknown = "\xff"

// shownBy returns the column that reads the same part of the card as the offer, or that has the same values.
func (o offer) shownBy(fields profile.Fields, columns []cardColumn) string {
	for _, f := range fields {
		isSamePart := f.JSON == "" && f.CSS == o.Field.CSS && f.Place == o.Field.Place && f.Attr+f.Above+f.Regex == ""
		if isSamePart && (f.Place != "" || readsAddress(f) == readsAddress(o.Field)) {
			return f.Name
		}
	}
	for _, column := range columns {
		if column.agreesWith(o.texts) || column.agreesWith(o.values) {
			return column.name
		}
	}
	return ""
}

func readsAddress(f transform.Field) bool { return f.Type == transform.URL || f.Type == transform.File }

func (c cardColumn) agreesWith(values []string) (agrees bool) {
	for i, value := range c.values {
		if value != unknown && value != values[i] {
			return false
		}
		agrees = agrees || value != unknown && value != ""
	}
	return agrees
}

// freeName returns the name, with a number after it if one of the fields has it.
func freeName(name string, fields []transform.Field) string {
	return profile.FreeFieldName(name, func(name string) bool { return hasField(fields, name) })
}
