package transform

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/value"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Reader turns the raw records of one list into keyed and typed records.
type Reader struct {
	rules    *Rules
	scheme   record.Scheme
	identify func(string, record.Form) (record.Record, bool)
	samples  *Samples
	page     *dom.Page    // the list's page, which links in the API's objects are relative to
	added    []cardColumn // for a profile without fields: what the cards show beyond the API's objects
}

// Reader returns a reader for the list at an address. samples may be nil.
func (rs *Rules) Reader(address string, scheme record.Scheme, samples *Samples) *Reader {
	added := rs.cardColumnsFor(samples).at(address)
	if samples != nil && len(samples.Pairs) > 0 && samples.Pairs[0].Base != samples.Address {
		address = samples.Pairs[0].Base // the cards are in a frame, or the page has a base element
	}
	return &Reader{rules: rs, scheme: scheme, identify: scheme.Identifier(), samples: samples, page: dom.Blank(address), added: added}
}

// Read returns the records of a batch, and counts those that have their key. An error has the cause [cause.Field],
// and means that only the cards can give a field.
func (rd *Reader) Read(raws []record.Raw, fetched time.Time) (records []record.Record, keyed int, err error) {
	records = make([]record.Record, len(raws))
	derived := map[*rule]int{}
	for i, raw := range raws {
		var row record.Record
		if rd.rules.HasFields() {
			if row, err = rd.row(raw, fetched, derived); err != nil {
				return nil, 0, err
			}
		}
		var hasKey bool
		if records[i], hasKey = rd.withKey(raw, row); hasKey {
			keyed++
		}
	}
	return records, keyed, rd.checkDerived(raws, derived)
}

// withKey makes the record from a row and gives it its key. If the profile has no fields, the row is empty, and the
// record has the fields that were found on the card or in the API's object.
func (rd *Reader) withKey(raw record.Raw, row record.Record) (r record.Record, hasKey bool) {
	found, form := raw.In(rd.scheme.Form)
	if rd.scheme.Form == record.Row {
		if r, hasKey = rd.identify(row.Fields, record.Row); !hasKey {
			r.Key = record.Digest(found)
		}
	} else {
		r, hasKey = rd.identify(found, form)
	}
	r.Raw = raw
	switch {
	case rd.rules.HasFields():
		r.Fields, r.Partial, r.Flaws = row.Fields, row.Partial, row.Flaws
	case form == record.Card:
		r.Fields = cleanTexts(gjson.Parse(r.Fields))
	}
	if form == record.JSON || r.Partial { // a partial record is a card in the shape of the API's object
		rd.addCardColumns(&r)
	}
	if !hasKey && rd.rules.HasKey() && !r.Rejected() {
		r.Flaws = append(r.Flaws, record.Flaw{Field: strings.Join(rd.rules.key, ", "), Problem: "it is the key, and has no value", Rejects: true})
	}
	return r, hasKey
}

// row reads the list's fields. For each field that is derived from the API's object, derived counts the rows with a text.
func (rd *Reader) row(raw record.Raw, fetched time.Time, derived map[*rule]int) (row record.Record, err error) {
	object, o := gjson.Parse(raw.JSON), origin{rd.page, fetched}
	var card *cards.Card
	if raw.HTML != "" {
		o.page, card = rd.rules.open(raw)
	}
	var fields jsonpath.Object
	for _, r := range rd.rules.list {
		var inputs []input
		switch {
		case !r.onCard() && raw.JSON == "":
			row.Partial = true
			continue
		case !r.onCard():
			inputs = r.inObject(object)
		case card != nil:
			inputs = asInputs(r.shown(card))
		default:
			texts, err := rd.derive(r, raw, object)
			if err != nil {
				return row, err
			}
			inputs = asInputs(texts)
			derived[r] += min(len(texts), 1)
		}
		converted, flaw := r.read(inputs, o)
		if r.Place != "" { // a place gives what a run without fields does
			converted = rd.scheme.WithoutSession(converted)
		}
		fields.Add(r.Name, converted)
		if flaw != nil {
			row.Flaws = append(row.Flaws, *flaw)
		}
	}
	row.Fields = fields.String()
	return row, nil
}

// derive returns the texts that the card of an API's object would show for a field.
func (rd *Reader) derive(r *rule, raw record.Raw, object gjson.Result) ([]string, error) {
	formula := rd.rules.formulasFor(rd.samples)[r]
	if formula == nil {
		return nil, rd.rules.CheckDerivable(rd.samples)
	}
	texts, err := show(formula, raw, object)
	if err != nil {
		return nil, needsCards("the field %s cannot be had from the API for every record: %w", r.Name, err)
	}
	return texts, nil
}

// minBatchToMiss is the size of a batch that shows a value to be gone. In a smaller one, all records may lack it by chance.
const minBatchToMiss = 5

// checkDerived notices an API that has moved a value: a whole batch lacks what every sample had.
func (rd *Reader) checkDerived(raws []record.Raw, derived map[*rule]int) error {
	for _, r := range rd.rules.list {
		lacks := func(pair record.Raw) bool {
			texts, _ := rd.derive(r, pair, gjson.Parse(pair.JSON))
			return len(texts) == 0
		}
		count, isDerived := derived[r]
		vanished := isDerived && count == 0 && len(raws) >= minBatchToMiss
		if vanished && !slices.ContainsFunc(rd.samples.Pairs, lacks) {
			return needsCards("the field %s is no longer where the API had it", r.Name)
		}
	}
	return nil
}

func needsCards(format string, args ...any) error {
	return hint.Wrap(cause.Field.Errorf(format, args...), "let pagedrain read the cards in the browser, or give the field's path in the API's object, such as json: $.price")
}

// cleanTexts normalises the texts that were found on a card.
func cleanTexts(v gjson.Result) string {
	switch {
	case v.Type == gjson.String:
		return jsonpath.Quote(value.Clean(v.Str))
	case v.IsArray():
		var elements []string
		for _, element := range v.Array() {
			elements = append(elements, cleanTexts(element))
		}
		return "[" + strings.Join(elements, ",") + "]"
	case v.IsObject():
		var object jsonpath.Object
		v.ForEach(func(name, inner gjson.Result) bool {
			object.Add(name.Str, cleanTexts(inner))
			return true
		})
		return object.String()
	}
	return cmp.Or(v.Raw, null)
}
