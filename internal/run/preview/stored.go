package preview

import (
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/run/engine"
)

// keepStoredColumns fits a draft to a site that has records already. Where the site has renamed a value since then, its
// field and those of its companions get the names under which they are stored. A column with no field is Omitted.
func (d *Draft) keepStoredColumns(stored engine.Stored) {
	if stored.Plan == nil {
		return
	}
	for onSite, column := range stored.Plan.Columns.Renames.Columns() {
		for i := range d.Fields {
			suffix, extends := strings.CutPrefix(d.Fields[i].Name, onSite)
			if extends && (suffix == "" || slices.Contains(stored.Added, column+suffix)) {
				d.Fields[i].Name = column + suffix
			}
		}
	}
	fields := slices.Concat(d.Fields, detailFieldsOf(d.Profile))
	for _, column := range stored.Columns {
		if !hasField(fields, column) && !slices.Contains(d.Omitted, column) {
			d.Omitted = append(d.Omitted, column)
		}
	}
}
