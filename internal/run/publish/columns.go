package publish

import (
	"context"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/companion"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// learnCompanions returns the typed companions of a list's columns, and declares them to the publication.
func learnCompanions(ctx context.Context, rows *rowReader, publication *dataset.Publication, list List) (companion.Set, error) {
	if rows.run.Rules.HasFields() || list.Plan == nil {
		return companion.Set{}, nil
	}
	learner := companion.NewLearner(list.Plan.Convention(rows.run.Rules))
	learner.SetCurrencies(list.Plan.CardLayout().Currencies)
	if !rows.run.Profile.Detail.FindsFields() {
		for _, field := range rows.run.Rules.DetailFields() {
			learner.Exclude(field.Name) // it has the type that the profile gives it
		}
	}
	for r, err := range rows.ofList(ctx, list) {
		if err != nil {
			return companion.Set{}, err
		}
		if !learner.Observe(r.record) {
			break
		}
	}
	set := learner.Set()
	for _, c := range set.Companions {
		publication.AddColumn(dataset.Column{Name: c.Name, Type: string(c.Type), CompanionOf: c.Of})
	}
	return set, nil
}

// noteAddedColumns tells the publication which of a row's fields pagedrain has added: those that are not in the API's
// object, or on the card, that the row was made from.
func (run *Run) noteAddedColumns(publication *dataset.Publication, list List, r row) {
	// A partial row has the site's own fields from the stored record, and those would pass for added ones.
	if run.Rules.HasFields() || r.partial || list.Plan == nil {
		return
	}
	own, _ := r.record.Raw.In(list.Plan.Scheme.Form)
	if own == r.record.Fields {
		return
	}
	for name := range gjson.Parse(appendedTo(own, r.record.Fields)).ForEach {
		// Most rows have the same added columns, so the search in the object is seldom needed.
		if !publication.HasColumn(name.Str) && !jsonpath.HasKey(gjson.Parse(own), name.Str) {
			publication.AddColumn(dataset.Column{Name: name.Str, OfDetail: run.Rules.IsDetail(name.Str)})
		}
	}
}

// appendedTo returns an object with the fields that a row has after those of own. If the row does not begin with
// own's very text, it returns the whole row.
func appendedTo(own, row string) string {
	opening, isObject := strings.CutSuffix(own, "}")
	if rest, extends := strings.CutPrefix(row, opening); isObject && extends && strings.HasPrefix(rest, ",") {
		return "{" + rest[1:]
	}
	return row
}

// storedBesideList returns the stored columns that no list shows: typed companions, and the fields of detail pages.
func (run *Run) storedBesideList() (names []string) {
	for _, column := range run.History.site.Added {
		if column.CompanionOf != "" || column.OfDetail {
			names = append(names, column.Name)
		}
	}
	for _, field := range run.Rules.DetailFields() {
		names = append(names, field.Name)
	}
	return names
}
