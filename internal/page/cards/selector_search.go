package cards

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/region"
)

// A selection is a selector with what it finds.
type selection struct {
	selector string
	found    []*html.Node
	mistakes int // the cards that it misses, and the other elements that it finds
}

// A selectorSearch keeps the best of the selectors that it is given. Of equally good ones, it keeps the first.
type selectorSearch struct {
	*finder
	cards     []*html.Node
	isCard    map[*html.Node]bool
	isRest    map[*html.Node]bool // the elements that continue a card
	isParent  map[*html.Node]bool
	holdsCard map[*html.Node]bool
	norm      norm
	best      selection
}

// try keeps the selector if it is the best so far. It reports whether the best one finds the cards and nothing else.
func (s *selectorSearch) try(selector string) (exact bool) {
	if s.best.mistakes == 0 {
		return true
	}
	found, _ := selectCards(s.page, selector, s.hasValues) // a selector that cannot be read finds nothing
	mistakes := len(s.cards)
	for _, n := range found {
		if s.isCard[n] {
			mistakes--
		} else if s.isExtra(n) {
			mistakes++
		}
	}
	if mistakes < s.best.mistakes {
		s.best = selection{selector, found, mistakes}
	}
	return mistakes == 0
}

// selectorFor returns the loosest selector that finds the cards and nothing else, or else the one that comes nearest.
// It must be loose to find the cards of later pages, which may lack a class that these happen to share.
func (f *finder) selectorFor(g *group) selection {
	cards := g.cards
	s := &selectorSearch{
		finder: f, cards: cards, norm: f.normOf(cards), best: selection{mistakes: math.MaxInt},
		isCard: setOf(cards), isRest: setOf(g.allRest()), isParent: map[*html.Node]bool{}, holdsCard: withAncestors(cards),
	}
	for _, card := range cards {
		s.isParent[card.Parent] = true
	}
	s.tryAncestors()
	if len(g.rest) > 0 || !s.findsSecondRows() {
		s.tryExclusions()
		s.tryParts()
	}
	return s.best
}

// findsSecondRows reports whether the best selector finds a further table row for each card. Unless those rows
// are read as the rest of each record, to leave them out would lose half of its fields.
func (s *selectorSearch) findsSecondRows() bool {
	return s.cards[0].Data == "tr" && len(slices.DeleteFunc(s.extras(), s.inOtherParent)) >= len(s.cards)
}

// maxAncestors is how many levels above the cards a selector may start.
const maxAncestors = 8

// tryAncestors tries the cards' own classes, and then ever longer paths to them, such as "#results > ul > li".
func (s *selectorSearch) tryAncestors() {
	notControls := s.controlsFilter()
	own := compounds(s.cards)
	for i := range own {
		own[i] += notControls
	}
	// The bare tag is left out as too loose: the next page may use it for something else.
	if slices.ContainsFunc(own[:len(own)-1], s.try) {
		return
	}
	var byPosition []string
	path, level := own[0], parentsOf(s.cards)
	if level == nil {
		s.try(path) // the cards are the top of a fragment
	}
	for range maxAncestors {
		if level == nil {
			break
		}
		outer := compounds(level)
		if slices.ContainsFunc(outer, func(compound string) bool { return s.try(compound + " > " + path) }) {
			return
		}
		if len(level) == 1 {
			byPosition = append(byPosition, outer[0]+":first-of-type > "+path, outer[0]+":last-of-type > "+path)
		}
		path, level = outer[0]+" > "+path, parentsOf(level)
	}
	// If a strip of teasers has the list's markup, only their order tells the two apart. Unlike :nth-of-type,
	// :first-of-type and :last-of-type still find the list on a later page that lacks the strip.
	if slices.ContainsFunc(s.extras(), s.inOtherParent) {
		for _, selector := range byPosition {
			s.try(selector)
		}
	}
}

// controlsFilter returns a :not() for the rows that head or page a table, or for the links that sort a directory
// index. It returns "" if the cards have no such neighbours.
func (s *selectorSearch) controlsFilter() string {
	mark := indexControls
	if s.norm.hasColumns {
		mark = ":has(" + spanningCell + ")"
	} else if !s.norm.isIndex {
		return ""
	}
	isMarked := cascadia.MustCompile(mark)
	if slices.ContainsFunc(s.cards, isMarked) {
		return ""
	}
	for _, parent := range parentsOf(s.cards) {
		for sibling := range dom.Children(parent) {
			if isMarked(sibling) && s.hasValues(sibling) {
				return ":not(" + mark + ")"
			}
		}
	}
	return ""
}

