package cards

import (
	"maps"
	"slices"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/explain/clue"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/region"
)

// A finder holds what is worked out once for a page.
type finder struct {
	shapes
	page       *dom.Page
	pageText   int                 // the length of the page's text, in characters
	holdsMain  map[*html.Node]bool // the elements around the main content or the page's title
	valueCache map[*html.Node]bool // a cache for [finder.hasValues]
}

func newFinder(page *dom.Page) *finder {
	return &finder{
		shapes:     shapes{},
		page:       page,
		pageText:   utf8.RuneCountInString(dom.Text(page.Root())),
		holdsMain:  withAncestors(page.Find("main, [role=main], h1").Nodes),
		valueCache: map[*html.Node]bool{},
	}
}

// sideMatter is the kinds of region that speak against a list. A cart or a wish list may well be the page's list.
const sideMatter = region.Any &^ region.Cart

// regionOf is [region.Of], except that it ignores the name of an element that holds the main content,
// such as a wrapper called "sidebar-layout".
func (f *finder) regionOf(n *html.Node) region.Region {
	r := region.Of(n)
	r.Named, r.Hinted = r.Named&sideMatter, 0
	if f.holdsMain[n] {
		r.Named = 0
	}
	return r
}

func (f *finder) isSideMatter(n *html.Node) bool { return f.regionOf(n).Is(sideMatter) }

var holdsNoList = dom.Set("select svg button dialog thead tfoot code")

// neverTheList is the side matter that is not searched at all, if a tag or a role declares it.
const neverTheList = region.Navigation | region.Menu | region.Footer

// surroundings are what lies around a group.
type surroundings struct {
	region.Region
	inMain bool
	outer  *group // the nearest group whose cards hold this one's, or nil
}

// A group is a set of similar elements that may be a list.
type group struct {
	surroundings
	cards   []*html.Node
	rest    map[*html.Node][]*html.Node // for each card, the other elements of its record
	heading string                      // of the section that the first card is in; the page's own title does not count

	inner      []*group // those whose outer group this is
	distinct   int      // how many of the cards differ in content
	outerCards int      // how many cards of the outer group hold cards of this one
	// These are means over the cards.
	fields, text, linkText, likeness float64

	clues clue.List
}

// groups returns every group in the page, from the outside in. The children of similar elements are taken together,
// so the cards of a grid are one group although each row has its own.
func (f *finder) groups() (groups []*group) {
	var visit func(parents []*html.Node, around surroundings)
	visit = func(parents []*html.Node, around surroundings) {
		for _, cluster := range f.clusters(parents) {
			first, here := cluster[0], around
			r := f.regionOf(first)
			isCodeListing := first.Parent.Data == "pre" && first.Data != "a" // links in a pre may be a directory index
			if holdsNoList[first.Data] || r.Declared&neverTheList != 0 || isCodeListing {
				continue
			}
			here.Declared |= r.Declared
			here.Named |= r.Named
			here.inMain = here.inMain || first.Data == "main" || dom.Attr(first, "role") == "main"
			for _, members := range f.split(cluster) {
				inner := here
				if g := f.newGroup(members, here); g != nil {
					groups, inner.outer = append(groups, g), g
				}
				visit(members, inner)
			}
		}
	}
	visit([]*html.Node{f.page.Root()}, surroundings{})
	return withoutSecondHalves(groups)
}

// record returns a card with the other elements of its record.
func (g *group) record(card *html.Node) []*html.Node {
	return append([]*html.Node{card}, g.rest[card]...)
}

func (g *group) allRest() []*html.Node { return slices.Concat(slices.Collect(maps.Values(g.rest))...) }

// restOfCards returns [group.rest]. Only a table row, a title or a link in a line is taken for the start of a record:
// any other block that has a sibling after it is as likely a record by itself.
func (f *finder) restOfCards(cards []*html.Node) map[*html.Node][]*html.Node {
	if len(cards) < minCards || cards[0].Data != "tr" && cards[0].Data != "a" && !isTitle(cards[0]) {
		return nil
	}
	holdsCard, rest := withAncestors(cards), map[*html.Node][]*html.Node{}
	line := lineKindOf(cards, holdsCard)
	var kinds []string
	if cards[0].Data != "a" {
		kinds = f.restKinds(cards, holdsCard)
	}
	for _, card := range cards {
		if line != "" {
			rest[card] = slices.Concat(line.start(siblingsBefore(card, holdsCard)), line.end(siblingsAfter(card, holdsCard)))
		} else if kinds != nil {
			rest[card] = f.restOf(card, siblingsAfter(card, holdsCard), kinds)
		}
	}
	return rest
}

