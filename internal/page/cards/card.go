package cards

import (
	"cmp"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/fields"
)

// Card is one card, opened to have its fields read. Found fields and a profile's fields are both read through
// [Card.Select], so a profile can give exactly the values that were found.
type Card struct {
	page   *dom.Page
	root   *html.Node
	layout *Layout

	// The card is taken apart only once a place is asked for.
	opened  *fields.Card
	values  []cardValue        // by version 1
	byPlace map[string][]Match // by version 1
}

// Open returns a card of the page. The layout's version and labels decide how the card is split into values.
func (l *Layout) Open(page *dom.Page, root *html.Node) *Card {
	return &Card{page: page, root: root, layout: l}
}

// Selector says where in a card a field is. The zero value selects the card itself.
type Selector struct {
	CSS cascadia.Selector
	// Places are alternatives, for cards that differ in their markup. The first place that has a value counts.
	// With CSS, their paths start at its matches.
	Places []string
	// Above is one of [Layout.Above]. If it is set, its match takes the card's place for CSS.
	Above string
}

// Match is something that a selector found.
type Match struct {
	Node *html.Node
	// Text is the value at a place, with links made absolute. It is empty for a match of a CSS selector.
	Text string
	// Whole is set if the match is the element with all that is in it, and not just its own text or its link.
	Whole bool
}

// Select returns what a selector finds, in document order.
func (c *Card) Select(s Selector) (matches []Match) {
	if s.Places == nil {
		root := c.root
		if s.Above != "" {
			if root = firstNodeIn(outsidePartsOf(root).Above[s.Above]); root == nil {
				return nil
			}
		}
		for _, n := range pick(root, s.CSS) {
			matches = append(matches, Match{Node: n, Whole: true})
		}
		return matches
	}
	for _, place := range s.Places {
		if matches = c.at(s.CSS, place); len(matches) > 0 {
			break
		}
	}
	return matches
}

// at returns the values at a place, whose path starts at the matches of from, or at the card if that is nil.
func (c *Card) at(from cascadia.Selector, place string) []Match {
	if c.layout.Version <= 1 {
		c.split()
		return c.byPlace[place]
	}
	if from != nil {
		return c.matchesOf(c.open().SelectFrom(from, place))
	}
	return c.matchesOf(c.open().Select(place))
}

func (c *Card) open() *fields.Card {
	if c.opened == nil {
		c.opened = fields.Open(asDrawn(c.root), c.layout.Fields)
	}
	return c.opened
}

// Anchors returns each way to cut a place into some elements and a place that starts there.
func (c *Card) Anchors(place string) []fields.Anchor { return c.open().Anchors(place) }

func (c *Card) matchesOf(values []fields.Value) []Match {
	matches := make([]Match, len(values))
	for i, v := range values {
		matches[i] = Match{Node: v.Element, Text: v.Text, Whole: v.IsWhole}
		if v.IsAddress {
			matches[i].Text = c.absolute(v.Text)
		}
	}
	return matches
}

func (c *Card) absolute(reference string) string {
	if address := c.page.ResolveIn(c.layout.Charset, reference); address != nil {
		return address.String()
	}
	return reference
}

// A cell is the content of one column on a card.
type cell struct {
	name    string
	matches []Match
	isArray bool
}

// cells returns all that the card shows, and adds to the layout the fields that it lacks for that.
func (c *Card) cells() (cells []cell) {
	if c.layout.Version <= 1 {
		return c.cellsOfVersion1()
	}
	if showsNoRecord(c.root) {
		return nil
	}
	found, extended := fields.ReadAll(asDrawn(c.root), c.layout.Fields, newTableHeadings().of)
	if len(extended) <= maxFields {
		c.layout.Fields = extended
	}
	for _, each := range found {
		cells = append(cells, cell{each.Name, c.matchesOf(each.Values), each.IsArray})
	}
	return cells
}

// pick returns the elements of a card that a CSS selector finds: the visible ones, or else the hidden ones.
// The card itself counts only if nothing in it matches, or if there is no selector.
func pick(card *html.Node, selector cascadia.Selector) []*html.Node {
	if selector == nil {
		return []*html.Node{card}
	}
	found := cascadia.QueryAll(card, selector)
	if len(found) == 0 && selector.Match(card) {
		return []*html.Node{card}
	}
	if slices.ContainsFunc(found, func(n *html.Node) bool { return !dom.Hidden(n) }) {
		return slices.DeleteFunc(found, dom.Hidden)
	}
	return found
}

// AddressOf returns the link or image of an element, else the first link or image inside the element, else "".
func AddressOf(n *html.Node) string {
	if address := ownAddress(n); address != "" {
		return address
	}
	hasAddress := func(inner *html.Node) bool { return inner.Type == html.ElementNode && ownAddress(inner) != "" }
	if found := pick(n, hasAddress); len(found) > 0 {
		return ownAddress(found[0])
	}
	return ""
}

func ownAddress(n *html.Node) string {
	return cmp.Or(strings.TrimSpace(dom.Attr(n, "href")), dom.Image(n))
}
