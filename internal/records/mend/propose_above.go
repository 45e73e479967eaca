package mend

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/selector"
	"github.com/pagedrain/pagedrain/internal/records/transform"
)

// byHeading proposes the elements before the cards that have a field's values.
func (b *bench) byHeading(s *subject) (readings []reading) {
	for _, heading := range b.headings {
		field := s.sourceless()
		field.Above, field.Attr = heading, s.Attr
		readings = append(readings, b.read(s, field))
	}
	return readings
}

// maxHeadings bounds the selectors for above, since each card carries its match for every one of them.
const maxHeadings = 30

// headingsFor returns the selectors of the elements outside the cards that have a value of a field with above.
func (x *Index) headingsFor(list List, fields []transform.Field) (headings []string) {
	for _, field := range fields {
		if field.Above == "" {
			continue
		}
		trial, _ := x.rules.Trial(field)
		var found []string
		for i, page := range list.pages {
			var elements []*html.Node
			for n := range dom.Elements(page.Root()) {
				text := comparableForm(trial.ReadElement(page, n, x.fetched))
				hasCard := slices.ContainsFunc(list.cards[i], func(card *html.Node) bool { return contains(card, n) || contains(n, card) })
				if text != "" && !hasCard && len(elements) < maxElements && list.hasHad(field, text) {
					elements = append(elements, n)
				}
			}
			for _, way := range selectingAny(field, elements, page.Root()) {
				if len(found) < maxHeadings && !slices.Contains(found, way.CSS) && !selector.GoesByPosition(way.CSS) {
					found = append(found, way.CSS)
				}
			}
		}
		headings = append(headings, found...)
	}
	return headings
}

// hasHad reports whether one of the list's stored records has or had a value in a field.
func (l List) hasHad(field transform.Field, text string) bool {
	return slices.ContainsFunc(l.Known, func(known *Known) bool {
		if known == nil {
			return false
		}
		stored, _ := known.before(latest, field.Name)
		replaced := func(c Change) bool { return c.Field == field.Name && comparableForm(c.Old) == text }
		return comparableForm(stored) == text || slices.ContainsFunc(known.Changes, replaced)
	})
}
