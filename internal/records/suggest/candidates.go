package suggest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/fields"
	"github.com/pagedrain/pagedrain/internal/page/selector"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// A sampleCard is a card, with the fields that were found on it.
type sampleCard struct {
	*cards.Card
	root  *html.Node
	found gjson.Result
}

func openCards(layout cards.Layout, raws []record.Raw) (opened []sampleCard) {
	for _, raw := range raws {
		if page, err := dom.ParseFragment(raw.HTML, raw.Base); err == nil && page.Root().FirstChild != nil {
			opened = append(opened, sampleCard{layout.Open(page, page.Root().FirstChild), page.Root().FirstChild, gjson.Parse(raw.Card)})
		}
	}
	return opened
}

// candidatesFor returns the fields that may give a column, the best first.
func (d *draft) candidatesFor(column string) (candidates []transform.Field) {
	if !slices.ContainsFunc(d.Raws, func(raw record.Raw) bool { return raw.JSON != "" }) {
		if d.Layout.Version < cards.CurrentVersion { // a profile cannot name its places, so the values must decide
			return Ways(currentLayout(d.Layout, d.Raws), d.Raws)
		}
		return d.onCard(column)
	}
	inObject := d.inObject(column)
	// A column that was added to the API's objects may not have the name of the card's field.
	for _, name := range d.cardFieldsShowing(column) {
		for _, field := range d.onCard(name) {
			if column == name+amountSuffix {
				field.Type = transform.Money
			}
			candidates = append(candidates, field)
		}
	}
	if slices.ContainsFunc(d.Raws, func(raw record.Raw) bool { return raw.JSON == "" }) {
		return append(candidates, inObject) // a path gives nothing for the records that come as cards alone
	}
	return slices.Insert(candidates, 0, inObject)
}

func (d *draft) inObject(key string) transform.Field {
	field := transform.Field{JSON: jsonpath.Root.Key(key)}
	values := slices.DeleteFunc(d.column(key), func(v gjson.Result) bool { return v.Type == gjson.Null })
	switch {
	case len(values) == 0:
	case !slices.ContainsFunc(values, func(v gjson.Result) bool { return v.Type != gjson.Number }):
		field.Type = transform.Number
		if holdsPrices(key, values) {
			field.Type = transform.Money
		}
	case !slices.ContainsFunc(values, func(v gjson.Result) bool { return !v.IsBool() }):
		field.Type = transform.Bool
	}
	return field
}

// holdsPrices reports whether an API's numbers are prices, such as salePrice: 4.50. Whole numbers may be cents.
func holdsPrices(key string, numbers []gjson.Result) bool {
	words := strings.Split(fields.Name(key), "_")
	hasDecimals := slices.ContainsFunc(numbers, func(v gjson.Result) bool { return strings.Contains(v.Raw, ".") })
	return hasDecimals && slices.Contains([]string{"price", "cost"}, words[len(words)-1])
}

// cardFieldsShowing returns the names of the cards' fields that have a value of a column, or that it is named after.
func (d *draft) cardFieldsShowing(column string) (names []string) {
	values := map[string]bool{}
	for _, v := range d.column(column) {
		values[textOf(v)] = true
	}
	for _, card := range d.cards {
		for name, v := range card.found.ForEach {
			if (values[textOf(v)] || name.Str+amountSuffix == column) && !slices.Contains(names, name.Str) {
				names = append(names, name.Str)
			}
		}
	}
	return names
}

// amountSuffix ends the name of a column that has a price as a number.
const amountSuffix = "_amount"

// onCard returns the ways to write a found field, the sturdiest first. Each has a place, since CSS alone would take
// a badge or an old price that only a later page has for a part of the text.
func (d *draft) onCard(name string) (candidates []transform.Field) {
	places := d.Layout.Places(name)
	if len(places) == 0 {
		return nil
	}
	type way struct {
		css, place string
		risk       selector.Risk
	}
	found := fields.FormatPlaces(places)
	ways := []way{{"", found, selector.RiskOf(found)}}
	for _, place := range places {
		for rest, examples := range d.anchorsOf(place, places) {
			if anchors := selector.For(examples); len(anchors) > 0 {
				ways = append(ways, way{anchors[0].CSS, rest, anchors[0].Risk + selector.RiskOf(rest)})
			}
		}
	}
	slices.SortFunc(ways, func(a, b way) int {
		return cmp.Or(cmp.Compare(a.risk, b.risk), cmp.Compare(len(a.css), len(b.css)), strings.Compare(a.css+a.place, b.css+b.place))
	})
	isArray := slices.ContainsFunc(d.Layout.Fields, func(f cards.Field) bool { return f.Name == name && f.All })
	for _, w := range ways {
		candidates = append(candidates, transform.Field{CSS: w.css, Place: w.place, All: isArray})
	}
	return candidates
}

// Ways returns the ways to write each value that a layout finds on some cards, as fields without a name.
// Those for one value come together, the sturdiest first.
func Ways(layout cards.Layout, raws []record.Raw) (ways []transform.Field) {
	d := &draft{List: List{Layout: layout}, cards: openCards(layout, raws)}
	seen := map[string]bool{}
	for _, field := range layout.Fields {
		if field.Name != "" && !seen[field.Name] {
			seen[field.Name] = true
			ways = append(ways, d.onCard(field.Name)...)
		}
	}
	for _, field := range layout.Fields { // a value may also be one of a column's places, or one that no column has
		ways = append(ways, transform.Field{Place: field.Place})
	}
	return ways
}

// anchorsOf cuts a field's place at each step. It returns, by the rest of the place, the elements at the cut on each
// card. Where a card has the field at another of its places, the elements come from a cut with the same rest.
func (d *draft) anchorsOf(place string, places []string) map[string][]selector.Example {
	examples := map[string][]selector.Example{}
	for _, card := range d.cards {
		elements := map[string][]*html.Node{}
		for _, other := range slices.Backward(places) {
			for _, anchor := range card.Anchors(other) {
				if len(anchor.Elements) > 0 {
					elements[anchor.Rest] = anchor.Elements
				}
			}
		}
		for _, anchor := range card.Anchors(place) {
			examples[anchor.Rest] = append(examples[anchor.Rest], selector.Example{Scope: anchor.Card, Wanted: elements[anchor.Rest]})
		}
	}
	return examples
}

// Card returns a selector for the same cards of a page as the found one. It is another only if the found one is fragile.
func Card(page *dom.Page, found string) string {
	wanted, err := cards.Select(page, found)
	// A pseudo-class keeps out rows that later pages may have, even if this page has none.
	if err != nil || strings.Contains(found, ":") || selector.RiskOf(found) < selector.Fragile {
		return found
	}
	if sturdy := selector.For([]selector.Example{{Scope: page.Root(), Wanted: wanted}}); len(sturdy) > 0 && sturdy[0].Risk < selector.Fragile {
		return sturdy[0].CSS
	}
	return found
}
