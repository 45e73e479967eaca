package cards

import (
	"fmt"
	"slices"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/explain/clue"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/region"
)

// maxOddCards is the share of a list's cards that may be unlike the rest before the list is in doubt.
const maxOddCards = 0.1

// doubtsAbout returns the signs that a list has too many or too few cards. They have no weight,
// since they make no other list likelier.
func (f *finder) doubtsAbout(g *group, selected selection, all []*group) (doubts clue.List) {
	note := func(holds bool, name, text string) {
		if holds {
			doubts = append(doubts, clue.Clue{Name: name, Text: text})
		}
	}
	odd := f.oddShare(selected.found)
	note(odd > maxOddCards, "odd_cards", fmt.Sprintf("%.0f%% of its cards lack most of the fields that the others have", 100*odd))
	note(selected.mistakes > 0, "inexact_selector", fmt.Sprintf("no selector finds just its cards: the best is wrong about %d", selected.mistakes))
	note(slices.ContainsFunc(all, func(other *group) bool { return f.isSameKindElsewhere(other, g) }), "like_cards_elsewhere",
		"cards of the same kind stand elsewhere on the page, and may belong to it")
	note(slices.ContainsFunc(all, g.hasNestedRival), "nested_rival", "larger or smaller blocks in the same place are nearly as likely to be the cards")
	note(len(g.rest) == 0 && f.alternates(selected.found), "rows_between", "most cards are followed by another block, which may hold the rest of the record")
	note(f.mayHoldTeasers(g), "two_sections", "a few of its cards have a heading of their own, and may be another list")
	return doubts
}

// oddShare returns the share of the cards that have at most half of the usual fields.
func (f *finder) oddShare(cards []*html.Node) float64 {
	usual := f.usualFields(cards)
	return share(cards, func(card *html.Node) bool { return 2*countShared(f.of(card).fields, usual) <= len(usual) })
}

// isSameKindElsewhere reports whether another group has cards of g's kind, with nothing to say that they are side matter.
func (f *finder) isSameKindElsewhere(other, g *group) bool {
	sameMarkup := signature(other.cards[0]) == signature(g.cards[0]) && other.Region == g.Region
	if other == g || !sameMarkup || region.IsTeaserHeading(other.heading) {
		return false
	}
	var own territory
	own.add(g.cards)
	return !own.overlaps(other.cards) && likeness(f.usualFields(other.cards), f.usualFields(g.cards)) >= sameKind
}

// hasNestedRival reports whether another group cuts the same part of the page into many more or fewer records.
func (g *group) hasNestedRival(other *group) bool {
	isNested := other.outer == g && !other.isWrapped() || g.outer == other && !g.isWrapped()
	return isNested && other.clues.Score() >= g.clues.Score()-RivalMargin
}

// alternates reports whether the cards take turns with other blocks of text, as when each record takes two rows.
func (f *finder) alternates(cards []*html.Node) bool {
	holdsCard := withAncestors(cards)
	return most(cards, func(card *html.Node) bool {
		for next := card.NextSibling; next != nil && !holdsCard[next]; next = next.NextSibling {
			if next.Type == html.ElementNode && !dom.HidesItself(next) && f.of(next).text > 0 && !isHeading(next) {
				return true
			}
		}
		return false
	})
}

// mayHoldTeasers reports whether a list is one long section and one short one, whose heading does not say which it is.
func (f *finder) mayHoldTeasers(g *group) bool {
	sections := runsOf(g.cards, withAncestors(g.cards))
	if len(sections) != 2 || sections[1].heading == nil {
		return false
	}
	short := slices.MinFunc(sections, byLength)
	return len(short.members) <= min(maxVisibleTeasers, len(g.cards)/3) && short.heading != nil && !groupTitle.MatchString(short.title())
}
