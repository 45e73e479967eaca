package fields

import (
	"cmp"
	"slices"
	"strings"
)

// mergeColumns joins the columns that hold the same thing on different cards, such as a title that
// is in a heading on most cards and in a plain link on the sponsored ones.
func (t *table) mergeColumns() {
	byCards := slices.Clone(t.columns)
	slices.SortStableFunc(byCards, func(a, b *column) int {
		return cmp.Or(cmp.Compare(a.attr, b.attr), len(b.texts)-len(a.texts)) // texts first, since their links follow them
	})
	for i, c := range byCards {
		var best *column
		highest := 0
		for _, fuller := range byCards[:i] {
			if fuller.places == nil || !fuller.mayJoin(c) {
				continue
			}
			if score := likeness(fuller.places[0], c.places[0]) + t.contentLikeness(fuller, c); score >= minLikeness && score > highest {
				best, highest = fuller, score
			}
		}
		if best != nil {
			best.join(c)
		}
	}
	t.columns = filter(t.columns, func(c *column) bool { return c.places != nil })
}

// mayJoin reports whether nothing speaks against two columns being one.
func (c *column) mayJoin(other *column) bool {
	kindsAgree := c.kind == other.kind || !c.kind.isFigure() && !other.kind.isFigure() || c.heading != ""
	if c.attr != other.attr || c.heading != other.heading || c.sharesCardWith(other) {
		return false
	}
	lengthsAgree := c.isList == other.isList || c.isLong() == other.isLong()
	return kindsAgree && lengthsAgree && c.isOldPrice() == other.isOldPrice()
}

// join moves the other column's places and values into c.
func (c *column) join(other *column) {
	for i, cell := range other.cells {
		c.cells[i] = append(c.cells[i], cell...)
	}
	c.places, c.isList = append(c.places, other.places...), c.isList || other.isList
	other.places = nil
	c.summarise()
}

// The weights of the signs that two places hold the same thing.
const (
	minLikeness = 3

	likeNested    = 3 // one is within the other, as in "h3" and "h3 > a"
	likeSameClass = 3 // they end in the same class, or in the same heading
	likeSameWord  = 2 // the markup calls them the same
	likeSameText  = 9 // they are the links of one column of texts
	likeSameTag   = 1
	likeSameCell  = 3 // they are under the same heading
	likeSameValue = 3 // they have a text in common
	likeSameKind  = 2 // both are prices, dates or long texts
)

// likeness scores the signs in the markup.
func likeness(a, b place) (score int) {
	if a.label != b.label {
		return 0
	}
	pathA, pathB := mapped(a.path, step.css), mapped(b.path, step.css)
	shorter := min(len(pathA), len(pathB))
	isSibling := len(pathA) == len(pathB) && slices.Equal(pathA, pathB) && a.last().String() != b.last().String()
	switch {
	case isSibling:
		return likeSameTag // two positions among like siblings are two fields, unless their content says otherwise
	case slices.Equal(pathA[:shorter], pathB[:shorter]) && shorter > 1 && len(pathA)+len(pathB) <= 2*shorter+2:
		score += likeNested
	}
	namedA, namedB := lastNamed(a), lastNamed(b)
	if namedA.tag != "" && (slices.ContainsFunc(namedA.classes, func(class string) bool { return slices.Contains(namedB.classes, class) }) ||
		headingTags[namedA.tag] && headingTags[namedB.tag]) {
		score += likeSameClass
	}
	if a.last().tag == b.last().tag {
		score += likeSameTag
	}
	return score
}

// lastNamed returns the last step, or the one before it, if that has a class or is a heading.
func lastNamed(p place) step {
	for _, s := range slices.Backward(p.path[max(len(p.path)-2, 0):]) {
		if len(s.classes) > 0 || headingTags[s.tag] {
			return s
		}
	}
	return step{}
}

// contentLikeness scores the signs in what the columns hold.
func (t *table) contentLikeness(a, b *column) (score int) {
	if t.has(func(text *column) bool { return text.attr == textOf && a.isLinkOf(text) && b.isLinkOf(text) }) {
		score += likeSameText
	}
	if a.heading != "" {
		score += likeSameCell
	}
	if a.kind == b.kind && a.kind.isFigure() || a.attr == textOf && min(a.meanLength(), b.meanLength()) > maxLineLength {
		score += likeSameKind
	}
	if slices.ContainsFunc(b.texts, func(text string) bool { return (hasLetter(text) || !b.isText()) && slices.Contains(a.texts, text) }) {
		score += likeSameValue
	}
	if name := a.markupName; name != "" && name == b.markupName {
		score += likeSameWord
	}
	return score
}

// knownNameFor returns the known field that a column found on later cards belongs to, or "". That is one
// which those cards lack, and whose place is like the column's.
func (t *table) knownNameFor(c *column) (name string) {
	highest := minLikeness - 1
	for _, field := range t.known {
		p, ok := parsePlace(field.Place)
		if !ok || field.Name == "" || p.attr != c.attr || t.clashes(field.Name, c) || (field.Name == "old_price") != c.isOldPrice() {
			continue
		}
		if c.heading != "" && !strings.HasPrefix(field.Name, c.heading) && field.Name != "url" || !inSameCell(p, c.places[0]) {
			continue
		}
		if score := likeness(p, c.places[0]); score > highest {
			name, highest = field.Name, score
		}
	}
	return name
}

// inSameCell is false for places in different columns of a table.
func inSameCell(a, b place) bool {
	if len(a.path) < 2 || len(b.path) < 2 || !cellTags[a.path[1].tag] {
		return true
	}
	return a.path[1].nth == b.path[1].nth
}
