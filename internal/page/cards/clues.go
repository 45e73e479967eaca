package cards

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/explain/clue"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/region"
)

// weights says how much each clue speaks for a group being the page's list, in log odds. They come from a
// multinomial logistic regression over all the groups of some 190 saved pages whose lists other people had labelled,
// held close to hand-set starting values, and then rounded. Clues that those pages seldom decide were set by hand:
// bullet_points, teaser_heading, wrapped, pieces and holds_cards.
var weights = map[string]float64{
	// These three are multiplied by the logarithm of a measure, relative to an ordinary list.
	"card_count":  2,
	"text_length": 0.75,
	"field_count": 0.75,

	// These three are multiplied by a share, from 0 to 1.
	"page_share":    1,
	"unlike_cards":  -3,
	"repeated_text": -2,

	// What the cards hold.
	"titled":        1,
	"figures":       1.5,
	"pictures":      0.75,
	"card_class":    0.75,
	"plain":         -1,
	"link_boxes":    -1.5,
	"bullet_points": -2,
	"only_two":      -1.5,

	// How the cards nest with those of another group.
	"wrapped":       -1,
	"cells":         -2.5,
	"part_of_cards": -1,
	"pieces":        -1.5,
	"holds_cards":   -1.5,

	// Where they stand.
	"in_main":           0.5,
	"in_side_matter":    -3.5,
	"named_side_matter": -1.5,
	"teaser_heading":    -0.5,
	"like_side_matter":  -1.5,
}

// A measure scores 0 at its ordinary value, and is clamped to the range from low to high. Without the clamp, the rows
// of a grid would beat its cards by their longer text, and the parts of the cards would win by their number.
type measure struct{ low, ordinary, high float64 }

var (
	cardCount  = measure{2, 10, 60}
	textLength = measure{9, 100, 300} // in characters
	fieldCount = measure{1, 3, 5}
)

func (m measure) log(value float64) float64 {
	return math.Log(min(max(value, m.low), m.high) / m.ordinary)
}

const (
	// textAroundList, in characters, is added to a page's text, so that a few lines do not gain by filling a small frame.
	textAroundList   = 1000
	mostlyLinks      = 0.8  // of the text
	minBoxLinks      = 4    // a card with this many links and little else is a column of a menu
	maxPartText      = 0.7  // of the outer cards' text
	minFillingText   = 0.9  // likewise: the rows of a grid hold nothing but their cards
	pieceLikenessGap = 0.15 // a record's head and body differ more than two records do
	maxSideShare     = 0.3  // of the page's text
	maxWrapped       = 1.5  // cards in each outer card, on average
)

// clueSheet collects the clues about one group.
type clueSheet struct{ clue.List }

// add notes a clue, whose weight is multiplied by the amount. One that rounds to nothing is left out.
func (s *clueSheet) add(name string, amount float64, text string) {
	if weight := math.Round(100*weights[name]*amount) / 100; weight != 0 {
		s.List = append(s.List, clue.Clue{Name: name, Weight: weight, Text: text})
	}
}

func (s *clueSheet) addIf(holds bool, name, text string) {
	if holds {
		s.add(name, 1, text)
	}
}

func (f *finder) cluesOf(g *group) clue.List {
	var sheet clueSheet
	f.noteMeasures(&sheet, g)
	f.noteContent(&sheet, g)
	f.noteNesting(&sheet, g)
	f.noteSurroundings(&sheet, g)
	return sheet.List
}

