package cards

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// A LineKind says how lines end, in a list whose records are lines of text with a link in each.
type LineKind string

// The kinds of line.
const (
	PreformattedLine LineKind = "pre" // at a newline, as in a directory index
	BrokenLine       LineKind = "br"  // at a br element
)

// lineKindOf returns the kind of line that most of the cards stand in, alone but for some text. It is "" if they do not.
func lineKindOf(cards []*html.Node, holdsCard map[*html.Node]bool) LineKind {
	if cards[0].Data != "a" {
		return ""
	}
	kind := BrokenLine
	if enclosing(cards[0], "pre") != nil {
		kind = PreformattedLine
	}
	isLineWithText := func(card *html.Node) bool {
		before, after := siblingsBefore(card, holdsCard), siblingsAfter(card, holdsCard)
		return slices.ContainsFunc(after, kind.breaksAt) && len(kind.start(before))+len(kind.end(after)) > 0
	}
	if !most(cards, isLineWithText) {
		return ""
	}
	return kind
}

var lineBreaks = dom.Set("br hr p div ul ol dl table h1 h2 h3 h4 h5 h6")

func (k LineKind) breaksAt(n *html.Node) bool {
	if n.Type == html.TextNode {
		return k == PreformattedLine && strings.Contains(n.Data, "\n")
	}
	return n.Type == html.ElementNode && lineBreaks[n.Data]
}

// start returns what a card's line shows before the card, given the card's earlier siblings.
func (k LineKind) start(before []*html.Node) []*html.Node {
	for i, n := range slices.Backward(before) {
		if k.breaksAt(n) {
			if before = before[i+1:]; n.Type == html.TextNode {
				before = slices.Concat([]*html.Node{textNode(n.Data[strings.LastIndex(n.Data, "\n"):])}, before)
			}
			break
		}
	}
	return k.fieldsIn(before)
}

// end returns what a card's line shows after the card, given the card's later siblings.
func (k LineKind) end(after []*html.Node) []*html.Node {
	if i := slices.IndexFunc(after, k.breaksAt); i >= 0 {
		last := after[i]
		if after = slices.Clip(after[:i]); last.Type == html.TextNode {
			text, _, _ := strings.Cut(last.Data, "\n")
			after = append(after, textNode(text))
		}
	}
	return k.fieldsIn(after)
}

var (
	// indexEntry matches what nginx and Apache write after a file's link: its date, its size and perhaps a description.
	indexEntry  = regexp.MustCompile(`^\s*([\w-]{10,11} \d\d:\d\d(?::\d\d)?)\s+(\S+)(.*)$`)
	indexFields = []string{"date", "size", "description"}
	columnGap   = regexp.MustCompile(`\s{2,}|\t`)
)

// fieldsIn returns a new element for each field in a piece of a line, or none if the piece has no text.
func (k LineKind) fieldsIn(nodes []*html.Node) (fields []*html.Node) {
	piece := element("span", "")
	for _, n := range nodes {
		piece.AppendChild(copyOf(n))
	}
	text := withoutSeparators(dom.Text(piece))
	switch hasElements := slices.ContainsFunc(nodes, isVisibleElement); {
	case text == "":
		return nil
	case hasElements:
		return []*html.Node{piece}
	case k == BrokenLine:
		return []*html.Node{element("span", "", textNode(text))}
	}
	var spaced string
	for _, n := range nodes {
		if n.Type == html.TextNode {
			spaced += n.Data
		}
	}
	if entry := indexEntry.FindStringSubmatch(spaced); entry != nil {
		for i, name := range indexFields {
			fields = append(fields, element("span", name, textNode(withoutSeparators(entry[i+1]))))
		}
		return fields
	}
	for _, column := range columnGap.Split(strings.TrimSpace(spaced), -1) {
		fields = append(fields, element("span", "", textNode(withoutSeparators(column))))
	}
	return fields
}

var separatorsAtEnds = regexp.MustCompile(`^([-–—·•|,:;/»]+(\s+|$))+|(\s+[-–—·•|/»]+)+$`)

// withoutSeparators turns "- 12 pages" into "12 pages", and leaves "-12" as it is.
func withoutSeparators(text string) string {
	return separatorsAtEnds.ReplaceAllString(strings.TrimSpace(text), "")
}
