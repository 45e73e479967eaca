package transform

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/records/bind"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/value"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// A columnFinder works out the [cardColumns] of some samples, one field of the card at a time.
type columnFinder struct {
	cardColumns
	page    *dom.Page       // that links are relative to
	keys    []string        // at the top level of the objects
	taken   map[string]bool // the names in use, in lower case
	lookups map[string]*bind.Lookup
}

func findCardColumns(samples *Samples) cardColumns {
	f := columnFinder{page: dom.Blank(cmp.Or(samples.Pairs[0].Base, samples.Address)), taken: map[string]bool{}, lookups: samples.Lookups}
	f.list = cmp.Or(samples.List, samples.Address)
	for _, pair := range samples.Pairs {
		for key := range gjson.Parse(pair.JSON).ForEach {
			if !f.taken[strings.ToLower(key.Str)] {
				f.keys, f.taken[strings.ToLower(key.Str)] = append(f.keys, key.Str), true
			}
		}
	}
	for _, field := range samples.cardFields() {
		switch {
		case field.mostly(value.IsRelativeTime): // "2 days ago" was true only when the samples were taken
		case field.isPrice():
			f.addPrice(field)
		case field.mostly(isAddress):
			f.addAddress(field)
		default:
			f.addText(field)
		}
	}
	return f.cardColumns
}

func (f *columnFinder) addText(field cardField) {
	if f.objectsHave(field, func(v gjson.Result) string { return value.Clean(jsonpath.Text(v)) }) {
		return
	}
	formula := bind.Find(field.samples, bind.Field{Value: joinTexts, Lookup: f.lookups[field.name]})
	if formula == nil {
		f.giveUp(field)
		return
	}
	source := formula.Source()
	if source.Restates {
		return
	}
	names := []string{field.name, nameFromSource(source), field.name + "_text"}
	if cards.IsVague(field.name) {
		names = []string{nameFromSource(source), nameFromSource(source) + "_text"}
	}
	f.add(cardColumn{field: field.name, formula: formula, encode: encodeTexts(field.isArray, value.Clean)}, names...)
}

func (f *columnFinder) addAddress(field cardField) {
	if f.objectsHave(field, jsonpath.Text) {
		return
	}
	absolute := func(text string) string {
		if address := f.page.Resolve(text); address != nil {
			return address.String()
		}
		return ""
	}
	encode := encodeTexts(field.isArray, absolute)
	formula := bind.Find(field.samples, bind.Field{Value: encode})
	if formula == nil && strings.HasPrefix(field.name, "image") { // a page may load only the pictures that are in view
		formula = bind.Find(field.shown(), bind.Field{Value: encode})
	}
	if formula == nil {
		f.giveUp(field)
		return
	}
	names := []string{field.name, field.name + "_url"}
	if field.name == "url" {
		names = []string{"url", "link", "page_url"}
	}
	f.add(cardColumn{field: field.name, formula: formula, encode: encode}, names...)
}

// addPrice adds a price as the card shows it, as an amount, and its currency, unless the objects have the amount
// as a number. The amount has a formula of its own, as it may follow from an object where the wording does not.
func (f *columnFinder) addPrice(field cardField) {
	amounts := field.converted(amountsOf)
	if f.objectsHave(amounts, func(v gjson.Result) string { return plainNumber([]string{v.Raw}) }) {
		return
	}
	text := bind.Find(field.samples, bind.Field{Value: withoutGrouping, Price: true, OneCurrency: true})
	amount := bind.Find(amounts.samples, bind.Field{Value: plainNumber, Number: true, Price: true, OneCurrency: true})
	name := field.name
	if cards.IsVague(name) {
		name = "price"
	}
	if text != nil && !text.Source().Restates && !f.taken[name] {
		f.add(cardColumn{field: field.name, formula: text, encode: encodeTexts(false, value.Clean)}, name)
	}
	if amount == nil {
		if text == nil {
			f.giveUp(field)
		}
		return
	}
	f.add(cardColumn{field: field.name, formula: amount, encode: plainNumber, fromCard: amountsOf}, name+"_amount")
	if text != nil && !f.taken["currency"] && field.mostly(func(text string) bool { return currencyOf(text) != "" }) {
		f.add(cardColumn{field: field.name, formula: text, encode: encodeTexts(false, currencyOf)}, "currency")
	}
}

// giveUp notes a field that has no formula, unless it is a caption that is the same on every card.
func (f *columnFinder) giveUp(field cardField) {
	differs := func(s bind.Sample) bool { return !slices.Equal(s.Shown, field.samples[0].Shown) }
	if slices.ContainsFunc(field.samples, differs) {
		f.onlyOnCards = append(f.onlyOnCards, field.name)
	}
}

// add adds a column under the first of the names that is free, or else under the last one with a number.
func (f *columnFinder) add(c cardColumn, names ...string) {
	last := names[len(names)-1]
	for n := 2; c.name == ""; n++ {
		if at := slices.IndexFunc(names, func(name string) bool { return name != "" && !f.taken[name] }); at >= 0 {
			c.name = names[at]
		}
		names = []string{last + "_" + strconv.Itoa(n)}
	}
	if c.fromCard == nil {
		c.fromCard = slices.Clone
	}
	f.added, f.taken[c.name] = append(f.added, c), true
}

// objectsHave reports whether one top-level field of the objects, written as a text, is what the cards show.
// A few cards may differ, such as those that cut a long title short.
func (f *columnFinder) objectsHave(field cardField, write func(gjson.Result) string) bool {
	shown := field.shown()
	return slices.ContainsFunc(f.keys, func(key string) bool {
		same := 0
		for _, sample := range shown {
			if write(sample.Object.Get(gjson.Escape(key))) == joinTexts(sample.Shown) {
				same++
			}
		}
		return record.NearlyAll(same, len(shown))
	})
}

var codeEnding = regexp.MustCompile(`_(ids?|codes?|key|pk)$`)

// nameFromSource names a column after its place in the object: seller_name for seller.name, and room for the
// name that a room_id stands for.
func nameFromSource(source bind.Source) string {
	name := cards.NameFromPath(source.Path)
	if source.IsCode {
		name = codeEnding.ReplaceAllString(name, "")
	}
	return cmp.Or(name, "text")
}

func joinTexts(texts []string) string { return strings.Join(texts, "\n") }

func isAddress(text string) bool {
	return strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")
}

var thousandsSeparator = regexp.MustCompile(`[.,'’ ](\d{3})\b`)

// withoutGrouping makes $1,234.00 and $1234.00 the same price. Samples below 1000 do not tell which a page writes.
func withoutGrouping(texts []string) string {
	return thousandsSeparator.ReplaceAllString(joinTexts(texts), "$1")
}

// amountsOf returns the amounts in some prices. A text such as "Price on request" has none.
func amountsOf(prices []string) (amounts []string) {
	for _, price := range prices {
		if amount, err := (value.Locale{}).Money(price); err == nil {
			amounts = append(amounts, amount.String())
		}
	}
	return amounts
}

// plainNumber returns the first text as a JSON number without trailing zeros, or "" if it is no number.
func plainNumber(texts []string) string {
	if number, ok := value.MachineNumber(cmp.Or(texts...)); ok {
		return number.String()
	}
	return ""
}

func currencyOf(price string) string {
	code, _ := value.Locale{}.Currency(price) // a sign that several currencies share gives none
	return code
}
