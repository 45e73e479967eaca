package dom

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

var (
	neverShown    = Set("head script style template noscript title meta link")
	hidingClasses = Set("hidden d-none is-hidden invisible")
	hidingStyle   = regexp.MustCompile(`(?i)(^|[;\s])(display\s*:\s*none|visibility\s*:\s*hidden|(left|top)\s*:\s*-\d{4,}px)`)
	showsWhenWide = regexp.MustCompile(`^((sm|md|lg|xl):|d-(sm|md|lg|xl)-)(block|flex|grid|inline|table)`)
)

// Hidden reports whether n or an element around it is hidden.
func Hidden(n *html.Node) bool {
	for ; n != nil; n = n.Parent {
		if n.Type == html.ElementNode && HidesItself(n) {
			return true
		}
	}
	return false
}

// HidesItself reports whether the element is hidden, whatever is around it.
func HidesItself(n *html.Node) bool {
	if neverShown[n.Data] {
		return true
	}
	if n.Data == "html" || n.Data == "body" {
		return false // pages hide these only until their script has run
	}
	for _, attr := range n.Attr {
		byStyle := attr.Key == "style" && hidingStyle.MatchString(attr.Val)
		byClass := attr.Key == "class" && hidesByClass(attr.Val)
		if attr.Key == "hidden" || byStyle || byClass {
			return true
		}
	}
	return false
}

// hidesByClass reports whether a utility class hides the element on a desktop screen. "hidden md:block" does not.
func hidesByClass(classes string) bool {
	for class := range strings.FieldsSeq(classes) {
		if hidingClasses[class] {
			return !slices.ContainsFunc(strings.Fields(classes), showsWhenWide.MatchString)
		}
	}
	return false
}
