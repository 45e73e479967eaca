package dom

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

var (
	// [a-mo-z] is the first letter of any value of display but "none".
	showingStyle = regexp.MustCompile(`(?i)(^|[;\s])(display\s*:\s*[a-mo-z]|visibility\s*:\s*visible)`)
	cssComment   = regexp.MustCompile(`(?s)/\*.*?\*/`)
)

// applyStyleSheets gives the hidden attribute to the elements that the page's own style elements hide.
// It does not work out the cascade: an element that any rule shows counts as shown.
func (p *Page) applyStyleSheets() {
	var hide, show []string
	for _, style := range p.Find("style:not([media=print])").EachIter() {
		readRules(cssComment.ReplaceAllString(style.Text(), ""), func(selector, declarations string, conditional bool) {
			switch {
			case !conditional && hidingStyle.MatchString(declarations):
				hide = append(hide, selector)
			// A rule for a bare tag is left out: it is a reset, which any rule with a class outranks.
			case showingStyle.MatchString(declarations) && strings.ContainsAny(selector, ".#["):
				show = append(show, selector)
			}
		})
	}
	if len(hide) == 0 {
		return
	}
	hidden := matching(hide, slices.Collect(p.Root().Descendants()))
	shown := matching(show, slices.Collect(maps.Keys(hidden)))
	for n := range hidden {
		if !shown[n] && !showingStyle.MatchString(Attr(n, "style")) && !HasAttr(n, "hidden") {
			n.Attr = append(n.Attr, html.Attribute{Key: "hidden"})
		}
	}
}

// matching returns the nodes that any of the selectors finds. Where it can, it tries a selector only on the
// nodes with the right class or id: a page may have thousands of both rules and elements.
func matching(selectors []string, nodes []*html.Node) map[*html.Node]bool {
	byName := map[string][]*html.Node{"": nodes}
	for _, n := range nodes {
		for _, class := range Classes(n) {
			byName["."+class] = append(byName["."+class], n)
		}
		if id := Attr(n, "id"); id != "" {
			byName["#"+id] = append(byName["#"+id], n)
		}
	}
	found := map[*html.Node]bool{}
	for _, selector := range selectors {
		compiled, err := cascadia.Compile(selector)
		if err != nil {
			continue
		}
		for _, name := range requiredNames(selector) {
			for _, n := range byName[name] {
				if n.Type == html.ElementNode && compiled.Match(n) {
					found[n] = true
				}
			}
		}
	}
	return found
}

var (
	plainSelector = regexp.MustCompile(`^[\w\s.#>+~,:*-]*$`)
	lastName      = regexp.MustCompile(`([.#][\w-]+)[\w:-]*\s*$`)
)

// requiredNames returns classes and ids, one of which an element must have to match the selector:
// ".b" and "#c" for "ul .b, #c". The name "" stands for any element.
func requiredNames(selector string) (names []string) {
	if !plainSelector.MatchString(selector) {
		return []string{""}
	}
	for alternative := range strings.SplitSeq(selector, ",") {
		found := lastName.FindStringSubmatch(alternative)
		if found == nil {
			return []string{""}
		}
		names = append(names, found[1])
	}
	return names
}

// readRules calls visit for each rule of a style sheet. A conditional rule is one inside @media or the like.
func readRules(sheet string, visit func(selector, declarations string, conditional bool)) {
	var open []string // the selectors and at-rules whose braces are open
	for {
		at := strings.IndexAny(sheet, "{}")
		if at < 0 {
			return
		}
		text := sheet[:at]
		if sheet[at] == '{' {
			open = append(open, strings.TrimSpace(text[strings.LastIndexByte(text, ';')+1:]))
		} else if last := len(open) - 1; last >= 0 {
			visit(open[last], text, last > 0)
			open = open[:last]
		}
		sheet = sheet[at+1:]
	}
}
