package record

import (
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Raw is an entry of a list as the site gave it: an API's object, a card, or both.
type Raw struct {
	JSON string `json:"json,omitempty"`
	Card string `json:"card,omitempty"` // the fields found on the card, as a JSON object
	HTML string `json:"html,omitempty"`
	Base string `json:"base,omitempty"` // what the links in HTML are relative to
	// Names has what the codes in JSON stand for, as a JSON object by the card's field that shows them: an array of
	// names, or null if a code has none.
	Names string `json:"names,omitempty"`
}

// In returns the entry's fields in a form, or else in the form that it has.
func (r Raw) In(form Form) (string, Form) {
	if r.JSON == "" || form == Card && r.Card != "" {
		return r.Card, Card
	}
	return r.JSON, JSON
}

// A Flaw is what is wrong with one field of a record.
type Flaw struct {
	Field   string `json:"field"`
	Problem string `json:"problem"`           // worded alike for all flaws of a kind, so that they can be counted
	Text    string `json:"text,omitempty"`    // what the site gave
	Rejects bool   `json:"rejects,omitempty"` // the record is not published
}

// Kind is the flaw without what is particular to one record.
func (f Flaw) Kind() string { return f.Field + ": " + f.Problem }

func (f Flaw) String() string {
	if f.Text == "" {
		return f.Kind()
	}
	return fmt.Sprintf("%s (%q)", f.Kind(), f.Text)
}

// Rejected reports whether the record has a flaw that keeps it from being published.
func (r Record) Rejected() bool {
	return slices.ContainsFunc(r.Flaws, func(flaw Flaw) bool { return flaw.Rejects })
}

// Without returns the record as if some of its fields could not be seen.
func (r Record) Without(fields []string) Record {
	var rest jsonpath.Object
	gjson.Parse(r.Fields).ForEach(func(name, value gjson.Result) bool {
		if !slices.Contains(fields, name.Str) {
			rest.Add(name.Str, value.Raw)
		}
		return true
	})
	r.Fields, r.Partial = rest.String(), true
	r.Flaws = slices.DeleteFunc(slices.Clone(r.Flaws), func(flaw Flaw) bool { return slices.Contains(fields, flaw.Field) })
	return r
}
