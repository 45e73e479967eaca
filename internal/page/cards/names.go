package cards

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/labels"
)

// nameColumns names each column as a person would, and leaves labels and repeated links without a name.
func nameColumns(columns []*column, samples int) {
	var named []*column
	table := headers{}
	give := func(c *column, name string) {
		c.name = name
		taken := func(other *column) bool { return other.name == c.name && other.meets(c) }
		for others := 1; slices.ContainsFunc(named, taken); others++ {
			c.name = numbered(name, others)
		}
		named = append(named, c)
	}
	data := slices.DeleteFunc(slices.Clone(columns), func(c *column) bool { return c.isLabel(samples) })
	title := best(data, (*column).titleScore)
	link := best(data, func(c *column) float64 { return c.linkScore(title) })
	if title != nil && table.of(title.first.node) == "" {
		give(title, "title")
	}
	if link != nil {
		give(link, "url")
	}
	for _, c := range data {
		sameLink := func(other *column) bool { return c.first.attr == "href" && maps.Equal(other.texts, c.texts) }
		if c.name != "" || slices.ContainsFunc(named, sameLink) {
			continue
		}
		name := usualName(c.first, table)
		if at := slices.Index(columns, c); at > 0 && c.first.attr+c.first.label == "" && columns[at-1].namesNext(samples) {
			name = cmp.Or(snake(columns[at-1].first.text), name)
		}
		if name == table.of(c.first.node) {
			c.heading = name
		}
		give(c, name)
	}
}

func best(columns []*column, score func(*column) float64) (found *column) {
	highest := 0.0
	for _, c := range columns {
		if s := score(c); s > highest {
			found, highest = c, s
		}
	}
	return found
}

var forScreenReaders = regexp.MustCompile(`\b(sr-only|visually-?hidden|screen-reader-text)\b`)

// isLabel reports whether the column is part of the template: the same words on every card, which name
// a field or a link.
func (c *column) isLabel(samples int) bool {
	if c.first.attr != "" || c.first.label != "" || len(c.texts) < max(2, samples/2) || c.distinct() > 1 {
		return false
	}
	for child := range dom.Children(c.first.node) {
		if dom.Text(child) != "" { // beside an icon, words are a value, which a later card may change
			return true // words between fields
		}
	}
	return c.namesNext(samples) || forScreenReaders.MatchString(dom.Attr(c.first.node, "class")) || labels.Of(c.first.text) != labels.Unknown
}

func (c *column) namesNext(samples int) bool {
	return c.first.attr == "" && len(c.texts) >= max(2, samples/2) && c.distinct() == 1 &&
		(c.first.node.Data == "dt" || strings.HasSuffix(c.first.text, ":"))
}

var titleName = regexp.MustCompile(`(?i)title|name|headline|heading`)

func (c *column) titleScore() float64 {
	v := c.first
	if v.attr != "" || c.repeats || IsPrice(v.text) || isDate(v) || !strings.ContainsFunc(v.text, unicode.IsLetter) {
		return 0
	}
	length := 0
	for _, text := range c.texts {
		length += len(text)
	}
	length /= len(c.texts)
	score := float64(c.distinct()) * math.Sqrt(float64(min(length, 40)))
	switch {
	case headings[v.node.Data]:
		score *= 6
	case titleName.MatchString(v.path + dom.Attr(v.node, "itemprop")):
		score *= 3
	case length > 120:
		return 0
	case v.node.Data == "a" || v.node.Data == "strong" || v.node.Data == "b":
		score *= 2
	}
	return score
}

// linkScore prefers a link that differs on every card, and among those the title's.
func (c *column) linkScore(title *column) float64 {
	if c.first.attr != "href" || c.repeats {
		return 0
	}
	score := float64(c.distinct())
	if title != nil && (strings.HasPrefix(c.first.path, title.first.path) || strings.HasPrefix(title.first.path, c.first.path)) {
		score *= 1.2
	}
	return score
}

func isDate(v value) bool { return v.node.Data == "time" || IsDate(v.text) }

// usualName is the name of a value, going by itself alone.
func usualName(v value, table headers) string {
	switch {
	case v.label != "":
		return v.label
	case v.attr == "src":
		return "image"
	case v.attr == "href":
		if name := cmp.Or(table.of(v.node), markupName(v)); name != "" && !strings.Contains(name, "link") && name != "title" {
			return name + "_url"
		}
		return "url"
	case table.of(v.node) != "":
		return table.of(v.node)
	case IsPrice(v.text) && (v.node.Data == "del" || v.node.Data == "s" || oldPrice.MatchString(v.path)):
		return "old_price"
	case IsPrice(v.text):
		return "price"
	case isDate(v):
		return "date"
	case headings[v.node.Data]:
		return "title"
	}
	return cmp.Or(markupName(v), "text")
}

var (
	oldPrice = regexp.MustCompile(`(?i)\b(del|old|was|before|original|compare|strike)\b`)
	// Names that a tool made up, or that say how something looks.
	meaningless = regexp.MustCompile(`\d|^(css|sc|jsx|text|font|bg|col|row|flex|grid|d|[mp][trblxy]?|w|h|align|float|justify|items|border|rounded|line|` +
		`btn|clearfix|truncate|block|inline|small|muted|bold|wrapper|inner|container)(-|$)`)
	blockPrefix = regexp.MustCompile(`^.*__|--.*$|^(card|product|item|entry|post|result|listing|js)[-_]`)
)

// markupName is the name that the markup gives to a value or to the element around it.
func markupName(v value) string {
	n := v.node
	for range min(2, strings.Count(v.path, ">")+min(len(v.path), 1)) {
		for _, name := range append([]string{dom.Attr(n, "itemprop"), dom.Attr(n, "data-label"), dom.Attr(n, "data-testid")}, stableClasses(n)...) {
			name = blockPrefix.ReplaceAllString(name, "")
			if len(name) > 2 && !meaningless.MatchString(name) {
				return snake(name)
			}
		}
		n = n.Parent
	}
	return ""
}

var camelHump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)

func snake(text string) string {
	words := strings.FieldsFunc(strings.ToLower(camelHump.ReplaceAllString(text, "$1 $2")), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r)
	})
	return strings.Join(words[:min(len(words), 5)], "_")
}
