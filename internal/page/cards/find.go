// Package cards finds the lists in a page and takes a record from each card.
// Start with [Find], and take the [List.Layout] of what it found. It is given HTML and never fetches any.
package cards

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/explain/clue"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/region"
)

// List is a group of similar blocks that may be the page's list.
type List struct {
	Selector string
	Cards    []*html.Node
	// Rest are the elements that continue the cards, such as second table rows.
	Rest []*html.Node
	// Clear is set if the cards have several fields and stand in the main content. A list that is not clear
	// may be a menu on a page whose real list has yet to load.
	Clear bool
	// Clues are the reasons for and against the list, and Score is their sum. The scale is that of log odds: a list
	// that scores 1 more than another is about e times as likely. Scores of different pages and frames can be compared.
	Clues clue.List
	Score float64

	named     bool // by the user's selector
	uncertain bool // a clue leaves open which elements belong to the list
}

// Layout returns the way to read the list's cards, on this page and on others.
func (l List) Layout() Layout {
	layout := Learn(l.Selector, l.Cards)
	layout.Alike = !l.named
	return layout
}

// RivalMargin is the difference in score within which another list is nearly as likely as the best one.
const RivalMargin = 1.0

// weakScore is the score below which a group is more often a menu or a few teasers than a list of records.
const weakScore = -1.0

// Weak reports whether the list is doubtful even if the page has no other: little speaks for it, or it may have
// too many or too few cards. Its clues say which.
func (l List) Weak() bool { return !l.named && (l.Score < weakScore || l.uncertain) }

const maxLists = 8

// Find returns the page's lists, likeliest first. No list is part of another. Menus and the like are
// left out, unless the page has nothing better.
func Find(page *dom.Page) []List {
	f := newFinder(page)
	groups := f.groups()
	for _, g := range groups {
		g.clues = f.cluesOf(g)
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(b.clues.Score(), a.clues.Score()) })

	var lists []List
	var taken territory
	for _, g := range groups {
		if len(lists) == maxLists {
			break
		}
		if (len(lists) > 0 && !f.isWorthListing(g, lists[0])) || taken.overlaps(g.cards) {
			continue
		}
		selected := f.selectorFor(g)
		if len(selected.found) == 0 {
			continue
		}
		taken.add(slices.Concat(selected.found, g.allRest()))
		doubts := f.doubtsAbout(g, selected, groups)
		lists = append(lists, List{
			Selector: selected.selector, Cards: selected.found, Rest: g.allRest(), Clear: f.isClear(g),
			Clues: slices.Concat(g.clues, doubts), Score: g.clues.Score(), uncertain: len(doubts) > 0,
		})
	}
	return lists
}

// Candidates is [Find], unless a selector names the card.
func Candidates(page *dom.Page, selector string) []List {
	if selector == "" {
		return Find(page)
	}
	cards, _ := Select(page, selector)
	if len(cards) == 0 {
		return nil
	}
	// The weight lets the frame with the most cards win.
	clues := clue.List{{Name: "named", Weight: math.Log(float64(len(cards))), Text: fmt.Sprintf("the given selector finds %d cards", len(cards))}}
	return []List{{Selector: selector, Cards: cards, Clear: true, Clues: clues, Score: clues.Score(), named: true}}
}

// isWorthListing reports whether a group deserves a mention after the best list.
func (f *finder) isWorthListing(g *group, best List) bool {
	score := g.clues.Score()
	return score >= best.Score-RivalMargin || f.isClear(g) || score >= weakScore && !f.isLinkBoxes(g)
}

func (f *finder) isClear(g *group) bool {
	isSideMatter := g.Declared != 0 || f.namedRegion(g) != 0 || region.IsTeaserHeading(g.heading) && f.isSparse(g)
	isText := f.isBulletPoints(g) || f.isCells(g)
	return len(g.cards) >= minCards && f.isRich(g) && !isSideMatter && !isText
}

// A territory is the part of a page that lists have taken.
type territory struct{ cards, holders map[*html.Node]bool }

func (t *territory) add(cards []*html.Node) {
	if t.cards == nil {
		t.cards, t.holders = map[*html.Node]bool{}, map[*html.Node]bool{}
	}
	maps.Copy(t.cards, setOf(cards))
	maps.Copy(t.holders, withAncestors(cards))
}

// overlaps reports whether any of the elements is a taken card, holds one or is in one.
func (t *territory) overlaps(elements []*html.Node) bool {
	for n := range withAncestors(elements) {
		if t.cards[n] {
			return true
		}
	}
	return slices.ContainsFunc(elements, func(n *html.Node) bool { return t.holders[n] })
}
