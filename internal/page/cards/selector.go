package cards

import (
	"fmt"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// Select returns the cards that a selector finds: those that show something, and are not inside another.
func Select(page *dom.Page, selector string) ([]*html.Node, error) {
	return selectCards(page, selector, hasValues)
}

func hasValues(n *html.Node) bool { return len(valuesOf(n)) > 0 }

// hasValues is the function [hasValues] with a cache, since the search for a selector asks about the same elements many times.
func (f *finder) hasValues(n *html.Node) bool {
	if _, known := f.valueCache[n]; !known {
		f.valueCache[n] = hasValues(n)
	}
	return f.valueCache[n]
}

func selectCards(page *dom.Page, selector string, hasValues func(*html.Node) bool) ([]*html.Node, error) {
	matcher, err := cascadia.Compile(selector)
	if err != nil {
		return nil, fmt.Errorf("the selector %q cannot be read: %w", selector, err)
	}
	var cards []*html.Node
	var visit func(*html.Node)
	visit = func(parent *html.Node) {
		for child := range dom.Children(parent) {
			if !matcher.Match(child) {
				visit(child)
			} else if hasValues(child) {
				cards = append(cards, child)
			}
		}
	}
	visit(page.Root())
	return cards, nil
}

// compounds returns the compound selectors, such as li.product, that all the nodes match, the most specific first.
// The last is the bare tag.
func compounds(nodes []*html.Node) []string {
	first := nodes[0]
	all := func(has func(*html.Node) bool) bool { return share(nodes, has) == 1 }
	tag := first.Data
	if !dom.IsIdentifier(tag) || !all(func(n *html.Node) bool { return n.Data == tag }) {
		tag = "*"
	}
	var found []string
	if id := dom.Attr(first, "id"); len(nodes) == 1 && dom.IsStable(id) {
		found = append(found, "#"+id)
	}
	// A class that says what the cards are is likelier to be on later cards than one such as "featured".
	classes := dom.StableClasses(first)
	kinds := slices.DeleteFunc(slices.Clone(classes), func(class string) bool { return !cardName.MatchString(class) })
	for _, class := range append(kinds, slices.DeleteFunc(classes, cardName.MatchString)...) {
		if all(func(n *html.Node) bool { return slices.Contains(dom.Classes(n), class) }) {
			found = append(found, tag+"."+class)
		}
	}
	for _, name := range []string{"data-testid", "itemprop", "role"} {
		if value := dom.Attr(first, name); dom.IsStable(value) && all(func(n *html.Node) bool { return dom.Attr(n, name) == value }) {
			found = append(found, tag+"["+name+"="+value+"]")
		}
	}
	return append(found, tag)
}

// parentsOf returns the parents of nodes that are in document order, or nil if one of the nodes has none.
func parentsOf(nodes []*html.Node) []*html.Node {
	var parents []*html.Node
	for _, n := range nodes {
		if n.Parent == nil || n.Parent.Type != html.ElementNode {
			return nil
		}
		parents = append(parents, n.Parent)
	}
	return slices.Compact(parents)
}

// InFragment returns the selector for a piece of a page, which lacks the elements around the cards:
// "#list > li.item" becomes "li.item". A list of several selectors is returned as it is.
func InFragment(selector string) string {
	trimmed := strings.TrimSpace(selector)
	start, depth := 0, 0
	for i, c := range trimmed {
		switch {
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case depth > 0:
		case c == ',':
			return selector
		case strings.ContainsRune(" \t\n>+~", c):
			start = i + 1
		}
	}
	return trimmed[start:]
}

// SelectorOf returns the most specific selector for one element, whatever is around it.
func SelectorOf(n *html.Node) string { return compounds([]*html.Node{n})[0] }
