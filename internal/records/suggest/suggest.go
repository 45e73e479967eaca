// Package suggest proposes the fields for a first profile, from the records that discovery has seen.
// It proposes only what it has read back from those records.
package suggest

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Field is a proposed field, with one of its values.
type Field struct {
	transform.Field
	Example string
}

const (
	mostFields  = 16
	mostRecords = 40
)

// Fields returns the fields for a list whose first batch is raws. samples may be nil.
func Fields(address string, raws []record.Raw, samples *transform.Samples) []Field {
	s := &seen{address: address, raws: raws[:min(len(raws), mostRecords)]}
	hasObjects := slices.ContainsFunc(raws, func(raw record.Raw) bool { return raw.JSON != "" })
	if hasObjects && samples != nil && len(samples.Pairs) > 0 {
		s.raws = samples.Pairs[:min(len(samples.Pairs), mostRecords)]
	}
	for _, name := range s.names(record.Card) {
		if s.isFull() {
			break
		}
		field, ok := s.onCard(name)
		if ok && (!hasObjects || rulesOf(field).Unbound(samples) == nil) { // one field must not cost the list its API
			s.add(field)
		}
	}
	// A first batch that only the page has would lack these.
	if !slices.ContainsFunc(raws, func(raw record.Raw) bool { return raw.JSON == "" }) {
		for _, name := range s.names(record.JSON) {
			if s.isFull() {
				break
			}
			s.add(s.inObject(name))
		}
	}
	return s.fields
}

type seen struct {
	address string
	raws    []record.Raw
	fields  []Field
	columns [][]string // the values of each
}

func (s *seen) isFull() bool { return len(s.fields) == mostFields }

// names returns the names that the records have in a form, in the order in which they first come.
func (s *seen) names(form record.Form) (names []string) {
	listed := map[string]bool{}
	for _, raw := range s.raws {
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

func rulesOf(field transform.Field) *transform.Rules {
	rules, err := transform.Compile(transform.Spec{Fields: []transform.Field{field}})
	if err != nil {
		return &transform.Rules{} // which finds no value
	}
	return rules
}

// read returns a field's value on each record, and whether all of them could be read as its type.
func (s *seen) read(field transform.Field) (values []gjson.Result, clean bool) {
	field.Name = "it"
	records, _, err := rulesOf(field).Reader(s.address, record.Scheme{}, nil).Read(s.raws, time.Now())
	clean = err == nil
	for _, r := range records {
		values = append(values, gjson.Get(r.Fields, field.Name))
		clean = clean && len(r.Flaws) == 0
	}
	return values, clean
}

// add proposes a field, unless it has no value or says what another does.
func (s *seen) add(field transform.Field) {
	values, _ := s.read(field)
	column := make([]string, len(values))
	for i, value := range values {
		column[i] = strings.TrimPrefix(jsonpath.Text(value), "[]")
	}
	at := slices.IndexFunc(column, func(text string) bool { return text != "" })
	if at < 0 || strings.TrimSpace(field.Name) == "" || slices.ContainsFunc(s.columns, func(other []string) bool { return slices.Equal(other, column) }) ||
		slices.ContainsFunc(s.fields, func(other Field) bool { return other.Name == field.Name }) {
		return
	}
	s.fields = append(s.fields, Field{field, column[at]})
	s.columns = append(s.columns, column)
}

func (s *seen) inObject(name string) transform.Field {
	field := transform.Field{Name: name, JSON: jsonpath.Root.Key(name)}
	var values []gjson.Result
	for _, raw := range s.raws {
		values = append(values, field.JSON.Get(gjson.Parse(raw.JSON)))
	}
	switch {
	case every(values, func(v gjson.Result) bool { return v.Type == gjson.Number }):
		field.Type = transform.Number
	case every(values, gjson.Result.IsBool):
		field.Type = transform.Bool
	default:
		field.Type = s.typeOf(field)
	}
	return field
}

// typeOf returns the type that a field's texts plainly are, or "".
func (s *seen) typeOf(field transform.Field) transform.Type {
	texts, _ := s.read(field)
	all := func(test func(string) bool) bool {
		return every(texts, func(v gjson.Result) bool { return v.Type == gjson.String && test(v.Str) })
	}
	switch {
	case all(cards.IsPrice):
		field.Type = transform.Money
	case all(cards.IsDate) && all(func(text string) bool { return strings.Contains(text, ":") }):
		field.Type = transform.DateTime
	case all(cards.IsDate):
		field.Type = transform.Date
	case all(func(text string) bool {
		return strings.HasPrefix(text, "/") || strings.HasPrefix(text, "http") && !strings.Contains(text, " ")
	}):
		field.Type = transform.URL
	}
	if _, clean := s.read(field); !clean {
		return ""
	}
	return field.Type
}

// every reports whether there are values, and all but the nulls pass a test.
func every(values []gjson.Result, test func(gjson.Result) bool) bool {
	values = slices.DeleteFunc(slices.Clone(values), func(v gjson.Result) bool { return v.Type == gjson.Null })
	return len(values) > 0 && !slices.ContainsFunc(values, func(v gjson.Result) bool { return !test(v) })
}
