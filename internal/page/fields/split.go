package fields

import (
	"slices"
	"strings"
)

// A proposal is a place that may become a column.
type proposal struct {
	place
	isList bool
}

// split returns the places of the values in the nodes, which are the same element of several cards.
func split(at place, nodes []*node) (found []proposal) {
	nodes = filter(nodes, func(n *node) bool { return n.contains(isUnread) || cellTags[n.tag] && !n.hasContent() })
	if len(nodes) == 0 {
		return nil
	}
	f := newFlow(nodes)
	fields := f.fields()
	rest := at.without(stepsWith(fields, func(n *node) bool { return strings.TrimSpace(n.data) != "" }))
	found = append(f.texts(at, rest), addresses(at, fields, nodes)...)
	for _, g := range fields {
		if child := at.child(g.step); g.isList {
			found = append(found, proposal{child, true}, proposal{child.reading(linkIn), true}, proposal{child.reading(imageIn), true})
		} else {
			found = append(found, split(child, g.nodes())...)
		}
	}
	return found
}

// stepsWith returns the steps of the fields that contain something.
func stepsWith(fields []group, isWanted func(*node) bool) (steps []step) {
	for _, g := range fields {
		if slices.ContainsFunc(g.nodes(), func(n *node) bool { return n.contains(isWanted) }) {
			steps = append(steps, g.step)
		}
	}
	return steps
}

// texts returns the places of the text that the element has beside its fields.
func (f *flow) texts(at, rest place) (found []proposal) {
	own := rest.last()
	if !slices.ContainsFunc(f.parents, func(n *node) bool { return own.rest(n).hasWords() }) {
		if len(own.without) == 0 && (cellTags[own.tag] || at.label != "") { // a symbol is a value if it has a heading
			return []proposal{{place: at}}
		}
		return nil
	}
	lines := group{step: step{tag: lineTag}, rows: mapped(f.parents, func(n *node) []*node { return n.lines(own.leavesOut(n)) })}
	hasBlocks := slices.ContainsFunc(f.parents, func(n *node) bool {
		return slices.ContainsFunc(own.rest(n).children, func(child *node) bool { return !child.isInline() && child.hasWords() })
	})
	if hasBlocks || f.hasOneText() || !f.hasLines(lines) {
		return append([]proposal{{place: rest}}, fullTexts(at, f.parents)...)
	}
	for _, line := range lines.slots() {
		found = append(found, proposal{rest.child(line.step), line.isList})
	}
	return found
}

// fullTexts returns the place of the tooltip that holds the whole of a text that the page cuts short.
func fullTexts(at place, nodes []*node) []proposal {
	isCutShort := func(n *node) bool {
		shown := strings.TrimRight(n.text(), ".… ")
		tooltip := n.attr("title")
		return shown != n.text() && shown != "" && strings.HasPrefix(tooltip, shown) && len(tooltip) > len(n.text())
	}
	if !slices.ContainsFunc(nodes, isCutShort) {
		return nil
	}
	return []proposal{{place: at.reading(tooltipOf)}}
}

// addresses returns the places of the element's own link and image, or else of those within its text.
func addresses(at place, fields []group, nodes []*node) (found []proposal) {
	for _, attr := range []attribute{linkIn, imageIn} {
		if slices.ContainsFunc(nodes, func(n *node) bool { return n.address(attr) != "" }) {
			found = append(found, proposal{place: at.reading(attr)})
			continue
		}
		hasAddress := func(n *node) bool { return n.address(attr) != "" }
		found = append(found, proposal{place: at.without(stepsWith(fields, hasAddress)).reading(attr)})
	}
	if nodes[0].tag == "img" {
		found = append(found, proposal{place: at.reading(altOf)})
	}
	return found
}
