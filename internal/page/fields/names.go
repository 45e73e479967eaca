package fields

import (
	"slices"
	"strconv"
	"strings"
)

// nameColumns gives each column the best of its names that is free.
func (t *table) nameColumns() {
	for _, c := range t.columns {
		if name := t.knownNameFor(c); name != "" {
			t.give(c, name)
		}
	}
	t.giveRoles()
	// Texts go first, because links are named after them; and fuller columns get the plainer names.
	unnamed := filter(t.columns, func(c *column) bool { return c.name == "" })
	rank := func(c *column) int {
		switch {
		case c.attr != textOf:
			return 3
		case c.heading != "" && t.isMainOfHeading(c):
			return 0
		case c.isCommon():
			return 1
		}
		return 2
	}
	slices.SortStableFunc(unnamed, func(a, b *column) int { return rank(a) - rank(b) })
	for _, c := range unnamed {
		t.give(c, t.freeName(c, t.namesFor(c)))
	}
}

func (t *table) give(c *column, name string) {
	c.name, t.named[name] = name, append(t.named[name], c)
}

// clashes reports whether one of the column's cards has another value under the name. Columns that never share a card
// may share a name.
func (t *table) clashes(name string, c *column) bool {
	for card, cells := range t.knownCells {
		if len(c.cells[card]) > 0 && slices.ContainsFunc(cells, func(cell Cell) bool { return cell.Name == name }) {
			return true
		}
	}
	return slices.ContainsFunc(t.named[name], c.sharesCardWith)
}

// isUsed reports whether any column has the name.
func (t *table) isUsed(name string) bool {
	_, isUsed := t.named[name]
	return isUsed
}

// A candidate is a name for a column.
type candidate struct {
	name string
	// isCertain is set if the name says what the value is. Two columns with such a name are the same field.
	isCertain bool
}

// promisedNames go only to the column that has the role.
var promisedNames = []string{"title", "url", "image", "price", "date"}

// freeName returns the first of the candidates that is free, else the first one with a qualifier or a number.
func (t *table) freeName(c *column, candidates []candidate) string {
	candidates = filter(candidates, func(each candidate) bool { return each.name != "" })
	for _, each := range candidates {
		isReserved := slices.Contains(promisedNames, each.name) && each.name != c.heading
		if !isReserved && !t.clashes(each.name, c) && (each.isCertain || !t.isUsed(each.name)) {
			return each.name
		}
		if name := t.qualified(c, each.name); each.isCertain && name != "" {
			return name
		}
	}
	for number := 2; ; number++ {
		if name := candidates[0].name + "_" + strconv.Itoa(number); !t.isUsed(name) {
			return name
		}
	}
}

// qualified returns a taken name with a word from the markup that sets this column apart, as in "edit_date", or "".
func (t *table) qualified(c *column, name string) string {
	for _, word := range c.qualifiers() {
		if longer := word + "_" + name; !strings.Contains(name, word) && !t.isUsed(longer) {
			return longer
		}
	}
	return ""
}

// namesFor returns a column's names, from the best evidence to the weakest.
func (t *table) namesFor(c *column) []candidate {
	switch c.attr {
	case linkIn:
		return t.linkNames(c)
	case imageIn:
		return t.imageNames(c)
	case tooltipOf, altOf:
		if cut := t.find(c.completes); cut != nil {
			return []candidate{{"full_" + cut.name, true}}
		}
		return []candidate{{c.heading, true}, {name: "caption"}}
	}
	names := []candidate{{c.captionName(), true}, {c.valueName(), true}, {c.markupName, true}, {c.linkTargetName(), true}}
	if c.isList && c.linkTargetName() != "" || c.isOldPrice() { // "Filed under" and "Was" say less
		names = names[1:]
	}
	if c.mostlyIn(isGroupHeading) {
		names = slices.Insert(names, 0, candidate{"group", true})
	}
	if c.isAuthor() {
		names = slices.Insert(names, 0, candidate{"author", true})
	}
	if t.isFormerPrice(c) {
		names = slices.Insert(names, 0, candidate{name: "old_price"})
	}
	if c.isLong() && t.hasPosts() && c.isCommon() || c.isLong() && c.markupName == "comment" {
		names = slices.Insert(names, 0, candidate{name: "body"})
	}
	if c.meanLength() > maxLineLength {
		names = append(names, candidate{name: "description"})
	}
	if !c.mostly(isAttachment) || len(c.firsts[0].classes) == 1 { // a badge's further classes are its colours
		names = append(names, candidate{name: c.className()})
	}
	names = append(names, t.shapeNames(c)...)
	names = append(names, candidate{name: c.lastClassName()})
	if c.isList {
		names = mapped(names, func(each candidate) candidate { return candidate{plural(each.name), each.isCertain} })
	}
	switch {
	case c.heading == "":
		return names
	case t.isMainOfHeading(c):
		return []candidate{{c.headingName(), true}}
	}
	// The cell has further values beside its main one.
	names = filter(names, func(each candidate) bool { return each.isCertain && each.name != c.heading && each.name != "" })
	for i, each := range names {
		if slices.Contains(promisedNames, each.name) || t.isUsed(each.name) {
			names[i].name = c.heading + "_" + each.name
		}
	}
	if class := c.className(); class != "" && class != c.heading {
		names = append(names, candidate{name: c.heading + "_" + class})
	}
	return append(names, candidate{name: c.heading + "_note"})
}

// headingName returns the column's heading. A label that comes from a unit is stored without its plural s, and gets that back.
func (c *column) headingName() string {
	isPlural := func(m match) bool {
		return m.parent != nil && slices.Contains(wordsOf(elementText(m.node)+" "+m.value), c.heading+"s")
	}
	if c.places[0].label != "" && c.kind == numberKind && slices.ContainsFunc(c.firsts, isPlural) {
		return c.heading + "s"
	}
	return c.heading
}

// isMainOfHeading reports whether the column is the first text under its heading of those that most cards have.
func (t *table) isMainOfHeading(c *column) bool {
	under := filter(t.columns, func(other *column) bool { return other.heading == c.heading && other.attr == textOf })
	return c == bestColumn(under, func(other *column) float64 {
		score := float64(len(other.texts))
		if other.isOldPrice() || other.mostlyIn(isAttachment) || other.isConstant() {
			score /= 4
		}
		return score
	})
}

// captionName returns the column's caption without the words that only introduce it: "Last edited on" gives last_edited.
func (c *column) captionName() string {
	const maxWords = 3
	words := wordsOf(c.caption)
	for len(words) > 0 && len(words[len(words)-1]) <= len("from") && linkingWords[words[len(words)-1]] {
		words = words[:len(words)-1]
	}
	if len(words) > maxWords || hasDigit(c.caption) {
		return ""
	}
	name := strings.Join(words, "_")
	if name == "rated" {
		return "rating"
	}
	return name
}

var plurals = map[string]string{"tag": "tags", "category": "categories", "author": "authors", "label": "labels", "genre": "genres",
	"badge": "badges", "topic": "topics", "skill": "skills", "keyword": "keywords", "feature": "features", "attachment": "attachments"}

func plural(name string) string {
	if several, known := plurals[name]; known {
		return several
	}
	return name
}

func singular(name string) string {
	for one, several := range plurals {
		if name == several {
			return one
		}
	}
	return name
}
