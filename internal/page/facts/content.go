package facts

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/region"
)

// unrelatedKinds of side matter say nothing about the page's record.
const unrelatedKinds = region.Navigation | region.Pager | region.Filters | region.Dialog | region.Consent |
	region.Related | region.Advert | region.Cart | region.Social

var (
	headingTags  = dom.Set("h1 h2 h3 h4 h5 h6")
	crossSelling = regexp.MustCompile(`\b(up|cross)-?sells?\b`)
	// prefixedHiding matches a utility class such as tw-hidden, but not overflow-hidden.
	prefixedHiding = regexp.MustCompile(`(^|\s)[a-z]{1,3}-hidden(\s|$)`)
	foldedPanel    = regexp.MustCompile(`(?i)\btab(s|panel)?\b|accordion|collaps`)
)

// isUnrelated reports whether an element is about other things than the page's record.
func isUnrelated(n *html.Node) bool {
	claimed := region.Of(n)
	isSiteFooter := claimed.Is(region.Footer) && !isInArticle(n)
	isOtherMatter := claimed.Is(unrelatedKinds) || claimed.Declared&region.Menu != 0 || isSiteFooter
	isTeaser := isCrossSelling(dom.Attr(n, "class")) || opensWithTeaserHeading(n)
	return (isOtherMatter || isTeaser) && !holdsContent(n)
}

// These two are asked of every element, so a plain search comes before the pattern.
func isCrossSelling(classes string) bool {
	return strings.Contains(classes, "sell") && crossSelling.MatchString(classes)
}

func hasHidingPrefix(classes string) bool {
	return strings.Contains(classes, "-hidden") && prefixedHiding.MatchString(classes)
}

// isPeripheral reports whether an element stands beside the content, and may be about either the record or the site.
func isPeripheral(n *html.Node) bool {
	claimed := region.Of(n)
	isHeader := claimed.Declared&region.Header != 0 // which may have the site's name as its h1
	return isHeader || claimed.Is(region.Header|region.Footer|region.Sidebar|region.Carousel) && !holdsContent(n)
}

// contentArea returns the part of a page that is about its record: the main element, or else the largest element
// around the heading that has no header or footer of the site in it. It is nil if the page has neither.
func contentArea(root *html.Node) (area *html.Node) {
	var heading *html.Node
	holdsFrame := map[*html.Node]bool{}
	for n := range dom.Elements(root) {
		switch {
		case n.Data == "main" || dom.Attr(n, "role") == "main":
			return n
		case isSiteFrame(n):
			for outer := range n.Ancestors() {
				holdsFrame[outer] = true
			}
		case n.Data == "h1" && (heading == nil || heading.Data == "h2"), n.Data == "h2" && heading == nil:
			if !slices.ContainsFunc(slices.Collect(n.Ancestors()), isSiteFrame) {
				heading = n
			}
		}
	}
	for n := heading; n != nil && !holdsFrame[n]; n = n.Parent {
		area = n
	}
	return area
}

// isSiteFrame reports whether an element is the header or the footer of the whole site.
func isSiteFrame(n *html.Node) bool {
	return (n.Data == "header" || n.Data == "footer") && !isInArticle(n)
}

// isInOtherBox reports whether an element is in a box outside the content area, such as a bar of announcements.
// A paragraph or a list that simply follows the area is not.
func isInOtherBox(n, area *html.Node) (isBoxed bool) {
	if area == nil {
		return false
	}
	for ; n != nil && n != area.Parent; n = n.Parent {
		if n == area {
			return false
		}
		isBoxed = isBoxed || n.Data == "div" || n.Data == "section"
	}
	return isBoxed
}

// holdsContent tells a wrapper of the whole page, with a class such as "sidebar-layout", from real side matter.
func holdsContent(n *html.Node) bool {
	for inner := range dom.Elements(n) {
		if inner.Data == "h1" || inner.Data == "main" {
			return true
		}
	}
	return false
}

func isInArticle(n *html.Node) bool {
	for outer := range n.Ancestors() {
		if outer.Data == "article" || outer.Data == "main" {
			return true
		}
	}
	return false
}

func opensWithTeaserHeading(n *html.Node) bool {
	for first := range dom.Children(n) {
		return headingTags[first.Data] && region.IsTeaserHeading(dom.Text(first))
	}
	return false
}

// contentChildren yields the child elements that may say something about the record.
// A tab or an accordion that is folded away counts, although it is hidden.
func contentChildren(parent *html.Node) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) {
		for n := range parent.ChildNodes() {
			if n.Type != html.ElementNode || isUnrelated(n) {
				continue
			}
			isHidden := dom.HidesItself(n) || hasHidingPrefix(dom.Attr(n, "class"))
			isReadable := !isHidden || foldedPanel.MatchString(dom.Attr(n, "role")+" "+dom.Attr(n, "class"))
			if isReadable && !yield(n) {
				return
			}
		}
	}
}

// AsksForPassword reports whether the content below n has a login form. One in a header or a side bar does not count.
func AsksForPassword(n *html.Node) bool {
	for child := range contentChildren(n) {
		isPassword := child.Data == "input" && dom.Attr(child, "type") == "password"
		if isPassword || !isPeripheral(child) && AsksForPassword(child) {
			return true
		}
	}
	return false
}
