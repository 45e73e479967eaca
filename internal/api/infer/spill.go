package infer

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
)

// findSpill notes what the records look like and which other arrays the answers have had, so that records which
// later turn up in another array can be told from what is always there.
func (f *Feed) findSpill() {
	records := f.Records()
	if !f.Recipe.Paged() || f.Recipe.Keyed {
		return
	}
	var spill recipe.Spill
	for _, key := range gjson.Get(records[0], "@keys").Array() {
		lacksKey := func(record string) bool { return !gjson.Get(record, gjson.Escape(key.Str)).Exists() }
		if !slices.ContainsFunc(records, lacksKey) {
			spill.Keys = append(spill.Keys, key.Str)
		}
	}
	for _, call := range f.Calls {
		spill.Known = append(spill.Known, call.Answer.OtherArrays(f.Recipe.Reading)...)
	}
	slices.Sort(spill.Known)
	spill.Known = slices.Compact(spill.Known)
	f.Recipe.Spill = spill
}
