package cards

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// Stored layouts hold signatures, so a change to what counts as stable would rename the fields of known sites.
var (
	// stateEndings end the classes that differ from card to card, or from one moment to the next.
	stateEndings = dom.Set(`odd even first last active selected current hover focus open visible loaded lazyloaded loading animate animated
		instock in-stock in_stock outofstock outof-stock outof_stock out-ofstock out-of-stock out-of_stock out_ofstock out_of-stock out_of_stock
		soldout sold-out sold_out ng-star-inserted`)
	statePrefixes = dom.Set("is has category tag status")
	// serialStems are followed by a record's number, as in "post-7". After any other word a number needs minSerialDigits.
	serialStems = dom.Set("post item product row id")
)

// minSerialDigits tells a serial number, as in "entry-1042", from a size, as in "col-12".
const minSerialDigits = 3

// stable reports whether a class or an id can be expected on other cards and at other times.
// It is called for each class of each element, where regular expressions would take half of all the time.
func stable(name string) bool {
	if !isIdentifier(name) {
		return false
	}
	name = strings.ToLower(name)
	return !isState(name) && !isSerial(name)
}

// isIdentifier reports whether a name can stand in a selector without escapes.
func isIdentifier(name string) bool {
	for i, c := range []byte(name) {
		canStart := c == '_' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
		canFollow := c == '-' || '0' <= c && c <= '9'
		if !canStart && (i == 0 || !canFollow) {
			return false
		}
	}
	return name != ""
}

func isState(name string) bool {
	if prefix, _, found := strings.Cut(name, "-"); found && statePrefixes[prefix] {
		return true
	}
	for !stateEndings[name] {
		separator := strings.IndexAny(name, "-_")
		if separator < 0 {
			return false
		}
		name = name[separator+1:]
	}
	return true
}

func isSerial(name string) bool {
	stem := strings.TrimRight(name, "0123456789")
	digits := len(name) - len(stem)
	separated := strings.HasSuffix(stem, "-") || strings.HasSuffix(stem, "_")
	return separated && digits >= minSerialDigits || digits > 0 && serialStems[strings.TrimSuffix(stem, "-")]
}

func stableClasses(n *html.Node) []string {
	return slices.DeleteFunc(dom.Classes(n), func(class string) bool { return !stable(class) })
}

// signature is an element's tag with its first stable class.
func signature(n *html.Node) string {
	for class := range strings.FieldsSeq(dom.Attr(n, "class")) {
		if stable(class) {
			return n.Data + "." + class
		}
	}
	return n.Data
}

// cardName matches the classes that say what an element is, such as "product" or "search-result".
var cardName = regexp.MustCompile(`(?i)(card|item|product|post|result|entry|listing|tile)$`)
