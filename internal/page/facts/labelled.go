package facts

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/labels"
)

// A pair is a label and its value.
type pair struct {
	label, text string
	holders     []*html.Node // the elements that consist of the pair
	group       *html.Node   // the table or list that it is in
	peripheral  bool
}

const (
	// A longer text before a colon is a sentence.
	maxLabelWords, maxLabelRunes = 5, 40
	// A longer text after a colon is a paragraph, as after "Note:". Tables and definition lists have no such limit.
	maxInlineValueRunes = 160
)

func (fs *Facts) addLabelled(root *html.Node) {
	pairs := pairsBelow(root, false)
	// A label that comes again in the same markup, with another value, belongs to the entries of a list, such as reviews.
	firstText, inList := map[string]string{}, map[string]bool{}
	for _, p := range pairs {
		kind := p.kind()
		firstText[kind] = cmp.Or(firstText[kind], p.text)
		inList[kind] = inList[kind] || firstText[kind] != p.text
	}
	groups, area := map[*html.Node]int{}, contentArea(root)
	for _, p := range pairs {
		if groups[p.group] == 0 {
			groups[p.group] = len(groups) + 1
		}
		if !inList[p.kind()] && !p.leadsToNeighbour() {
			isTabular := p.holders[0].Data == "tr" || p.holders[0].Data == "dt"
			p.peripheral = p.peripheral || !isTabular && isInOtherBox(p.holders[0], area)
			fs.add(Fact{Source: Labels, Name: Name(p.label), Values: []string{p.text}, Group: groups[p.group], Peripheral: p.peripheral})
		}
	}
}

// kind is the same for the pairs that have one label, and groups that look alike.
func (p pair) kind() string {
	kind := p.label
	for n := p.group; n != nil; n = n.Parent {
		kind += " < " + n.Data
	}
	return kind
}

// pairsBelow returns the pairs in the content below an element, in the page's order.
func pairsBelow(parent *html.Node, peripheral bool) (pairs []pair) {
	for n := range contentChildren(parent) {
		if n.Data == "pre" || n.Data == "code" || headingTags[n.Data] {
			continue
		}
		isBeside := peripheral || isPeripheral(n)
		for _, p := range pairsOf(n) {
			if p.peripheral = p.peripheral || isBeside; isLabel(p.label) && p.text != "" {
				pairs = append(pairs, p)
			}
		}
		pairs = append(pairs, pairsBelow(n, isBeside)...)
	}
	return pairs
}

func isLabel(text string) bool {
	isShort := len(strings.Fields(text)) <= maxLabelWords && utf8.RuneCountInString(text) <= maxLabelRunes
	return isShort && strings.ContainsFunc(text, unicode.IsLetter) && !notInLabel.MatchString(text)
}

// notInLabel matches the signs of running text: a bracket that is not closed, and a full stop after a word that is
// too long for an abbreviation such as those in "Art. no.".
var notInLabel = regexp.MustCompile(`(\pL{5}| \pL{4})\. |[(\[][^)\]]*$`)

// leadsToNeighbour reports whether a pair is a link to the next or the previous record, as in "Next: Felt hat".
func (p pair) leadsToNeighbour() bool {
	if meaning := labels.Of(strings.Fields(p.label)[0]); meaning != labels.Next && meaning != labels.Previous {
		return false
	}
	return slices.ContainsFunc(p.holders, func(holder *html.Node) bool { return linkText(holder) == p.text })
}

// linkText returns the text of the links in an element.
func linkText(n *html.Node) string {
	var texts []string
	for inner := range dom.Elements(n) {
		if inner.Data == "a" {
			texts = append(texts, dom.Text(inner))
		}
	}
	return strings.Join(texts, " ")
}

// pairsOf returns the pairs whose label is the element or stands directly in it.
func pairsOf(n *html.Node) []pair {
	switch n.Data {
	case "tr":
		return rowPairs(n)
	case "dt":
		return definition(n)
	case "label":
		return formField(n)
	case "th":
		return nil
	}
	if two := slices.Collect(dom.Children(n)); len(two) == 2 && areClassedAsPair(two[0], two[1]) {
		label, text := dom.Text(two[0]), textOf(two[1:])
		if hasNoOtherText := Fold(label+text) == Fold(dom.Text(n)); hasNoOtherText {
			return []pair{{label: label, text: text, holders: []*html.Node{n}, group: n.Parent}}
		}
	}
	return linePairs(n)
}

// areClassedAsPair reports whether the classes of two elements make them a label and its value, as "name" and "value"
// do, or "spec-label" and "spec-text". The first class is not enough: a "label" may be a badge, and a "name" a person's.
func areClassedAsPair(first, second *html.Node) bool {
	secondClass := strings.ToLower(dom.Attr(second, "class"))
	for class := range strings.FieldsSeq(strings.ToLower(dom.Attr(first, "class"))) {
		if first.Data == "h1" || !endsInAny(class, "label", "key", "term", "name", "title") || strings.Contains(secondClass, class) {
			continue
		}
		prefix, isLabel := strings.CutSuffix(class, "label")
		isValue := func(other string) bool { return endsInAny(other, "value", "-val", "_val", "-data", "_data") }
		if slices.ContainsFunc(strings.Fields(secondClass), isValue) || isLabel && prefix != "" && strings.Contains(secondClass, prefix) {
			return true
		}
	}
	return false
}

func endsInAny(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}

func definition(term *html.Node) []pair {
	p := pair{label: dom.Text(term), holders: []*html.Node{term}, group: term.Parent}
	var texts []string
	for n := nextElement(term); n != nil && n.Data == "dd"; n = nextElement(n) {
		texts, p.holders = append(texts, textOf([]*html.Node{n})), append(p.holders, n)
	}
	if p.group.Data == "div" { // a definition list may wrap each pair
		p.group = p.group.Parent
	}
	p.text = strings.Join(texts, ", ")
	return []pair{p}
}

func nextElement(n *html.Node) *html.Node {
	for n = n.NextSibling; n != nil && n.Type != html.ElementNode; {
		n = n.NextSibling
	}
	return n
}
