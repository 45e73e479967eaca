package cards

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// The weights and limits for naming columns. A column's score as the title is its number of distinct values, times
// the square root of its mean length, times the first of the three title weights that applies.
const (
	titleInHeading  = 6 // h1 to h6 outweigh even a long description that has "title" in a class
	titleByName     = 3 // a class or itemprop says title, but may say so of an author's name too
	titleEmphasised = 2 // a link or bold text is likelier than plain text

	fullTitleBytes     = 40  // beyond this, a longer text is no likelier to be the title
	maxPlainTitleBytes = 120 // a longer text is a description, unless the markup calls it a title

	// A link's score as the record's url is its number of distinct values. The title's own link wins
	// even if a few cards share it.
	linkOfTitle = 1.2

	maxNameLevels = 2 // the markup names a value on its element or on the parent; a class further out names a block
	minNameBytes  = 3 // a shorter class is an abbreviation that tells a reader nothing
	maxNameWords  = 5 // a longer label or heading is cut, to keep the name usable
)

// nameColumns names each column as a person would. Template text and repeated links get no name.
func (r recogniser) nameColumns(columns []*column, samples int) {
	var named []*column
	give := func(c *column, name string) {
		c.name = freeName(name, func(name string) bool {
			return slices.ContainsFunc(named, func(other *column) bool { return other.name == name && other.sharesCardWith(c) })
		})
		named = append(named, c)
	}
	table := version1Headings{}
	data := slices.DeleteFunc(slices.Clone(columns), func(c *column) bool { return c.isTemplate(samples) })
	title := bestColumn(data, r.titleScore)
	link := bestColumn(data, func(c *column) float64 { return c.linkScore(title) })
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
		name := r.nameOf(c.first, table)
		isPlainText := c.first.attr == "" && c.first.label == ""
		if at := slices.Index(columns, c); at > 0 && isPlainText && columns[at-1].labelsNext(samples) {
			name = cmp.Or(snake(columns[at-1].first.text), name)
		}
		if name == table.of(c.first.node) {
			c.heading = name
		}
		give(c, name)
	}
}

// bestColumn returns the first column with the highest score above 0, or nil.
func bestColumn(columns []*column, score func(*column) float64) (found *column) {
	highest := 0.0
	for _, c := range columns {
		if s := score(c); s > highest {
			found, highest = c, s
		}
	}
	return found
}

var titleName = regexp.MustCompile(`(?i)title|name|headline|heading`)

func (r recogniser) titleScore(c *column) float64 {
	v := c.first
	isWords := v.attr == "" && strings.ContainsFunc(v.text, unicode.IsLetter)
	if !isWords || c.repeats || r.isPrice(v.text) || r.showsDate(v) {
		return 0
	}
	length := c.meanLength()
	score := float64(c.distinct()) * math.Sqrt(float64(min(length, fullTitleBytes)))
	switch {
	case headings[v.node.Data]:
		return score * titleInHeading
	case titleName.MatchString(v.path + dom.Attr(v.node, "itemprop")):
		return score * titleByName
	case length > maxPlainTitleBytes:
		return 0
	case v.node.Data == "a" || v.node.Data == "strong" || v.node.Data == "b":
		return score * titleEmphasised
	}
	return score
}

func (c *column) linkScore(title *column) float64 {
	if c.first.attr != "href" || c.repeats {
		return 0
	}
	score := float64(c.distinct())
	if title != nil && (strings.HasPrefix(c.first.path, title.first.path) || strings.HasPrefix(title.first.path, c.first.path)) {
		score *= linkOfTitle
	}
	return score
}

func (r recogniser) showsDate(v cardValue) bool { return v.node.Data == "time" || r.isDate(v.text) }

// nameOf returns the name that a value would have if the card had no others.
func (r recogniser) nameOf(v cardValue, table version1Headings) string {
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
	case r.isPrice(v.text):
		if v.node.Data == "del" || v.node.Data == "s" || oldPrice.MatchString(v.path) {
			return "old_price"
		}
		return "price"
	case r.showsDate(v):
		return "date"
	case headings[v.node.Data]:
		return "title"
	}
	return cmp.Or(markupName(v), "text")
}

var (
	oldPrice = regexp.MustCompile(`(?i)\b(del|old|was|before|original|compare|strike)\b`)
	// meaningless matches the classes that a build tool made up, or that only say how something looks.
	meaningless = regexp.MustCompile(`\d|^(css|sc|jsx|text|font|bg|col|row|flex|grid|d|[mp][trblxy]?|w|h|align|float|justify|items|border|rounded|line|` +
		`btn|clearfix|truncate|block|inline|small|muted|bold|wrapper|inner|container)(-|$)`)
	// blockAffix matches what surrounds the telling word in card__author--small or product-author.
	blockAffix = regexp.MustCompile(`^.*__|--.*$|^(card|product|item|entry|post|result|listing|js)[-_]`)
)

// markupName returns the name that the markup gives to a value or to the element around it, or "".
func markupName(v cardValue) string {
	if v.path == "" {
		return "" // the card's own classes name the card
	}
	n := v.node
	for range min(maxNameLevels, strings.Count(v.path, ">")+1) {
		for _, name := range append([]string{dom.Attr(n, "itemprop"), dom.Attr(n, "data-label"), dom.Attr(n, "data-testid")}, dom.StableClasses(n)...) {
			name = blockAffix.ReplaceAllString(name, "")
			if len(name) >= minNameBytes && !meaningless.MatchString(name) {
				return snake(name)
			}
		}
		n = n.Parent
	}
	return ""
}

var camelHump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)

// snake turns "Ships from:" and shipsFrom into ships_from.
func snake(text string) string {
	words := strings.FieldsFunc(strings.ToLower(camelHump.ReplaceAllString(text, "$1 $2")), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r)
	})
	return strings.Join(words[:min(len(words), maxNameWords)], "_")
}

// numbered returns the name for a field that comes after the given number of others with its name.
func numbered(name string, others int) string {
	if others == 0 {
		return name
	}
	return name + "_" + strconv.Itoa(others+1)
}

// freeName returns the first of name, name_2, name_3 and so on that is not taken.
func freeName(name string, taken func(string) bool) string {
	others := 0
	for taken(numbered(name, others)) {
		others++
	}
	return numbered(name, others)
}
