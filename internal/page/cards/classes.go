package cards

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// signature is an element's tag with its first stable class.
func signature(n *html.Node) string {
	for class := range strings.FieldsSeq(dom.Attr(n, "class")) {
		if dom.IsStable(class) {
			return n.Data + "." + class
		}
	}
	return n.Data
}

// cardName matches the classes that say what an element is, such as "product" or "search-result".
var cardName = regexp.MustCompile(`(?i)(card|item|product|post|result|entry|listing|tile)$`)
