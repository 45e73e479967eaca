package fields

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// A node is a visible element or text of a card. A card gets a tree of its own, so that parts of it can be
// taken out and regrouped while the page stays as it is.
type node struct {
	element  *html.Node // for a text or a line, the element around it
	tag      string     // "" for a text
	classes  []string   // the stable ones
	parent   *node
	children []*node

	data        string // of a text
	link, image string // as the markup has them
	icon        icon   // set if the element is a picture of a value, which is then its only text
	isPartial   bool   // the node stands for only some of its element's content

	order int       // its position in the card, in document order
	size  int       // of the root: the highest order in the card
	taken attribute // what a field has read of it
}

var (
	inputTags    = dom.Set("select option textarea")
	headingTags  = dom.Set("h1 h2 h3 h4 h5 h6")
	cellTags     = dom.Set("td th")
	struckTags   = dom.Set("del s strike")
	textlessTags = dom.Set("img input svg picture nobr label")
)

// bullets separate values within one text, as in "London · Full time".
var bullets = regexp.MustCompile(`[\s\x{a0}][·•|»][\s\x{a0}]`)

func newTree(card *html.Node) *node {
	order := 0
	var build func(element *html.Node, parent *node) *node
	build = func(element *html.Node, parent *node) *node {
		order++
		n := &node{element: element, tag: element.Data, parent: parent, order: order}
		n.classes = slices.DeleteFunc(dom.StableClasses(element), endsInRecordNumber)
		if strings.ContainsAny(n.tag, ":.@") { // such as Word's st1:place, which no place could spell
			n.tag = "span"
		}
		n.link, n.image = linkOf(element, card), dom.Image(element)
		for child := range element.ChildNodes() {
			switch {
			case child.Type == html.TextNode:
				for _, data := range splitAtBullets(child.Data) {
					order++
					n.children = append(n.children, &node{element: element, data: data, parent: n, order: order})
				}
			case child.Type == html.ElementNode && n.tag != "svg" && !inputTags[child.Data] && !dom.HidesItself(child):
				n.children = append(n.children, build(child, n))
			}
		}
		return n
	}
	root := build(card, nil)
	root.size = order
	spellIcons(root)
	return root
}

// endsInRecordNumber reports whether a class is one record's own, as item10053498 is.
func endsInRecordNumber(class string) bool {
	const minDigits = 5
	return len(class)-len(strings.TrimRight(class, "0123456789")) >= minDigits && !strings.ContainsAny(class, "-_")
}

func splitAtBullets(text string) (parts []string) {
	if !strings.ContainsAny(text, "·•|»") {
		return []string{text}
	}
	start := 0
	for _, at := range bullets.FindAllStringIndex(text, -1) {
		parts, start = append(parts, text[start:at[0]], text[at[0]:at[1]]), at[1]
	}
	return append(parts, text[start:])
}

func (n *node) isText() bool { return n.tag == "" }

func (n *node) isInline() bool { return n.isText() || dom.IsInline(n.tag) || textlessTags[n.tag] }

// endsLine reports whether the text after n is apart from the text before it.
func (n *node) endsLine() bool {
	if n.isText() {
		trimmed := strings.TrimSpace(n.data)
		return slices.Contains([]string{"·", "•", "|", "»"}, trimmed) && n.closest(isTitleMarkup) == nil
	}
	return !n.isInline()
}

func (n *node) attr(name string) string { return strings.TrimSpace(dom.Attr(n.element, name)) }

// all yields n and all that is in it, in document order.
func (n *node) all() iter.Seq[*node] {
	return func(yield func(*node) bool) { n.walk(yield) }
}

func (n *node) walk(yield func(*node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, child := range n.children {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}

// contains reports whether n or anything in it passes a test.
func (n *node) contains(test func(*node) bool) bool {
	return !n.walk(func(inner *node) bool { return !test(inner) })
}

// closest returns n or the nearest node around it that passes a test, or nil.
func (n *node) closest(test func(*node) bool) *node {
	for n != nil && !test(n) {
		n = n.parent
	}
	return n
}

func (n *node) root() *node {
	return n.closest(func(around *node) bool { return around.parent == nil })
}

func (n *node) is(other *node) bool { return n == other }

// isHeading also takes an element that is styled as one, with a class such as h5 or Typography-h5.
func isHeading(n *node) bool {
	return headingTags[n.tag] || slices.ContainsFunc(n.classes, func(class string) bool {
		return headingTags[class[strings.LastIndexByte(class, '-')+1:]]
	})
}

// GroupTag is the tag of the element in which a card is given the heading over its group.
const GroupTag = "above"

func isGroupHeading(n *node) bool { return n.tag == GroupTag }

func isTerm(n *node) bool { return n.tag == "dt" }

func isLink(n *node) bool { return n.tag == "a" }

// isWords reports whether n is a text with a letter or a digit, and not only white space or a separator.
func isWords(n *node) bool { return hasWords(n.data) }

func hasWords(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) })
}

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

func (n *node) hasWords() bool { return n.contains(isWords) }

func (n *node) hasContent() bool {
	return n.contains(func(inner *node) bool { return isWords(inner) || hasAddress(inner) })
}

func hasAddress(n *node) bool { return n.link != "" || n.image != "" }

// part returns a node that has only some of the children of n. They keep n as their parent.
func (n *node) part(children []*node) *node {
	part := *n
	part.children, part.isPartial = children, true
	if at := slices.IndexFunc(children, (*node).hasContent); at >= 0 {
		part.order = children[at].order
	}
	return &part
}

// lineTag is the tag of a run of text that has no element of its own.
const lineTag = "text()"

// lines returns the runs of text in n. A run ends at a line break, a bullet, a block and any child that is skipped.
func (n *node) lines(skip func(*node) bool) (lines []*node) {
	var run []*node
	endRun := func() {
		if slices.ContainsFunc(run, (*node).hasWords) {
			line := n.part(run)
			line.tag, line.classes, line.link, line.image, line.parent = lineTag, nil, "", "", n
			lines = append(lines, line)
		}
		run = nil
	}
	for _, child := range n.children {
		if child.endsLine() || skip(child) {
			endRun()
		} else {
			run = append(run, child)
		}
	}
	endRun()
	return lines
}
