package record

import (
	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/bind"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Bind finds the fields of the cards that show one value of the API's object, in every pair of a card and its object.
// With these bindings, a scheme gives a card and its object the same key.
func Bind(pairs []Raw) (bindings []bind.Binding) {
	var fields []string
	samples := map[string][]bind.Sample{}
	for _, pair := range pairs {
		object := gjson.Parse(pair.JSON)
		for field, shown := range gjson.Parse(pair.Card).ForEach {
			if samples[field.Str] == nil {
				fields = append(fields, field.Str)
			}
			samples[field.Str] = append(samples[field.Str], bind.Sample{Object: object, Shown: []string{shown.Str}})
		}
	}
	for _, field := range fields {
		if b, found := bind.Reversible(field, samples[field]); found {
			bindings = append(bindings, b)
		}
	}
	return bindings
}

// toJSON returns as much of the API's object as a card tells: the bound values at the object's top level.
func (s Scheme) toJSON(card string) string {
	var object jsonpath.Object
	for _, b := range s.Bindings {
		shown := gjson.Get(card, gjson.Escape(b.Field))
		value, ok := b.Value(shown.Str)
		if !ok || !shown.Exists() || b.Path != jsonpath.Root.Key(b.Path.Name()) {
			continue
		}
		if !b.Number {
			value = jsonpath.Quote(value)
		}
		object.Add(b.Path.Name(), value)
	}
	return object.String()
}

// toCard returns as much of the card as an API's object tells.
func (s Scheme) toCard(object string) string {
	var card jsonpath.Object
	for _, b := range s.Bindings {
		if shown, ok := b.Show(gjson.Parse(object)); ok {
			card.Add(b.Field, jsonpath.Quote(shown))
		}
	}
	return card.String()
}
