package browse

import (
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

// A Schema is what is known of a site's columns. A column that was found, and not declared, has no type.
type Schema struct {
	Columns []dataset.Column // those of the profile, and those that pagedrain has added
	Locale  string           // the profile's
}

// Type returns a column's type, or "".
func (s Schema) Type(name string) transform.Type {
	if at := slices.IndexFunc(s.Columns, func(c dataset.Column) bool { return c.Name == name }); at >= 0 {
		return transform.Type(s.Columns[at].Type)
	}
	return ""
}

// CurrencyColumn returns the column that would hold the currency of a column of money. Rows need not have it.
func (s Schema) CurrencyColumn(money string) string {
	if own := strings.TrimSuffix(money, "_amount") + "_currency"; s.Type(own) == transform.Currency {
		return own
	}
	for _, c := range s.Columns {
		if belongsToAnother := strings.HasSuffix(c.Name, "_currency"); transform.Type(c.Type) == transform.Currency && !belongsToAnother {
			return c.Name
		}
	}
	return "currency" // as many APIs have it
}

// companion returns the column that repeats a text as an amount or a date, or "". A profile that init has written
// declares its companions as fields, under the same names.
func (s Schema) companion(name string) string {
	for _, c := range s.Columns {
		isCompanion := c.CompanionOf == name || c.Name == name+"_amount" || c.Name == name+"_iso"
		if isCompanion && slices.Contains([]transform.Type{transform.Money, transform.Date, transform.DateTime}, transform.Type(c.Type)) {
			return c.Name
		}
	}
	return ""
}
