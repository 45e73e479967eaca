package discover

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/records/bind"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// foundCards is all that refers to a list's columns by name.
type foundCards struct {
	layout   cards.Layout
	cards    []record.Raw
	bindings []bind.Binding
}

// namedByKeys gives each column with a vague name, such as text_2, the API's key for the same value.
// A stored site keeps its names, and so does a column that the profile refers to. A profile with fields has its own.
func (f *Finder) namedByKeys(found foundCards) foundCards {
	if f.Wanted.Stored != nil || f.Rules.HasFields() {
		return found
	}
	newNames := map[string]string{}
	found.bindings = slices.Clone(found.bindings)
	for i, b := range found.bindings {
		name := cards.NameFromPath(b.Path)
		isFree := name != "" && found.layout.Places(name) == nil
		if isFree && cards.IsVague(b.Field) && !slices.Contains(f.Wanted.Names, b.Field) {
			found.layout = found.layout.Renamed(b.Field, name)
			newNames[b.Field], found.bindings[i].Field = name, name
		}
	}
	found.cards = slices.Clone(found.cards)
	for i, card := range found.cards {
		var renamed jsonpath.Object
		for name, value := range gjson.Parse(card.Card).ForEach {
			renamed.Add(cmp.Or(newNames[name.Str], name.Str), value.Raw)
		}
		found.cards[i].Card = renamed.String()
	}
	return found
}
