package fields

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var shownAddress = regexp.MustCompile(`^(https?://|www\.|/[\w-]+/)\S|^[\w-]+(\.[\w-]+)*\.[a-z]{2,6}(/| ›|$)`)

func (c *column) isShownAddress() bool {
	isAddress := most(c.texts, func(text string) bool { return shownAddress.MatchString(text) && !fileNamePattern.MatchString(text) })
	// In a list of sites, the title is an address.
	return c.attr == textOf && isAddress && !c.mostlyIn(isHeading) && !c.mostly(isLink)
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
	case c.saysUnavailable():
		return "availability"
	case c.isStatusOnButton():
		return "status"
	case c.mostly(isRelatedBlock):
		return "related"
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
			if name := c.markupName; each.name == "time" && name == "duration" || each.name == "number" && name != "" {
				return name
			}
			return each.name
		}
	}
	return cmp.Or(c.unitName(), c.prefixName(), c.tooltipName())
}

// unitName returns what the column's numbers count, by the word after them.
func (c *column) unitName() string {
	const minBytes = 3 // "kg" is a unit, but no name
	units := mapped(c.texts, unitOf)
	stem, times := commonest(mapped(units, unitStem))
	if c.kind != numberKind || len(stem) < minBytes || 2*times <= len(units) {
		return ""
	}
	return slices.Max(filter(units, func(unit string) bool { return unitStem(unit) == stem })) // the plural, if there is one
}

// tooltipName returns the words that explain a bare number to the mouse or to a screen reader.
func (c *column) tooltipName() string {
	const maxWords = 2
	owners := c.owners()
	at := slices.IndexFunc(owners, func(n *node) bool { return n.attr("aria-label")+n.attr("title") != "" })
	if at < 0 || !c.isBareNumber() {
		return ""
	}
	words := filter(wordsOf(cmp.Or(owners[at].attr("aria-label"), owners[at].attr("title"))), func(word string) bool { return !hasDigit(word) })
	if len(words) > maxWords {
		return ""
	}
	return strings.Join(words, "_")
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
