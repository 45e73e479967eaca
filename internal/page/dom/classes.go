package dom

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// Stored layouts hold stable classes, so a change to what counts as stable would rename the fields of known sites.
var (
	// stateEndings end the classes that differ from card to card, or from one moment to the next.
	stateEndings = Set(`odd even first last active selected current hover focus open visible loaded lazyloaded loading animate animated
		instock in-stock in_stock outofstock outof-stock outof_stock out-ofstock out-of-stock out-of_stock out_ofstock out_of-stock out_of_stock
		soldout sold-out sold_out ng-star-inserted`)
	statePrefixes = Set("is has category tag status")
	// serialStems are followed by a record's number, as in "post-7". After any other word a number needs minSerialDigits.
	serialStems = Set("post item product row id")
)

// minSerialDigits tells a serial number, as in "entry-1042", from a size, as in "col-12".
const minSerialDigits = 3

// IsStable reports whether a class or an id can be expected on other cards and at other times.
// It is called for each class of each element, where regular expressions would take half of all the time.
func IsStable(name string) bool {
	if !IsIdentifier(name) {
		return false
	}
	name = strings.ToLower(name)
	return !isState(name) && !isSerial(name)
}

// IsIdentifier reports whether a name can stand in a selector without escapes.
func IsIdentifier(name string) bool {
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

// StableClasses returns the classes of n for which [IsStable] holds.
func StableClasses(n *html.Node) []string {
	return slices.DeleteFunc(Classes(n), func(class string) bool { return !IsStable(class) })
}
