package transform

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/bind"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/value"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// A cardColumn is a value that the cards show and that the API's objects lack at their top level, such as the link,
// or a price that the API gives in cents. If the profile has no fields, it is added to each object to make the row.
type cardColumn struct {
	name    string
	formula *bind.Formula
	isPrice bool
	// encode returns the column's JSON for the texts that the formula gives, or "" for no value.
	encode func(texts []string) string
	// textsOn stands in for the formula where a record came only as a card; see [cardField].
	textsOn func(card string) []string
}

// cardColumns is what follows from one set of samples.
type cardColumns struct {
	list        string // the address that the samples are from
	added       []cardColumn
	onlyOnCards []string // the card's fields that nothing in the objects gives
}

func (rs *Rules) cardColumnsFor(samples *Samples) cardColumns {
	if rs.HasFields() || samples == nil || len(samples.Pairs) == 0 {
		return cardColumns{}
	}
	rs.mu.Lock()
	defer rs.mu.Unlock()
	columns, known := rs.columns[samples]
	if !known {
		columns = rs.findCardColumns(samples)
		if rs.columns == nil {
			rs.columns = map[*Samples]cardColumns{}
		}
		rs.columns[samples] = columns
	}
	return columns
}

// OnlyOnCards returns the names of the cards' fields that rows made of the API's objects will lack.
// There are none if the profile says what a row holds. samples may be nil.
func (rs *Rules) OnlyOnCards(samples *Samples) []string {
	return rs.cardColumnsFor(samples).onlyOnCards
}

// LostCardColumn returns the name of a card's value that followed from every sample's object, and follows from none of
// these records, as when the API has renamed the field that it came from. It returns "" if there is none.
func (rs *Rules) LostCardColumn(samples *Samples, address string, records []record.Record) string {
	if len(records) < minBatchToMiss {
		return ""
	}
	for _, c := range rs.cardColumnsFor(samples).at(address) {
		isLacking := func(raw record.Raw) bool {
			texts, known := c.texts(raw, gjson.Parse(raw.JSON))
			return !known || c.encode(texts) == ""
		}
		isInRow := func(r record.Record) bool { return gjson.Get(r.Fields, gjson.Escape(c.name)).Exists() }
		if !slices.ContainsFunc(records, isInRow) && !slices.ContainsFunc(samples.Pairs, isLacking) {
			return c.name
		}
	}
	return ""
}

// at returns the columns for the list at an address, which may use the plan of another list. Samples from /teas
// may have taught the link /teas/{id}, which would be wrong for /coffees. Samples from /us have taught a currency,
// which may be wrong for /uk. Such a column has no formula there.
func (cs cardColumns) at(address string) []cardColumn {
	own := wordsOf(address)
	foreign := slices.DeleteFunc(wordsOf(cs.list), func(word string) bool { return slices.Contains(own, word) })
	columns := slices.Clone(cs.added)
	for i, c := range columns {
		if slices.ContainsFunc(foreign, c.formula.HasFixedWord) || c.isPrice && slices.ContainsFunc(foreign, mayNameMarket) {
			columns[i].formula = nil
		}
	}
	return columns
}

// mayNameMarket reports whether a word of an address may be the code of a country, a language or a currency.
func mayNameMarket(word string) bool {
	_, notCurrency := value.Locale{}.Currency(strings.ToUpper(word))
	return notCurrency == nil || len(word) == len("uk") && !strings.ContainsFunc(word, unicode.IsDigit)
}

func wordsOf(address string) []string {
	return strings.FieldsFunc(address, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// addCardColumns adds the card's values after the fields of the API's object. A value that cannot be told is
// left out, and is a flaw of the record.
func (rd *Reader) addCardColumns(r *record.Record) {
	if len(rd.added) == 0 {
		return
	}
	object := gjson.Parse(r.Fields)
	opening, isObject := strings.CutSuffix(strings.TrimSpace(r.Fields), "}")
	if !isObject {
		return
	}
	const columnBytes = 96 // room for a name and a link, so that most rows need one allocation
	row := append(make([]byte, 0, len(opening)+columnBytes*len(rd.added)), strings.TrimSpace(opening)...)
	for _, c := range rd.added {
		if jsonpath.HasKey(object, c.name) { // no sample had this field, but it keeps its name
			continue
		}
		texts, known := c.texts(r.Raw, object)
		if !known {
			r.Flaws = append(r.Flaws, record.Flaw{Field: c.name, Problem: "the cards that were seen do not tell it for every record", Text: "that of " + r.Key})
		} else if encoded := c.encode(texts); encoded != "" {
			if len(row) > len("{") {
				row = append(row, ',')
			}
			row = append(append(jsonpath.AppendQuoted(row, c.name), ':'), encoded...)
		}
	}
	r.Fields = string(append(row, '}'))
}

// texts returns what a record shows in the column: by its card if it came as one, and else by the formula.
func (c cardColumn) texts(raw record.Raw, object gjson.Result) (_ []string, known bool) {
	if raw.JSON == "" {
		return c.textsOn(raw.Card), true
	}
	if c.formula == nil {
		return nil, false
	}
	texts, err := show(c.formula, raw, object)
	return texts, err == nil
}

// encodeTexts returns an encoder of one text, or of an array of them.
func encodeTexts(asArray bool, convert func(string) string) func([]string) string {
	return func(texts []string) string {
		var quoted []string
		for _, text := range texts {
			if text = convert(text); text != "" {
				quoted = append(quoted, jsonpath.Quote(text))
			}
		}
		if asArray && len(quoted) > 0 {
			return "[" + strings.Join(quoted, ",") + "]"
		}
		return cmp.Or(quoted...)
	}
}
