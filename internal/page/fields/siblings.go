package fields

import (
	"net/url"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/value"
)

// A group is the children that one step picks, from the same element of each sample.
type group struct {
	step
	rows   [][]*node // for each parent; a row may be empty
	isList bool      // the children are the items of one field, such as tags
}

func (g group) nodes() []*node { return slices.Concat(g.rows...) }

func (g group) narrowed(s step) group { return group{step: s, rows: mapped(g.rows, s.pick)} }

// sizes returns the least and the most children that a parent has, of those parents that have any.
func (g group) sizes() (least, most int) {
	for _, row := range g.rows {
		if most = max(most, len(row)); len(row) > 0 && (least == 0 || len(row) < least) {
			least = len(row)
		}
	}
	return least, most
}

// isSeldomRepeated reports whether fewer than one parent in ten has several of the children.
func (g group) isSeldomRepeated() bool {
	return 10*count(g.rows, func(row []*node) bool { return len(row) > 1 }) < g.presence()
}

// presence is how many of the parents have a child of the group with something in it.
func (g group) presence() int {
	return count(g.rows, func(row []*node) bool { return slices.ContainsFunc(row, (*node).hasContent) })
}

// groupsOf sorts the children of the parents by their tags and classes. Children with nothing in them are left out.
func groupsOf(parents []*node) (groups []group) {
	all := group{rows: mapped(parents, func(parent *node) []*node { return parent.children })}
	var tags []string
	for _, n := range all.nodes() {
		if !n.isText() && !slices.Contains(tags, n.tag) {
			tags = append(tags, n.tag)
		}
	}
	for _, tag := range tags {
		groups = append(groups, all.narrowed(step{tag: tag}))
		if !cellTags[tag] {
			groups = append(groups, all.byClass(step{tag: tag})...)
		}
	}
	return filter(groups, func(g group) bool { return g.presence() > 0 || cellTags[g.tag] })
}

// maxGroups bounds the work on markup in which every element has a class of its own.
const maxGroups = 200

// byClass splits the group's children that match a step by the further classes that they have. The class that most
// parents have goes first, so that "badge badge-new" and "badge badge-sale" are one field.
func (g group) byClass(base step) (groups []group) {
	left := mapped(g.rows, func(row []*node) []*node { return filter(row, func(n *node) bool { return n.tag == base.tag }) })
	var used []string
	for len(groups) < maxGroups {
		class := bestClass(left, base.classes)
		if class == "" {
			break
		}
		s := base
		s.classes = append(slices.Clip(base.classes), class)
		overlapping := g.narrowed(s).nodes()
		s.not = slices.Concat(base.not, filter(used, func(other string) bool {
			return slices.ContainsFunc(overlapping, func(n *node) bool { return slices.Contains(n.classes, other) })
		}))
		groups, used = append(groups, g.narrowed(s)), append(used, class)
		left = mapped(left, func(row []*node) []*node {
			return filter(row, func(n *node) bool { return !slices.Contains(n.classes, class) })
		})
	}
	return groups
}

// bestClass returns the class that is in the most rows. Of those, it prefers one that says what an element is,
// since such a class outlives a change of the site's styles.
func bestClass(rows [][]*node, except []string) (best string) {
	var classes []string
	inRows, lastRow := map[string]int{}, map[string]int{}
	for i, row := range rows {
		for _, n := range row {
			for _, class := range n.classes {
				if lastRow[class] == 0 && !slices.Contains(except, class) {
					classes = append(classes, class)
				}
				if lastRow[class] != i+1 {
					lastRow[class] = i + 1
					inRows[class]++
				}
			}
		}
	}
	for _, class := range classes {
		if inRows[class] > inRows[best] || inRows[class] == inRows[best] && classRank(class) > classRank(best) {
			best = class
		}
	}
	return best
}

// slots splits a group that has several children in one parent into its fields, unless they are the items of a list.
func (g group) slots() []group {
	least, most := g.sizes()
	switch {
	case most > maxColumns:
		g.isList = true
		return []group{g}
	case cellTags[g.tag]:
		return g.byPosition(1)
	case most <= 1 && !g.isMarkedAsList():
		return []group{g}
	case g.looksLikeList():
		g.isList = true
		return []group{g}
	}
	if split := g.byFurtherClass(); split != nil {
		return split
	}
	if split := g.byKind(); least < most && len(split) > 1 {
		return slices.Concat(mapped(split, group.slots)...)
	}
	if least < most && g.endsWithPrice() {
		return g.byPosition(-1)
	}
	return g.byPosition(1)
}

// byPosition counts from the start if direction is 1, and from the end if it is -1.
func (g group) byPosition(direction int) (groups []group) {
	_, most := g.sizes()
	for nth := 1; nth <= most; nth++ {
		s := g.step
		s.nth = nth * direction
		groups = append(groups, g.narrowed(s))
	}
	return groups
}

// byFurtherClass tells siblings apart as "price" and "price old" are. It returns nil if their classes do not.
func (g group) byFurtherClass() (groups []group) {
	if len(g.classes) == 0 || g.kind != "" {
		return nil
	}
	nodes := g.nodes()
	base, rest := g.step, g.step
	for _, class := range nodes[0].classes { // a class that all of them have tells nothing
		if every(nodes, func(n *node) bool { return slices.Contains(n.classes, class) }) && !slices.Contains(base.classes, class) {
			base.classes = append(slices.Clip(base.classes), class)
		}
	}
	for _, sub := range g.byClass(base) {
		class := sub.classes[len(sub.classes)-1]
		sub.classes, rest.not = append(slices.Clip(g.classes), class), append(slices.Clip(rest.not), class)
		groups = append(groups, sub)
	}
	groups = filter(append(groups, g.narrowed(rest)), func(sub group) bool { return len(sub.nodes()) > 0 })
	_, most := g.sizes()
	if len(groups) < 2 || len(groups) > most+1 { // more groups than fields: the classes are states, such as colours
		return nil
	}
	return slices.Concat(mapped(groups, group.slots)...)
}

