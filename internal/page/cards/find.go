// Package cards finds the list in a page and takes a record from each card.
// Start with [Find], and take the [List.Layout] of what it found. It is given HTML and never fetches any.
package cards

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/explain/clue"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/region"
)

// List is a group of similar blocks that may be the page's list.
type List struct {
	Selector string
	Cards    []*html.Node
	// Clear is set if the cards have several fields and stand in the main content. A list that is not clear
	// may be a menu on a page whose real list has yet to load.
	Clear bool
	// Clues are the reasons for and against the list, and Score is their sum. The scale is that of log odds: a list
	// that scores 1 more than another is about e times as likely. Scores of different pages and frames can be compared.
	Clues clue.List
	Score float64

	named bool // by the user's selector
}

// Layout returns the way to read the list's cards, on this page and on others.
func (l List) Layout() Layout {
	layout := Learn(l.Selector, l.Cards)
	layout.Alike = !l.named
	return layout
}

// RivalMargin is the difference in score within which another list is nearly as likely as the best one.
const RivalMargin = 0.5

// Weak reports whether the list is doubtful even if the page has no other.
func (l List) Weak() bool { return !l.Clear }

const maxLists = 8

// Find returns the groups that may be the page's list, likeliest first.
func Find(page *dom.Page) []List {
	var found []group
	shapes := shapes{}
	var visit func(parents []*html.Node, weight float64)
	visit = func(parents []*html.Node, weight float64) {
		for _, c := range shapes.cluster(parents) {
			weight := weight * placeWeight(c.members[0])
			if weight == 0 {
				continue
			}
			if g := shapes.judge(c.members, len(parents), weight); g.score > 0 {
				found = append(found, g)
			}
			visit(c.members, weight)
		}
	}
	visit([]*html.Node{page.Root()}, 1)
	slices.SortStableFunc(found, func(a, b group) int { return cmp.Compare(b.score, a.score) })

	var lists []List
	for _, g := range found {
		overlaps := func(l List) bool { return inside(g.members[0], l.Cards) || inside(l.Cards[0], g.members) }
		if len(lists) == maxLists || slices.ContainsFunc(lists, overlaps) {
			continue
		}
		selector := selectorFor(page, g.members)
		if cards, _ := Select(page, selector); len(cards) > 0 {
			clues := clue.List{{Name: "content", Weight: math.Log(g.score), Text: fmt.Sprintf("it has %d cards of one shape", len(cards))}}
			lists = append(lists, List{Selector: selector, Cards: cards, Clear: g.clear, Clues: clues, Score: clues.Score()})
		}
	}
	return lists
}

// Candidates is [Find], unless a selector names the card.
func Candidates(page *dom.Page, selector string) []List {
	if selector == "" {
		return Find(page)
	}
	if cards, _ := Select(page, selector); len(cards) > 0 {
		clues := clue.List{{Name: "named", Weight: math.Log(float64(len(cards))), Text: "the given selector finds its cards"}}
		return []List{{Selector: selector, Cards: cards, Clear: true, Clues: clues, Score: clues.Score(), named: true}}
	}
	return nil
}

// Select returns the cards that a selector finds: those that show something, and are not inside another.
func Select(page *dom.Page, selector string) ([]*html.Node, error) {
	matcher, err := cascadia.Compile(selector)
	if err != nil {
		return nil, fmt.Errorf("the selector %q cannot be read: %w", selector, err)
	}
	var cards []*html.Node
	var visit func(*html.Node)
	visit = func(parent *html.Node) {
		for child := range dom.Children(parent) {
			if !matcher.Match(child) {
				visit(child)
			} else if len(valuesOf(child)) > 0 {
				cards = append(cards, child)
			}
		}
	}
	visit(page.Root())
	return cards, nil
}

func inside(n *html.Node, cards []*html.Node) bool {
	for ; n != nil; n = n.Parent {
		if slices.Contains(cards, n) {
			return true
		}
	}
	return false
}

var (
	holdsNoList = dom.Set("select svg button thead tfoot pre code")
	mainContent = cascadia.MustCompile("main, [role=main], h1")
)

// placeWeight is how likely the list is to be in an element, going by what the element says that it is.
func placeWeight(n *html.Node) float64 {
	switch r := region.Of(n); {
	case holdsNoList[n.Data] || r.Declared&(region.Navigation|region.Menu|region.Footer) != 0:
		return 0
	case r.Declared != 0:
		return 0.1
	case r.Named&^(region.Cart|region.Dialog) != 0 && cascadia.Query(n, mainContent) == nil:
		return 0.2
	}
	return 1
}

type group struct {
	members []*html.Node
	score   float64
	clear   bool
}

var prose = dom.Set("p h1 h2 h3 h4 h5 h6 td th span b i em strong label time dd dt blockquote figcaption")

// judge scores a cluster as a list. Each member counts for its fields and, less than in proportion, its text:
// so cards beat both the rows that hold them and the parts that they hold.
func (s shapes) judge(members []*html.Node, parents int, weight float64) group {
	if len(members) < 2 {
		return group{}
	}
	usual := s.usual(members)
	g := group{}
	distinct := map[string]bool{}
	var fields, likeness, text float64
	for _, member := range members {
		shape := s.of(member)
		like := shape.likeness(usual)
		if shape.fields == 0 || like < 0.25 {
			continue
		}
		g.members = append(g.members, member)
		distinct[shape.content] = true
		fields += float64(shape.fields)
		likeness += like
		text += float64(shape.text)
		g.score += math.Sqrt(float64(min(max(shape.text, 9), 300))) * float64(min(shape.fields, 5)) * like * like
	}
	n := float64(len(g.members))
	if n < 2 || len(distinct) < 2 {
		return group{} // placeholders are all the same
	}
	fields, likeness, text = fields/n, likeness/n, text/n
	first := g.members[0]
	rich := fields >= 1.75 && !(s.of(first).bareLink && text < 25)
	unnamedProse := prose[first.Data] && len(stableClasses(first)) == 0
	switch {
	case !rich && (unnamedProse || n < 4 || weight < 1), likeness < 0.5, n == 2 && likeness < 0.8:
		return group{}
	case parents > 2 && n < 1.5*float64(parents):
		weight *= 0.9 // one in each parent: the parent is the card
	case parents > 2 && (!rich || prose[first.Data]):
		weight *= 0.15 // the paragraphs, cells or tags of cards
	case n == 2:
		weight *= 0.3
	}
	g.clear = rich && n > 2 && weight > 0.5
	if !rich {
		weight *= 0.4
	}
	g.score *= weight * float64(len(distinct)) / n
	return g
}
