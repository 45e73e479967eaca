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
)

// Samples are records that discovery saw both as a card and as the API's object. They are stored in place of the
// bindings that follow from them, so that a field which is written later can be bound with no request.
type Samples struct {
	Address string       `json:"address"` // of the list that they are from
	Seen    time.Time    `json:"seen"`
	Pairs   []record.Raw `json:"pairs"`
}

// bindings returns the binding of each field on the card, which is nil where the samples show none.
func (rs *Rules) bindings(samples *Samples) map[*rule]*bind.Binding {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if bound, known := rs.bound[samples]; known || samples == nil || len(samples.Pairs) == 0 {
		return bound
	}
	var page *dom.Page
	roots := make([]*html.Node, len(samples.Pairs))
	for i, pair := range slices.Backward(samples.Pairs) {
		page, roots[i] = parse(pair)
	}
	bound := map[*rule]*bind.Binding{}
	for _, r := range rs.list {
		if r.onCard() {
			bound[r] = r.bind(samples, roots, origin{page, samples.Seen})
		}
	}
	if rs.bound == nil {
		rs.bound = map[*Samples]map[*rule]*bind.Binding{}
	}
	rs.bound[samples] = bound
	return bound
}

func (r *rule) bind(samples *Samples, roots []*html.Node, o origin) *bind.Binding {
	field := bind.Field{Markup: r.Type == HTML && r.Attr == "", Price: r.Type == Money, Value: func(texts []string) string {
		values, _ := r.values(asInputs(texts), o)
		return strings.Join(values, ",")
	}}
	var seen []bind.Sample
	for i, pair := range samples.Pairs {
		shown := r.shown(roots[i])
		seen = append(seen, bind.Sample{Object: gjson.Parse(pair.JSON), Shown: shown})
		field.Price = field.Price || r.Type != Currency && len(shown) > 0 && cards.IsPrice(shown[0])
	}
	return bind.Find(seen, field)
}

// Unbound returns an error that names the fields which only the cards can give, or nil. Its cause is that of [Reader.Read].
func (rs *Rules) Unbound(samples *Samples) error {
	var names []string
	for _, r := range rs.list {
		if r.onCard() && rs.bindings(samples)[r] == nil {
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
