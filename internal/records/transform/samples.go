package transform

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/records/bind"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/value"
)

// Samples are records that discovery saw both as a card and as the API's object. They are stored in place of the
// formulas that follow from them, so that a field which is added to the profile later needs no request.
type Samples struct {
	Address string       `json:"address"`        // of the page or frame that showed the cards
	List    string       `json:"list,omitempty"` // the list's address, before any redirect; older samples lack it
	Seen    time.Time    `json:"seen"`
	Pairs   []record.Raw `json:"pairs"`
	// Lookups are the names for codes that the page fetched, by the card's field that shows those names.
	Lookups map[string]*bind.Lookup `json:"lookups,omitempty"`
}

// formulasFor returns the formula for each field on the card, or nil for a field that the samples show none for.
func (rs *Rules) formulasFor(samples *Samples) map[*rule]*bind.Formula {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if formulas, known := rs.formulas[samples]; known || samples == nil || len(samples.Pairs) == 0 {
		return formulas
	}
	var page *dom.Page // ends as that of the first sample
	opened := make([]*cards.Card, len(samples.Pairs))
	for i, pair := range slices.Backward(samples.Pairs) {
		page, opened[i] = rs.open(pair)
	}
	formulas := map[*rule]*bind.Formula{}
	for _, r := range rs.list {
		if r.onCard() {
			formulas[r] = r.findFormula(samples, opened, origin{page, samples.Seen})
		}
	}
	if rs.formulas == nil {
		rs.formulas = map[*Samples]map[*rule]*bind.Formula{}
	}
	rs.formulas[samples] = formulas
	return formulas
}

func (r *rule) findFormula(samples *Samples, opened []*cards.Card, o origin) *bind.Formula {
	field := bind.Field{Price: r.Type == Money, Value: func(texts []string) string {
		values, _ := r.values(asInputs(texts), o)
		return strings.Join(values, ",")
	}}
	if r.Type.readsMarkup() && r.Attr == "" {
		field.CleanMarkup = r.markupCleaner(r.firstMatch(opened))
	}
	var seen []bind.Sample
	for i, pair := range samples.Pairs {
		shown := r.shown(opened[i])
		seen = append(seen, bind.Sample{Object: gjson.Parse(pair.JSON), Shown: shown})
		field.Price = field.Price || r.Type != Currency && len(shown) > 0 && value.IsPrice(shown[0])
	}
	field.Lookup = samples.lookupFor(seen)
	return bind.Find(seen, field)
}

// firstMatch returns the field's element on the first card that has one, or nil.
func (r *rule) firstMatch(opened []*cards.Card) *html.Node {
	for _, card := range opened {
		if matches := card.Select(r.selector); len(matches) > 0 {
			return matches[0].Node
		}
	}
	return nil
}

// CheckDerivable returns nil if every field on the card can be derived from the API's object. Otherwise its error
// names the fields that cannot, and has the cause [cause.Field].
func (rs *Rules) CheckDerivable(samples *Samples) error {
	var names []string
	for _, r := range rs.list {
		if r.onCard() && rs.formulasFor(samples)[r] == nil {
			names = append(names, r.Name)
		}
	}
	switch len(names) {
	case 0:
		return nil
	case 1:
		return needsCards("nothing in the API's object gives what the cards show for the field %s", names[0])
	}
	return needsCards("nothing in the API's object gives what the cards show for the fields %s", strings.Join(names, ", "))
}
