package fields

import (
	"slices"
	"strings"
)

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
	parent     *node
	tag        string
	isExplicit bool
}

func (p pair) list() pairList {
	if holder := p.holder(); holder != nil {
		return pairList{holder.parent, holder.tag, p.isExplicit()}
	}
	return pairList{p.parent, p.nodes[0].tag, p.isExplicit()}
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
			if !slices.Contains(names, p.name) {
				names = append(names, p.name)
			}
			if p.form != implied {
				onCards[p.name]++
			}
			if hasOtherLabel(pairs, lists, i) && (p.mayJoinList() || p.form == implied) && !p.isInProse() {
				inLists[p.name] = append(inLists[p.name], p.parent.part(p.value).text())
			}
		}
	}
	return filter(names, func(name string) bool {
		isOnMost := onCards[name] > 1 && 3*onCards[name] > 2*len(cards)
		return isOnMost || distinct(inLists[name]) >= min(2, len(cards))
	})
}

// hasOtherLabel reports whether the list of one of the pairs has a pair with another label, and none with the same.
func hasOtherLabel(pairs []pair, lists []pairList, at int) (found bool) {
	for i, other := range pairs {
		if i != at && lists[i] == lists[at] {
			if other.name == pairs[at].name {
				return false
			}
			found = true
		}
	}
	return found
}

// isInProse reports whether the pair is a line that someone typed into a long text, such as a post.
func (p pair) isInProse() bool {
	return (p.nodes[0].isText() || isEmphasis(p.nodes[0])) && p.list().tag != "li" && lengthOf(p.list().parent.text()) > longProseLength
}

// mayJoinList reports whether a pair with a new label is to be taken like the pairs beside it. A sentence with a colon is not.
func (p pair) mayJoinList() bool {
	isSentence := p.form == inText && (lengthOf(p.parent.part(p.value).text()) > maxNameLength || strings.Count(p.name, "_") > 1)
	return p.hasValue() && p.form != implied && p.form != inSharedRow && !isSentence
}

// lift takes the pairs with known labels out of a card, and with them the other pairs of their lists. What is left
// then keeps its position however many pairs a card has.
func (c *Card) lift(isKnown func(name string) bool) {
	pairs := c.unreadPairs()
	lists, holders := mapped(pairs, pair.list), mapped(pairs, pair.holder)
	known := map[pairList]bool{}
	for i, p := range pairs {
		known[lists[i]] = known[lists[i]] || isKnown(p.name) && (holders[i] != nil || p.form != inText)
	}
	for i, p := range pairs {
		if c.labelled[p.name] != nil || !isKnown(p.name) && (!known[lists[i]] || !p.mayJoinList()) {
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
