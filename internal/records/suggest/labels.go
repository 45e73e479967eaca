package suggest

import (
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/records/transform"
)

// labelFields returns a field for each label of a layout, named by that label.
func labelFields(layout cards.Layout) (fields []transform.Field) {
	for _, found := range layout.Fields {
		label := cards.LabelOf(found.Place)
		if field := (transform.Field{Name: label + "_label", Place: "label=" + label}); label != "" && !slices.ContainsFunc(fields, hasName(field.Name)) {
			fields = append(fields, field)
		}
	}
	return fields
}

func hasName(name string) func(transform.Field) bool {
	return func(f transform.Field) bool { return f.Name == name }
}

// labelsNeededBy returns the labels that are no columns, if some field gives other values without them. A labelled
// value is lifted out of a card only if a field names it, and places count the elements that are left.
func (d *draft) labelsNeededBy(fields []transform.Field) []transform.Field {
	without := *d
	without.labels = nil
	var unnamed []transform.Field
	for _, label := range d.labels {
		if slices.ContainsFunc(fields, func(f transform.Field) bool { return strings.Contains(f.Place, label.Place) }) {
			without.labels = append(without.labels, label)
		} else {
			unnamed = append(unnamed, label)
		}
	}
	getsWorse := func(f transform.Field) bool { return without.misses(f, d.column(f.Name)) > d.chosen[f.Name].misses }
	if len(unnamed) > 0 && slices.ContainsFunc(fields, getsWorse) {
		return unnamed
	}
	return nil
}
