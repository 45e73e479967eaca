package mend

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/selector"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/value"
)

// byCSS proposes the selectors of the elements that have the stored value, as their text or in an attribute.
func (b *bench) byCSS(s *subject, attribute string) []reading {
	field := s.sourceless()
	field.Attr = attribute
	return b.derive(s, func(sample int) []transform.Field {
		root, elements := b.probes[sample].Root, b.elementsWith(s, field, sample)
		var fields []transform.Field
		if attribute != "" && slices.Contains(elements, root) {
			fields = append(fields, field) // with no selector, attr is that of the card itself
		}
		fields = append(fields, selectingAny(field, elements, root)...)
		if s.Without != "" && attribute == "" {
			fields = append(fields, b.withPartsLeftOut(s, sample)...)
		}
		return fields
	})
}

// maxElements bounds the elements of one sample that selectors are proposed for. A value such as 0 may be in dozens.
const maxElements = 12

// elementsWith returns the elements of a sample that would give a field its stored value, the innermost first.
func (b *bench) elementsWith(s *subject, field transform.Field, sample int) (elements []*html.Node) {
	trial, _ := b.rules.Trial(field)
	probe := b.probes[sample]
	for _, n := range slices.AppendSeq([]*html.Node{probe.Root}, probe.Root.Descendants()) {
		if n.Type == html.ElementNode && s.stored[sample].holds(s.comparable(trial.ReadElement(probe.Page(), n, b.fetched))) {
			elements = append(elements, n)
		}
	}
	// An element around the value may give it too, but only for as long as it has nothing else that the type can read.
	all := slices.Clone(elements)
	elements = slices.DeleteFunc(elements, func(outer *html.Node) bool {
		return slices.ContainsFunc(all, func(inner *html.Node) bool {
			return inner != outer && contains(outer, inner) && dom.Text(inner) != dom.Text(outer)
		})
	})
	slices.Reverse(elements)
	return elements[:min(len(elements), maxElements)]
}

func contains(outer, inner *html.Node) bool {
	return outer == inner || slices.Contains(slices.Collect(inner.Ancestors()), outer)
}

func selecting(field transform.Field, n, root *html.Node) []transform.Field {
	return selectingAny(field, []*html.Node{n}, root)
}

// selectingAny returns a field with each selector for one of some elements, the sturdiest first.
func selectingAny(field transform.Field, elements []*html.Node, root *html.Node) (fields []transform.Field) {
	var proposals []selector.Candidate
	for _, n := range elements {
		proposals = append(proposals, selector.Proposals(n, root)...)
	}
	slices.SortStableFunc(proposals, func(a, b selector.Candidate) int { return cmp.Compare(a.Risk, b.Risk) })
	for _, proposal := range proposals {
		field.CSS = proposal.CSS
		fields = append(fields, field)
	}
	return fields
}

// withPartsLeftOut proposes the elements that have the stored text among other parts, with those parts as without.
func (b *bench) withPartsLeftOut(s *subject, sample int) (fields []transform.Field) {
	stored, root := s.stored[sample].text, b.probes[sample].Root
	for n := range dom.Elements(root) {
		var parts []string
		kept := dom.Without(n, func(part *html.Node) bool {
			isExtra := part.Parent == n && !strings.Contains(stored, value.Clean(dom.Text(part)))
			if isExtra && part.Type == html.ElementNode {
				parts = append(parts, selector.Proposals(part, n)[0].CSS)
			}
			return isExtra && part.Type == html.ElementNode
		})
		if len(parts) > 0 && value.Clean(dom.Text(kept)) == stored {
			for _, without := range []string{s.Without, strings.Join(distinct(parts), ", ")} {
				field := s.sourceless()
				field.Without = without
				fields = append(fields, selecting(field, n, root)...)
			}
		}
	}
	return fields
}

// otherAttributes returns where else a value may be that was in an attribute: in another one, or in the text ("").
func (b *bench) otherAttributes(s *subject) (attributes []string) {
	examples := s.examples()
	if s.Attr == "" || len(examples) == 0 {
		return nil
	}
	root := b.probes[examples[0]].Root
	for _, n := range slices.AppendSeq([]*html.Node{root}, root.Descendants()) {
		for _, attribute := range n.Attr {
			if attribute.Key != s.Attr {
				attributes = append(attributes, attribute.Key)
			}
		}
	}
	return append(distinct(attributes), "")
}
