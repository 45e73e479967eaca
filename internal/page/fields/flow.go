package fields

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// A flow is the content of one element on all the samples. It decides which of the element's children are fields
// of their own, and which are words in the element's text.
type flow struct {
	parents  []*node
	groups   []group
	captions map[string]bool // the texts that stand loose in most of the parents, such as "by"
	isProse  bool            // the text is one that somebody wrote, and its markup is the writer's
}

const (
	proseLength      = 80  // the mean length from which a text is prose
	longProseLength  = 300 // one text of this length is enough
	maxCaptionLength = 24  // a longer text is a sentence, even if all the samples have it
	maxLineLength    = 60  // a paragraph that is never longer is a field, such as a town
)

func newFlow(parents []*node) *flow {
	f := &flow{parents: parents, groups: groupsOf(parents), captions: map[string]bool{}}
	times := map[string]int{}
	for _, parent := range parents {
		for _, loose := range filter(parent.children, isWords) {
			if lengthOf(strings.TrimSpace(loose.data)) <= maxCaptionLength {
				times[captionName(loose.data)]++
			}
		}
	}
	for text, n := range times {
		f.captions[text] = n > 1 && 2*n > len(parents)
	}
	var paragraphs []*node
	for _, g := range filter(f.groups, group.isParagraphs) {
		paragraphs = append(paragraphs, g.nodes()...)
	}
	lengths := filter(mapped(parents, func(parent *node) int {
		free := filter(parent.children, func(n *node) bool {
			return n.isText() || isEmphasis(n) && slices.ContainsFunc(parent.children, isWords) || isParagraph(n) && slices.Contains(paragraphs, n)
		})
		return lengthOf(parent.part(free).text())
	}), func(length int) bool { return length > 0 })
	f.isProse = len(lengths) > 0 && (sum(lengths) >= proseLength*len(lengths) || slices.Max(lengths) >= longProseLength)
	return f
}

func sum(numbers []int) (total int) {
	for _, n := range numbers {
		total += n
	}
	return total
}

var paragraphTags = dom.Set("p div")

func isParagraph(n *node) bool {
	return paragraphTags[n.tag] && !slices.ContainsFunc(n.children, func(child *node) bool { return !child.isInline() && child.tag != "br" })
}

// isParagraphs reports whether the group is the paragraphs of a text: plain blocks that are
// sentences, or whose number differs from card to card.
func (g group) isParagraphs() bool {
	if !paragraphTags[g.tag] || len(g.classes) > 0 || !most(g.nodes(), isParagraph) {
		return false
	}
	least, most := g.sizes()
	isSentence := func(n *node) bool { return lengthOf(n.text()) > maxLineLength }
	return least < most || most > 1 && (len(g.rows) == 1 || g.tag == "p" && nearlyAll(g.nodes(), isSentence))
}

// fields returns the children that are fields of their own.
func (f *flow) fields() (fields []group) {
	if f.hasOneText() {
		return nil
	}
	// What other fields have left of an element is no part of its text.
	isPartlyRead := slices.ContainsFunc(f.parents, func(n *node) bool { return n.contains(isTakenText) })
	isTemplate := slices.ContainsFunc(f.groups, func(g group) bool { return f.isRegular(g) && every(g.nodes(), isNamedBlock) })
	for _, g := range f.groups {
		switch {
		case cellTags[g.tag] || isPartlyRead:
			fields = append(fields, g.slots()...)
		case g.isParagraphs() && cellTags[f.parents[0].tag] && g.isSeldomRepeated():
		case f.isProse && g.isParagraphs():
			fields = append(fields, f.leadingFields(g)...)
		case f.isProse && !f.isRegular(g) && !(isTemplate && len(g.classes) > 0 && !f.isInSentence(g)):
		case f.isProse && !g.nodes()[0].isInline() && len(g.classes) == 0 && g.tag != "p" && !headingTags[g.tag] && !isTemplate && len(f.parents) < minRegular:
		case !f.isInSentence(g):
			fields = append(fields, g.slots()...)
		}
	}
	return fields
}

// minRegular is how many samples it takes to tell the template from chance.
const minRegular = 3

// isRegular reports whether the group is a part of the cards' template, which nearly every card has.
func (f *flow) isRegular(g group) bool {
	return 5*g.presence() >= 4*len(f.parents) && (len(f.parents) >= minRegular || f.parents[0].parent == nil || headingTags[g.tag])
}

// hasOneText reports whether the element shows a single value, whatever its markup.
func (f *flow) hasOneText() bool {
	shown := mapped(filter(f.parents, (*node).hasWords), (*node).withoutAttachments)
	if len(shown) == 0 || slices.ContainsFunc(shown, func(n *node) bool { return n.contains(isTakenText) }) {
		return false
	}
	// A price or a date may have an element for each of its parts.
	inParts := filter(shown, func(n *node) bool { return count(n.children, func(child *node) bool { return child.text() != "" }) > 1 })
	if len(inParts) > 0 && every(inParts, isFigure) && most(shown, isFigure) {
		return true
	}
	if shown[0].tag == lineTag && every(shown, hasOnePart) { // a labelled value needs no path beyond its label
		return true
	}
	// A text may be bare on one card, and in a link or in bold on another.
	return every(shown, hasOnePart) && slices.ContainsFunc(shown, func(n *node) bool { return isPlain(partsOf(n)[0]) }) &&
		!slices.ContainsFunc(f.groups, func(g group) bool { return isNamedBlock(g.nodes()[0]) })
}

// isFigure reports whether n is a price or a date, and nothing else.
func isFigure(n *node) bool {
	_, hasLabel := cutColon(partsOf(n)[0].text())
	return n.kind().isFigure() && n.tag != "tr" && !hasLabel
}

