package dom

import "golang.org/x/net/html"

// Without returns a copy of n that lacks the elements below n that match.
func Without(n *html.Node, matches func(*html.Node) bool) *html.Node {
	clone := &html.Node{Type: n.Type, DataAtom: n.DataAtom, Data: n.Data, Namespace: n.Namespace, Attr: n.Attr}
	for child := range n.ChildNodes() {
		if child.Type != html.ElementNode || !matches(child) {
			clone.AppendChild(Without(child, matches))
		} else if !IsInline(child.Data) { // the words before and after a block must not run together
			clone.AppendChild(&html.Node{Type: html.TextNode, Data: " "})
		}
	}
	return clone
}
