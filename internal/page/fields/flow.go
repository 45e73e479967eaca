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
				times[captionKey(loose.data)]++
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
	fewest, greatest := g.sizes()
	isSentence := func(n *node) bool { return lengthOf(n.text()) > maxLineLength }
	return fewest < greatest || greatest > 1 && (len(g.rows) == 1 || g.tag == "p" && nearlyAll(g.nodes(), isSentence))
}

// fields returns the children that are fields of their own. The others stay in the element's text.
func (f *flow) fields() (fields []group) {
	if f.hasOneText() {
		return nil
	}
	// What other fields have left of an element is no part of its text.
	isPartlyRead := slices.ContainsFunc(f.parents, func(n *node) bool { return n.contains(isTakenText) })
	for _, g := range f.groups {
		switch {
		case cellTags[g.tag] || isPartlyRead:
			fields = append(fields, g.slots()...)
		case f.isProse && g.isParagraphs():
			fields = append(fields, f.leadingFields(g)...)
		case !f.isWritersMarkup(g) && !f.isInSentence(g):
			fields = append(fields, g.slots()...)
		case f.opensWithLink(g):
			fields = append(fields, g.byPosition(1)[0])
		}
	}
	return fields
}

// opensWithLink reports whether the element's text starts with one of the group's links on nearly every card,
// as in "<a>Psycho</a> (1960), also known as …". That link is the title, whatever the later ones are.
func (f *flow) opensWithLink(g group) bool {
	opens := func(row []*node) bool {
		return len(row) > 0 && row[0].link != "" && row[0].hasWords() && isFirstPart(row[0])
	}
	return len(g.rows) >= minRegular && nearlyAll(g.rows, opens) && f.parents[0].closest(isTitleMarkup) == nil
}

// isFirstPart reports whether no words stand before n in its parent.
func isFirstPart(n *node) bool {
	parts := partsOf(n.parent)
	return len(parts) > 0 && parts[0] == n
}

// isWritersMarkup reports whether the group comes from whoever wrote the text, as a quote or a list in a post does,
// and not from the cards' template.
func (f *flow) isWritersMarkup(g group) bool {
	if g.isParagraphs() && cellTags[f.parents[0].tag] && g.isSeldomRepeated() {
		return true
	}
	if !f.isProse || f.isRegular(g) {
		return false
	}
	// A block of the template may hold a text beside its fields, and one of those may be optional.
	hasFields := slices.ContainsFunc(f.groups, func(other group) bool { return f.isRegular(other) && every(other.nodes(), isNamedBlock) })
	return !hasFields || len(g.classes) == 0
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
	if shown[0].tag == "time" || shown[0].closest(isNamedAsTitle) != nil && most(shown, isWordByWord) {
		return true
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

// isWordByWord reports whether each word of n has a bare span, as in a headline that is drawn or animated word by word.
func isWordByWord(n *node) bool {
	parts := partsOf(n)
	return len(parts) > 1 && every(parts, func(part *node) bool {
		return part.tag == "span" && isPlain(part) && !strings.Contains(part.text(), " ")
	})
}

// isFigure reports whether n is a price or a date, and nothing else.
func isFigure(n *node) bool {
	parts := partsOf(n)
	first := parts[0].text()
	_, isLabel := cutColon(first)
	isCaption := isLabel || !hasDigit(first) && len(parts) == 2 && parts[1].kind().isFigure() && len(first) > len("AED")
	isTwoFigures := count(parts, func(part *node) bool { return part.kind().isFigure() }) > 1
	return n.kind().isFigure() && n.tag != "tr" && !isCaption && !isTwoFigures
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
			return at >= 0 && n.children[at].contains(isLink) && n.children[at].hasWords()
		})
		if !f.isRegular(g) || !isShort && !startsWithLink {
			break
		}
		fields = append(fields, g)
	}
	return fields
}

// hasLines reports whether the text that is left beside the fields is several values, each on a line of its own,
// and not one text with line breaks.
func (f *flow) hasLines(lines group) bool {
	rows := filter(lines.rows, func(row []*node) bool { return len(row) > 0 })
	hasCaption := slices.ContainsFunc(lines.nodes(), func(line *node) bool { return f.captions[captionKey(line.text())] })
	switch {
	case slices.ContainsFunc(lines.nodes(), func(line *node) bool { return line.contains(isTakenText) }):
		return true
	case !most(rows, func(row []*node) bool { return len(row) > 1 }):
		return false
	case hasCaption && !f.isProse:
		return true
	case 4*count(rows, breaksMidSentence) > len(rows):
		return false
	case f.isProse:
		return len(rows) >= minRegular && lines.hasUsualSize()
	}
	// Where one line is optional, as in an address, the lines after it would change columns.
	return lines.hasUsualSize() || lines.byKind() != nil || lines.looksLikeList()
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
