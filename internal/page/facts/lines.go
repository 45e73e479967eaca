package facts

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// labelledLine takes "Weight: 2 kg" apart. The space after a plain colon tells it from 12:30 and https://.
var labelledLine = regexp.MustCompile(`^\s*([^:：!?"]+?)\s*(?::\s|:$|：)\s*((?s).*)$`)

// linePairs reads the lines of an element that have the form "Label: value". A line ends at a br or at the next label.
func linePairs(n *html.Node) (pairs []pair) {
	lines := linesOf(n)
	for _, line := range lines {
		start := line[0]
		var parts []string
		switch {
		case start.Type == html.TextNode && strings.ContainsAny(start.Data, ":："):
			parts = labelledLine.FindStringSubmatch(start.Data)
		case isLabelElement(start):
			parts = []string{"", dom.Text(start), ""}
		}
		if parts == nil {
			continue
		}
		rest := &html.Node{Type: html.TextNode, Data: parts[2]}
		p := pair{label: strings.TrimRight(parts[1], ":： "), text: strings.TrimLeft(textOf(append([]*html.Node{rest}, line[1:]...)), ":： "), group: n}
		if len(lines) == 1 {
			p.group = n.Parent
		}
		if p.holders = []*html.Node{n}; utf8.RuneCountInString(p.text) <= maxInlineValueRunes {
			pairs = append(pairs, p)
		}
	}
	return pairs
}

// linesOf splits the children of an element into lines, each of which starts with something that shows.
func linesOf(n *html.Node) (lines [][]*html.Node) {
	isOpen := false
	for child := range n.ChildNodes() {
		isHidden := child.Type == html.CommentNode || child.Type == html.ElementNode && dom.HidesItself(child)
		switch {
		case isHidden:
		case child.Type == html.ElementNode && child.Data == "br":
			// The value may be on the line below its label.
			isOpen = isOpen && textOf(lines[len(lines)-1][1:]) == "" && isLabelElement(lines[len(lines)-1][0])
		case isOpen && !isLabelElement(child):
			lines[len(lines)-1] = append(lines[len(lines)-1], child)
		case child.Type == html.TextNode && strings.TrimSpace(child.Data) != "", child.Type == html.ElementNode && child.FirstChild != nil:
			lines, isOpen = append(lines, []*html.Node{child}), true
		}
	}
	return lines
}

// isLabelElement reports whether an element is a label, as in <b>Weight:</b> and <b>Weight</b>: 2 kg.
func isLabelElement(n *html.Node) bool {
	isContainer := n.Data == "p" || n.Data == "dt" || n.Data == "label" || n.Data == "td" || n.Data == "th"
	if n.Type != html.ElementNode || isContainer || !isShallow(n) {
		return false
	}
	text := dom.Text(n)
	colonFollows := dom.IsInline(n.Data) && n.NextSibling != nil && strings.HasPrefix(n.NextSibling.Data, ":")
	return (endsInAny(text, ":", "：") || colonFollows) && isLabel(text)
}

// isShallow spares reading the text of a large element, which cannot be a label.
func isShallow(n *html.Node) bool {
	const maxNodes = 8
	count := 0
	for range n.Descendants() {
		if count++; count > maxNodes {
			return false
		}
	}
	return true
}
