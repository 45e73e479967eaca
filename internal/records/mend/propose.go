package mend

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/selector"
	"github.com/pagedrain/pagedrain/internal/records/suggest"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/value"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// proposals returns the readings of other ways to write a field, in groups. The first group is in the field's own
// style, and in each the sturdiest way comes first. A proposal keeps the field's regex, map, type and limits.
func (b *bench) proposals(s *subject) (groups [][]reading) {
	switch {
	case s.JSON != "":
		return [][]reading{b.byPath(s)}
	case s.Place != "":
		groups = [][]reading{b.byPlace(s), b.byCSS(s, s.Attr)}
	case s.Above != "":
		groups = [][]reading{b.byHeading(s), b.byCSS(s, s.Attr)}
	default:
		groups = [][]reading{b.byCSS(s, s.Attr), b.byPlace(s)}
	}
	for _, attribute := range b.otherAttributes(s) {
		groups = append(groups, b.byCSS(s, attribute))
	}
	return groups
}

// maxExamples is how many samples proposals are derived from. All the others check them.
const maxExamples = 6

// derive gathers the readings of the ways that propose finds on a few samples. It goes on to a further sample
// only if no way so far gives the value there, as on a card with other markup.
func (b *bench) derive(s *subject, propose func(sample int) []transform.Field) (readings []reading) {
	tried, used := map[source]bool{}, 0
	for _, i := range s.examples() {
		isGiven := slices.ContainsFunc(readings, func(r reading) bool { return r.values[i] == s.stored[i].text })
		if isGiven && used > 1 || used == maxExamples {
			continue
		}
		fields := propose(i)
		used += min(len(fields), 1)
		for _, field := range fields {
			if key := sourceOf(field); !tried[key] {
				tried[key] = true
				if b.gives(s, field, i) {
					readings = append(readings, b.read(s, field))
				}
			}
		}
	}
	return readings
}

// gives reports whether a way of writing a field gives the stored value on a sample, or a part of a stored array.
func (b *bench) gives(s *subject, field transform.Field, sample int) bool {
	trial, ok := b.rules.Trial(field)
	if !ok {
		return false
	}
	json, _ := trial.Read(b.probes[sample], b.scheme)
	return s.stored[sample].holds(s.comparable(json))
}

// holds reports whether a text is the stored value, or some of its elements.
func (w want) holds(text string) bool {
	return text != "" && strings.Contains(elementSeparator+w.text+elementSeparator, elementSeparator+text+elementSeparator)
}

func (b *bench) byPath(s *subject) []reading {
	return b.derive(s, func(sample int) (fields []transform.Field) {
		jsonpath.Walk(b.probes[sample].Object, func(path jsonpath.Path, _ gjson.Result) bool {
			field := s.sourceless()
			if every := arrayIndex.ReplaceAllString(string(path), "[*]"); s.All {
				field.JSON = jsonpath.Path(every)
				fields = append(fields, field)
			}
			field.JSON = path
			fields = append(fields, field)
			return true
		})
		return slices.DeleteFunc(fields, func(field transform.Field) bool { return !b.gives(s, field, sample) })
	})
}

var arrayIndex = regexp.MustCompile(`\[\d+\]`)

// byPlace proposes the values that a run without fields finds on today's cards. Those cards may be split otherwise
// than before, so it also proposes the text of each element that has the stored value in it.
func (b *bench) byPlace(s *subject) (readings []reading) {
	if b.layout.Card == "" {
		return nil
	}
	if b.ways == nil {
		b.ways = suggest.Ways(b.layout, b.raws)
	}
	for _, way := range b.ways {
		field := s.sourceless()
		field.CSS, field.Place = way.CSS, way.Place
		readings = append(readings, b.read(s, field))
	}
	return append(readings, b.derive(s, func(sample int) (fields []transform.Field) {
		probe := b.probes[sample]
		for n := range dom.Elements(probe.Root) {
			for _, place := range placesAt(probe.Page(), n, s.stored[sample].text) {
				field := s.sourceless()
				field.Place = place
				fields = append(fields, selecting(field, n, probe.Root)...)
			}
		}
		return fields
	})...)
}

// placesAt returns the places that start at an element, and may have a stored text or the first of an array's.
func placesAt(page *dom.Page, n *html.Node, stored string) (places []string) {
	stored, _, _ = strings.Cut(stored, elementSeparator)
	hasText := func(n *html.Node) bool { return strings.Contains(value.Clean(dom.Text(n)), stored) }
	if hasText(n) && !slices.ContainsFunc(slices.Collect(dom.Children(n)), hasText) {
		places = append(places, ":scope")
	}
	for place, isThere := range map[string]bool{
		":scope@href": leadsTo(page, dom.Attr(n, "href"), stored), ":scope@src": leadsTo(page, dom.Image(n), stored),
		":scope@title": value.Clean(dom.Attr(n, "title")) == stored, ":scope@alt": value.Clean(dom.Attr(n, "alt")) == stored,
	} {
		if isThere {
			places = append(places, place)
		}
	}
	slices.Sort(places)
	return places
}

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
