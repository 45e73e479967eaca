package cards

import (
	"regexp"
	"slices"

	"github.com/pagedrain/pagedrain/internal/page/fields"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

var (
	vagueName = regexp.MustCompile(`^(text|label|number|code|badge|subtitle|cell|column|value|content)(_\d+)?$`)
	arrayStep = regexp.MustCompile(`\[(\d+|\*)\]`)
)

// IsVague reports whether a column has a name that says nothing of its values, such as text_2.
func IsVague(name string) bool { return vagueName.MatchString(name) }

// NameFromPath returns the column name for a place in an API's object: seller_name for $.seller.name.
func NameFromPath(path jsonpath.Path) string {
	return fields.Name(arrayStep.ReplaceAllString(string(path), ""))
}

// Renamed returns the layout with another name for one column.
func (l Layout) Renamed(from, to string) Layout {
	l.Fields = slices.Clone(l.Fields)
	for i, field := range l.Fields {
		if field.Name == from {
			l.Fields[i].Name = to
		}
	}
	return l
}
