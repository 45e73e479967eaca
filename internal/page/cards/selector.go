package cards

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// selectorFor returns the loosest selector that finds the members and nothing else, or else the one that comes
// nearest. It must be loose to find the cards of later pages, which may lack a class that these happen to share.
func selectorFor(page *dom.Page, members []*html.Node) string {
	isMember := map[*html.Node]bool{}
	for _, member := range members {
		isMember[member] = true
	}
	best, fewest := members[0].Data, math.MaxInt
	perfect := func(selector string) bool {
		found, _ := Select(page, selector)
		mistakes := len(members)
		for _, n := range found {
			if isMember[n] {
				mistakes--
			} else {
				mistakes++
			}
		}
		if mistakes < fewest {
			best, fewest = selector, mistakes
		}
		return mistakes == 0
	}

	own := compounds(members)
	// A bare tag is too loose: the next page may use it for something else.
	if slices.ContainsFunc(own[:len(own)-1], perfect) {
		return best
	}
	tail, level := own[0], members
	for range 8 {
		level = parentsOf(level)
		if level == nil {
			break
		}
		outer := compounds(level)
		for _, compound := range outer {
			if perfect(compound + " > " + tail) {
				return best
			}
		}
		tail = outer[0] + " > " + tail
	}
	base := best
	for _, part := range sharedParts(members) {
		if perfect(base + ":has(" + part + ")") {
			break
		}
	}
	return best
}

var cardName = regexp.MustCompile(`(?i)(card|item|product|post|result|entry|listing|tile)$`)

// compounds returns simple selectors that all the nodes match. The last is the bare tag.
func compounds(nodes []*html.Node) []string {
	first := nodes[0]
	all := func(has func(*html.Node) bool) bool {
		return !slices.ContainsFunc(nodes, func(n *html.Node) bool { return !has(n) })
	}
	tag := first.Data
	if !plainName.MatchString(tag) || !all(func(n *html.Node) bool { return n.Data == tag }) {
		tag = "*"
	}
	var found []string
	if id := dom.Attr(first, "id"); len(nodes) == 1 && stable(id) {
		found = append(found, "#"+id)
	}
	// A class that says what the cards are outlasts one that says how these few happen to be.
	classes := stableClasses(first)
	kinds := slices.DeleteFunc(slices.Clone(classes), func(class string) bool { return !cardName.MatchString(class) })
	for _, class := range append(kinds, slices.DeleteFunc(classes, cardName.MatchString)...) {
		if all(func(n *html.Node) bool { return slices.Contains(dom.Classes(n), class) }) {
			found = append(found, tag+"."+class)
		}
	}
	for _, name := range []string{"data-testid", "itemprop", "role"} {
		if value := dom.Attr(first, name); stable(value) && all(func(n *html.Node) bool { return dom.Attr(n, name) == value }) {
			found = append(found, tag+"["+name+"="+value+"]")
		}
	}
	return append(found, tag)
}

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

func sharedParts(members []*html.Node) []string {
	shapes := shapes{}
	shared := maps.Clone(shapes.of(members[0]).parts)
	for _, member := range members[1:] {
		maps.DeleteFunc(shared, func(part string, _ bool) bool { return !shapes.of(member).parts[part] })
	}
	return slices.Sorted(maps.Keys(shared))
}

var lastCompound = regexp.MustCompile(`(?:[^\s>+~(\[]|\([^)]*\)|\[[^\]]*\])+$`)

// InFragment is the selector for a piece of a page, which lacks the elements around the cards.
func InFragment(selector string) string {
	if strings.Contains(selector, ",") {
		return selector
	}
	return lastCompound.FindString(strings.TrimSpace(selector))
}

// SelectorOf returns the most telling selector for one element, whatever is around it.
func SelectorOf(n *html.Node) string { return compounds([]*html.Node{n})[0] }
