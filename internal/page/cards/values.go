package cards

import (
	"iter"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// A cardValue is one thing that a card shows: a text, a link or an image. Values are found on one card alone. That is
// enough to compare and judge cards, and is how version 1 finds columns; package fields compares many cards.
type cardValue struct {
	node  *html.Node
	path  string // a selector from the card to the element; "" is the card itself
	attr  string // "" for text, "href" or "src"
	text  string
	whole bool // the text includes that of the element's children

	label string // the name that the card gives to a text; see [labelled]
}

// Version 1 stores these places, so their spelling is fixed:
//
//	div.info > h3       the text of the element at the end of this path from the card, without its inner fields
//	div.info > a@href   that element's link; @src is its image
//	label=ships_from    the text that the card labels "Ships from:", wherever in the card that is
//
// The path of the card itself is empty.
const (
	stepSeparator = " > "
	labelPrefix   = "label="
)

func labelPlace(name string) string { return labelPrefix + name }

// place tells a value apart from the card's other values. Values that share a place form an array.
func (v cardValue) place() string {
	switch {
	case v.label != "":
		return labelPlace(v.label)
	case v.attr != "":
		return v.path + "@" + v.attr
	}
	return v.path
}

var nthOfType = regexp.MustCompile(`:nth-of-type\(\d+\) >`)

// kind is the value's place without the :nth-of-type of the blocks around it. Kinds are counted in place of places, so
// that a grid's row of cards does not seem to have more fields than one card. A table's cells keep their numbers.
func (v cardValue) kind(card *html.Node) string {
	aloneInCell := v.node.Parent != nil && v.node.Parent.Parent == card && v.node.PrevSibling == nil && v.node.NextSibling == nil
	if aloneInCell {
		return v.place()
	}
	return nthOfType.ReplaceAllString(v.place(), " >")
}

var (
	formControls = dom.Set("button select option input textarea svg")
	headings     = dom.Set("h1 h2 h3 h4 h5 h6")
	formatting   = dom.Set("b i u em strong mark sub sup br wbr span small font abbr code a")
)

var placeholder = regexp.MustCompile(`(?i)(^|[\s_-])(skeleton|shimmer|placeholder|ghost)($|\s)`)

// IsPlaceholder reports whether an element is a placeholder, such as a skeleton, for content that a script has yet to bring.
func IsPlaceholder(n *html.Node) bool {
	return dom.Attr(n, "aria-busy") == "true" || placeholder.MatchString(dom.Attr(n, "class"))
}

const allLevels = math.MaxInt

// valuesOf returns all the values of a card, by the current rules.
func valuesOf(card *html.Node) []cardValue { return currentRecogniser.values(card, allLevels) }

// values takes a card apart, down to the given number of levels below it. A placeholder has no values, and nor has
// a table's header row. Version 1 stores these values, so the rules must not change.
func (r recogniser) values(card *html.Node, levels int) []cardValue {
	if IsPlaceholder(card) || headerRow.Match(card) {
		return nil
	}
	var values []cardValue
	// textTaken is set below an element whose whole text is one value. Links and images there still count.
	var visit func(n *html.Node, path string, depth int, textTaken bool)
	visit = func(n *html.Node, path string, depth int, textTaken bool) {
		add := func(attr, text string, whole bool) {
			if text != "" {
				values = append(values, cardValue{node: n, path: path, attr: attr, text: text, whole: whole})
			}
		}
		if !textTaken {
			var text string
			text, textTaken = r.textOf(n, n == card)
			add("", text, textTaken)
		}
		add("href", linkOf(n), false)
		add("src", dom.Image(n), false)
		if depth == levels {
			return
		}
		for child, step := range steps(n) {
			if path != "" {
				step = path + stepSeparator + step
			}
			visit(child, step, depth+1, textTaken)
		}
	}
	visit(card, "", 0, false)
	if isFiller(values) {
		return nil
	}
	return values
}

// isFiller reports whether values are only punctuation, such as the rows of dots that a skeleton shows for its text.
func isFiller(values []cardValue) bool {
	isContent := func(r rune) bool { return !unicode.IsPunct(r) && !unicode.IsSpace(r) }
	return !slices.ContainsFunc(values, func(v cardValue) bool { return v.attr != "" || strings.ContainsFunc(v.text, isContent) })
}

// linkOf returns where a link leads, or "" if n is no link or stays on the page.
func linkOf(n *html.Node) string {
	href := strings.TrimSpace(dom.Attr(n, "href"))
	if n.Data != "a" || strings.HasPrefix(href, "#") || strings.HasPrefix(href, "javascript:") {
		return ""
	}
	return href
}

// steps yields the children of n that may hold data, each with a selector. Children with the same class share a
// selector, as they are items of one field. Children with no class are numbered, as they are different fields.
func steps(n *html.Node) iter.Seq2[*html.Node, string] {
	return func(yield func(*html.Node, string) bool) {
		count := map[string]int{}
		for child := range n.ChildNodes() {
			if child.Type != html.ElementNode {
				continue
			}
			count[child.Data]++
			if formControls[child.Data] || dom.HidesItself(child) {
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

// textOf returns the text that n gives as one value, and whether that includes the text of its children.
func (r recogniser) textOf(n *html.Node, isCard bool) (text string, whole bool) {
	own, children, onlyFormatting := ownText(n)
	isCell := n.Data == "td"
	switch {
	case children == 0:
		return dom.Text(n), true
	case isCard && own == "":
		return "", false
	case headings[n.Data], isCell && (children == 1 || onlyFormatting):
		return dom.Text(n), true
	case !onlyFormatting && !isCell:
		return own, false
	}
	// The currency, the units and the cents of a price may each have an element.
	if hasSeveralParts := children > 1 || own != ""; hasSeveralParts {
		if all := dom.Text(n); r.isPrice(all) || onlyFormatting && r.isSentence(n, own) {
			return all, true
		}
	}
	return own, false
}

// ownText returns the text that stands directly in n, without the separators at its ends. It also counts the
// visible children of n, and tells whether all of them only format text.
func ownText(n *html.Node) (text string, children int, onlyFormatting bool) {
	var own strings.Builder
	onlyFormatting = true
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
	return text, children, onlyFormatting
}

// maxCaptionBytes is the most text that only captions the fields inside an element, as "Posted by" does.
const maxCaptionBytes = 40

// isSentence reports whether the children of n are words within its own text, and not fields of their own.
func (r recogniser) isSentence(n *html.Node, own string) bool {
	if own == "" {
		return false
	}
	return len(own) > maxCaptionBytes || hasHighlight(n) || !strings.ContainsAny(own, ":,") && !r.hasFieldChild(n)
}

// hasFieldChild reports whether a child of n looks like a field: it is a link or a price, or the markup names it.
func (r recogniser) hasFieldChild(n *html.Node) bool {
	for child := range dom.Children(n) {
		isNamed := dom.Attr(child, "class") != "" || dom.HasAttr(child, "itemprop")
		if child.Data == "a" || isNamed || r.isOwnField(dom.Text(child)) {
			return true
		}
	}
	return false
}

// hasHighlight reports whether a search has highlighted words in n.
func hasHighlight(n *html.Node) bool {
	for child := range dom.Children(n) {
		if child.Data == "mark" || child.Data == "em" {
			return true
		}
	}
	return false
}
