package fields

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// nameColumns gives each column the best of its names that is free.
func (t *table) nameColumns() {
	for _, c := range t.columns {
		t.give(c, t.knownNameFor(c))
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

// isTaken reports whether one of the column's cards has another value under the name. Columns that never share a card
// may share a name.
func (t *table) isTaken(name string, c *column) bool {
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
		if !isReserved && !t.isTaken(each.name, c) && (each.isCertain || !t.isUsed(each.name)) {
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
	stem, isLink := strings.CutSuffix(name, "_url")
	for _, word := range c.qualifiers() {
		if longer := word + "_" + name; !strings.Contains(stem, word) && !(isLink && word == "url") && !t.isUsed(longer) {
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
	case tooltipOf:
		return []candidate{{"full_" + t.nameOfTextAt(c), true}}
	}
	names := []candidate{{c.captionName(), true}, {c.valueName(), true}, {c.markupName, true}, {c.linkTargetName(), true}}
	if c.mostlyIn(isGroupHeading) {
		names = slices.Insert(names, 0, candidate{"group", true})
	}
	if c.isAuthor() {
		names = slices.Insert(names, 0, candidate{"author", true})
	}
	if t.isFormerPrice(c) {
		names = slices.Insert(names, 0, candidate{name: "old_price"})
	}
	if c.isLong() && t.hasPosts() && c.isCommon() {
		names = slices.Insert(names, 0, candidate{name: "body"})
	}
	if c.isLong() {
		names = append(names, candidate{name: "description"})
	}
	names = append(names, candidate{name: c.className()})
	names = append(names, t.shapeNames(c)...)
	if c.isList {
		names = mapped(names, func(each candidate) candidate { return candidate{plural(each.name), each.isCertain} })
	}
	switch {
	case c.heading == "":
		return names
	case t.isMainOfHeading(c):
		return []candidate{{c.heading, true}}
	}
	// The cell has further values beside its main one.
	return append(filter(names, func(each candidate) bool { return each.isCertain && each.name != c.heading }), candidate{name: c.heading + "_note"})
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
	return strings.Join(words, "_")
}

var shownAddress = regexp.MustCompile(`^(https?://|www\.|/[\w-]+/)\S|^[\w-]+(\.[\w-]+)*\.[a-z]{2,6}(/| ›|$)`)

func (c *column) isShownAddress() bool {
	return c.attr == textOf && most(c.texts, func(text string) bool { return shownAddress.MatchString(text) && !fileNamePattern.MatchString(text) }) &&
		(!c.mostlyIn(isTitleMarkup) || most(c.texts, func(text string) bool { return strings.Contains(text, "/") }) && !c.mostlyIn(isHeading) && c.places[0].last().tag != "a")
}

var fileNamePattern = regexp.MustCompile(`^[^/ ]+\.(pdf|docx?|txt|zip|gz|mp3|jpe?g|png|csv|html?|js|md)$`)

// valuePatterns name a text by its shape alone.
var valuePatterns = []struct {
	name    string
	pattern *regexp.Regexp
}{
	{"number", regexp.MustCompile(`^(#\s?\d+|\d+\.)$`)},
	{"discount", regexp.MustCompile(`(?i)^([-−–]\s?\d+\s?%|\d+\s?% off|save .*\d.*)$`)},
	{"rating", regexp.MustCompile(`(?i)^\d\d?([.,]\d+)?\s?((/|out of|of)\s?(5|10)\b|stars?|★)`)},
	{"size", regexp.MustCompile(`(?i)^\(?[\d.,]+\s?([kmgt]i?b|bytes)\b`)},
	{"duration", regexp.MustCompile(`(?i)^(\d+\s?(h|hrs?|hours?|mins?|minutes?)\b\s?)+( read)?$`)},
	{"time", regexp.MustCompile(`(?i)^\d\d?[:h]\d\d(:\d\d)?\s?([ap]m)?$`)},
	{"year", regexp.MustCompile(`^\(?(19|20)\d\d\)?$`)},
	{"email", regexp.MustCompile(`^[\w.+-]+@[\w-]+\.[\w.-]+$`)},
	{"phone", regexp.MustCompile(`^(\+\d|\(\d{2,4}\))[\d\s().-]{6,}$`)},
	{"format", regexp.MustCompile(`^\[?(PDF|DOCX?|XLSX?|PPTX?|HTML)\]?$`)},
	{"location", regexp.MustCompile(`^\p{Lu}[\pL .'-]+, [A-Z]{2}\b`)},
}

// valueName returns what the column's values are, or "".
func (c *column) valueName() string {
	switch {
	case c.firsts[0].icon == stars:
		return "rating"
	case c.isOldPrice():
		return "old_price"
	case c.countsUp():
		return "rank"
	case c.followsPrice():
		return "unit"
	case c.isShownAddress():
		return "display_url"
	case c.isList && c.kind == wordsKind && c.markupName == "" && c.linkTargetName() == "" && c.meanLength() <= maxNameLength:
		return "tag"
	}
	for _, each := range valuePatterns {
		if most(c.texts, func(text string) bool { return each.pattern.MatchString(trimSeparators(text)) }) {
			if name := c.markupName; each.name == "time" && name == "duration" || each.name == "number" && name == "rank" {
				return name
			}
			return each.name
		}
	}
	const minUnitBytes = 3 // "kg" is a unit, but no name
	if unit, times := commonest(mapped(c.texts, unitOf)); c.kind == numberKind && len(unit) >= minUnitBytes && 2*times > len(c.texts) {
		return unit
	}
	return c.prefixName()
}

// countsUp reports whether the column numbers the cards: 1, 2, 3.
func (c *column) countsUp() bool {
	first, err := strconv.Atoi(c.texts[0])
	for i, text := range c.texts {
		if text != strconv.Itoa(first+i) {
			return false
		}
	}
	return err == nil && first <= 2 && len(c.texts) >= minRegular
}

// followsPrice reports whether the column is what its price is for, as in "<b>$5</b> / piece".
func (c *column) followsPrice() bool {
	first := c.firsts[0]
	if !first.isPartial || c.kind != wordsKind {
		return false
	}
	whole := elementText(first.node)
	price, isLast := strings.CutSuffix(whole, first.value)
	return isLast && kindOf(price) == priceKind
}

// prefixName returns the label that all of the column's texts start with, as in "Views: 12".
func (c *column) prefixName() string {
	label, times := commonest(mapped(c.texts, func(text string) string {
		if found := labelAndValue.FindStringSubmatch(text); found != nil && isLabelText(found[1]) && !hasDigit(found[1]) {
			return Name(found[1])
		}
		return ""
	}))
	if times < len(c.texts) || len(c.texts) < 2 && c.isLong() {
		return ""
	}
	return label
}

// shapeNames are the last resort: they say only how the values look.
func (t *table) shapeNames(c *column) []candidate {
	isRepeated := 2*c.distinct() <= len(c.texts)
	switch {
	case c.isPrice:
		return []candidate{{"price", true}}
	case c.isDate():
		return []candidate{{"date", true}}
	case c.kind == numberKind:
		return []candidate{{name: "number"}}
	case every(c.texts, func(text string) bool { return hasDigit(text) && !strings.Contains(text, " ") }):
		return []candidate{{name: "code"}}
	case c.meanLength() <= maxNameLength && (c.mostlyIn(isAttachment) || c.isConstant() && !c.isCommon()):
		return []candidate{{name: "badge"}}
	case c.meanLength() <= maxNameLength && isRepeated:
		return []candidate{{name: "label"}, {name: "text"}}
	case c.meanLength() > maxLineLength:
		return []candidate{{name: "description"}, {name: "text"}}
	case c.isCommon() && t.followsTitle(c):
		return []candidate{{name: "subtitle"}, {name: "text"}}
	}
	return []candidate{{name: "text"}}
}

// followsTitle reports whether the column is the first one of words after the title.
func (t *table) followsTitle(c *column) bool {
	for _, before := range slices.Backward(t.columns[:slices.Index(t.columns, c)]) {
		if before.name == "title" || before.kind == wordsKind && before.isCommon() {
			return before.name == "title"
		}
	}
	return false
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

// linkNames names a link after its text's column, its own fixed words, or where it leads.
func (t *table) linkNames(c *column) (names []candidate) {
	suffix := "_url"
	if c.isList {
		suffix = "_urls"
	}
	add := func(stem string) {
		if stem != "" && stem != "display_url" {
			names = append(names, candidate{singular(stem) + suffix, true})
		}
	}
	for _, text := range filter(t.columns, func(other *column) bool { return other.attr == textOf && c.isLinkOf(other) }) {
		add(text.name)
	}
	add(c.captionName())
	add(c.heading)
	if c.isAuthor() {
		add("author")
	}
	if most(c.texts, func(link string) bool { return strings.HasPrefix(link, "mailto:") }) {
		add("email")
	}
	if text := t.nameOfTextAt(c); text != "" {
		names = append(names, candidate{text + "_links", true})
	}
	if c.mostly(func(n *node) bool {
		return !n.hasWords() && n.contains(func(inner *node) bool { return inner.image != "" })
	}) {
		names = append(names, candidate{"image_link", true})
	}
	add(c.markupName)
	add(c.linkTargetName())
	add(c.className())
	return append(names, candidate{name: "link"})
}

func (t *table) imageNames(c *column) (names []candidate) {
	suffix := "_image"
	if c.isList {
		suffix = "_images"
	}
	for _, stem := range []string{c.heading, t.nameOfTextAt(c), c.markupName, c.className()} {
		if slices.Contains([]string{"avatar", "logo", "image"}, stem) {
			names = append(names, candidate{stem, true})
		} else if stem != "" {
			names = append(names, candidate{stem + suffix, true})
		}
	}
	if c.isList {
		names = append(names, candidate{name: "images"})
	}
	return append(names, candidate{"image", true})
}

// nameOfTextAt returns the name of the text that the column's links, images or tooltips are within, or "".
func (t *table) nameOfTextAt(c *column) string {
	path := func(p place) []string {
		return mapped(p.path, func(s step) string { s.without = nil; return s.String() })
	}
	for _, text := range t.columns {
		if text.attr == textOf && text.places[0].label == c.places[0].label && slices.Equal(path(text.places[0]), path(c.places[0])) {
			return text.name
		}
	}
	return ""
}
