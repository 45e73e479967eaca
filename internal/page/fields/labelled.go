package fields

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// A pair is a label and the value after it: <dt>Area</dt><dd>50</dd>, <b>Area:</b> 50, or just "Area: 50".
// Whether it really is one depends on the other cards, because "Ann: Hello" may be a speaker and a message.
type pair struct {
	name   string
	parent *node
	nodes  []*node // the parent's children that make up the label and the value
	value  []*node
	form   labelForm
}

// A labelForm is how a label is given.
type labelForm int

const (
	inElement   labelForm = iota
	inText                // "Area: 50"
	inSharedRow           // <th>Area<td>50<th>Floor<td>2; these may also be teams and their scores, so most cards must agree
	inUnit                // "<b>3</b> rooms"
	implied               // by an icon, or by the unit in "3 rooms"; it counts only in a list of such pairs
)

const (
	maxLabelRunes = 40 // a longer text before a colon is a sentence
	minLabelRunes = 2
)

// labelAndValue matches a text that has both. The space after the colon keeps times and addresses out.
var labelAndValue = regexp.MustCompile(`(?s)^([^:：]+)(?::[\s\x{a0}]+|：)(.*\S.*)$`)

var (
	labelWords = dom.Set("label key term")
	titleWords = dom.Set("title headline")
)

// pairsIn returns what may be pairs in a card, in document order.
func pairsIn(n *node) (pairs []pair) {
	if isForScreenReaders(n) || isToolbar(n) {
		return nil
	}
	for i := 0; i < len(n.children); i++ {
		if p, ok := pairAt(n, i); ok {
			if inner := p.inner(); len(inner) > 0 {
				pairs = append(pairs, inner...)
			} else {
				pairs = append(pairs, p)
			}
			i += len(p.nodes) - 1
		} else {
			pairs = append(pairs, pairsIn(n.children[i])...)
		}
	}
	return pairs
}

// inner returns the pairs under a term, which is then the heading of a block and no label.
func (p pair) inner() []pair {
	if p.form != inElement || p.nodes[0].tag != "dt" {
		return nil
	}
	definitions := p.parent.part(filter(p.value, func(n *node) bool { return !n.isText() }))
	return filter(pairsIn(definitions), pair.isExplicit)
}

// isExplicit reports whether the pair has a label before its value.
func (p pair) isExplicit() bool {
	return p.form == inElement || p.form == inText || p.form == inSharedRow
}

// pairAt returns the pair that starts with the parent's child at an index.
func pairAt(parent *node, at int) (p pair, ok bool) {
	label, rest, ok := labelAt(parent, at)
	if !ok {
		return pairWithin(parent, at)
	}
	p = pair{name: Name(label), parent: parent}
	switch first := parent.children[at]; {
	case first.isText():
		p.form = inText
	case isHeaderCell(first) && first.text() == label && count(parent.children, isHeaderCell) > 1:
		p.form = inSharedRow
	}
	if rest != "" {
		p.value = []*node{{element: parent.element, data: rest, parent: parent, order: parent.children[at].order}}
	}
	end := at + 1
	for ; end < len(parent.children); end++ {
		next, hasValue := parent.children[end], p.hasValue()
		isFurtherDefinition := next.tag == "dd" && parent.children[at].tag == "dt"
		if _, _, isLabel := labelAt(parent, end); isLabel && (hasValue || next.isText() || !next.contains(isLink)) && !isFurtherDefinition {
			break
		}
		if hasValue && next.endsLine() && !isFurtherDefinition {
			break
		}
		p.value = append(p.value, next)
		if !next.isInline() && next.hasContent() && !isFurtherDefinition {
			end++
			break
		}
	}
	p.nodes = parent.children[at:end]
	// A label with no value is a pair too, so that it is not left behind as a text.
	return p, end < len(parent.children) || len(p.value) > 0
}

func (p pair) hasValue() bool { return slices.ContainsFunc(p.value, (*node).hasContent) }

