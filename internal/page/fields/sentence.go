package fields

import (
	"slices"
	"strings"
)

// isInSentence reports whether the group's elements are words among the loose words beside them.
// A highlight or a link in a sentence is found anywhere in the line. A badge or a byline keeps to one end.
func (f *flow) isInSentence(g group) bool {
	nodes := filter(g.nodes(), (*node).hasWords)
	if len(nodes) == 0 || !nodes[0].isInline() {
		return false
	}
	hasLooseWords := slices.ContainsFunc(f.parents, func(n *node) bool { return slices.ContainsFunc(n.children, isWords) })
	isInTitle := nodes[0].parent.closest(isTitleMarkup) != nil
	isStressed := every(nodes, isPlain) && nodes[0].tag != "span"
	goesOnBefore := slices.ContainsFunc(nodes, func(n *node) bool { return f.runsInto(n, backwards) })
	goesOnAfter := slices.ContainsFunc(nodes, func(n *node) bool { return f.runsInto(n, forwards) })
	switch {
	case every(nodes, isHighlight):
		return hasLooseWords || isInTitle
	case isInTitle && (slices.ContainsFunc(nodes, isAmidWords) || hasLooseWords && isStressed):
		return true
	case !f.isProse && nearlyAll(nodes, func(n *node) bool { return n.kind().isFigure() }):
		return false
	case goesOnBefore && goesOnAfter, slices.ContainsFunc(nodes, f.isEnclosed):
		return true
	case !goesOnBefore && !goesOnAfter:
		return false
	}
	// Emphasis at one end is a field only if every card has its own words there, as in "<b>Smith</b> 28 I&N Dec. 784".
	texts := mapped(nodes, func(n *node) string { return strings.ToLower(n.text()) })
	isField := f.isRegular(g) && 2*distinct(texts) > len(texts) && most(texts, hasLetter)
	return isEmphasis(nodes[0]) && !isField
}

// The directions along a line.
const (
	backwards = -1
	forwards  = 1
)

// runsInto reports whether the words of n go on in the loose text before or after it.
func (f *flow) runsInto(n *node, direction int) bool {
	siblings := n.parent.children
	at := slices.Index(siblings, n)
	if at < 0 { // a labelled value, which has been lifted out of its parent
		return false
	}
	for i := at + direction; i >= 0 && i < len(siblings) && !siblings[i].endsLine(); i += direction {
		next := siblings[i]
		if !next.isText() && next.hasWords() && !isEmphasis(next) {
			return false
		}
		if text := strings.TrimSpace(next.data); text != "" {
			// In prose a comma goes on with the sentence. Elsewhere it stands between two values.
			isApart := hasSeparatorFacing(text, direction) && (!f.isProse || isAtEnd(n))
			return hasLetter(text) && !f.captions[captionKey(text)] && !isApart
		}
	}
	return false
}

// hasSeparatorFacing reports whether a text that was reached in a direction has a separator on the near side.
func hasSeparatorFacing(text string, direction int) bool {
	trimmed := trimSeparators(" " + text + " ")
	if direction == forwards {
		return !strings.HasPrefix(text, trimmed)
	}
	return !strings.HasSuffix(text, trimmed)
}

// isAtEnd reports whether n has the first or the last words of its parent.
func isAtEnd(n *node) bool {
	parts := partsOf(n.parent)
	return parts[0] == n || parts[len(parts)-1] == n
}

// neighbours returns the loose texts right before and right after n.
func neighbours(n *node) (before, after string) {
	siblings := n.parent.children
	at := slices.Index(siblings, n)
	if at <= 0 || at+1 == len(siblings) {
		return "", ""
	}
	return siblings[at-1].data, siblings[at+1].data
}

func isAmidWords(n *node) bool {
	before, after := neighbours(n)
	return hasWords(before) && hasWords(after)
}

// isEnclosed reports whether n stands within a phrase, although the words on one side are the same on every card.
func (f *flow) isEnclosed(n *node) bool {
	before, after := neighbours(n)
	_, opened, _ := strings.Cut(before, "(")
	isInBrackets := hasLetter(opened) && !strings.Contains(opened, ")") && strings.HasPrefix(after, ")")
	isIntroduced := f.captions[captionKey(before)] && !isEmphasis(n) // "Posted by <a>Ann</a> on Monday"
	return isInBrackets || isAmidWords(n) && !isIntroduced && (n.tag == "em" || f.runsInto(n, backwards) || f.runsInto(n, forwards))
}