// withoutSecondHalves leaves out the groups whose cards mostly continue those of a group that begins before them.
func withoutSecondHalves(groups []*group) []*group {
	isRest := map[*html.Node]bool{}
	return slices.DeleteFunc(groups, func(g *group) bool {
		if most(g.cards, func(card *html.Node) bool { return isRest[card] }) {
			return true
		}
		maps.Copy(isRest, setOf(g.allRest()))
		return false
	})
}

// newGroup measures the members of a cluster. It returns nil if they cannot be a list.
func (f *finder) newGroup(members []*html.Node, around surroundings) *group {
	if len(members) < 2 {
		return nil
	}
	g := &group{surroundings: around, cards: f.withoutStrays(withoutSecondRows(f.withBatches(members)))}
	g.rest = f.restOfCards(g.cards)
	usual, contents := f.usualParts(g.cards), map[string]bool{}
	for _, card := range g.cards {
		for _, n := range g.record(card) {
			sh := f.of(n)
			g.fields += float64(len(sh.fields))
			g.text += float64(sh.text)
			g.linkText += float64(sh.linkText)
		}
		contents[f.of(card).content] = true
		g.likeness += likeness(f.of(card).parts, usual)
	}
	if g.distinct = len(contents); g.distinct < 2 {
		return nil // placeholders all say the same
	}
	n := float64(len(g.cards))
	g.fields, g.text, g.linkText, g.likeness = g.fields/n, g.text/n, g.linkText/n, g.likeness/n
	if !f.mayBeList(g) {
		return nil
	}
	if heading := headingBefore(g.cards[0], nil); heading != nil && heading.Data != "h1" {
		g.heading = dom.Text(heading)
	}
	if g.outer != nil {
		g.outer.inner = append(g.outer.inner, g)
		g.outerCards = countShared(setOf(g.outer.cards), withAncestors(g.cards))
	}
	return g
}

const (
	minCards          = 3    // two similar blocks are as often two columns of the page
	minPlainCards     = 4    // for cards that are not rich
	minRichFields     = 1.75 // two fields, which a few of the cards may lack
	maxMenuEntry      = 25   // characters: a link with a longer text is a title, not an entry of a menu
	maxVisibleTeasers = 6    // the most cards that a strip of teasers shows at once
	maxTeasers        = 12   // the most that it has in all
)

var proseTags = dom.Set("p h1 h2 h3 h4 h5 h6 td th span b i em strong label time dd dt blockquote figcaption")

func (f *finder) mayBeList(g *group) bool {
	if g.likeness < minLikeness(g.cards) || slices.ContainsFunc(g.cards, f.isTextIndex) {
		return false
	}
	isProse := proseTags[g.cards[0].Data] && len(dom.StableClasses(g.cards[0])) == 0
	return f.isRich(g) || len(g.cards) >= minPlainCards && !isProse && !g.Is(sideMatter)
}

// isTextIndex reports whether an element is preformatted text with a link for each of many lines. Those are the records.
func (f *finder) isTextIndex(n *html.Node) bool {
	return n.Data == "pre" && len(f.of(n).links) > maxTeasers
}

// minLikeness returns how similar the cards of a list must be. Two cards must be very similar,
// while many cards that have a class may differ a lot.
func minLikeness(cards []*html.Node) float64 {
	switch {
	case len(cards) < minCards:
		return sameKind
	case len(cards) > maxVisibleTeasers && signature(cards[0]) != cards[0].Data:
		return otherKind
	default:
		return relatedKind
	}
}

// isRich reports whether the cards hold more than the entries of a menu or the paragraphs of a text do.
func (f *finder) isRich(g *group) bool {
	isMenu := f.of(g.cards[0]).isBareLink() && len(g.rest) == 0 && g.text < maxMenuEntry
	return g.fields >= minRichFields && !isMenu
}

func (g *group) totalText() float64 { return g.text * float64(len(g.cards)) }
