package cards

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// enclosing returns the nearest element with one of the tags, from n outwards, or nil.
func enclosing(n *html.Node, tags ...string) *html.Node {
	return closest(n, func(n *html.Node) bool { return slices.Contains(tags, n.Data) })
}

func closest(n *html.Node, matches func(*html.Node) bool) *html.Node {
	for n != nil && !matches(n) {
		n = n.Parent
	}
	return n
}

func isVisibleElement(n *html.Node) bool { return n.Type == html.ElementNode && !dom.HidesItself(n) }

func previousElement(n *html.Node) *html.Node {
	for n = n.PrevSibling; n != nil && !isVisibleElement(n); {
		n = n.PrevSibling
	}
	return n
}

func copyOf(n *html.Node) *html.Node {
	clone := &html.Node{Type: n.Type, DataAtom: n.DataAtom, Data: n.Data, Namespace: n.Namespace, Attr: slices.Clone(n.Attr)}
	for child := range n.ChildNodes() {
		clone.AppendChild(copyOf(child))
	}
	return clone
}

// copyInPlace returns a copy that knows what is around the original, such as its table's header. The page is not changed.
func copyInPlace(n *html.Node) *html.Node {
	clone := copyOf(n)
	clone.Parent, clone.PrevSibling, clone.NextSibling = n.Parent, n.PrevSibling, n.NextSibling
	return clone
}

func detachChildren(parent *html.Node) []*html.Node {
	children := slices.Collect(parent.ChildNodes())
	for _, child := range children {
		parent.RemoveChild(child)
	}
	return children
}

// element makes an element of children that have no parent yet. The class may be "".
func element(tag, class string, children ...*html.Node) *html.Node {
	n := &html.Node{Type: html.ElementNode, Data: tag}
	if class != "" {
		n.Attr = []html.Attribute{{Key: "class", Val: class}}
	}
	for _, child := range children {
		n.AppendChild(child)
	}
	return n
}

func textNode(text string) *html.Node { return &html.Node{Type: html.TextNode, Data: text} }

// nodesIn parses stored markup. Markup that cannot be read has no nodes.
func nodesIn(markup string) []*html.Node {
	if markup == "" {
		return nil
	}
	fragment, err := dom.ParseFragment(markup, "")
	if err != nil {
		return nil
	}
	return detachChildren(fragment.Root())
}

func firstNodeIn(markup string) *html.Node {
	if nodes := nodesIn(markup); len(nodes) > 0 {
		return nodes[0]
	}
	return nil
}
