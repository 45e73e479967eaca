package mend

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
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
