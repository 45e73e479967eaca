package dom

import (
	"regexp"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

var (
	neverShown  = Set("head script style template noscript title meta link")
	hidingClass = Set("hidden d-none is-hidden invisible")
	hidingStyle = regexp.MustCompile(`(?i)(^|[;\s])(display\s*:\s*none|visibility\s*:\s*hidden|(left|top)\s*:\s*-\d{4,}px)`)
	showing     = regexp.MustCompile(`(?i)(^|[;\s])(display\s*:\s*[a-mo-z]|visibility\s*:\s*visible)`)
	wideScreen  = regexp.MustCompile(`^((sm|md|lg|xl):|d-(sm|md|lg|xl)-)(block|flex|grid|inline|table)`)
	cssComment  = regexp.MustCompile(`(?s)/\*.*?\*/`)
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
		if attr.Key == "hidden" || attr.Key == "style" && hidingStyle.MatchString(attr.Val) || attr.Key == "class" && hidesByClass(attr.Val) {
			return true
		}
	}
	return false
}

func hidesByClass(classes string) bool {
	for class := range strings.FieldsSeq(classes) {
		if hidingClass[class] {
			return !slices.ContainsFunc(strings.Fields(classes), wideScreen.MatchString)
		}
	}
	return false
}

// applyStyleSheets marks what the page's own style elements hide. It does not work out the cascade:
// an element that any rule shows counts as shown.
func (p *Page) applyStyleSheets() {
	var hide, show []cascadia.Selector
	for _, style := range p.Find("style:not([media=print])").EachIter() {
		readRules(cssComment.ReplaceAllString(style.Text(), ""), func(selector, declarations string, conditional bool) {
			hides := !conditional && hidingStyle.MatchString(declarations)
			if !hides && !showing.MatchString(declarations) {
				return
			}
			compiled, err := cascadia.Compile(selector)
			switch {
			case err != nil:
			case hides:
				hide = append(hide, compiled)
			case strings.ContainsAny(selector, ".#["): // a rule for a bare tag is a reset, which any class outranks
				show = append(show, compiled)
			}
		})
	}
	for _, selector := range hide {
		p.FindMatcher(selector).Each(func(_ int, element *goquery.Selection) {
			shows := func(s cascadia.Selector) bool { return s.Match(element.Get(0)) }
			if !slices.ContainsFunc(show, shows) && !showing.MatchString(element.AttrOr("style", "")) {
				element.SetAttr("hidden", "")
			}
		})
	}
}

// readRules calls visit for each rule of a style sheet. A conditional rule is one inside @media or the like.
func readRules(sheet string, visit func(selector, declarations string, conditional bool)) {
	var open []string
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