// labelAt returns the label that the parent's child at an index is, or starts with; rest is its text after the label.
func labelAt(parent *node, at int) (label, rest string, ok bool) {
	n := parent.children[at]
	if n.isText() {
		if !strings.ContainsAny(n.data, ":：") || !startsLine(parent, at) || parent.closest(isTitleMarkup) != nil || isNamedAsTitle(parent) {
			return "", "", false
		}
		if found := labelAndValue.FindStringSubmatch(n.data); found != nil {
			return found[1], found[2], isLabelText(found[1])
		}
		label, ok = cutColon(strings.TrimSpace(n.data))
		return label, "", ok && isLabelText(label)
	}
	isColumn := cellTags[n.tag] && parent.parent == nil // the card is a table's row
	isMoreThanWords := func(inner *node) bool {
		return inner.link != "" || inner.image != "" && !isIconImage(inner) || inner != n && isNamedBlock(inner)
	}
	if isColumn || !isShort(n) || n.contains(isMoreThanWords) {
		return "", "", false
	}
	label, hasColon := cutColon(n.text())
	return label, "", isLabelText(label) && (hasColon || isLabelByMarkup(parent, at))
}

// isLabelByMarkup reports whether an element is a label although it does not end in a colon.
func isLabelByMarkup(parent *node, at int) bool {
	n, after := parent.children[at], parent.children[at+1:]
	if n.tag == "dt" || headsOneCell(n, after) || len(after) > 0 && strings.HasPrefix(after[0].data, ":") {
		return true
	}
	values := filter(after, func(value *node) bool { return value.text() != "" })
	if len(values) != 1 || parent.parent == nil || slices.ContainsFunc(parent.children[:at], (*node).hasWords) {
		return false
	}
	// The class "label" is also that of a badge, which stands before a title or beside another badge.
	isBadge := isAttachment(values[0]) || values[0].isText() || isTitleMarkup(values[0]) || isTitleMarkup(parent)
	return isHeaderCell(n) || n.tag == "label" || n.hasClassWord(labelWords) && !isBadge
}

// headsOneCell reports whether n is a header cell with one data cell after it. A row may hold several such pairs.
func headsOneCell(n *node, after []*node) bool {
	if !isHeaderCell(n) {
		return false
	}
	cells := filter(after, func(next *node) bool { return cellTags[next.tag] })
	return len(cells) > 0 && cells[0].tag == "td" && (len(cells) == 1 || isHeaderCell(cells[1]))
}

func isHeaderCell(n *node) bool { return n.tag == "th" }

// isTitleMarkup reports whether n is a heading, or a link that is not a whole block of the card.
func isTitleMarkup(n *node) bool {
	return isHeading(n) || isLink(n) && n.parent != nil && !slices.ContainsFunc(n.children, isNamedBlock)
}

func isNamedAsTitle(n *node) bool {
	return isHeading(n) || n.parent != nil && n.hasClassWord(titleWords)
}

func cutColon(text string) (label string, found bool) {
	text = strings.TrimRight(text, " \u00a0\ufeff")
	label = strings.TrimRight(text, ":：")
	return label, label != text
}

// endsSentence matches a full stop within a text. An abbreviation, as in "Min. order", is shorter.
var endsSentence = regexp.MustCompile(`\pL{5}\. `)

func isLabelText(text string) bool {
	text = strings.TrimSpace(text)
	length := utf8.RuneCountInString(text)
	return length >= minLabelRunes && length <= maxLabelRunes && hasLetter(text) && !strings.ContainsAny(text, ":：") && !endsSentence.MatchString(text) &&
		len(wordsOf(text)) <= maxNameWords && !hasDigit(text[len(text)-1:])
}

// startsLine reports whether no words stand before the parent's child in its line, but for another pair's value.
func startsLine(parent *node, at int) bool {
	for _, before := range slices.Backward(parent.children[:at]) {
		if before.endsLine() {
			break
		}
		if before.hasWords() {
			return !before.isText() && !isEmphasis(before)
		}
	}
	return true
}