func (f *finder) noteMeasures(sheet *clueSheet, g *group) {
	repeats := len(g.cards) - g.distinct
	sheet.add("card_count", cardCount.log(float64(g.distinct)), fmt.Sprintf("it has %d different cards", g.distinct))
	sheet.add("text_length", textLength.log(g.text), fmt.Sprintf("a card has about %.0f characters of text", g.text))
	sheet.add("field_count", fieldCount.log(g.fields), fmt.Sprintf("a card has about %.0f fields", g.fields))
	sheet.add("page_share", f.pageShare(g), fmt.Sprintf("it holds %.0f%% of the page's text", min(100, 100*g.totalText()/float64(max(1, f.pageText)))))
	sheet.add("unlike_cards", 1-g.likeness, fmt.Sprintf("the cards' markup is only %.0f%% alike", 100*g.likeness))
	sheet.add("repeated_text", float64(repeats)/float64(len(g.cards)), fmt.Sprintf("%d of its cards repeat another", repeats))
}

func (f *finder) noteContent(sheet *clueSheet, g *group) {
	hasPicture := f.inRecord(g, func(sh *shape) bool { return sh.parts["img"] })
	hasFigure := f.inRecord(g, func(sh *shape) bool { return sh.hasDigits })
	isTitled := func(card *html.Node) bool { return card.Data == "tr" || f.of(card).hasHeading() }
	hasCardClass := func(card *html.Node) bool { return slices.ContainsFunc(dom.Classes(card), cardName.MatchString) }
	sheet.addIf(most(g.cards, isTitled), "titled", "the cards have headings, or are the rows of a table")
	sheet.addIf(most(g.cards, hasFigure), "figures", "the cards show figures, such as prices or dates")
	sheet.addIf(most(g.cards, hasPicture), "pictures", "the cards have pictures")
	sheet.addIf(hasCardClass(g.cards[len(g.cards)/2]), "card_class", `the cards have a class such as "item" or "result"`)
	sheet.addIf(!f.isRich(g), "plain", "each card is only a short link or one text")
	sheet.addIf(f.isLinkBoxes(g), "link_boxes", "each card is a box of links")
	sheet.addIf(f.isBulletPoints(g), "bullet_points", "the cards read like the bullet points of a text")
	sheet.addIf(len(g.cards) < minCards, "only_two", "two blocks may be alike by chance")
}

// inRecord returns a test for a card of the group, which passes if any element of the card's record does.
func (f *finder) inRecord(g *group, test func(*shape) bool) func(card *html.Node) bool {
	return func(card *html.Node) bool {
		return slices.ContainsFunc(g.record(card), func(n *html.Node) bool { return test(f.of(n)) })
	}
}

func (f *finder) noteNesting(sheet *clueSheet, g *group) {
	sheet.addIf(slices.ContainsFunc(g.inner, f.fillsOuterCards), "holds_cards", "each card is only a row of smaller cards")
	if g.outerCards < minCards {
		return
	}
	sheet.addIf(g.isPieces(), "pieces", "they are less alike than the larger cards that they make up")
	sheet.addIf(g.isWrapped(), "wrapped", "each card is alone in a larger one")
	sheet.addIf(f.isCells(g), "cells", "they are the cells, paragraphs or tags of larger cards")
	sheet.addIf(g.totalText() < maxPartText*g.outer.totalText(), "part_of_cards", "they are in larger cards that say much more")
}

// fillsOuterCards reports whether each card of the outer group only holds several of g's cards, as a grid's row does.
func (f *finder) fillsOuterCards(g *group) bool {
	areCards := g.likeness >= sameKind && !g.isPieces() && !f.isCells(g)
	return areCards && g.outerCards >= minCards && !g.isWrapped() && g.totalText() >= minFillingText*g.outer.totalText()
}

// isPieces reports whether the cards are the unlike parts of larger cards, such as their heads and bodies.
func (g *group) isPieces() bool {
	return !g.isWrapped() && g.likeness < g.outer.likeness-pieceLikenessGap
}

// isWrapped reports whether each card is alone in a card of the outer group.
func (g *group) isWrapped() bool { return float64(len(g.cards)) < maxWrapped*float64(g.outerCards) }

