package mend

import (
	"cmp"
	"slices"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/selector"
	"github.com/pagedrain/pagedrain/internal/records/suggest"
)

// cardSelectors returns the selectors that may find the stored records, the likeliest first: those of the lists that
// discovery finds, and then those of the elements around the stored values. They come from the page that has most.
func (x *Index) cardSelectors(pages []*dom.Page) (selectors []string) {
	if len(pages) == 0 {
		return nil
	}
	page := slices.MaxFunc(pages, func(a, b *dom.Page) int { return len(x.shownIn(a, a.Root())) - len(x.shownIn(b, b.Root())) })
	for _, list := range cards.Find(page) {
		selectors = append(selectors, suggest.Card(page, list.Selector))
	}
	var proposals []selector.Candidate
	for _, n := range x.elementsAroundRecords(page) {
		proposals = append(proposals, selector.Proposals(n, page.Root())...)
	}
	slices.SortStableFunc(proposals, func(a, b selector.Candidate) int { return cmp.Compare(a.Risk, b.Risk) })
	var selections [][]*html.Node
	for _, proposal := range proposals {
		if selector.GoesByPosition(proposal.CSS) || len(selections) == maxCardProposals {
			continue
		}
		found := page.Find(proposal.CSS).Nodes
		if len(found) > 1 && !slices.ContainsFunc(selections, func(other []*html.Node) bool { return slices.Equal(found, other) }) {
			selectors, selections = append(selectors, proposal.CSS), append(selections, found)
		}
	}
	return selectors
}

// These bound the search for a card's selector.
const (
	maxCardProposals = 24
	exampleRecords   = 3
	maxCardLevels    = 3 // a card may be wrapped, and have all its content in one child
)

// elementsAroundRecords returns, for a few stored records, the outermost elements that show that record and no other.
func (x *Index) elementsAroundRecords(page *dom.Page) (elements []*html.Node) {
	levels := map[*html.Node]int{}
	examples := 0
	for n := range dom.Elements(page.Root()) {
		level, isInRecord := levels[n.Parent]
		switch {
		case isInRecord:
			levels[n] = level + 1
			if level+1 < maxCardLevels && len(x.shownIn(page, n)) == len(x.shownIn(page, n.Parent)) {
				elements = append(elements, n)
			}
		case examples < exampleRecords && x.showsOneRecord(page, n):
			levels[n], elements = 0, append(elements, n)
			examples++
		}
	}
	return elements
}

// showsOneRecord reports whether an element shows most of one stored record, and not much of any other.
func (x *Index) showsOneRecord(page *dom.Page, n *html.Node) bool {
	shown := x.shownIn(page, n)
	first, _ := x.match([][]string{shown})
	if first[0] == nil {
		return false
	}
	own := x.valuesOf(first[0].Fields, first[0].Changes)
	second, _ := x.match([][]string{slices.DeleteFunc(shown, func(text string) bool { return slices.Contains(own, text) })})
	return second[0] == nil
}
