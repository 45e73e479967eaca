package fields

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/value"
)

// A proposal is a place that may become a column.
type proposal struct {
	place
	isList bool
}

// split returns the places of the values in the nodes, which are the same element of several cards.
// cards is how many samples there are in all.
func split(at place, nodes []*node, cards int) (found []proposal) {
	nodes = filter(nodes, func(n *node) bool { return n.contains(isUnread) || cellTags[n.tag] && !n.hasContent() })
	if len(nodes) == 0 {
		return nil
	}
	f := newFlow(nodes)
	fields := f.fields()
	rest := at.without(stepsWith(fields, func(n *node) bool { return strings.TrimSpace(n.data) != "" }))
	found = append(f.texts(at, rest), addresses(at, fields, nodes)...)
	for _, g := range fields {
		child := at.child(g.step)
		if g.isList {
			found = append(found, whole(child, true)...)
		} else if inner := split(child, g.nodes(), cards); g.isRareAside(inner, cards) || g.isOtherRecords() {
			found = append(found, whole(child, false)...)
		} else {
			found = append(found, inner...)
		}
	}
	return found
}

// whole returns the places of an element's text, links and images, with nothing in it set apart.
func whole(at place, isList bool) []proposal {
	return []proposal{{at, isList}, {at.reading(linkIn), isList}, {at.reading(imageIn), isList}}
}

// isRareAside reports whether the group is a block that few cards have beside their usual fields, and that would
// give several columns which are nearly empty.
func (g group) isRareAside(inner []proposal, cards int) bool {
	const maxTexts = 2
	holdsMainValue := func(n *node) bool {
		words := filter(slices.Collect(n.root().all()), isWords)
		return len(words) > 0 && n.contains(words[0].is) || n.contains(isTakenText) ||
			n.contains(func(inner *node) bool { return isWords(inner) && value.HasPrice(inner.data) })
	}
	return 3*g.presence() <= cards && count(inner, func(p proposal) bool { return p.attr == textOf }) > maxTexts &&
		!cellTags[g.tag] && !slices.ContainsFunc(g.nodes(), holdsMainValue) && every(g.nodes(), isMinorPart)
}

var relatedClass = regexp.MustCompile(`(?i)^(related|similar)`)

func isRelatedBlock(n *node) bool { return slices.ContainsFunc(n.classes, relatedClass.MatchString) }

// isOtherRecords reports whether the group is a block of teasers for other records, whose fields are not the card's.
func (g group) isOtherRecords() bool {
	return every(g.nodes(), func(n *node) bool { return isRelatedBlock(n) && isMinorPart(n) })
}

// isMinorPart reports whether the card has at least two texts outside n.
func isMinorPart(n *node) bool {
	return count(slices.Collect(n.root().all()), isWords) > count(slices.Collect(n.all()), isWords)+1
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
	if !slices.ContainsFunc(nodes, func(n *node) bool { return n.attr("title") != "" && isCutShort(n.text(), n.attr("title")) }) {
		return nil
	}
	return []proposal{{place: at.reading(tooltipOf)}}
}

// isCutShort reports whether a text is the start of the full one, and ends in an ellipsis.
func isCutShort(text, full string) bool {
	start := strings.TrimRight(text, ".… ")
	return (strings.HasSuffix(text, "..") || strings.HasSuffix(text, "…")) && start != "" && strings.HasPrefix(full, start) && len(full) > len(text)
}

// addresses returns the places of the element's own link and image, or else of those within its text.
func addresses(at place, fields []group, nodes []*node) (found []proposal) {
	for _, attr := range []attribute{linkIn, imageIn} {
		if slices.ContainsFunc(nodes, func(n *node) bool { return n.address(attr) != "" }) {
			found = append(found, proposal{place: at.reading(attr)})
			continue
		}
		hasOne := func(n *node) bool { return n.address(attr) != "" }
		found = append(found, proposal{place: at.without(stepsWith(fields, hasOne)).reading(attr)})
	}
	if nodes[0].tag == "img" {
		found = append(found, proposal{place: at.reading(altOf)})
	}
	return found
}
