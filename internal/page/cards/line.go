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
		return len(kind.split(after)) > 1 && len(kind.start(before))+len(kind.end(after)) > 0
	}
	if !most(cards, isLineWithText) {
		return ""
	}
	return kind
}

var lineBreaks = dom.Set("br hr p div ul ol dl table h1 h2 h3 h4 h5 h6")

// split divides siblings wherever a line ends. It returns at least one line, which may be empty.
func (k LineKind) split(nodes []*html.Node) [][]*html.Node {
	var lines [][]*html.Node
	var line []*html.Node
	for _, n := range nodes {
		switch {
		case n.Type == html.ElementNode && lineBreaks[n.Data]:
			lines, line = append(lines, line), nil
		case n.Type == html.TextNode && k == PreformattedLine:
			for text := range strings.Lines(n.Data) {
				text, endsLine := strings.CutSuffix(text, "\n")
				if line = append(line, textNode(text)); endsLine {
					lines, line = append(lines, line), nil
				}
			}
		default:
			line = append(line, n)
		}
	}
	return append(lines, line)
}

// start returns what a card's line shows before the card, given the card's earlier siblings.
func (k LineKind) start(before []*html.Node) []*html.Node {
	lines := k.split(before)
	return k.fieldsIn(lines[len(lines)-1])
}

// end returns what a card's line shows after the card, given the card's later siblings. In preformatted text,
// the indented lines below it count too.
func (k LineKind) end(after []*html.Node) []*html.Node {
	lines := k.split(after)
	fields := k.fieldsIn(lines[0])
	// The last line is left out, as it is the start of the next card's.
	for i := 1; i < len(lines)-1 && k == PreformattedLine && isIndented(lines[i]); i++ {
		fields = append(fields, holding("div", lines[i]))
	}
	return fields
}

func isIndented(line []*html.Node) bool {
	startsWithSpace := len(line) > 0 && line[0].Type == html.TextNode && strings.TrimLeft(line[0].Data, " \t") != line[0].Data
	return startsWithSpace && dom.Text(holding("div", line)) != ""
}

// holding returns a new element with copies of the nodes.
func holding(tag string, nodes []*html.Node) *html.Node {
	holder := element(tag, "")
	for _, n := range nodes {
		holder.AppendChild(copyOf(n))
	}
	return holder
}

var (
	// indexEntry matches what nginx and Apache write after a file's link: its date, its size and perhaps a description.
	indexEntry  = regexp.MustCompile(`^\s*([\w-]{10,11} \d\d:\d\d(?::\d\d)?)\s+(\S+)(.*)$`)
	indexFields = []string{"date", "size", "description"}
	columnGap   = regexp.MustCompile(`\s{2,}|\t`)
)

// fieldsIn returns a new element for each field in a piece of a line, or none if the piece has no text.
func (k LineKind) fieldsIn(nodes []*html.Node) (fields []*html.Node) {
	piece := holding("span", nodes)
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
