package suggest

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/value"
)

// onCard returns the field with the shortest selector that gives what was found under a name.
func (s *seen) onCard(name string) (transform.Field, bool) {
	found := make([]gjson.Result, len(s.raws))
	for i, raw := range s.raws {
		found[i] = gjson.Get(raw.Card, gjson.Escape(name))
	}
	at := slices.IndexFunc(found, gjson.Result.Exists)
	for _, field := range candidates(s.raws[at], found[at].Array()[0].Str) {
		field.Name, field.All = name, slices.ContainsFunc(found, gjson.Result.IsArray)
		values, _ := s.read(field)
		agreeing := 0
		for i, v := range values {
			if slices.EqualFunc(v.Array(), found[i].Array(), func(got, want gjson.Result) bool { return strings.Contains(got.Str, value.Clean(want.Str)) }) {
				agreeing++
			}
		}
		if record.NearlyAll(agreeing, len(values)) {
			if field.Type == "" && !field.All {
				field.Type = s.typeOf(field)
			}
			return field, true
		}
	}
	return transform.Field{}, false
}

// candidates returns fields for the innermost elements of a card that show a text, or lead to that address.
func candidates(raw record.Raw, text string) (fields []transform.Field) {
	page, err := dom.ParseFragment(raw.HTML, raw.Base)
	if err != nil {
		return nil
	}
	card := page.Root().FirstChild
	shows := func(n *html.Node) bool { return strings.Contains(dom.Text(n), text) }
	for n := range dom.Elements(page.Root()) {
		var field transform.Field
		if address := cards.AddressOf(n); address != "" && page.Resolve(address) != nil && page.Resolve(address).String() == text {
			field.Type = transform.URL
		} else if !shows(n) || slices.ContainsFunc(slices.Collect(dom.Children(n)), shows) {
			continue
		}
		for _, selector := range cards.SelectorsWithin(card, n) {
			field.CSS = selector
			fields = append(fields, field)
		}
	}
	return fields
}
