package selector

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// Proposals returns selectors that match an element of a scope, sturdiest first. They are those that [For] chooses
// from, and then last resorts, such as a generated class or a position. None has been checked, and each may match
// other elements too. So they are for a caller who knows the values that a selector must give on many examples.
func Proposals(n, scope *html.Node) []Candidate {
	all := slices.Concat(candidatesFor(n, scope), lastResortsFor(n, scope))
	slices.SortStableFunc(all, func(a, b Candidate) int { return cmp.Compare(a.Risk, b.Risk) })
	seen := map[string]bool{}
	return slices.DeleteFunc(all, func(c Candidate) bool {
		isRepeat := seen[c.CSS]
		seen[c.CSS] = true
		return isRepeat
	})
}

// GoesByPosition reports whether a selector or a place counts siblings.
func GoesByPosition(path string) bool {
	return strings.Contains(path, ":nth") || strings.Contains(path, ":last")
}

// The risks of the last resorts. A bare tag or a position may come to match another element, which is worse than
// matching none, as a generated class does after a rebuild.
const (
	byBareTag       Risk = byGeneratedClass + 1
	bySiblingNumber Risk = 2 * byGeneratedClass
)

// lastResortsFor returns the element's loose names, and then those names under each loose name of an ancestor.
func lastResortsFor(n, scope *html.Node) []Candidate {
	own := looseNamesOf(n, scope)
	if n == scope {
		return own
	}
	own = append(own, positionsOf(n)...)
	candidates, path := slices.Clone(own), positionsOf(n)[0]
	for outer, level := n.Parent, 0; isElement(outer); outer, level = outer.Parent, level+1 {
		names := looseNamesOf(outer, scope)
		for _, first := range names {
			candidates = append(candidates, Candidate{first.CSS + " > " + path.CSS, first.Risk + path.Risk})
		}
		if level < maxAncestors {
			candidates = append(candidates, nested(names, own, level)...)
		}
		if outer == scope {
			break
		}
		step := positionsOf(outer)[0]
		if level < maxAncestors {
			candidates = append(candidates, nested([]Candidate{step}, own, level)...)
		}
		path = Candidate{step.CSS + " > " + path.CSS, step.Risk + path.Risk}
	}
	return candidates
}

func isElement(n *html.Node) bool { return n != nil && n.Type == html.ElementNode }

var (
	// describingAttributes say what an element is for, in values that are the same on every card.
	describingAttributes = strings.Fields("rel role property data-label data-field data-role")
	// pageAttributes name one element of a page. Inside a card, they would name that one record.
	pageAttributes = strings.Fields("id name aria-label")
)

// plainValue matches an attribute's value that can stand between double quotes as it is.
// Its length is checked apart, since a counted repeat of all letters compiles to over a megabyte.
var plainValue = regexp.MustCompile(`^[\pL\d _:-]+$`)

// maxValueLength keeps a selector short enough to read.
const maxValueLength = 40

// maxLooseClasses bounds the proposals for an element that is styled with dozens of utility classes.
const maxLooseClasses = 4

// looseNamesOf returns the names of [namesOf], and all else that tells an element from others without counting.
func looseNamesOf(n, scope *html.Node) []Candidate {
	names := namesOf(n)
	slices.SortStableFunc(names, func(a, b Candidate) int { return cmp.Compare(a.Risk, b.Risk) })
	names = names[:min(len(names), maxLooseClasses)]
	attributes := describingAttributes
	if scope.Type == html.DocumentNode {
		attributes = slices.Concat(attributes, pageAttributes)
	}
	for _, attribute := range attributes {
		if value := dom.Attr(n, attribute); utf8.RuneCountInString(value) <= maxValueLength && plainValue.MatchString(value) {
			names = append(names, Candidate{fmt.Sprintf(`%s[%s="%s"]`, tagOf(n), attribute, value), byModuleStem})
		}
	}
	names = append(names, Candidate{tagOf(n), byBareTag})
	if !dom.HasAttr(n, "class") {
		names = append(names, Candidate{tagOf(n) + ":not([class])", byBareTag + 1})
	}
	return names
}

// tagOf returns the element's tag, or * for one such as o:p that a selector cannot name.
func tagOf(n *html.Node) string {
	if dom.IsIdentifier(n.Data) {
		return n.Data
	}
	return "*"
}

// positionsOf returns the selectors that find an element by counting its siblings, from the first and from the last.
func positionsOf(n *html.Node) []Candidate {
	before, after := 0, 0
	for sibling := n.PrevSibling; sibling != nil; sibling = sibling.PrevSibling {
		if isElement(sibling) && sibling.Data == n.Data {
			before++
		}
	}
	for sibling := n.NextSibling; sibling != nil; sibling = sibling.NextSibling {
		if isElement(sibling) && sibling.Data == n.Data {
			after++
		}
	}
	return []Candidate{
		{fmt.Sprintf("%s:nth-of-type(%d)", tagOf(n), before+1), bySiblingNumber},
		{fmt.Sprintf("%s:nth-last-of-type(%d)", tagOf(n), after+1), bySiblingNumber + 1},
	}
}
