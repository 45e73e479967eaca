package fields

import (
	"slices"

	"golang.org/x/net/html"
)

// SelectFrom is [Card.Select] for a place whose path starts at the elements that pass a test, and not at the card.
// An element in a badge or an old price counts only if there is no other, as it is no part of the value beside it.
func (c *Card) SelectFrom(isStart func(*html.Node) bool, place string) (values []Value) {
	var starts []*node
	for n := range c.root.all() {
		if !n.isText() && n != c.root && isStart(n.element) {
			starts = append(starts, n)
		}
	}
	if main := filter(starts, func(n *node) bool { return n.closest(isAttachment) == nil }); len(main) > 0 {
		starts = main
	}
	for _, start := range starts {
		values = append(values, (&Card{root: start}).Select(place)...)
	}
	return values
}

// An Anchor is a place cut in two: the elements that the first part of its path leads to, and the place from there.
type Anchor struct {
	Card     *html.Node // that the elements are in
	Elements []*html.Node
	Rest     string
}

// Anchors returns each way to cut a place on this card. How many there are depends on the place alone.
func (c *Card) Anchors(text string) (anchors []Anchor) {
	p, ok := parsePlace(text)
	if !ok || p.label != "" {
		return nil
	}
	for cut := 1; cut < len(p.path) && p.path[cut].tag != lineTag; cut++ {
		head := place{path: p.path[:cut+1]}
		rest := place{path: slices.Concat([]step{{without: p.path[cut].without}}, p.path[cut+1:]), attr: p.attr}
		anchors = append(anchors, Anchor{c.root.element, mapped(head.nodes(c), func(n *node) *html.Node { return n.element }), rest.String()})
	}
	return anchors
}
