package preview

import (
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// keepStoredColumns fits a draft to a site that has records already. Its fields get the names under which they are
// stored, and a column that only later batches have gets a field too. Where that cannot be, the column is Omitted.
func (d *Draft) keepStoredColumns(stored engine.Stored, plan source.Plan) {
	if stored.Plan == nil {
		return
	}
	onSite := map[string]string{} // the name that the site has for a column today, where that is another
	for field, column := range stored.Plan.Columns.Renames.Columns() {
		onSite[column] = field
		for i := range d.Fields {
			if suffix, extends := strings.CutPrefix(d.Fields[i].Name, field); extends && (suffix == "" || slices.Contains(stored.Added, column+suffix)) {
				d.Fields[i].Name = column + suffix
			}
		}
	}
	for _, column := range stored.Columns {
		isKept := hasField(d.Fields, column) || d.Detail != nil && hasField(d.Detail.Fields, column)
		if isKept || slices.Contains(d.Omitted, column) {
			continue
		}
		name, isRenamed := onSite[column]
		if !isRenamed {
			name = column
		}
		if field, found := fieldFor(name, plan); found && !slices.Contains(stored.Added, column) {
			field.Name = column
			d.Fields = append(d.Fields, field)
		} else {
			d.Omitted = append(d.Omitted, column)
		}
	}
}

// fieldFor returns the field that reads a found column by a plan, although no record at hand has that column.
func fieldFor(name string, plan source.Plan) (_ transform.Field, found bool) {
	if !plan.ReadsCards() {
		return transform.Field{JSON: jsonpath.Root.Key(name)}, true
	}
	layout := plan.CardLayout()
	places := layout.Places(name)
	isArray := slices.ContainsFunc(layout.Fields, func(f cards.Field) bool { return f.Name == name && f.All })
	return transform.Field{Place: cards.FormatPlaces(places), All: isArray}, len(places) > 0 && layout.Version == cards.CurrentVersion
}
