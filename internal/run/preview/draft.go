package preview

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/detailfields"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/suggest"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Draft is a first profile for a list. It has a field for each column of a run without a profile.
type Draft struct {
	profile.Profile
	// Inexact names the fields that differ from their columns on some record, and Omitted the columns without a field.
	Inexact, Omitted []string

	examples map[string]string // a value of each field, by its name
}

// NewDraft adds the card and the fields of an inspected list to a profile that has no fields.
func NewDraft(site profile.Profile, inspection discover.Inspection) Draft {
	return newDraft(site, inspection, nil)
}

// newDraft also makes fields for the columns that only some later records have.
func newDraft(site profile.Profile, inspection discover.Inspection, later []record.Raw) Draft {
	plan, layout := inspection.Plan, layoutOf(inspection)
	proposal := suggest.For(suggest.List{
		Address: plan.Address, Layout: layout, Scheme: plan.Scheme, Convention: plan.Convention(new(transform.Rules)),
		Raws: rawsOf(inspection.Records), Samples: plan.Samples, Later: later,
	})
	site.Fields, site.Locale = proposal.Fields, cmp.Or(site.Locale, proposal.Locale)
	if site.Card == "" {
		nameList(&site, inspection)
	}
	if site.Detail != nil {
		site.Detail = new(*site.Detail)
		site.Detail.Fields = detailfields.WithCompanions(site.Detail.Fields, site.Fields, inspection.Rows, site.Locale)
		addExamples(proposal.Examples, site.Detail.Fields, inspection.Rows)
	}
	// A selector that stops matching must not blank its column. Only new profiles get this limit.
	site.Gate = &profile.Gate{MaxEmptied: new(profile.Share(0.5))}
	return Draft{Profile: site, Inexact: proposal.Inexact, Omitted: proposal.Omitted, examples: proposal.Examples}
}

// layoutOf returns how a list's cards are read. A plan that reads the JSON in a page's scripts does not say.
func layoutOf(inspection discover.Inspection) cards.Layout {
	if watched := inspection.Choice.Watched; inspection.Plan.Card() == "" && watched != nil {
		return watched.Layout
	}
	return inspection.Plan.CardLayout()
}

// nameList makes a profile take the list that was chosen.
func nameList(site *profile.Profile, inspection discover.Inspection) {
	layout, choice := layoutOf(inspection), inspection.Choice
	site.Card, site.Alike = layout.Card, layout.Alike
	if site.Card == "" && choice.Number > 1 { // left to itself, a run would take the likeliest list
		site.API = inspection.Plan.Recipe
	}
	if choice.Page != nil && site.Card != "" {
		site.Card = suggest.Card(choice.Page.DOM(), site.Card)
	}
}

// Text returns the draft as YAML, with an example beside each field.
func (d Draft) Text() ([]byte, error) { return profile.Draft(d.Profile, d.examples) }

// addExamples adds the first value that the rows have for each of the fields.
func addExamples(examples map[string]string, fields profile.Fields, rows []string) {
	for _, row := range slices.Backward(rows) {
		for name, v := range gjson.Parse(row).ForEach {
			if text := textOf(v); text != "" && hasField(fields, name.Str) {
				examples[name.Str] = text
			}
		}
	}
}

func hasField(fields []transform.Field, name string) bool {
	return slices.ContainsFunc(fields, func(f transform.Field) bool { return f.Name == name })
}

// textOf returns a value as text. Null and an empty array have none.
func textOf(v gjson.Result) string {
	if v.IsArray() && len(v.Array()) == 0 {
		return ""
	}
	return jsonpath.Text(v)
}

func rawsOf(records []record.Record) []record.Raw {
	raws := make([]record.Raw, len(records))
	for i, r := range records {
		raws[i] = r.Raw
	}
	return raws
}
