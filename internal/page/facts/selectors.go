package facts

import (
	"regexp"
	"slices"
	"strconv"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// sturdyName matches a class or an id that a person wrote. One with a digit is likely to be one record's, or generated.
var sturdyName = regexp.MustCompile(`^[A-Za-z][A-Za-z_-]{2,}$`)

// namesOf returns the selectors that name an element itself.
func namesOf(n *html.Node) (selectors []string) {
	if name := dom.Attr(n, "itemprop"); sturdyName.MatchString(name) {
		selectors = append(selectors, "[itemprop="+name+"]")
	}
	if id := dom.Attr(n, "id"); sturdyName.MatchString(id) {
		selectors = append(selectors, "#"+id)
	}
	for _, class := range dom.Classes(n) {
		if sturdyName.MatchString(class) {
			selectors = append(selectors, n.Data+"."+class)
		}
	}
	return selectors
}

// selectorsFor returns selectors that may find an element on other pages too, the simplest first.
func selectorsFor(n *html.Node) []string {
	own := namesOf(n)
	if n.Data == "main" || n.Data == "article" || n.Data == "body" {
		return append(own, n.Data)
	}
	position := 1
	for sibling := n.PrevSibling; sibling != nil; sibling = sibling.PrevSibling {
		if sibling.Type == html.ElementNode && sibling.Data == n.Data {
			position++
		}
	}
	if n.Parent == nil || n.Parent.Type != html.ElementNode {
		return append(own, n.Data)
	}
	outer := selectorsFor(n.Parent)
	selectors := slices.Clone(own)
	for _, step := range append(own, n.Data+":nth-of-type("+strconv.Itoa(position)+")") {
		selectors = append(selectors, outer[0]+" > "+step)
	}
	// The path by position alone is the last resort, where every name on the way is also another element's.
	return append(selectors, outer[len(outer)-1]+" > "+n.Data+":nth-of-type("+strconv.Itoa(position)+")")
}
