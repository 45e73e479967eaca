// Package companion gives a list's columns of money and dates their typed companions: price_amount and currency
// beside price, date_iso beside date. It is for rows whose columns were found, and not declared in a profile.
//
// Show a list's records to a [Learner], which decides once which columns have companions. Then pass each record to
// [Set.Add]. That is the last step in making a row, so that no key, hash or comparison of records sees a companion.
package companion

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/value"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Type is what a companion holds. The words are those for the types of a profile's fields.
type Type string

// The types.
const (
	Money    Type = "money"
	Currency Type = "currency"
	Date     Type = "date"
	DateTime Type = "datetime"
)

// A Companion is a column that repeats another in a typed form.
type Companion struct {
	Name string
	Of   string // the column that it repeats
	Type Type
}

// A Set is the companions of one list. The zero value has none.
type Set struct {
	Companions []Companion
	convention value.Convention
	currencies headingCurrencies
	known      map[conversion]string // see [Set.convert]
}

// headingCurrencies holds the currencies that a table states once, above a column, by the columns' names.
type headingCurrencies map[string]string

// complete returns a column's text as a person reads it: 12.50 under "Fee (€)" is "12.50 €".
func (h headingCurrencies) complete(column, text string) string {
	if currency := h[column]; currency != "" && len(text) <= maxTextBytes && value.ParseLonePrice(text).Form == value.BareNumber {
		return text + " " + currency
	}
	return text
}

// A conversion is a text, and the type that it is to be read as.
type conversion struct {
	text string
	to   Type
}

// maxKnown bounds the memory for the conversions that a [Set] remembers.
const maxKnown = 10_000

// Add returns a record's fields with each companion right after its column. The companion of a value that cannot be
// read for certain is null. A field of the record's own is never replaced.
func (s Set) Add(r record.Record) string {
	if len(s.Companions) == 0 {
		return r.Fields
	}
	const companionBytes = 48 // room for a name and a value, so that most rows need one allocation
	row, copied := make([]byte, 0, len(r.Fields)+companionBytes*len(s.Companions)), 0
	object, card := gjson.Parse(r.Fields), &markup{html: r.Raw.HTML}
	var taken []string
	type cell struct {
		column string
		value  gjson.Result
	}
	var cells []cell
	for name, v := range object.ForEach {
		if slices.ContainsFunc(s.Companions, func(c Companion) bool { return c.Name == name.Str }) {
			taken = append(taken, name.Str)
		} else if slices.ContainsFunc(s.Companions, func(c Companion) bool { return c.Of == name.Str }) {
			cells = append(cells, cell{name.Str, v})
		}
	}
	for _, cell := range cells {
		end := cell.value.Index + len(cell.value.Raw)
		row, copied = append(row, r.Fields[copied:end]...), end
		text := reading{text: s.currencies.complete(cell.column, cell.value.Str), card: card, convention: s.convention}
		for _, c := range s.Companions {
			if c.Of == cell.column && !slices.Contains(taken, c.Name) {
				row = append(jsonpath.AppendQuoted(append(row, ','), c.Name), ':')
				row = append(row, s.convert(&text, c.Type)...)
			}
		}
	}
	return string(append(row, r.Fields[copied:]...))
}

// convert is [reading.as], but reads a text only once if no markup has a say in its meaning. A long list repeats few
// prices and dates, and reading one takes about as long as the rest of publishing its record.
func (s Set) convert(r *reading, to Type) string {
	if len(r.text) > maxTextBytes || r.card.mayHaveAttributes() {
		return r.as(to)
	}
	converted, isKnown := s.known[conversion{r.text, to}]
	if isKnown {
		return converted
	}
	converted = r.as(to)
	if len(s.known) < maxKnown {
		s.known[conversion{strings.Clone(r.text), to}] = converted // without the clone, the text keeps its whole batch in memory
	}
	return converted
}

const null = "null"

// A reading is one text of a record, with all that helps to read it.
type reading struct {
	text       string
	card       *markup
	convention value.Convention
	parsed     *value.LonePrice // nil until it is needed
}

// as returns the text as a JSON value of a type, or null.
func (r *reading) as(t Type) string {
	switch t {
	case Money:
		if amount, ok := r.convention.Amount(r.price(), r.attributes); ok {
			return amount.String()
		}
	case Currency:
		if code := r.convention.Currency(r.price(), r.card.currencies); code != "" {
			return jsonpath.Quote(code)
		}
	case Date, DateTime:
		if moment, ok := r.date(); ok {
			return jsonpath.Quote(moment.ISO(t == DateTime))
		}
	}
	return null
}

func (r *reading) price() value.LonePrice {
	if r.parsed == nil {
		r.parsed = new(value.ParseLonePrice(r.text))
	}
	return *r.parsed
}

func (r *reading) date() (value.Moment, bool) { return r.convention.Date(r.text, r.attributes) }

func (r *reading) attributes() []string { return r.card.attributesOf(r.text) }
