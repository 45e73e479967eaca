package dom

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// repairUnclosed mends a list whose template lacks a closing tag. The parser nests each card of such a list inside
// the one before, so the first card would pass for the only one. The repair makes the cards siblings, but only if
// the source really lacks that many closing tags: a thread of replies is nested on purpose.
func repairUnclosed(root *html.Node, source string) {
	counts := map[string]int{}
	unclosed := func(tag string) int {
		if _, counted := counts[tag]; !counted {
			counts[tag] = strings.Count(source, "<"+tag+" ") + strings.Count(source, "<"+tag+">") - strings.Count(source, "</"+tag+">")
		}
		return counts[tag]
	}
	var visit func(parent *html.Node)
	visit = func(parent *html.Node) {
		for n := parent.FirstChild; n != nil; n = n.NextSibling {
			chain := []*html.Node{n}
			for card := nestedCard(n); card != nil; card = nestedCard(card) {
				chain = append(chain, card)
			}
			if len(chain) > 1 && len(chain) <= unclosed(n.Data) && onlyChildLike(n, parent) == n {
				for i, card := range chain[1:] {
					moveAfter(chain[i], card)
				}
			}
			visit(n)
		}
	}
	visit(root)
}

// nestedCard returns the child of n that may be the next card: the only child that is like n, with some text before it.
func nestedCard(n *html.Node) *html.Node {
	card := onlyChildLike(n, n)
	if card == nil {
		return nil
	}
	for before := card.PrevSibling; before != nil; before = before.PrevSibling {
		if before.Type == html.ElementNode && Text(before) != "" {
			return card
		}
	}
	return nil
}

// onlyChildLike returns the parent's child with the model's tag and first class, or nil unless there is exactly one.
func onlyChildLike(model, parent *html.Node) (only *html.Node) {
	firstClass := func(n *html.Node) []string { classes := Classes(n); return classes[:min(len(classes), 1)] }
	for child := range Children(parent) {
		switch {
		case child.Data != model.Data || !slices.Equal(firstClass(child), firstClass(model)):
		case only != nil:
			return nil
		default:
			only = child
		}
	}
	return only
}

// moveAfter moves a child, with all that follows it, out of its parent.
func moveAfter(parent, child *html.Node) {
	for before := parent.NextSibling; child != nil; {
		next := child.NextSibling
		parent.RemoveChild(child)
		parent.Parent.InsertBefore(child, before)
		child = next
	}
}
