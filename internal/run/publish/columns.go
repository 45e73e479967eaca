package publish

import (
	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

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
	isOwn := map[string]bool{}
	for name := range gjson.Parse(own).ForEach {
		isOwn[name.Str] = true
	}
	for name := range gjson.Parse(r.record.Fields).ForEach {
		if !isOwn[name.Str] {
			publication.AddColumn(dataset.Column{Name: name.Str})
		}
	}
}
