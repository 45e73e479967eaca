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
}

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
	for i := 0; i < len(n.children); i++ {
		if p, ok := pairAt(n, i); ok {
			// A label over other pairs is the heading of a block.
			if inner := pairsIn(n.part(filter(p.value, func(v *node) bool { return !v.isText() }))); inner != nil && n.children[i].tag == "dt" {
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

// pairAt returns the pair that starts with the parent's child at an index.
func pairAt(parent *node, at int) (p pair, ok bool) {
	label, rest, ok := labelAt(parent, at)
	if !ok {
		return pair{}, false
	}
	p = pair{name: Name(label), parent: parent}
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
		if !strings.ContainsAny(n.data, ":：") || !startsLine(parent, at) || parent.closest(isTitleMarkup) != nil || parent.hasClassWord(titleWords) {
			return "", "", false
		}
		if found := labelAndValue.FindStringSubmatch(n.data); found != nil {
			return found[1], found[2], isLabelText(found[1])
		}
		label, ok = cutColon(strings.TrimSpace(n.data))
		return label, "", ok && isLabelText(label)
	}
	isColumn := cellTags[n.tag] && parent.parent == nil // the card is a table's row
	if isColumn || n.contains(func(inner *node) bool {
		return inner.link != "" || inner.image != "" && !isIconImage(inner) || inner != n && isNamedBlock(inner)
	}) {
		return "", "", false
	}
	label, hasColon := cutColon(n.text())
	return label, "", isLabelText(label) && (hasColon || isLabelByMarkup(parent, at))
}

// isLabelByMarkup reports whether an element is a label although it does not end in a colon.
func isLabelByMarkup(parent *node, at int) bool {
	n, after := parent.children[at], parent.children[at+1:]
	if len(after) > 0 && strings.HasPrefix(after[0].data, ":") {
		return true
	}
	isFirstOfTwo := count(after, func(value *node) bool { return value.text() != "" }) == 1 && !slices.ContainsFunc(parent.children[:at], (*node).hasWords)
	return n.tag == "dt" || isFirstOfTwo && parent.parent != nil && (n.tag == "th" || n.tag == "label" || n.hasClassWord(labelWords) && !slices.ContainsFunc(after, isAttachment) && !isTitleMarkup(parent) && !slices.ContainsFunc(after, isTitleOrText))
}

func isTitleOrText(n *node) bool { return isTitleMarkup(n) || isWords(n) }

func isTitleMarkup(n *node) bool {
	return isHeading(n) || isLink(n) && n.parent != nil && !slices.ContainsFunc(n.children, isNamedBlock)
}

func cutColon(text string) (label string, found bool) {
	text = strings.TrimRight(text, " \u00a0\ufeff")
	label = strings.TrimRight(text, ":：")
	return label, label != text
}

func isLabelText(text string) bool {
	text = strings.TrimSpace(text)
	length := utf8.RuneCountInString(text)
	return length >= minLabelRunes && length <= maxLabelRunes && hasLetter(text) && !strings.ContainsAny(text, ":：") &&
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

// holder returns the outermost node that has nothing but the pair, or nil if the pair shares its parent.
func (p pair) holder() (holder *node) {
	inside := count(p.nodes, (*node).hasContent)
	for n := p.parent; n.parent != nil && count(n.children, (*node).hasContent) == inside && n.link == ""; n = n.parent {
		holder, inside = n, 1
	}
	return holder
}

// A pairList stands for the pairs that are siblings and have the same markup, as the rows of a specification do.
type pairList struct {
	parent *node
	tag    string
}

func (p pair) list() pairList {
	if holder := p.holder(); holder != nil {
		return pairList{holder.parent, holder.tag}
	}
	return pairList{p.parent, p.nodes[0].tag}
}

// learnLabels returns the names of the pairs that belong to the cards' template. Those are on most cards, or stand
// in a list of pairs on several, with different values.
func learnLabels(cards [][]pair) (names []string) {
	onCards, inLists := map[string]int{}, map[string][]string{} // inLists has the values
	for _, pairs := range cards {
		lists, seen := mapped(pairs, pair.list), map[string]bool{}
		for i, p := range pairs {
			if seen[p.name] {
				continue
			}
			seen[p.name] = true
			if onCards[p.name]++; onCards[p.name] == 1 {
				names = append(names, p.name)
			}
			if count(lists, func(list pairList) bool { return list == lists[i] }) > 1 && p.hasValue() && !p.isInProse() {
				inLists[p.name] = append(inLists[p.name], p.parent.part(p.value).text())
			}
		}
	}
	return filter(names, func(name string) bool {
		isOnMost := onCards[name] > 1 && 3*onCards[name] > 2*len(cards)
		return isOnMost || distinct(inLists[name]) >= min(2, len(cards))
	})
}

// isInProse reports whether the pair is a line that someone typed into a long text, such as a post.
func (p pair) isInProse() bool {
	return (p.nodes[0].isText() || isEmphasis(p.nodes[0])) && p.list().tag != "li" && lengthOf(p.list().parent.text()) > longProseLength
}

// lift takes the pairs with known labels out of a card, and with them the other pairs of their lists. What is left
// then keeps its position however many pairs a card has.
func (c *Card) lift(isKnown func(name string) bool) {
	pairs := c.unreadPairs()
	lists, holders := mapped(pairs, pair.list), mapped(pairs, pair.holder)
	known := map[pairList]bool{}
	for i, p := range pairs {
		known[lists[i]] = known[lists[i]] || isKnown(p.name) && (holders[i] != nil || !p.nodes[0].isText())
	}
	for i, p := range pairs {
		if c.labelled[p.name] != nil || !isKnown(p.name) && !(known[lists[i]] && p.hasValue()) {
			continue
		}
		value := p.parent.part(p.value)
		value.tag, value.classes, value.link, value.image, value.parent = lineTag, nil, "", "", p.parent
		c.labelled[p.name], c.labels = value, append(c.labels, p.name)
		parent, lifted := p.parent, p.nodes
		if holder := holders[i]; holder != nil && !holder.contains(func(n *node) bool { return cellTags[n.tag] && n.parent == c.root }) {
			parent, lifted = holder.parent, []*node{holder}
		}
		parent.children = filter(parent.children, func(child *node) bool { return !slices.Contains(lifted, child) })
	}
}

func (c *Card) unreadPairs() []pair {
	return filter(pairsIn(c.root), func(p pair) bool { return !p.parent.part(p.nodes).contains(isTakenText) })
}
