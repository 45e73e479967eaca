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

func (rs *Rules) findCardColumns(samples *Samples) cardColumns {
	f := columnFinder{page: dom.Blank(cmp.Or(samples.Pairs[0].Base, samples.Address)), taken: map[string]bool{}, lookups: samples.Lookups}
	f.list = cmp.Or(samples.List, samples.Address)
	for _, pair := range samples.Pairs {
		for key := range gjson.Parse(pair.JSON).ForEach {
			if !f.taken[strings.ToLower(key.Str)] {
				f.keys, f.taken[strings.ToLower(key.Str)] = append(f.keys, key.Str), true
			}
		}
	}
	for _, r := range rs.detail {
		f.taken[r.Name] = true
	}
	for _, field := range samples.cardFields() {
		f.addField(field)
	}
	return f.cardColumns
}

func (f *columnFinder) addField(field cardField) {
	switch {
	case field.mostly(value.IsRelativeTime): // "2 days ago" was true only when the samples were taken
	case f.isPrice(field):
		f.addPrice(field)
	case field.mostly(isAddress):
		f.addAddress(field)
	default:
		f.addText(field)
	}
}

func (f *columnFinder) addText(field cardField) {
	if f.keyOf(field, cleanText) != "" {
		return
	}
	formula := bind.Find(field.samples, bind.Field{Value: joinTexts, Single: !field.isArray, Lookup: f.lookups[field.name]})
	if formula == nil {
		f.addPartsOf(field)
		return
	}
	source := formula.Source()
	if source.Restates || firstTag.MatchString(string(source.Path)) {
		return
	}
	if field.name == "title" { // "Order " is a part of the title "Order 12"
		source.Caption = ""
	}
	withoutCaption := func(text string) string { return value.Clean(strings.TrimPrefix(text, source.Caption)) }
	f.add(cardColumn{textsOn: field.textsOn, formula: formula, encode: encodeTexts(field.isArray, withoutCaption)}, field.textNames(source))
}

// firstTag matches the first of an object's own tags. Unlike the first of its categories, it means no more than the others.
var firstTag = regexp.MustCompile(`(?i)^\$\.\w*(tags|labels|keywords|topics)\[0\]$`)

func (f *columnFinder) addAddress(field cardField) {
	if f.keyOf(field, jsonpath.Text) != "" {
		return
	}
	encode := encodeTexts(field.isArray, f.absolute)
	address := bind.Field{Value: encode, Single: !field.isArray}
	formula := bind.Find(field.samples, address)
	if formula == nil && strings.HasPrefix(field.name, "image") { // a page may load only the pictures that are in view
		formula = bind.Find(field.shown(), address)
	}
	if formula == nil {
		f.addPartsOf(field)
		return
	}
	f.add(cardColumn{textsOn: field.textsOn, formula: formula, encode: encode}, field.addressNames())
}

// absolute returns a link as a browser would resolve it, or "".
func (f *columnFinder) absolute(link string) string {
	if isAddress(link) && !mayNeedEscaping(link) && !strings.Contains(link, "/.") {
		return link // most links need no change, and parsing them would slow a long list
	}
	if resolved := f.page.Resolve(link); resolved != nil {
		return resolved.String()
	}
	return ""
}

func mayNeedEscaping(link string) bool {
	for i := range len(link) {
		switch b := link[i]; b {
		case '"', '\'', '<', '>', '[', '\\', ']', '^', '`', '%':
			return true
		default:
			if b <= ' ' || b > 'z' {
				return true
			}
		}
	}
	return false
}

// addPrice adds a price as the card shows it, which later gets its amount and currency as any column of money does.
// Where that text would be a repeat, or does not follow from the objects, the amount alone is added.
func (f *columnFinder) addPrice(field cardField) {
	amounts := field.converted(amountsOf)
	hasAsNumber := f.keyOf(amounts, func(v gjson.Result) string { return plainNumber([]string{v.Raw}) }) != ""
	hasAsPrice := field.mostly(value.IsPrice) && f.keyOf(field, cleanText) != ""
	if hasAsNumber || hasAsPrice {
		return
	}
	name := field.name
	if cards.IsVague(name) {
		name = "price"
	}
	price := bind.Field{Value: withoutGrouping, Single: true, Price: true, OneCurrency: true}
	if text := bind.Find(field.samples, price); text != nil && !text.Source().Restates && field.mostly(value.IsPrice) {
		f.add(cardColumn{textsOn: field.textsOn, formula: text, isPrice: true, encode: encodeTexts(false, value.Clean)}, []string{name, name + "_text"})
		return
	}
	price.Value, price.Number = plainNumber, true
	if amount := bind.Find(amounts.samples, price); amount != nil {
		f.add(cardColumn{textsOn: amounts.textsOn, formula: amount, isPrice: true, encode: plainNumber}, []string{name + "_amount"})
	} else {
		f.addText(field)
	}
}

var priceName = regexp.MustCompile(`(^|_)price(_|$)`)

// isPrice reports whether a field shows one price. A number needs no currency sign if the card or the API calls it a price.
func (f *columnFinder) isPrice(field cardField) bool {
	if field.isArray || field.mostly(value.IsPrice) {
		return !field.isArray
	}
	key := cards.NameFromPath(jsonpath.Root.Key(f.keyOf(field, cleanText)))
	isAmount := func(text string) bool { return value.IsQuantity(text) || value.HasPrice(text) }
	return (priceName.MatchString(field.name) || priceName.MatchString(key)) && field.mostly(isAmount)
}

// addPartsOf is for a field that has no formula as a whole. If it has no parts either, it is noted as missing,
// unless it is a caption that is the same on every card.
func (f *columnFinder) addPartsOf(field cardField) {
	parts := field.byPosition()
	if len(parts) > 0 && isFirstOfArray(parts[0]) { // the card shows the start of an array, which the object has in full
		return
	}
	for _, part := range parts {
		f.addField(part)
	}
	differs := func(s bind.Sample) bool { return !slices.Equal(s.Shown, field.samples[0].Shown) }
	if parts == nil && slices.ContainsFunc(field.samples, differs) && !slices.Contains(f.onlyOnCards, field.name) {
		f.onlyOnCards = append(f.onlyOnCards, field.name)
	}
}

// isFirstOfArray reports whether a field shows the first element of an array in the objects.
func isFirstOfArray(field cardField) bool {
	formula := bind.Find(field.samples, bind.Field{Value: joinTexts, Single: true})
	return formula != nil && strings.Contains(string(formula.Source().Path), "[0]")
}

// add adds a column under the first of the names that is free, or else under the last one with a number.
func (f *columnFinder) add(c cardColumn, names []string) {
	last := names[len(names)-1]
	for n := 2; c.name == ""; n++ {
		if at := slices.IndexFunc(names, func(name string) bool { return !f.taken[name] }); at >= 0 {
			c.name = names[at]
		}
		names = []string{last + "_" + strconv.Itoa(n)}
	}
	f.added, f.taken[c.name] = append(f.added, c), true
}

// keyOf returns the top-level key whose value, written as a text, is what the cards show in a field, or "".
// A few cards may differ, such as those that cut a long title short.
func (f *columnFinder) keyOf(field cardField, write func(gjson.Result) string) string {
	shown := field.shown()
	for _, key := range f.keys {
		same := 0
		for _, sample := range shown {
			if write(sample.Object.Get(gjson.Escape(key))) == joinTexts(sample.Shown) {
				same++
			}
		}
		if record.NearlyAll(same, len(shown)) {
			return key
		}
	}
	return ""
}

func cleanText(v gjson.Result) string { return value.Clean(jsonpath.Text(v)) }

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