func partsOf(n *node) []*node { return filter(n.children, (*node).hasWords) }

func hasOnePart(n *node) bool {
	parts := partsOf(n)
	return len(parts) == 1 && (isPlain(parts[0]) || count(slices.Collect(parts[0].all()), isWords) == 1)
}

// isPlain reports whether n is a text with no markup but emphasis.
func isPlain(n *node) bool {
	return !n.contains(func(inner *node) bool { return !inner.isText() && !isEmphasis(inner) && inner.hasContent() })
}

// leadingFields returns the paragraphs before a text that are fields: on nearly every card, they are short
// or start with a link.
func (f *flow) leadingFields(paragraphs group) (fields []group) {
	for _, g := range paragraphs.byPosition(1) {
		isShort := every(g.nodes(), func(n *node) bool { return lengthOf(n.text()) <= maxLineLength })
		startsWithLink := nearlyAll(g.nodes(), func(n *node) bool {
			at := slices.IndexFunc(n.children, (*node).hasContent)
			return at >= 0 && n.children[at].contains(isLink)
		})
		if !f.isRegular(g) || !isShort && !startsWithLink {
			break
		}
		fields = append(fields, g)
	}
	return fields
}

// isInSentence reports whether the group's elements are words among the loose words beside them.
// A highlight or a link in a sentence is found anywhere in the line. A badge or a byline keeps to one end.
func (f *flow) isInSentence(g group) bool {
	nodes := filter(g.nodes(), (*node).hasWords)
	if len(nodes) == 0 || !nodes[0].isInline() {
		return false
	}
	before := count(nodes, func(n *node) bool { return f.runsInto(n, -1) })
	after := count(nodes, func(n *node) bool { return f.runsInto(n, 1) })
	hasLooseWords := slices.ContainsFunc(f.parents, func(n *node) bool { return slices.ContainsFunc(n.children, isWords) })
	isInTitle := nodes[0].parent.closest(isTitleMarkup) != nil
	texts := mapped(nodes, func(n *node) string { return strings.ToLower(n.text()) })
	isAlike := 2*distinct(texts) <= len(texts)
	switch {
	case every(nodes, isHighlight):
		return hasLooseWords || isInTitle
	case isInTitle && (slices.ContainsFunc(nodes, isAmidWords) || hasLooseWords && every(nodes, isPlain) && nodes[0].tag != "span"):
		return true
	case before+after == 0:
		return false
	case !f.isProse && nearlyAll(nodes, func(n *node) bool { return n.kind().isFigure() }):
		return false
	case before > 0 && after > 0, slices.ContainsFunc(nodes, func(n *node) bool { return isAmidWords(n) && (f.runsInto(n, -1) || f.runsInto(n, 1)) }):
		return true
	}
	// Emphasis at one end is a field only if every card has its own, as in "<b>Smith</b> 28 I&N Dec. 784".
	return isEmphasis(nodes[0]) && (!f.isRegular(g) || isAlike || !most(texts, hasLetter))
}

// runsInto reports whether the words of n go on in the loose text before it (direction -1) or after it (1).
func (f *flow) runsInto(n *node, direction int) bool {
	siblings := n.parent.children
	at := slices.Index(siblings, n)
	if at < 0 { // a labelled value, which has been lifted out of its parent
		return false
	}
	for i := at + direction; i >= 0 && i < len(siblings) && !siblings[i].endsLine(); i += direction {
		loose := siblings[i]
		text := strings.TrimSpace(loose.data)
		switch {
		case !loose.isText() && loose.hasWords() && !isEmphasis(loose):
			return false
		case text == "":
		case direction < 0 && trimSeparators("x"+text+" ") != "x"+text, direction > 0 && trimSeparators(" "+text+"x") != text+"x":
			return f.isProse && hasLetter(text) && !f.captions[captionName(text)] && strings.ContainsAny(text, ",;:") && !f.isRegularAtEdge(n)
		default:
			return hasLetter(text) && !f.captions[captionName(text)]
		}
	}
	return false
}

// isAmidWords reports whether loose words stand right before and right after n.
func isAmidWords(n *node) bool {
	siblings := n.parent.children
	at := slices.Index(siblings, n)
	return at > 0 && at+1 < len(siblings) && isWords(siblings[at-1]) && isWords(siblings[at+1])
}

func (f *flow) isRegularAtEdge(n *node) bool {
	worded := filter(n.parent.children, (*node).hasWords)
	return worded[0] == n || worded[len(worded)-1] == n
}

// hasLines reports whether the text that is left beside the fields is several values, each on a line of its own,
// and not one text with line breaks. lines has those of each parent.
func (f *flow) hasLines(lines group) bool {
	rows := filter(lines.rows, func(row []*node) bool { return len(row) > 0 })
	if slices.ContainsFunc(lines.nodes(), func(line *node) bool { return line.contains(isTakenText) }) {
		return true
	}
	if !most(rows, func(row []*node) bool { return len(row) > 1 }) {
		return false
	}
	if slices.ContainsFunc(lines.nodes(), func(line *node) bool { return f.captions[captionName(line.text())] }) && !f.isProse {
		return true
	}
	_, usual := commonest(mapped(rows, func(row []*node) int { return len(row) }))
	isWrapped := 4*count(rows, breaksMidSentence) > len(rows)
	return !isWrapped && (!f.isProse || len(rows) >= minRegular && 5*usual >= 4*len(rows))
}

func breaksMidSentence(lines []*node) bool {
	for i, line := range lines[1:] {
		first, _ := utf8.DecodeRuneInString(line.text())
		if unicode.IsLower(first) && len(strings.Fields(lines[i].text())) > maxNameWords && strings.Contains(line.text(), " ") {
			return true
		}
	}
	return false
}
