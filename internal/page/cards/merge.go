package cards

import (
	"maps"
	"slices"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/fields"
)

// MergeStored merges a layout that was just learned from the samples with the site's stored layout, so that the site
// keeps its columns: every place that the stored layout has named keeps its name, its order and the way that it is
// read. Other places are added.
//
// If the page was redesigned, or a table's headings have moved, the stored names would label the wrong values.
// The fresh layout is then returned as it is.
func (l Layout) MergeStored(stored Layout, samples []*html.Node) Layout {
	if l.joinsCardsOf(stored, samples) {
		return l
	}
	merged := l
	merged.Version, merged.Charset = stored.Version, stored.Charset
	merged = merged.withOutsideAs(stored)
	if stored.Version <= 1 {
		fresh, headingAt := learnVersion1(samples)
		if merged.Fields = fresh; !merged.matches(stored, headingAt) {
			return l
		}
		merged.Fields = mergeFields(stored, merged)
		return merged
	}
	samples = merged.drawnSamples(samples)
	if !describe(stored.Fields, samples) {
		return l
	}
	merged.Fields = learnMore(slices.Clip(stored.Fields), samples)
	return merged
}

// joinsCardsOf reports whether the stored layout took for cards what this one reads as the rest of a record,
// such as second rows. The stored fields would then leave those parts unread.
func (l Layout) joinsCardsOf(stored Layout, samples []*html.Node) bool {
	if !l.ReadsSiblings() || l.Card == stored.Card {
		return false
	}
	return !stored.selectsAny(samples) || stored.selectsAny(l.restOfAll(samples))
}

func (l Layout) selectsAny(elements []*html.Node) bool {
	matches, err := cascadia.Compile(l.Card)
	return err == nil && slices.ContainsFunc(elements, matches)
}

// describe reports whether stored fields still read the samples, and no table heading contradicts their names.
func describe(stored []Field, samples []*html.Node) (readsAny bool) {
	table := newTableHeadings()
	for _, sample := range samples[:min(len(samples), rowsToCompare)] {
		cells, _ := fields.Open(sample, stored).Read()
		isNamedBy := map[string]bool{} // for each heading, whether one of the texts under it has its name
		for _, cell := range cells {
			if heading := table.of(cell.Values[0].Element); heading != "" && !cell.Values[0].IsAddress {
				isNamedBy[heading] = isNamedBy[heading] || !contradicts(cell.Name, heading)
			}
		}
		if slices.Contains(slices.Collect(maps.Values(isNamedBy)), false) {
			return false
		}
		readsAny = readsAny || len(cells) > 0
	}
	return readsAny
}
