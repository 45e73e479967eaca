package cards

import (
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
	fields     map[string]bool // the kinds of value that it shows; see [value.kind]
	links      []string        // the addresses that it links to
	content    string          // all its values, joined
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
	for _, v := range valuesWithin(n, shapeDepth) {
		content.WriteString(v.text)
		sh.fields[v.kind(n)] = true
		switch v.attr {
		case "":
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

// Levels of likeness between two sets of parts.
const (
	sameKind    = 0.8  // from here elements are of one kind, whatever their classes
	relatedKind = 0.5  // from here they may be variants of one kind, such as a product that is sold out
	otherKind   = 0.25 // below this they have no more in common than any two elements
)

// likeness is the Dice coefficient: 1 for equal sets, and 0 for sets with nothing in common.
func likeness(a, b map[string]bool) float64 {
	if len(a)+len(b) == 0 {
		return 1
	}
	return 2 * float64(countShared(a, b)) / float64(len(a)+len(b))
}

func countShared[K comparable](a, b map[K]bool) (count int) {
	for key := range a {
		if b[key] {
			count++
		}
	}
	return count
}

// share returns the fraction of the elements that pass a test.
func share(elements []*html.Node, test func(*html.Node) bool) float64 {
	passed := 0
	for _, n := range elements {
		if test(n) {
			passed++
		}
	}
	return float64(passed) / float64(len(elements))
}

// most reports whether more than half of the elements pass a test.
func most(elements []*html.Node, test func(*html.Node) bool) bool { return share(elements, test) > 0.5 }

func setOf(elements []*html.Node) map[*html.Node]bool {
	set := make(map[*html.Node]bool, len(elements))
	for _, n := range elements {
		set[n] = true
	}
	return set
}

// withAncestors returns the set of the elements and of all that hold one of them.
func withAncestors(elements []*html.Node) map[*html.Node]bool {
	set := map[*html.Node]bool{}
	for _, n := range elements {
		for ; n != nil && !set[n]; n = n.Parent {
			set[n] = true
		}
	}
	return set
}
