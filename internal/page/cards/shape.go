package cards

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/labels"
)

// A shape sums up an element, so that elements can be compared and a group of them judged as a list.
type shape struct {
	parts      map[string]bool // the tags and the signatures of the elements in it
	fields     map[string]bool // the kinds of value that it shows; see [cardValue.kind]
	links      []string        // the addresses that it links to
	content    string          // all its values, joined
	firstText  string          // the first of them that is a text
	text       int             // the length of its text, in characters
	linkText   int             // how much of that text is in links
	hasDigits  bool            // in its text
	saysAdvert bool            // one of its texts is a label such as "Sponsored"
}

// shapeDepth is how many levels a shape looks down. Every level of a page gets a shape, so this bounds how often
// an element is read.
const shapeDepth = 50

// shapes caches each element's shape.
type shapes map[*html.Node]*shape

func (s shapes) of(n *html.Node) *shape {
	if known := s[n]; known != nil {
		return known
	}
	sh := &shape{parts: map[string]bool{}, fields: map[string]bool{}}
	sh.addParts(n, shapeDepth)
	var content strings.Builder
	for _, v := range currentRecogniser.values(n, shapeDepth) {
		content.WriteString(v.text)
		sh.fields[v.kind(n)] = true
		switch v.attr {
		case "":
			sh.firstText = cmp.Or(sh.firstText, v.text)
			length := utf8.RuneCountInString(v.text)
			sh.text += length
			sh.hasDigits = sh.hasDigits || strings.ContainsFunc(v.text, unicode.IsDigit)
			sh.saysAdvert = sh.saysAdvert || labels.IsAdvert(v.text)
			if isLinkText(v.node, n) {
				sh.linkText += length
			}
		case "href":
			sh.links = append(sh.links, v.text)
		}
	}
	sh.content = content.String()
	s[n] = sh
	return sh
}

func (sh *shape) addParts(n *html.Node, depth int) {
	for child := range dom.Children(n) {
		sh.parts[child.Data], sh.parts[signature(child)] = true, true
		if depth > 1 {
			sh.addParts(child, depth-1)
		}
	}
}

// isLinkText reports whether n is a link or is in one, looking no further up than the card.
func isLinkText(n, card *html.Node) bool {
	for n.Data != "a" && n != card {
		n = n.Parent
	}
	return n.Data == "a"
}

// isBareLink reports whether the element is a link with its label and nothing else, as in a menu.
func (sh *shape) isBareLink() bool { return len(sh.fields) == 2 && len(sh.links) > 0 }

func (sh *shape) hasHeading() bool { return countShared(headings, sh.parts) > 0 }

// usualParts returns the parts that at least half of the elements have.
func (s shapes) usualParts(elements []*html.Node) map[string]bool {
	return usual(elements, func(n *html.Node) map[string]bool { return s.of(n).parts })
}

// usualFields returns the fields that at least half of the elements have.
func (s shapes) usualFields(elements []*html.Node) map[string]bool {
	return usual(elements, func(n *html.Node) map[string]bool { return s.of(n).fields })
}

func usual(elements []*html.Node, keysOf func(*html.Node) map[string]bool) map[string]bool {
	count := map[string]int{}
	for _, n := range elements {
		for key := range keysOf(n) {
			count[key]++
		}
	}
	common := map[string]bool{}
	for key, n := range count {
		if 2*n >= len(elements) {
			common[key] = true
		}
	}
	return common
}
