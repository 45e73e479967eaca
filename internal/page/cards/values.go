package cards

import (
	"iter"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// A value is one thing that a card shows: a text, a link or an image.
type value struct {
	node *html.Node
	path string // a selector from the card to the element; "" is the card itself
	attr string // "" for text, "href" or "src"
	text string

	label string // the name that the card gives to a text; see [labelled]
}

// place tells a value apart from the card's others. Values of one place form an array.
func (v value) place() string {
	if v.label != "" {
		return labelPlace(v.label)
	}
	if v.attr == "" {
		return v.path
	}
	return v.path + "@" + v.attr
}

var nthOfType = regexp.MustCompile(`:nth-of-type\(\d+\) >`)

// kind is the place without the numbers of repeated blocks, so that a row of cards shows no more kinds than one card.
func (v value) kind(card *html.Node) string {
	if v.node.Parent != nil && v.node.Parent.Parent == card && v.node.PrevSibling == nil && v.node.NextSibling == nil {
		return v.place() // a cell with one thing in it
	}
	return nthOfType.ReplaceAllString(v.place(), " >")
}

var (
	controls   = dom.Set("button select option input textarea svg")
	headings   = dom.Set("h1 h2 h3 h4 h5 h6")
	formatting = dom.Set("b i u em strong mark sub sup br wbr span small font abbr code a")
)

var placeholder = regexp.MustCompile(`(?i)(^|[\s_-])(skeleton|shimmer|placeholder|ghost)($|\s)`)

// valuesOf takes a card apart. One that only holds a place has no values, and nor has a table's header.
func valuesOf(card *html.Node) []value { return valuesWithin(card, math.MaxInt) }

// valuesWithin is valuesOf down to so many levels below the card.
func valuesWithin(card *html.Node, levels int) []value {
	if Waits(card) || headerRow.Match(card) {
		return nil
	}
	var values []value
	var visit func(n *html.Node, path string, depth int, said bool)
	visit = func(n *html.Node, path string, depth int, said bool) {
		add := func(attr, text string) {
			if text != "" {
				values = append(values, value{node: n, path: path, attr: attr, text: text})
			}
		}
		if !said {
			var text string
			text, said = textOf(n, n == card)
			add("", text)
		}
		if href := strings.TrimSpace(dom.Attr(n, "href")); n.Data == "a" && !strings.HasPrefix(href, "#") && !strings.HasPrefix(href, "javascript:") {
			add("href", href)
		}
		add("src", imageOf(n))
		if depth == levels {
			return
		}
		for child, step := range steps(n) {
			if path != "" {
				step = path + " > " + step
			}
			visit(child, step, depth+1, said)
		}
	}
	visit(card, "", 0, false)
	return values
}

// steps yields the children of n that may hold data, each with a selector. Children with one class share theirs,
// as they are items of one field; children with no class are numbered, as they are different fields.
func steps(n *html.Node) iter.Seq2[*html.Node, string] {
	return func(yield func(*html.Node, string) bool) {
		count := map[string]int{}
		for child := range n.ChildNodes() {
			if child.Type != html.ElementNode {
				continue
			}
			count[child.Data]++
			if controls[child.Data] || dom.HidesItself(child) {
				continue
			}
			step := signature(child)
			if child.Data == "td" || child.Data == "th" {
				step = child.Data
			}
			if step == child.Data && count[child.Data] > 1 && child.Data != "li" {
				step += ":nth-of-type(" + strconv.Itoa(count[child.Data]) + ")"
			}
			if !yield(child, step) {
				return
			}
		}
	}
}

// textOf returns the text that n gives as one value, and whether that covers its children too.
func textOf(n *html.Node, isCard bool) (text string, whole bool) {
	var own strings.Builder
	onlyFormatting, children := true, 0
	for child := range n.ChildNodes() {
		if child.Type == html.TextNode {
			own.WriteString(child.Data)
		} else if child.Type == html.ElementNode && !dom.HidesItself(child) {
			own.WriteByte(' ')
			children++
			onlyFormatting = onlyFormatting && formatting[child.Data]
		}
	}
	text = strings.Trim(strings.Join(strings.Fields(own.String()), " "), " ·•|,–—/")
	if !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsSymbol(r) }) {
		text = ""
	}
	if children > 0 && (isCard && text == "" || !onlyFormatting && !headings[n.Data] && n.Data != "td") {
		return text, false
	}
	all := dom.Text(n)
	switch {
	case children == 0, headings[n.Data], n.Data == "td" && (children == 1 || onlyFormatting),
		IsPrice(all) && (children > 1 || text != ""), // its sign, units and cents may each have an element
		text != "" && onlyFormatting && (len(text) > 40 || !hasNamedChild(n) && !strings.ContainsAny(text, ":,") || hasMark(n)):
		return all, true
	}
	return text, false
}

func hasNamedChild(n *html.Node) bool {
	for child := range dom.Children(n) {
		if child.Data == "a" || dom.Attr(child, "class") != "" || dom.HasAttr(child, "itemprop") || IsPrice(dom.Text(child)) {
			return true
		}
	}
	return false
}

// hasMark reports whether a search has highlighted words in n.
func hasMark(n *html.Node) bool {
	for child := range dom.Children(n) {
		if child.Data == "mark" || child.Data == "em" {
			return true
		}
	}
	return false
}

const (
	currency = `(?:[A-Z]{0,3}\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|BRL|INR|RUB|TRY|TL|SEK|NOK|DKK|PLN|CZK|MXN|zł|Kč|Ft|kr\.?|lei|Rs\.?|Rp|руб\.?|грн|円|元|원)`
	amount   = `\d[\d.,'’\s\x{a0}\x{202f}]*(?:[.,]-)?`
)

var (
	priceShape = regexp.MustCompile(`^(?:` + currency + `\s?` + amount + `|` + amount + `\s?` + currency + `)\*?$`)
	dateShape  = regexp.MustCompile(`(?i)^(\d{4}-\d\d-\d\d([T ][\d:.+Z-]+)?|\d\d?[./]\d\d?[./]\d{2,4}|\d\d?\.? \pL{3,10}\.?,? \d{4}|\pL{3,10}\.? \d\d?,? \d{4}|.{1,14} ago)$`)
)

// IsPrice reports whether a text is an amount with its currency, and nothing else.
func IsPrice(text string) bool { return len(text) < 40 && priceShape.MatchString(text) }

// IsDate reports whether a text looks like a date, and nothing else.
func IsDate(text string) bool { return dateShape.MatchString(text) }
