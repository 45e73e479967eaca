// Package suggest proposes the fields for a first profile, from the records that discovery has seen.
// Start with [Fields]. A proposed field gives the same values on those records as a run without a profile does,
// except that prices and dates get a type.
package suggest

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/value"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Field is a proposed field, with one of its values.
type Field struct {
	transform.Field
	Example string
}

const (
	maxFields  = 16 // a first profile should fit on a screen
	maxRecords = 40 // each field that is tried parses every record again
)

// Fields returns the fields for a list whose first batch is raws, and whose cards were read with the layout.
// samples may be nil.
func Fields(address string, layout cards.Layout, raws []record.Raw, samples *transform.Samples) []Field {
	d := &draft{address: address, raws: raws[:min(len(raws), maxRecords)], now: time.Now()}
	hasObjects := slices.ContainsFunc(raws, func(raw record.Raw) bool { return raw.JSON != "" })
	if hasObjects && samples != nil && len(samples.Pairs) > 0 {
		d.raws = samples.Pairs[:min(len(samples.Pairs), maxRecords)]
	}
	for _, name := range d.names(record.Card) {
		if d.isFull() {
			break
		}
		// A field that the API's object cannot give would send the whole list to the browser.
		if field, ok := d.onCard(name, layout.Places(name)); ok && (!hasObjects || rulesOf(field).CheckDerivable(samples) == nil) {
			d.add(field)
		}
	}
	// If the first records come from the page alone, they would lack the fields of the API's object.
	if !slices.ContainsFunc(raws, func(raw record.Raw) bool { return raw.JSON == "" }) {
		for _, name := range d.names(record.JSON) {
			if d.isFull() {
				break
			}
			d.add(d.inObject(name))
		}
	}
	return d.fields
}

// A draft is the fields that have been proposed so far, and the records that they are tried on.
type draft struct {
	address string
	raws    []record.Raw
	now     time.Time // the same for every reading, so that relative dates can be compared
	fields  []Field
	columns [][]string // the values of each field
}

func (d *draft) isFull() bool { return len(d.fields) == maxFields }

// names returns the names that the records have in a form, in the order in which they first appear.
func (d *draft) names(form record.Form) (names []string) {
	listed := map[string]bool{}
	for _, raw := range d.raws {
		if fields, has := raw.In(form); has == form {
			for name := range gjson.Parse(fields).ForEach {
				if !listed[name.Str] {
					listed[name.Str] = true
					names = append(names, name.Str)
				}
			}
		}
	}
	return names
}

// onCard returns a found field as a profile's field. Its places say exactly where it is. Where a CSS selector gives
// the same values, that is written instead: people know CSS, and a short selector survives more changes of markup.
func (d *draft) onCard(name string, places []string) (_ transform.Field, ok bool) {
	if len(places) == 0 {
		return transform.Field{}, false
	}
	found := transform.Field{Name: name, Place: cards.FormatPlaces(places)}
	found.All = slices.ContainsFunc(d.raws, func(raw record.Raw) bool { return gjson.Get(raw.Card, gjson.Escape(name)).IsArray() })
	if !slices.ContainsFunc(places, func(place string) bool { return !cards.IsAddress(place) }) {
		found = d.typed(found, transform.URL)
	} else if typ := d.typeOf(found); !found.All && typ != transform.URL { // that type would read the link behind the text
		found = d.typed(found, typ)
	}

	want, _ := d.read(found)
	for _, selector := range cards.SelectorsFor(places) {
		short := found
		short.Place, short.CSS = "", selector
		if got, clean := d.read(short); clean && slices.EqualFunc(got, want, func(a, b gjson.Result) bool { return a.Raw == b.Raw }) {
			return short, true
		}
	}
	return found, true
}

func (d *draft) inObject(name string) transform.Field {
	field := transform.Field{Name: name, JSON: jsonpath.Root.Key(name)}
	var values []gjson.Result
	for _, raw := range d.raws {
		values = append(values, field.JSON.Get(gjson.Parse(raw.JSON)))
	}
	switch {
	case every(values, func(v gjson.Result) bool { return v.Type == gjson.Number }):
		field.Type = transform.Number
	case every(values, gjson.Result.IsBool):
		field.Type = transform.Bool
	default:
		field = d.typed(field, d.typeOf(field))
	}
	return field
}

// typeOf returns the type that all of a field's texts look like, or "".
func (d *draft) typeOf(field transform.Field) transform.Type {
	texts, _ := d.read(field)
	all := func(test func(string) bool) bool {
		return every(texts, func(v gjson.Result) bool { return v.Type == gjson.String && test(v.Str) })
	}
	switch {
	case all(value.IsPrice):
		return transform.Money
	case all(value.IsDate) && all(func(text string) bool { return strings.Contains(text, ":") }):
		return transform.DateTime
	case all(value.IsDate):
		return transform.Date
	case all(isAddress):
		return transform.URL
	}
	return ""
}

func isAddress(text string) bool {
	return strings.HasPrefix(text, "/") || strings.HasPrefix(text, "http") && !strings.Contains(text, " ")
}

// typed returns the field with a type, unless some record's text cannot be read as that type.
func (d *draft) typed(field transform.Field, typ transform.Type) transform.Field {
	field.Type = typ
	if _, clean := d.read(field); !clean {
		field.Type = ""
	}
	return field
}

// add proposes a field, unless it has no value, has a name that is unusable, or repeats another field.
func (d *draft) add(field transform.Field) {
	values, _ := d.read(field)
	column := make([]string, len(values))
	for i, v := range values {
		column[i] = strings.TrimPrefix(jsonpath.Text(v), "[]")
	}
	example := slices.IndexFunc(column, func(text string) bool { return text != "" })
	repeatsColumn := slices.ContainsFunc(d.columns, func(other []string) bool { return slices.Equal(other, column) })
	nameTaken := slices.ContainsFunc(d.fields, func(other Field) bool { return other.Name == field.Name })
	if example < 0 || repeatsColumn || nameTaken || strings.TrimSpace(field.Name) == "" {
		return
	}
	d.fields = append(d.fields, Field{field, column[example]})
	d.columns = append(d.columns, column)
}

// read returns a field's value on each record, and whether all of them could be read as its type.
func (d *draft) read(field transform.Field) (values []gjson.Result, clean bool) {
	field.Name = "value" // its own name may need escaping in a path
	records, _, err := rulesOf(field).Reader(d.address, record.Scheme{}, nil).Read(d.raws, d.now)
	clean = err == nil
	for _, r := range records {
		values = append(values, gjson.Get(r.Fields, field.Name))
		clean = clean && len(r.Flaws) == 0
	}
	return values, clean
}

func rulesOf(field transform.Field) *transform.Rules {
	rules, err := transform.Compile(transform.Spec{Fields: []transform.Field{field}})
	if err != nil {
		return &transform.Rules{} // a field that a profile could not hold finds no value, and so is not proposed
	}
	return rules
}

// every reports whether there are values, and all but the nulls pass a test.
func every(values []gjson.Result, test func(gjson.Result) bool) bool {
	values = slices.DeleteFunc(slices.Clone(values), func(v gjson.Result) bool { return v.Type == gjson.Null })
	return len(values) > 0 && !slices.ContainsFunc(values, func(v gjson.Result) bool { return !test(v) })
}
