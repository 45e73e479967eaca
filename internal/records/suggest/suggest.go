// Package suggest proposes the fields for a first profile, from the records that discovery has seen. Start with [For].
//
// The fields are the columns of a run without a profile, with the same names and values. So price stays a text, and
// its companion price_amount becomes a field of the type money. For each column there are candidates, the sturdiest
// first, and the first one that gives the column's values on all the records is proposed.
package suggest

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/records/companion"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/value"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// List is what discovery has seen of a list.
type List struct {
	Address    string
	Layout     cards.Layout
	Scheme     record.Scheme
	Convention value.Convention
	Raws       []record.Raw       // the first batch
	Samples    *transform.Samples // may be nil
	Later      []record.Raw       // from later batches, which may have columns that the first one lacks
}

// A Proposal is the part of a profile that says what a row holds.
type Proposal struct {
	Fields   []transform.Field
	Locale   string            // that the typed fields need, or ""
	Examples map[string]string // a value of each field, by its name
	// Inexact names the fields that differ from their columns on some record, and Omitted the columns without a field.
	Inexact, Omitted []string
}

// maxRecords bounds the work: each candidate parses every record again.
const maxRecords = 200

// For returns the proposal for a list.
func For(list List) Proposal {
	d := newDraft(list)
	for _, name := range d.columnNames() {
		if !slices.ContainsFunc(d.companions, func(c companion.Companion) bool { return c.Name == name }) {
			d.choose(name, d.candidatesFor(name))
		}
	}
	d.addCompanions()
	return d.proposal()
}

// A draft is the fields that have been chosen so far, and the records that they are tried on.
type draft struct {
	List
	now        time.Time      // the same for every reading, so that relative dates can be compared
	rows       []gjson.Result // what a run without a profile makes of Raws
	companions []companion.Companion
	cards      []sampleCard
	labels     []transform.Field // a place may count on their values being lifted out of the card
	locale     string
	chosen     map[string]choice // by the column's name
}

// A choice is a field, and the number of records on which it differs from its column.
type choice struct {
	transform.Field
	misses int
}

func newDraft(list List) *draft {
	d := &draft{List: list, now: time.Now(), chosen: map[string]choice{}}
	d.Raws = slices.Clip(d.Raws[:min(len(d.Raws), maxRecords)])
	d.addLater()
	shown := d.Raws
	if d.Samples != nil && len(d.Samples.Pairs) > 0 {
		shown = d.Samples.Pairs
		for _, pair := range shown[:min(len(shown), maxRecords)] { // the first batch may have come as cards alone
			d.Raws = append(d.Raws, record.Raw{JSON: pair.JSON})
		}
	}
	d.cards, d.labels = openCards(d.Layout, shown), labelFields(d.Layout)

	records, _, _ := new(transform.Rules).Reader(d.Address, d.Scheme, d.Samples).Read(d.Raws, d.now) // only a profile's field can fail
	learner := companion.NewLearner(d.Convention)
	for _, r := range records {
		learner.Observe(r)
	}
	set := learner.Set()
	for _, r := range records {
		d.rows = append(d.rows, gjson.Parse(set.Add(r)))
	}
	d.companions = set.Companions
	return d
}

// addLater adds the later records that have the first batch's form, and teaches the layout their places.
func (d *draft) addLater() {
	d.Layout.Fields = slices.Clip(d.Layout.Fields)
	for _, raw := range d.Later {
		if len(d.Raws) == 0 || (raw.JSON == "") != (d.Raws[0].JSON == "") {
			continue
		}
		d.Raws = append(d.Raws, raw)
		if page, err := dom.ParseFragment(raw.HTML, raw.Base); err == nil && page.Root().FirstChild != nil {
			d.Layout.Read(page, page.Root().FirstChild)
		}
	}
}

// columnNames returns the names of the columns in the order in which they first appear.
func (d *draft) columnNames() (names []string) {
	for _, row := range d.rows {
		for name := range row.ForEach {
			if !slices.Contains(names, name.Str) {
				names = append(names, name.Str)
			}
		}
	}
	return names
}

func (d *draft) column(name string) (values []gjson.Result) {
	for _, row := range d.rows {
		values = append(values, row.Get(gjson.Escape(name)))
	}
	return values
}

// choose takes the first candidate that gives a column's values, or else the one that comes nearest.
// A candidate that misses most of the values is some other column.
func (d *draft) choose(name string, candidates []transform.Field) {
	want := d.column(name)
	filled := len(slices.DeleteFunc(slices.Clone(want), func(v gjson.Result) bool { return textOf(v) == "" }))
	fewest := filled/2 + 1
	delete(d.chosen, name)
	for _, field := range candidates {
		field.Name = name
		if misses := d.misses(field, want); misses < fewest {
			d.chosen[name], fewest = choice{field, misses}, misses
		}
		if fewest == 0 {
			return
		}
	}
}

// misses counts the records on which a field does not give the wanted value.
func (d *draft) misses(field transform.Field, want []gjson.Result) (misses int) {
	field.Name = "value" // its own name may need escaping in a path
	fields := []transform.Field{field}
	if field.JSON == "" && !slices.ContainsFunc(d.Raws, func(raw record.Raw) bool { return raw.HTML == "" }) {
		fields = append(fields, d.labels...)
	}
	rules, err := transform.Compile(transform.Spec{Locale: d.locale, Fields: fields})
	if err != nil {
		return len(want)
	}
	// This fails for a card's field that the API's object cannot give, which would send the whole list to the browser.
	records, _, err := rules.Reader(d.Address, record.Scheme{Session: d.Scheme.Session}, d.Samples).Read(d.Raws, d.now)
	if err != nil {
		return len(want)
	}
	for i, r := range records {
		if !isSameValue(gjson.Get(r.Fields, field.Name), want[i]) {
			misses++
		}
	}
	return misses
}

// isSameValue takes the numbers 4.50 and 4.5 for the same, as the search for changed records does.
func isSameValue(a, b gjson.Result) bool {
	x, aIsNumber := value.MachineNumber(a.Raw)
	y, bIsNumber := value.MachineNumber(b.Raw)
	return aIsNumber && bIsNumber && x.Equal(y) || textOf(a) == textOf(b)
}

// textOf returns a value in the form in which it is compared. Null, "" and an empty array are all no value.
func textOf(v gjson.Result) string {
	if v.IsArray() && len(v.Array()) == 0 {
		return ""
	}
	return value.Clean(jsonpath.Text(v))
}

func (d *draft) proposal() Proposal {
	p := Proposal{Locale: d.locale, Examples: map[string]string{}}
	for _, name := range d.columnNames() {
		c, isChosen := d.chosen[name]
		if !isChosen || strings.TrimSpace(name) == "" {
			p.Omitted = append(p.Omitted, name)
			continue
		}
		if p.Fields = append(p.Fields, c.Field); c.misses > 0 {
			p.Inexact = append(p.Inexact, name)
		}
		for _, v := range slices.Backward(d.column(name)) {
			if text := textOf(v); text != "" {
				p.Examples[name] = text
			}
		}
	}
	p.Fields = append(p.Fields, d.labelsNeededBy(p.Fields)...)
	return p
}
