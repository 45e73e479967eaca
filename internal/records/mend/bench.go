package mend

import (
	"fmt"
	"slices"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/facts"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
)

// A bench is a set of fields, and the samples that they are tried on. The samples that show a stored record come first.
type bench struct {
	*Index
	subjects []*subject
	known    []*Known // for the first of the samples
	raws     []record.Raw
	probes   []*transform.Probe

	layout   cards.Layout      // learned from today's cards; empty for objects and detail pages
	headings []string          // the selectors for above that the cards have been assembled with
	ways     []transform.Field // to write the values that the layout finds

	readings  map[string]reading // by the field without its name, since most fields try the same ways
	struckOut map[*html.Node]bool
}

// A subject is a field that is being checked.
type subject struct {
	transform.Field
	column   string
	fallback string  // its default, which counts as no value
	own      reading // what it gives today
	kind     kind    // of most of its stored values
	stored   []want  // the values to give, for each sample that shows a stored record
}

// A want is a field's stored value on one sample, in its comparable form.
type want struct {
	text    string
	isKnown bool // false for a record that only a broken run has stored
}

// A reading is what one way of writing a field gives on each sample.
type reading struct {
	field    transform.Field
	values   []string // in their comparable form
	elements [][]*html.Node
}

func (x *Index) newBench(samples []Sample, fields []transform.Field, layout cards.Layout, headings []string) *bench {
	b := &bench{Index: x, layout: layout, headings: headings}
	var others []record.Raw
	for _, sample := range samples {
		if sample.Known == nil {
			others = append(others, sample.Raw)
		} else {
			b.known, b.raws = append(b.known, sample.Known), append(b.raws, sample.Raw)
		}
	}
	b.raws = append(b.raws, others...)
	b.open(x.rules)
	for _, field := range fields {
		trial, _ := x.rules.Trial(field) // the field has compiled as a part of the spec
		s := &subject{Field: field, column: columnOf(field), fallback: comparableForm(trial.Default())}
		s.own = b.read(s, field)
		b.subjects = append(b.subjects, s)
	}
	for _, s := range b.subjects {
		s.stored = b.storedBefore(s, b.brokenRun(s))
		s.kind = commonKind(s.storedTexts())
	}
	return b
}

// open parses the samples as some rules would.
func (b *bench) open(rules *transform.Rules) {
	b.probes, b.readings, b.struckOut = nil, map[string]reading{}, map[*html.Node]bool{}
	for _, raw := range b.raws {
		probe := rules.Probe(raw, b.fetched)
		if isDetailPage := raw.HTML != "" && raw.Card == ""; isDetailPage {
			probe.Object = gjson.Parse(joinObjects(facts.Read(probe.Page()).JSON(), raw.JSON))
		}
		b.probes = append(b.probes, probe)
	}
}

func joinObjects(a, b string) string { return gjson.Get("["+a+","+b+"]", "@join").Raw }

// storedBefore returns a field's values before a run, or its latest ones if the run is 0.
func (b *bench) storedBefore(s *subject, run int64) (wants []want) {
	if run == 0 {
		run = latest
	}
	for _, known := range b.known {
		json, isKnown := known.before(run, s.column)
		if !isKnown {
			json = ""
		}
		wants = append(wants, want{s.comparable(json), isKnown})
	}
	return wants
}

// comparable is [comparableForm] for a value of the field.
func (s *subject) comparable(json string) string {
	if text := comparableForm(json); text != s.fallback {
		return text
	}
	return ""
}

// read tries one way of writing a field on all the samples. A way that does not compile gives no values.
func (b *bench) read(s *subject, field transform.Field) reading {
	unnamed := field
	unnamed.Name = ""
	key := fmt.Sprintf("%#v", unnamed)
	if r, isCached := b.readings[key]; isCached {
		r.field = field
		return r
	}
	r := reading{field, make([]string, len(b.probes)), make([][]*html.Node, len(b.probes))}
	if trial, ok := b.rules.Trial(field); ok {
		for i, probe := range b.probes {
			json, elements := trial.Read(probe, b.scheme)
			r.values[i], r.elements[i] = s.comparable(json), elements
		}
	}
	b.readings[key] = r
	return r
}

func (r reading) isBlank() bool {
	return !slices.ContainsFunc(r.values, func(text string) bool { return text != "" })
}

// examples returns the samples on which the field has a stored value.
func (s *subject) examples() (samples []int) {
	for i, w := range s.stored {
		if w.text != "" {
			samples = append(samples, i)
		}
	}
	return samples
}
