package suggest

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/fields"
	"github.com/pagedrain/pagedrain/internal/page/selector"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
)

// Kind is what a card shows for an offer.
type Kind string

// The kinds.
const (
	Text  Kind = "text"
	Link  Kind = "link"
	Image Kind = "image"
)

// An Offer is a field for something on the cards that a person may point at. Two offers may have the same name.
type Offer struct {
	Kind  Kind
	Field transform.Field
}

// maxOffers bounds the work on cards that are whole articles, with hundreds of elements each.
const maxOffers = 80

// Offers returns a field for each value that is found on some cards, and then for each other element of theirs that
// has a text, a link or an image. The latter are what a run leaves out as furniture, or reads as part of a longer text.
func Offers(layout cards.Layout, raws []record.Raw) []Offer {
	layout = currentLayout(layout, raws)
	o := &offering{draft: &draft{List: List{Layout: layout}, cards: openCards(layout, raws)}, taken: map[shown]bool{}}
	for _, found := range layout.Fields {
		if found.Name != "" && !slices.ContainsFunc(o.offers, func(offer Offer) bool { return offer.Field.Name == found.Name }) {
			o.addFound(found)
		}
	}
	for _, card := range o.cards {
		for _, n := range slices.AppendSeq([]*html.Node{card.root}, dom.Elements(card.root)) {
			for _, kind := range kindsOf(n) {
				if !o.taken[shown{n, kind}] && len(o.offers) < maxOffers {
					o.addElement(card.root, n, kind)
				}
			}
		}
	}
	return o.offers
}

// currentLayout returns a layout whose places a profile can name: the given one, or else one learned from the cards.
func currentLayout(layout cards.Layout, raws []record.Raw) cards.Layout {
	if layout.Version == cards.CurrentVersion && len(layout.Fields) > 0 {
		return layout
	}
	var roots []*html.Node
	for _, card := range openCards(layout, raws) {
		roots = append(roots, card.root)
	}
	return cards.Learn(layout.Card, roots)
}

// An offering is the offers so far, and what they read.
type offering struct {
	*draft
	offers []Offer
	taken  map[shown]bool
}

// shown is an element's text, link or image.
type shown struct {
	element *html.Node
	kind    Kind
}

// addFound offers a found value, in the sturdiest way that reads it on every card.
func (o *offering) addFound(found cards.Field) {
	kind, want := Text, cards.Selector{Places: o.Layout.Places(found.Name)}
	if strings.HasSuffix(found.Place, "@href") {
		kind = Link
	} else if cards.IsAddress(found.Place) {
		kind = Image
	}
	for _, field := range o.onCard(found.Name) {
		got := selectorOf(field)
		differs := func(card sampleCard) bool {
			return !slices.EqualFunc(card.Select(got), card.Select(want), func(a, b cards.Match) bool { return a.Text == b.Text })
		}
		if !slices.ContainsFunc(o.cards, differs) {
			field.Name = found.Name
			o.add(Offer{kind, field})
			return
		}
	}
}

// emphasisTags mark words in a sentence, such as search terms. The third such word of each card makes no column.
var emphasisTags = dom.Set("b strong i em mark u")

// addElement offers an element of a card, by the sturdiest selector that finds it there and finds one element at most
// on any card. Elements that are alike, such as tags, so come to be told apart by their position.
func (o *offering) addElement(root, n *html.Node, kind Kind) {
	field := transform.Field{Name: nameFor(n, kind)}
	if kind != Text {
		field.Type = transform.URL
	}
	if n == root {
		o.add(Offer{kind, field})
		return
	}
	for _, proposal := range selector.Proposals(n, root) {
		matcher, err := cascadia.Compile(proposal.CSS)
		if err != nil || !matcher.Match(n) || emphasisTags[n.Data] && selector.GoesByPosition(proposal.CSS) {
			continue
		}
		findsSeveral := func(card sampleCard) bool { return len(card.Select(cards.Selector{CSS: matcher})) > 1 }
		if !slices.ContainsFunc(o.cards, findsSeveral) {
			field.CSS = proposal.CSS
			o.add(Offer{kind, field})
			return
		}
	}
}

func (o *offering) add(offer Offer) {
	o.offers = append(o.offers, offer)
	reads := selectorOf(offer.Field)
	for _, card := range o.cards {
		for _, match := range card.Select(reads) {
			o.taken[shown{match.Node, offer.Kind}] = true
			for inner := range dom.Elements(match.Node) { // as the link in a heading, which has the heading's text
				if offer.Kind == Text && dom.Text(inner) == cmp.Or(match.Text, dom.Text(match.Node)) {
					o.taken[shown{inner, Text}] = true
				}
			}
		}
	}
}

// selectorOf is for the fields of this package, which have no mistakes.
func selectorOf(field transform.Field) (s cards.Selector) {
	if field.CSS != "" {
		s.CSS, _ = cascadia.Compile(field.CSS)
	}
	if field.Place != "" {
		s.Places, _ = fields.ParsePlaces(field.Place)
	}
	return s
}

// kindsOf returns what an element shows by itself, and not through its children.
func kindsOf(n *html.Node) (kinds []Kind) {
	if n.Data == "a" && dom.Attr(n, "href") != "" {
		kinds = append(kinds, Link)
	} else if dom.Image(n) != "" {
		kinds = append(kinds, Image)
	}
	for child := range n.ChildNodes() {
		if child.Type == html.TextNode && strings.ContainsFunc(child.Data, isMeaningful) {
			return append(kinds, Text)
		}
	}
	return kinds
}

// isMeaningful leaves out the dots and bars that stand between values.
func isMeaningful(r rune) bool {
	return unicode.In(r, unicode.Letter, unicode.Number, unicode.Sc, unicode.So)
}

// nameFor names an element as its site does, if the site's name is one for people.
func nameFor(n *html.Node, kind Kind) string {
	for _, word := range append([]string{dom.Attr(n, "itemprop")}, dom.Classes(n)...) {
		if !dom.IsStable(word) || selector.RiskOf("."+word) >= selector.Fragile {
			continue
		}
		if _, element, isBEM := strings.Cut(word, "__"); isBEM {
			word = element
		}
		if name := fields.Name(word); name != "" && kind != Text && !strings.HasSuffix(name, string(kind)) {
			return name + "_" + string(kind)
		} else if name != "" {
			return name
		}
	}
	if n.Data == "button" && kind == Text {
		return "button"
	}
	return string(kind)
}