// isCells reports whether the cards are only the cells, paragraphs or tags of larger cards.
func (f *finder) isCells(g *group) bool {
	isText := !f.isRich(g) || proseTags[g.cards[0].Data]
	return g.outerCards >= minCards && !g.isWrapped() && (isText || f.isLabelledLines(g))
}

// isLabelledLines reports whether the cards are table rows of labels and their values, which most larger cards repeat.
// A row that leads to a page of its own, or begins with a time or a rank, may be a record in a group.
func (f *finder) isLabelledLines(g *group) bool {
	uses := map[string]int{}
	for _, card := range g.cards {
		uses[f.of(card).firstText]++
	}
	return most(g.cards, func(card *html.Node) bool {
		sh := f.of(card)
		isLabel := !strings.ContainsFunc(sh.firstText, unicode.IsDigit) && 2*uses[sh.firstText] > g.outerCards
		return isLabel && len(sh.links) == 0 && pairsHeadersWithCells(card)
	})
}

// noteSurroundings adds the clues from where a group stands. A class or a heading that suggests side matter
// counts for little by itself, and for more if the content looks like side matter too.
func (f *finder) noteSurroundings(sheet *clueSheet, g *group) {
	isNamed := g.Declared == 0 && f.namedRegion(g) != 0
	underTeaser := region.IsTeaserHeading(g.heading)
	contentAgrees := f.isSparse(g) && f.pageShare(g) < maxSideShare
	sheet.addIf(g.inMain, "in_main", "it is in the page's main content")
	sheet.addIf(g.Declared != 0, "in_side_matter", "it is in "+g.Declared.String())
	sheet.addIf(isNamed, "named_side_matter", "a class or an id around it suggests "+f.namedRegion(g).String())
	sheet.addIf(underTeaser, "teaser_heading", fmt.Sprintf("its heading is %q", g.heading))
	sheet.addIf((isNamed || underTeaser) && contentAgrees, "like_side_matter", "it is short or mostly links, as side matter is")
}

// wrapperNames are the kinds of side matter whose names are also given to a wrapper around a real list,
// as in "menu" for a restaurant's dishes, or "filter-results".
const wrapperNames = region.Navigation | region.Menu | region.Filters | region.Pager

// namedRegion returns the side matter that the names around a group suggest,
// without the wrapperNames if the group holds too much to be side matter.
func (f *finder) namedRegion(g *group) region.Kind {
	if f.isSparse(g) {
		return g.Named
	}
	return g.Named &^ wrapperNames
}

func (f *finder) pageShare(g *group) float64 {
	return min(1, g.totalText()/float64(f.pageText+textAroundList))
}

// isSparse reports whether a group is as thin as side matter: few cards, plain cards, or mostly links.
func (f *finder) isSparse(g *group) bool {
	return len(g.cards) <= maxVisibleTeasers || !f.isRich(g) || g.linkText > mostlyLinks*g.text
}

func (f *finder) isLinkBoxes(g *group) bool {
	hasManyLinks := func(card *html.Node) bool { return len(f.of(card).links) >= minBoxLinks }
	return g.linkText > mostlyLinks*g.text && most(g.cards, hasManyLinks)
}

var emphasisTags = dom.Set("b strong i em br p span")

// isBulletPoints reports whether a group is a few points of a text, such as the purposes on a consent page:
// list items with no link, picture, figure or class in them, or a few sections whose titles are no links.
func (f *finder) isBulletPoints(g *group) bool {
	if len(g.rest) > 0 && isTitle(g.cards[0]) {
		return len(g.cards) <= maxTeasers && !most(g.cards, func(card *html.Node) bool { return len(f.of(card).links) > 0 })
	}
	isPlainText := func(card *html.Node) bool {
		sh := f.of(card)
		return !sh.hasDigits && countShared(sh.parts, emphasisTags) == len(sh.parts)
	}
	return g.cards[0].Data == "li" && len(g.cards) <= maxTeasers && most(g.cards, isPlainText)
}