// extras returns what the best selector finds besides the cards.
func (s *selectorSearch) extras() []*html.Node {
	return slices.DeleteFunc(slices.Clone(s.best.found), func(n *html.Node) bool { return !s.isExtra(n) })
}

// isExtra reports whether an element must be kept out of the list. One that stands among the cards with their class
// may stay, if it could be a record: a promoted product, say, or a video among articles.
func (s *selectorSearch) isExtra(n *html.Node) bool {
	if s.isCard[n] {
		return false
	}
	hasCardClass := signature(n) != n.Data && signature(n) == signature(s.cards[0])
	if !hasCardClass || s.isRest[n] || s.holdsCard[n] || !s.norm.mayBeRecord(n, s.of(n)) {
		return true
	}
	return s.inOtherParent(n) || region.IsTeaserHeading(section{heading: headingBefore(n, s.holdsCard)}.title())
}

// inOtherParent reports whether n has no card for a sibling.
func (s *selectorSearch) inOtherParent(n *html.Node) bool { return !s.isParent[n.Parent] }

// maxExclusions bounds both the work and the length of a selector.
const maxExclusions = 4

// tryExclusions rules out the extras by what marks them, as in "li:not(.advert)".
// Unlike :has(), such a selector cannot miss a later card that lacks some part.
func (s *selectorSearch) tryExclusions() {
	extras := s.extras()
	for _, extra := range extras[:min(len(extras), maxExclusions)] {
		for _, mark := range s.marksOf(extra) {
			if slices.Contains(s.best.found, extra) && !s.matchesCard(mark) {
				s.try(s.best.selector + ":not(" + mark + ")")
			}
		}
	}
}

func (s *selectorSearch) matchesCard(selector string) bool {
	matcher, err := cascadia.Compile(selector)
	return err != nil || slices.ContainsFunc(s.cards, matcher)
}

// marksOf returns selectors for what may tell an element from the cards, the most general first.
func (s *selectorSearch) marksOf(n *html.Node) (marks []string) {
	for outer := range n.Ancestors() {
		if outer.Type == html.ElementNode && region.Of(outer).Is(region.Any) {
			marks = append(marks, SelectorOf(outer)+" *")
		}
	}
	// Teasers may follow the cards in their own parent, with only a heading between.
	for before := n.PrevSibling; before != nil; before = before.PrevSibling {
		if isHeading(before) && region.IsTeaserHeading(dom.Text(before)) {
			marks = append(marks, signature(n)+" ~ "+SelectorOf(before)+" ~ *")
			break
		}
	}
	if s.inOtherParent(n) {
		return marks
	}
	if s.isRest[n] {
		marks = append(marks, secondRowMarks(n)...)
	}
	return append(marks, strayMarks(n)...)
}

// strayMarks returns selectors for an element's own names, and then for the classes in it.
func strayMarks(n *html.Node) (marks []string) {
	for _, class := range dom.StableClasses(n) {
		marks = append(marks, "."+class)
	}
	if id := dom.Attr(n, "id"); dom.IsStable(id) && !strings.ContainsFunc(id, unicode.IsDigit) {
		marks = append(marks, "#"+id)
	}
	for inner := range dom.Elements(n) {
		if mark := ":has(" + signature(inner) + ")"; signature(inner) != inner.Data && !slices.Contains(marks, mark) {
			marks = append(marks, mark)
		}
	}
	return marks
}

// tryParts tells the cards from the extras by what is in them, as in "li:has(h3)". It is the last resort,
// because a later card may lack any part.
func (s *selectorSearch) tryParts() {
	base, extras := s.best.selector, s.extras()
	if len(extras) == 0 {
		return
	}
	shared := maps.Clone(s.of(s.cards[0]).parts)
	for _, card := range s.cards[1:] {
		maps.DeleteFunc(shared, func(part string, _ bool) bool { return !s.of(card).parts[part] })
	}
	for _, part := range slices.SortedFunc(maps.Keys(shared), byReliability) {
		anExtraLacksIt := slices.ContainsFunc(extras, func(n *html.Node) bool { return !s.of(n).parts[part] })
		if anExtraLacksIt && s.try(base+":has("+part+")") {
			return
		}
	}
}

// byReliability puts first the parts that every card is likeliest to have: a link, and then a heading.
func byReliability(a, b string) int {
	rank := func(part string) int {
		switch {
		case part == "a":
			return 0
		case headings[part]:
			return 1
		default:
			return 2
		}
	}
	return cmp.Or(rank(a)-rank(b), strings.Compare(a, b))
}
