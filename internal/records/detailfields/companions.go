package detailfields

import (
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// WithCompanions returns a first profile's detail fields, each followed by fields for the typed companions that a
// run gives it, such as postage_amount. rows are sample rows of such a run, and list is the profile's other fields.
// A companion is left out unless its field gives the same values in the profile's locale.
func WithCompanions(detail, list []transform.Field, rows []string, locale string) (all []transform.Field) {
	for _, field := range detail {
		all = append(all, field)
		for _, option := range []transform.Field{
			{Name: field.Name + "_amount", Type: transform.Money},
			{Name: field.Name + "_currency", Type: transform.Currency},
			{Name: "currency", Type: transform.Currency},
			{Name: field.Name + "_iso", Type: transform.Date},
			{Name: field.Name + "_iso", Type: transform.DateTime},
		} {
			isTaken := slices.ContainsFunc(slices.Concat(list, detail, all), func(f transform.Field) bool { return f.Name == option.Name })
			if !isTaken && givesColumn(field.Name, option, rows, locale) {
				companion := field
				companion.Name, companion.Type = option.Name, option.Type
				all = append(all, companion)
			}
		}
	}
	return all
}

// givesColumn reports whether the texts of one column, read as a field's type, are the column of that field's name.
func givesColumn(from string, typed transform.Field, rows []string, locale string) (hasValue bool) {
	typed.JSON = jsonpath.Root.Key(from)
	rules, err := transform.Compile(transform.Spec{Locale: locale, Detail: []transform.Field{typed}})
	if err != nil {
		return false
	}
	for _, row := range rows {
		read, _ := rules.Detail(record.Raw{JSON: row}, time.Now())
		got, want := gjson.Get(read.Fields, gjson.Escape(typed.Name)), gjson.Get(row, gjson.Escape(typed.Name))
		if got.String() != want.String() {
			return false
		}
		hasValue = hasValue || want.Type != gjson.Null
	}
	return hasValue
}