func (g group) byKind() (groups []group) {
	if g.kind != "" || slices.ContainsFunc(g.nodes(), func(n *node) bool {
		return n.hasContent() && !n.hasWords() || len(n.children) > 1 && n.contains(isNamedBlock)
	}) {
		return nil
	}
	for _, k := range kinds {
		s := g.step
		s.kind = k
		if sub := g.narrowed(s); sub.presence() > 0 {
			groups = append(groups, sub)
		}
	}
	// A kind that only a few values have is chance, as with a book called "1984".
	if count(groups, func(sub group) bool { return 3*sub.presence() >= g.presence() }) < 2 {
		return nil
	}
	return groups
}

// endsWithPrice reports whether the children are prices of which the last is the lowest: an old price and the current one.
func (g group) endsWithPrice() bool {
	return every(g.nodes(), func(n *node) bool { return n.kind() == priceKind }) && every(g.rows, func(row []*node) bool {
		return len(row) < 2 || isDearer(row[0].text(), row[len(row)-1].text())
	})
}

func isDearer(price, other string) bool {
	a, okA := value.LoneNumber(price)
	b, okB := value.LoneNumber(other)
	return okA && okB && a.GreaterThan(b)
}

var tagWords = dom.Set("tag tags chip chips keywords categories labels genres skills topics authors")

// isMarkedAsList reports whether the markup calls the children tags. Their field is then an array
// even if no sample has more than one.
func (g group) isMarkedAsList() bool {
	return nearlyAll(g.nodes(), func(n *node) bool {
		isItem := n.tag == "li" || n.isInline() && !n.contains(isNamedBlock) && n.tag != lineTag
		hasPluralParent := slices.ContainsFunc(wordsOf(n.parent.attr("class")), func(word string) bool {
			return tagWords[word] && strings.HasSuffix(word, "s")
		})
		return isItem && n.parent.parent != nil && hasPluralParent || slices.Contains(strings.Fields(n.attr("rel")), "tag")
	})
}

// looksLikeList reports whether siblings are the items of one field, and not fields that happen to share their markup.
func (g group) looksLikeList() bool {
	items := filter(g.nodes(), (*node).hasContent)
	if slices.ContainsFunc(items, func(n *node) bool { return n.contains(isTakenText) }) {
		return false
	}
	if g.tag == lineTag {
		_, usual := commonest(mapped(g.rows, func(row []*node) int { return len(row) }))
		least, most := g.sizes()
		return most-least > 1 && 3*usual < 2*len(g.rows) && areAlike(items)
	}
	if g.isMarkedAsList() || nearlyAll(items, func(n *node) bool { return n.isInline() && n.hasClassWord(tagWords) }) {
		return true
	}
	if g.isSeldomRepeated() || !areAlike(items) {
		return false
	}
	least, most := g.sizes()
	switch {
	case !slices.ContainsFunc(items, (*node).hasWords):
		return least < most || most > 2
	case g.tag == "li" || every(items, func(n *node) bool { return n.contains(isLink) }):
		return least < most || g.valuesMove()
	}
	return most-least > 1 || least < most && g.valuesMove()
}

// areAlike reports whether the items have the same markup and kind of text, and link to the same kind of page.
func areAlike(items []*node) bool {
	_, sameMarkup := commonest(mapped(items, outline))
	k, sameKind := commonest(mapped(items, (*node).kind))
	_, sameUnit := commonest(mapped(items, func(n *node) string { return strings.TrimSuffix(unitOf(n.text()), "s") }))
	isUsual := func(times int) bool { return 5*times >= 4*len(items) }
	return isUsual(sameMarkup) && isUsual(sameKind) && isUsual(sameUnit) && !k.isFigure()
}

// outline sums up an item by the elements at its top levels, and by where its first link leads.
func outline(item *node) string {
	const levels = 2
	var parts []string
	level := []*node{item}
	for range levels {
		level = slices.Concat(mapped(level, func(n *node) []*node { return n.children })...)
		for _, n := range level {
			if !n.isText() && !isEmphasis(n) && n.hasContent() {
				parts = append(parts, n.tag+"."+strings.Join(n.classes[:min(len(n.classes), 1)], ""))
			}
		}
	}
	if links := appendAddresses(nil, item, linkIn); len(links) > 0 {
		parts = append(parts, sectionOf(links[0].value))
	}
	slices.Sort(parts)
	return strings.Join(slices.Compact(parts), " ")
}

// sectionOf returns the part of a site that a link leads to: the first folder of its path.
func sectionOf(link string) string {
	address, err := url.Parse(link)
	if err != nil {
		return ""
	}
	if folder, _, found := strings.Cut(strings.Trim(address.Path, "/"), "/"); found {
		return folder
	}
	return ""
}

// valuesMove reports whether the same text stands at different positions, as a tag does and a field's value does not.
func (g group) valuesMove() bool {
	positions := map[string]int{}
	for _, row := range g.rows {
		for i, n := range row {
			text := n.text()
			if before, seen := positions[text]; seen && before != i && hasLetter(text) {
				return true
			}
			positions[text] = i
		}
	}
	return false
}
