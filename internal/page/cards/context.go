package cards

import (
	"maps"
	"slices"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// Context is what stands around a card on its page, and may be part of its record. For a served page,
// [Layout.AssembleAll] gathers it. In Chrome a script does, since cards are handed over one by one.
type Context struct {
	// Before and After are the card's siblings up to the cards on either side, in document order.
	Before, After []*html.Node
	// Spanning holds the cells that reach down into the card from the table rows above, by their first column.
	Spanning map[int]*html.Node
	Above    Above
}

// ParseContext returns the context whose nodes have the given markup.
func ParseContext(before, after string, spanning map[int]string, above Above) Context {
	context := Context{Before: nodesIn(before), After: nodesIn(after), Spanning: map[int]*html.Node{}, Above: above}
	for column, markup := range spanning {
		if cell := firstNodeIn(markup); cell != nil {
			context.Spanning[column] = cell
		}
	}
	return context
}

// Above holds the markup of the nearest match before a card, for each of [Layout.SelectorsAbove] that has one.
type Above map[string]string

// Or returns the matches, with the earlier ones for the selectors that have none. A heading still holds
// when the next batch begins without it.
func (a Above) Or(earlier Above) Above {
	if len(earlier) == 0 {
		return a
	}
	merged := maps.Clone(earlier)
	maps.Copy(merged, a)
	return merged
}

// SelectorsAbove returns the selectors whose nearest match before a card belongs to its record.
func (l *Layout) SelectorsAbove() []string {
	if l.Group == "" {
		return l.Above
	}
	return append(slices.Clip(l.Above), l.Group)
}

// ReadsSiblings reports whether the layout's records go on beside their cards.
func (l *Layout) ReadsSiblings() bool { return len(l.Rest) > 0 || l.Line != "" }

// withOutsideOf returns the layout with what the samples show to belong to a record outside its card.
func (l Layout) withOutsideOf(samples []*html.Node) Layout {
	if len(samples) == 0 {
		return l
	}
	holdsCard := withAncestors(samples)
	if l.Line = lineKindOf(samples, holdsCard); l.Line == "" {
		l.Rest = shapes{}.restKinds(samples, holdsCard)
	}
	l.Group = groupSelector(samples, holdsCard, setOf(l.restOfAll(samples)))
	return l
}

// restOfAll returns the elements that continue the cards.
func (l Layout) restOfAll(cards []*html.Node) (rest []*html.Node) {
	if len(l.Rest) == 0 {
		return nil
	}
	s, holdsCard := shapes{}, withAncestors(cards)
	for _, card := range cards {
		rest = append(rest, s.restOf(card, siblingsAfter(card, holdsCard), l.Rest)...)
	}
	return rest
}

// withOutsideAs returns the layout with the outside parts that a stored one reads. Today's first page may show none
// of them, as when it has a single group.
func (l Layout) withOutsideAs(stored Layout) Layout {
	if !stored.assembles() || stored.ReadsSiblings() {
		l.Rest, l.Line = stored.Rest, stored.Line
	}
	if !stored.assembles() || l.Group == "" {
		l.Group = stored.Group
	}
	return l
}

// AssembleAll is [Layout.Assemble] for the cards of one page or fragment, in document order. It takes what was above
// the last card of the batch before, and returns the same for the next batch.
func (l *Layout) AssembleAll(cards []*html.Node, earlier Above) (records []*html.Node, last Above) {
	if len(cards) == 0 {
		return nil, earlier
	}
	above, table := matchesAbove(cards, l.SelectorsAbove()), grid{}
	var holdsCard map[*html.Node]bool
	if l.ReadsSiblings() {
		holdsCard = withAncestors(cards)
	}
	for _, card := range cards {
		last = above[card].Or(earlier)
		context := Context{Above: last, Spanning: table.reachingInto(card)}
		if l.ReadsSiblings() {
			context.Before, context.After = siblingsBefore(card, holdsCard), siblingsAfter(card, holdsCard)
		}
		records = append(records, l.Assemble(card, context))
	}
	return records, last
}

// maxSiblings is how many nodes on either side of a card may belong to its record. The script in Chrome has the same limit.
const maxSiblings = 100

func siblingsAfter(card *html.Node, holdsCard map[*html.Node]bool) (nodes []*html.Node) {
	for n := card.NextSibling; n != nil && !holdsCard[n] && len(nodes) < maxSiblings; n = n.NextSibling {
		nodes = append(nodes, n)
	}
	return nodes
}

func siblingsBefore(card *html.Node, holdsCard map[*html.Node]bool) (nodes []*html.Node) {
	for n := card.PrevSibling; n != nil && !holdsCard[n] && len(nodes) < maxSiblings; n = n.PrevSibling {
		nodes = append(nodes, n)
	}
	slices.Reverse(nodes)
	return nodes
}

// matchesAbove returns what is above each card.
func matchesAbove(cards []*html.Node, selectors []string) map[*html.Node]Above {
	above := map[*html.Node]Above{}
	for _, selector := range selectors {
		var previous *html.Node
		var markup string
		for i, match := range nearestBefore(cards, selector) {
			if match == nil {
				continue
			}
			if match != previous {
				previous, markup = match, Markup(match)
			}
			above[cards[i]] = Above{selector: markup}.Or(above[cards[i]])
		}
	}
	return above
}

// nearestBefore returns, for each card, the last visible match that ends before the card begins, or nil.
func nearestBefore(cards []*html.Node, selector string) []*html.Node {
	root := closest(cards[0], func(n *html.Node) bool { return n.Parent == nil })
	if cascadia.Query(root, isBody) == nil {
		selector = InFragment(selector)
	}
	matches, err := cascadia.Compile(selector)
	if err != nil { // a profile's selectors are checked when it is loaded
		return nil
	}
	var latest *html.Node
	isCard, before := setOf(cards), map[*html.Node]*html.Node{}
	var visit func(parent *html.Node)
	visit = func(parent *html.Node) {
		for n := range dom.Children(parent) {
			if isCard[n] {
				before[n] = latest
			}
			if visit(n); matches(n) {
				latest = n
			}
		}
	}
	visit(root)
	nearest := make([]*html.Node, len(cards))
	for i, card := range cards {
		nearest[i] = before[card]
	}
	return nearest
}

var isBody = cascadia.MustCompile("body")
