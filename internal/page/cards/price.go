package cards

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/value"
)

var (
	struckOutTags = dom.Set("del s strike")
	looseCents    = regexp.MustCompile(`^\s*\d\d\s*$`)
	endsInDigit   = regexp.MustCompile(`\d$`)
)

// PriceText returns the text of an element, prepared for reading a price from it. An old price that is struck out
// beside the current one is left out. Cents that have an element of their own become superscript, so that 42 and 99
// do not run together as 4299.
func PriceText(n *html.Node) string {
	clone := cloneToStore(n)
	var old []*html.Node
	before := ""
	for inner := range clone.Descendants() {
		switch text := strings.TrimSpace(inner.Data); {
		case inner.Type == html.ElementNode && struckOutTags[inner.Data]:
			old = append(old, inner)
		case inner.Type != html.TextNode || text == "":
		case looseCents.MatchString(text) && endsInDigit.MatchString(before):
			inner.Data, before = value.Superscript(text), ""
		default:
			before = text
		}
	}
	whole := dom.Text(clone)
	for _, inner := range old {
		inner.Parent.RemoveChild(inner)
	}
	if current := dom.Text(clone); strings.ContainsFunc(current, unicode.IsDigit) {
		return current
	}
	return whole
}
