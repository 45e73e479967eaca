package cards

import (
	"maps"
	"slices"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/labels"
	"github.com/pagedrain/pagedrain/internal/page/region"
)

// The rest of a record is the siblings that continue its card: a table's second row, the dd of a dt, or the
// paragraphs under a heading.

// runningText are the elements of which any number may continue a title.
var runningText = dom.Set("p dd blockquote ul ol pre")

// isTitle reports whether an element is there to name what follows it.
func isTitle(n *html.Node) bool { return headings[n.Data] || n.Data == "dt" }

// maxRestOfKind is how often one kind of sibling may continue a card. More of them are a list under a heading.
const maxRestOfKind = 3

// restKinds returns the [Layout.Rest] of cards.
func (s shapes) restKinds(cards []*html.Node, holdsCard map[*html.Node]bool) (kinds []string) {
	if len(cards) < minCards {
		return nil
	}
	followers := map[string][][]*html.Node{} // for each kind, its elements after each card that has some
	for _, card := range cards {
		byKind := map[string][]*html.Node{}
		for _, n := range s.followers(card, siblingsAfter(card, holdsCard)) {
			byKind[signature(n)] = append(byKind[signature(n)], n)
		}
		for kind, elements := range byKind {
			followers[kind] = append(followers[kind], elements)
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(followers)) {
		runs := followers[kind]
		if !s.continuesCards(runs, cards) {
			continue
		}
		if s.areRecordsUnder(runs, cards) {
			return nil
		}
		// What follows the last card may be the list's footer, so it does not count.
		longest := slices.MaxFunc(runs[:len(runs)-1], func(a, b []*html.Node) int { return len(a) - len(b) })
		kinds = append(kinds, slices.Repeat([]string{kind}, min(len(longest), maxRestOfKind))...)
	}
	return kinds
}

// continuesCards reports whether the siblings of one kind, which follow some of the cards, are parts of their records.
func (s shapes) continuesCards(runs [][]*html.Node, cards []*html.Node) bool {
	first, last := runs[0][0], cards[len(cards)-1]
	// What stands before the first card too, and not after the last one, belongs to the cards below it.
	before := previousElement(cards[0])
	opensList := before != nil && signature(before) == signature(first) && !namesColumns(before) && s.mayContinue(before, cards[0])
	closesList := previousElement(runs[len(runs)-1][0]) == last
	if len(runs) < 2 || opensList && !closesList && !isTitle(last) {
		return false
	}
	all := slices.Concat(runs...)
	if 2*len(runs) > len(cards) {
		// One text after every card, such as "Back to top", is no data.
		return slices.ContainsFunc(all, func(n *html.Node) bool { return s.of(n).content != s.of(first).content })
	}
	return most(all, isNote) && !most(all, looksLikeGroupHeading)
}

// areRecordsUnder reports whether the siblings of one kind are the real records, and the cards only their headings.
func (s shapes) areRecordsUnder(runs [][]*html.Node, cards []*html.Node) bool {
	all := slices.Concat(runs...)
	between := runs[:len(runs)-1]
	varies := slices.ContainsFunc(between, func(run []*html.Node) bool { return len(run) != len(between[0]) || len(run) > maxRestOfKind })
	if varies && !isTitle(cards[0]) && !most(all, isSecondRow) {
		return true
	}
	isLabel := func(n *html.Node) bool { return len(s.of(n).fields) == 1 && len(s.of(n).links) == 0 }
	hasLink := func(n *html.Node) bool { return len(s.of(n).links) > 0 }
	holdsList := func(n *html.Node) bool { return n.Data != "tr" && holdsItems(n) }
	namesGroup := func(n *html.Node) bool { return isLabel(n) && isDayOrLetter(dom.Text(n)) }
	areLinked := most(all, hasLink)
	switch {
	case most(all, holdsList), len(all) >= 2*len(runs) && most(all, func(n *html.Node) bool { return s.of(n).isBareLink() }):
		return true
	case most(cards, namesGroup):
		return varies || areLinked
	}
	return most(cards, isLabel) && varies && (areLinked || !runningText[all[0].Data])
}

// holdsItems reports whether an element is or holds a list or a table, or has several children of one class.
func holdsItems(n *html.Node) bool {
	seen := map[string]bool{}
	for inner := range dom.Elements(n) {
		kind := signature(inner)
		if inner.Data == "li" || inner.Data == "tr" || seen[kind] && kind != inner.Data && !formatting[inner.Data] {
			return true
		}
		seen[kind] = true
	}
	return false
}

// followers returns those of a card's later siblings that may continue it. They end at the first one that cannot.
func (s shapes) followers(card *html.Node, after []*html.Node) (elements []*html.Node) {
	for _, n := range after {
		switch {
		case !isVisibleElement(n):
		case n.Data == "hr" && len(elements) > 0:
			return elements
		case len(s.of(n).fields) == 0 && dom.Text(n) == "": // a spacer
		case s.mayContinue(n, card):
			elements = append(elements, n)
		default:
			return elements
		}
	}
	return elements
}

// mayContinue reports whether a sibling is neither another card nor a heading, an advert or a control of the list.
func (s shapes) mayContinue(n, card *html.Node) bool {
	sh := s.of(n)
	if len(sh.fields) == 0 || sh.saysAdvert || isHeading(n) || region.Of(n).Is(sideMatter) || s.isLookalike(n, card) {
		return false
	}
	return sh.text > maxPagerText || !isPagerRow(n, sh) && !movesList(n) && !labels.SaysNoMore(dom.Text(n))
}

func (s shapes) isLookalike(n, card *html.Node) bool {
	switch {
	case n.Data != card.Data:
		return false
	case n.Data == "tr" && cellCount(card) > 1:
		return !isSecondRow(n) && cellCount(n) == cellCount(card)
	}
	return isTitle(n) || isVariantOf(n, card) || likeness(s.of(n).parts, s.of(card).parts) >= relatedKind
}

// movesList reports whether an element only says "Next", "Previous" or the like, in each of its links.
func movesList(n *html.Node) bool {
	moves := func(text string) bool {
		return slices.Contains([]labels.Meaning{labels.Next, labels.More, labels.Previous, labels.First, labels.Last}, labels.Of(text))
	}
	links := slices.DeleteFunc(slices.Collect(dom.Elements(n)), func(inner *html.Node) bool { return inner.Data != "a" })
	return moves(dom.Text(n)) || len(links) > 1 && share(links, func(link *html.Node) bool { return moves(dom.Text(link)) }) == 1
}

// restOf returns those of a card's later siblings that belong to its record, given the [Layout.Rest].
func (s shapes) restOf(card *html.Node, after []*html.Node, kinds []string) (rest []*html.Node) {
	if len(kinds) == 0 {
		return nil
	}
	unused := slices.Clone(kinds)
	for _, n := range s.followers(card, after) {
		at := slices.Index(unused, signature(n))
		switch {
		case isTitle(card) && runningText[n.Data]:
			rest = append(rest, n)
		case at >= 0:
			rest, unused = append(rest, n), slices.Delete(unused, at, at+1)
		}
	}
	return rest
}
