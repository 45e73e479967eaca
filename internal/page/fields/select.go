package fields

import (
	"slices"
	"strings"
)

// A match is one value at a place.
type match struct {
	*node
	attr  attribute
	value string
}

// matches returns the values at the place, in document order.
func (p place) matches(card *Card) (matches []match) {
	for _, n := range p.nodes(card) {
		switch p.attr {
		case textOf:
			n = n.withoutAttachments()
			matches = append(matches, match{n, textOf, n.text()})
		case tooltipOf, altOf:
			matches = append(matches, match{n, p.attr, n.attr(strings.TrimPrefix(attributeSuffixes[p.attr], "@"))})
		default:
			matches = appendAddresses(matches, n, p.attr)
		}
	}
	isSeparator := func(m match) bool { return len(matches) > 1 && m.attr == textOf && trimSeparators(m.value) == "" }
	return filter(matches, func(m match) bool { return m.value != "" && !isSeparator(m) })
}

// appendAddresses appends the node's own link or image, or else those that are in it.
func appendAddresses(matches []match, n *node, attr attribute) []match {
	if address := n.address(attr); address != "" {
		return append(matches, match{n, attr, address})
	}
	for _, child := range n.children {
		matches = appendAddresses(matches, child, attr)
	}
	return matches
}

func (n *node) address(attr attribute) string {
	if attr == linkIn {
		return n.link
	}
	return n.image
}

// nodes returns the nodes at the end of the place's path.
func (p place) nodes(card *Card) []*node {
	nodes := []*node{card.root}
	if p.label != "" {
		value := card.labelled[p.label]
		if value == nil {
			return nil
		}
		nodes[0] = value
	}
	for i, s := range p.path[1:] {
		var children []*node
		for _, parent := range nodes {
			if s.tag == lineTag {
				children = append(children, s.pick(parent.lines(p.path[i].leavesOut(parent)))...)
			} else {
				children = append(children, s.pick(parent.children)...)
			}
		}
		nodes = children
	}
	return mapped(nodes, p.last().rest)
}

// pick returns those of the siblings that the step matches.
func (s step) pick(siblings []*node) (picked []*node) {
	for _, n := range siblings {
		if s.matches(n) {
			picked = append(picked, n)
		}
		if s.nth > 0 && len(picked) == s.nth {
			break
		}
	}
	switch {
	case s.nth == 0:
		return picked
	case s.nth > len(picked) || -s.nth > len(picked):
		return nil
	case s.nth > 0:
		return picked[s.nth-1 : s.nth]
	}
	return picked[len(picked)+s.nth:][:1]
}

func (s step) matches(n *node) bool {
	if n.tag != s.tag {
		return false
	}
	// A bare tag is not to match the classed elements beside it, which are other fields. Cells go by position alone.
	if len(s.classes) == 0 && len(n.classes) > 0 && !cellTags[n.tag] {
		return false
	}
	has := func(class string) bool { return slices.Contains(n.classes, class) }
	return every(s.classes, has) && !slices.ContainsFunc(s.not, has) && (s.kind == "" || s.kind == n.kind())
}

// leavesOut returns a test for the children of n that are no part of the step's text. Where some children are fields,
// so is a block with a class that no sample had.
func (s step) leavesOut(n *node) func(child *node) bool {
	listed := map[*node]bool{}
	for _, child := range s.without {
		for _, picked := range child.pick(n.children) {
			listed[picked] = true
		}
	}
	return func(child *node) bool {
		return listed[child] || len(s.without) > 0 && isNamedBlock(child)
	}
}

func isNamedBlock(n *node) bool { return !n.isInline() && (len(n.classes) > 0 || isHeading(n)) }

// rest returns n without the children that the step leaves out.
func (s step) rest(n *node) *node {
	if len(s.without) == 0 {
		return n
	}
	isLeftOut, children := s.leavesOut(n), slices.Clone(n.children)
	for i, child := range children {
		if isLeftOut(child) {
			children[i] = &node{element: n.element, data: " ", parent: n} // keeps the words on both sides apart
		}
	}
	if slices.Equal(children, n.children) {
		return n
	}
	return n.part(children)
}

// take marks the match as read.
func (m match) take() {
	if m.attr != textOf {
		m.taken |= m.attr
		return
	}
	for n := range m.all() {
		n.taken |= textOf
	}
}

// isTaken reports whether other fields have read all of the match.
func (m match) isTaken() bool {
	if m.attr != textOf {
		return m.taken&m.attr != 0
	}
	return m.contains(isTakenText) && !m.contains(isFreeText)
}

func isTakenText(n *node) bool { return n.taken&textOf != 0 && strings.TrimSpace(n.data) != "" }

func isFreeText(n *node) bool { return n.taken&textOf == 0 && isWords(n) }

// isUnread reports whether n is a text, link or image that no field has read.
func isUnread(n *node) bool {
	return isFreeText(n) || n.link != "" && n.taken&linkIn == 0 || n.image != "" && n.taken&imageIn == 0
}
