package dom

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// closeChains mends a list whose template lacks a closing tag, so that each card is inside the one before and the
// first would pass for the only one. It ends each where the next begins. text is the source, which must lack those tags.
func closeChains(root *html.Node, text string) {
	lacking := map[string]int{}
	lacks := func(tag string) int {
		if _, counted := lacking[tag]; !counted {
			lacking[tag] = strings.Count(text, "<"+tag+" ") + strings.Count(text, "<"+tag+">") - strings.Count(text, "</"+tag+">")
		}
		return lacking[tag]
	}
	var visit func(parent *html.Node)
	visit = func(parent *html.Node) {
		for n := parent.FirstChild; n != nil; n = n.NextSibling {
			chain := []*html.Node{n}
			for link := nextLink(n); link != nil; link = nextLink(link) {
				chain = append(chain, link)
			}
			if len(chain) > 1 && len(chain) <= lacks(n.Data) && onlyChildLike(n, parent) == n {
				for i, link := range chain[1:] {
					moveAfter(chain[i], link)
				}
			}
			visit(n)
		}
	}
	visit(root)
}

// nextLink returns the one child that is like its parent, and follows some text of that.
func nextLink(n *html.Node) *html.Node {
	link := onlyChildLike(n, n)
	if link == nil {
		return nil
	}
	for before := link.PrevSibling; before != nil; before = before.PrevSibling {
		if before.Type == html.ElementNode && Text(before) != "" {
			return link
		}
	}
	return nil
}

// onlyChildLike returns the child with a model's name and first class, if a parent has just one.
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
