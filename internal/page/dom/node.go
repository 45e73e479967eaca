package dom

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// Attr returns the value of an attribute, or "".
func Attr(n *html.Node, name string) string {
	for _, attr := range n.Attr {
		if attr.Key == name {
			return attr.Val
		}
	}
	return ""
}

// HasAttr reports whether n has the attribute, even if it is empty.
func HasAttr(n *html.Node, name string) bool {
	return slices.ContainsFunc(n.Attr, func(attr html.Attribute) bool { return attr.Key == name })
}

// Classes returns the classes of n.
func Classes(n *html.Node) []string { return strings.Fields(Attr(n, "class")) }

var screenReaderClass = regexp.MustCompile(`(?i)\b(sr-only|visually-?hidden|screen-?reader|a11y)`)

// IsScreenReaderClass reports whether a class keeps an element out of sight, and leaves it for screen readers.
func IsScreenReaderClass(class string) bool { return screenReaderClass.MatchString(class) }

// Children yields the child elements of n that are not hidden.
func Children(n *html.Node) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) {
		for child := range n.ChildNodes() {
			if child.Type == html.ElementNode && !HidesItself(child) && !yield(child) {
				return
			}
		}
	}
}

// Elements yields the elements below n that are not hidden, in document order.
func Elements(n *html.Node) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) { walk(n, yield) }
}

// walk reports false once yield has asked to stop.
func walk(n *html.Node, yield func(*html.Node) bool) bool {
	for child := range Children(n) {
		if !yield(child) || !walk(child, yield) {
			return false
		}
	}
	return true
}

// Set makes a set of the words in text.
func Set(text string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(text) {
		set[word] = true
	}
	return set
}

var inlineTags = Set("a abbr b bdi bdo cite code data del em font i ins kbd mark q s small span strong sub sup time u var wbr")

// IsInline reports whether elements with this tag stand within a line of text.
func IsInline(tag string) bool { return inlineTags[tag] }

// Text returns what a person reads in n, with white space folded.
func Text(n *html.Node) string {
	var text strings.Builder
	writeText(&text, n)
	return strings.Join(strings.Fields(text.String()), " ")
}

func writeText(text *strings.Builder, n *html.Node) {
	if n.Type == html.TextNode {
		text.WriteString(n.Data)
	}
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.ElementNode && HidesItself(child):
		case child.Type == html.ElementNode && !inlineTags[child.Data]:
			text.WriteByte(' ')
			writeText(text, child)
			text.WriteByte(' ')
		default:
			writeText(text, child)
		}
	}
}

// HTML returns the markup of n.
func HTML(n *html.Node) string {
	var markup strings.Builder
	_ = html.Render(&markup, n) // a Builder never fails
	return markup.String()
}

// InnerHTML returns the markup of what is in n.
func InnerHTML(n *html.Node) string {
	var markup strings.Builder
	for child := range n.ChildNodes() {
		markup.WriteString(HTML(child))
	}
	return markup.String()
}
