// Package selector goes from example elements to the CSS selectors that are likeliest to outlive a rebuild of the
// site's styles. Start with [For]. It only looks at the HTML that it is given.
package selector

import (
	"cmp"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// An Example is a card or a page, with the elements in it that a selector must find. There may be none.
type Example struct {
	Scope  *html.Node
	Wanted []*html.Node // in document order
}

// A Candidate is a selector, with the risk that it breaks.
type Candidate struct {
	CSS  string
	Risk Risk
}

// For returns the selectors that find the wanted elements of every example and no other visible one, sturdiest first.
// None goes by position, because such a selector finds the wrong element once an optional one stands before it.
func For(examples []Example) []Candidate {
	at := slices.IndexFunc(examples, func(e Example) bool { return len(e.Wanted) > 0 })
	if at < 0 {
		return nil
	}
	candidates := candidatesFor(examples[at].Wanted[0], examples[at].Scope)
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return cmp.Compare(a.Risk, b.Risk) })
	return slices.DeleteFunc(candidates, func(c Candidate) bool {
		matcher, err := cascadia.Compile(c.CSS)
		return err != nil || slices.ContainsFunc(examples, func(e Example) bool { return !e.isFoundBy(matcher) })
	})
}

func (e Example) isFoundBy(matcher cascadia.Selector) bool {
	return slices.Equal(slices.DeleteFunc(cascadia.QueryAll(e.Scope, matcher), dom.Hidden), e.Wanted)
}

// maxAncestors is how many levels above its element a selector may start.
const maxAncestors = 4

// candidatesFor returns the element's own names, and then those names under each name of an ancestor in the scope.
func candidatesFor(n, scope *html.Node) []Candidate {
	own := namesOf(n)
	// A later card may well have one more link or paragraph, so these tags are too loose on their own.
	candidates := slices.DeleteFunc(slices.Clone(own), func(c Candidate) bool { return c.CSS == "a" || c.CSS == "p" })
	for outer, level := n.Parent, 0; outer != nil && outer != scope && level < maxAncestors; outer, level = outer.Parent, level+1 {
		candidates = append(candidates, nested(namesOf(outer), own, level)...)
	}
	return candidates
}

// nested returns each name of an element under each name of an ancestor, whose level is 0 for the parent.
func nested(outer, own []Candidate, level int) (candidates []Candidate) {
	combinator := " "
	if level == 0 {
		combinator = " > "
	}
	for _, first := range outer {
		for _, last := range own {
			candidates = append(candidates, Candidate{first.CSS + combinator + last.CSS, first.Risk + last.Risk})
		}
	}
	return candidates
}

var (
	// namingAttributes are kept for search engines and for the site's own tests, whatever becomes of its styles.
	namingAttributes = strings.Fields("itemprop data-testid data-test-id data-test data-qa data-cy")
	meaningfulTags   = dom.Set("h1 h2 h3 h4 h5 h6 time address article main cite figcaption blockquote")
	// Unlike a div or a span, an element with one of these tags is often the only one in its card.
	commonTags = dom.Set("a img p ul ol del s")
	isHeading  = cascadia.MustCompile("h1, h2, h3, h4, h5, h6")
)

// namesOf returns the selectors that say what an element is, whatever is around it.
func namesOf(n *html.Node) (names []Candidate) {
	for _, attribute := range namingAttributes {
		if value := dom.Attr(n, attribute); dom.IsStable(value) {
			names = append(names, Candidate{"[" + attribute + "=" + value + "]", byAttribute})
		}
	}
	if meaningfulTags[n.Data] {
		names = append(names, Candidate{n.Data, byMeaningfulTag})
	} else if commonTags[n.Data] {
		names = append(names, Candidate{n.Data, byCommonTag})
	}
	if heading := cascadia.Query(n, isHeading); heading != nil && n.Data == "a" {
		names = append(names, Candidate{"a:has(" + heading.Data + ")", 2 * byMeaningfulTag})
	}
	for _, class := range dom.Classes(n) {
		if stem := moduleStem(class); stem != "" {
			names = append(names, Candidate{"[class*=" + stem + "]", byModuleStem})
		}
		if dom.IsStable(class) {
			names = append(names, Candidate{n.Data + "." + class, riskOfClass(class)})
		}
	}
	return names
}
