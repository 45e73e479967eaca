package fields

import (
	"math"
	"slices"
)

// A group is the children that one step picks, from the same element of each sample.
type group struct {
	step
	rows   [][]*node // for each parent; a row may be empty
	isList bool      // the children are the items of one field, such as tags
}

func (g group) nodes() []*node { return slices.Concat(g.rows...) }

func (g group) narrowed(s step) group { return group{step: s, rows: mapped(g.rows, s.pick)} }

// sizes returns the fewest and the most children that a parent has, of those parents that have any.
func (g group) sizes() (fewest, greatest int) {
	for _, row := range g.rows {
		if greatest = max(greatest, len(row)); len(row) > 0 && (fewest == 0 || len(row) < fewest) {
			fewest = len(row)
		}
	}
	return fewest, greatest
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
	fewest, greatest := g.sizes()
	byKind := g.byKind()
	hasFigure := slices.ContainsFunc(byKind, func(sub group) bool { return sub.kind.isFigure() })
	switch {
	case cellTags[g.tag] && greatest <= maxColumns:
		return g.byPosition(1)
	case greatest > maxColumns, !hasFigure && g.looksLikeList():
		g.isList = true
		return []group{g}
	case greatest <= 1:
		return []group{g}
	}
	if split := g.byFurtherClass(); split != nil {
		return split
	}
	switch {
	case fewest == greatest:
		return g.byPosition(1)
	case byKind != nil:
		return slices.Concat(mapped(byKind, group.slots)...)
	case g.lacksFirst():
		return g.byPosition(-1)
	}
	return g.byPosition(1)
}

// lacksFirst reports whether it is the first child that the shorter rows lack, and not the last. Either the children
// are an old price and the current one, or the short rows' texts are as long as those at the end of the full rows.
func (g group) lacksFirst() bool {
	_, greatest := g.sizes()
	full := filter(g.rows, func(row []*node) bool { return len(row) == greatest })
	if every(g.nodes(), func(n *node) bool { return n.kind() == priceKind }) {
		return every(full, func(row []*node) bool { return isDearer(row[0].text(), row[greatest-1].text()) })
	}
	logLength := func(n *node) float64 { return math.Log(float64(1 + lengthOf(n.text()))) }
	usual := make([]float64, greatest)
	for _, row := range full {
		for i, n := range row {
			usual[i] += logLength(n) / float64(len(full))
		}
	}
	var fromStart, fromEnd float64
	for _, row := range g.rows {
		for i, n := range row {
			if len(row) < greatest {
				fromStart += math.Abs(logLength(n) - usual[i])
				fromEnd += math.Abs(logLength(n) - usual[i+greatest-len(row)])
			}
		}
	}
	return 2*fromEnd < fromStart
}

// byPosition counts from the start if direction is 1, and from the end if it is -1.
func (g group) byPosition(direction int) (groups []group) {
	_, greatest := g.sizes()
	for nth := 1; nth <= greatest; nth++ {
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
	_, greatest := g.sizes()
	if len(groups) < 2 || len(groups) > greatest+1 { // more groups than fields: the classes are states, such as colours
		return nil
	}
	return slices.Concat(mapped(groups, group.slots)...)
}

// byKind tells siblings apart by what their texts are. It returns nil if they are mostly of one kind.
func (g group) byKind() (groups []group) {
	_, greatest := g.sizes()
	isNoText := func(n *node) bool {
		return n.hasContent() && !n.hasWords() || len(n.children) > 1 && n.contains(isNamedBlock)
	}
	if g.kind != "" || greatest <= 1 || cellTags[g.tag] || slices.ContainsFunc(g.nodes(), isNoText) {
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
