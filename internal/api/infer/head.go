package infer

import (
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/netcapture"
)

// HeadFromScripts looks in the page's own scripts for the objects that the cards of [Feed.Head] were drawn from.
// They make whole records, where a card shows only some fields. It returns them, and the cards that they leave over.
func (f *Feed) HeadFromScripts(calls []netcapture.Call) (records []record.Raw, cards []string) {
	if f.Form != record.JSON || len(f.Head) == 0 {
		return nil, f.Head
	}
	pages := slices.DeleteFunc(slices.Clone(calls), func(call netcapture.Call) bool { return call.Kind != netcapture.Document })
	head := newMatcher(f.Head)
	for _, page := range pages {
		for _, place := range candidateReadings([]netcapture.Call{page}, Evidence{Address: page.URL}, head) {
			reading := recipe.Reading{Records: place.Records, Keyed: place.Keyed, Order: place.Order, Unwrap: f.Recipe.Unwrap}
			answer, err := reading.Open(Response(page))
			if err != nil || place.Cards != nil {
				continue
			}
			shown := len(head.matchAll(answer.Records))
			isHead := shown == len(answer.Records) && record.NearlyAll(shown, len(f.Head))
			if isHead && haveShapeOf(answer.Records, f.Records()) {
				return answer.Raws(), f.MissingFromHead(answer.Records)
			}
		}
	}
	return nil, f.Head
}

// haveShapeOf reports whether the objects have each key that all the models have, and no key that none of them has.
// The page may hold the same records in another form, such as for analytics.
func haveShapeOf(objects, models []string) bool {
	modelsWith := map[string]int{}
	for _, model := range models {
		for key := range gjson.Parse(model).Map() {
			modelsWith[key]++
		}
	}
	for _, object := range objects {
		members := gjson.Parse(object).Map()
		for key, count := range modelsWith {
			if count == len(models) && !members[key].Exists() {
				return false
			}
		}
		if slices.ContainsFunc(slices.Collect(maps.Keys(members)), func(key string) bool { return modelsWith[key] == 0 }) {
			return false
		}
	}
	return true
}
