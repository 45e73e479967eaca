package pager

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/labels"
)

// A link is a shown, enabled element that leads to another address.
type link struct {
	node      *html.Node
	address   *url.URL
	attribute string // the one that holds the address
	text      string
	submits   bool // it is the button of a form that has nothing to fill in
}

func findLinks(page *dom.Page) []link {
	var links []link
	for n := range dom.Elements(page.Root()) {
		for _, attr := range n.Attr {
			if !holdsAddress(n, attr) || disabled(n) {
				continue
			}
			if address := resolve(page, attr.Val); address != nil {
				links = append(links, link{node: n, address: address, attribute: attr.Key, text: dom.Text(n)})
				break
			}
		}
	}
	return append(links, nextButtons(page, "get")...)
}

var (
	addressAttributes = dom.Set("hx-get data-hx-get data-href data-url")
	nextPageAttribute = regexp.MustCompile(`^data-(.*-)?(next|load-?more)-?(page)?-?(url|href|link|path)?$`)
)

func holdsAddress(n *html.Node, attr html.Attribute) bool {
	switch attr.Key {
	case "href":
		return n.Data == "a" || n.Data == "area"
	case "src":
		return n.Data == "turbo-frame" || n.Data == "include-fragment"
	}
	// A data attribute may also hold a bare number or a token, which is no address.
	return (addressAttributes[attr.Key] || nextPageAttribute.MatchString(attr.Key)) && strings.ContainsAny(attr.Val, "/?")
}

// resolve returns where a reference leads, without its fragment, or nil if that is no other page.
func resolve(page *dom.Page, reference string) *url.URL {
	reference = strings.TrimSpace(reference)
	if reference == "" || reference[0] == '#' {
		return nil
	}
	address := page.Resolve(reference)
	if address != nil {
		address.Fragment, address.RawFragment = "", ""
	}
	return address
}

func headLinks(page *dom.Page, rel string) []*url.URL {
	var addresses []*url.URL
	for _, n := range page.Find("link[rel][href]").Nodes {
		if address := resolve(page, dom.Attr(n, "href")); address != nil && hasRel(dom.Attr(n, "rel"), rel) {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// disabledClass does not match utility classes such as "disabled:opacity-50", which only say how a disabled
// control would look.
var disabledClass = regexp.MustCompile(`(?i)(^|\s)[\w-]*disabled?(\s|$)`)

func disabled(n *html.Node) bool {
	return slices.ContainsFunc(withWrappers(n), func(n *html.Node) bool {
		return dom.HasAttr(n, "disabled") || dom.Attr(n, "aria-disabled") == "true" || disabledClass.MatchString(dom.Attr(n, "class"))
	})
}

// maxWrappers allows for markup such as li > span > a.
const maxWrappers = 2

// withWrappers returns n and the nearest elements that hold nothing else, such as the li around a link.
func withWrappers(n *html.Node) []*html.Node {
	nodes := []*html.Node{n}
	for ; len(nodes) <= maxWrappers && isOnlyChild(n); n = n.Parent {
		nodes = append(nodes, n.Parent)
	}
	return nodes
}

// isOnlyChild reports whether n is the only element in its parent. The body is no wrapper, and does not count.
func isOnlyChild(n *html.Node) bool {
	if n.Parent == nil || n.Parent.Data == "body" {
		return false
	}
	for sibling := range dom.Children(n.Parent) {
		if sibling != n {
			return false
		}
	}
	return true
}

// control gathers what the link says about itself. An image's file name counts as a name.
func (l link) control() Control {
	c := Control{Rel: dom.Attr(l.node, "rel")}
	text := labels.WithoutTitle(l.text)
	if len(text) > maxLabelLength {
		return c
	}
	c.Text = text
	parts := append([]*html.Node{l.node}, slices.Collect(dom.Elements(l.node))...)
	for _, n := range parts {
		c.Labels = append(c.Labels, dom.Attr(n, "aria-label"), dom.Attr(n, "title"), dom.Attr(n, "alt"))
		if l.text == "" {
			for _, attr := range n.Attr {
				c.Icon = append(c.Icon, attr.Val)
			}
		}
	}
	for _, n := range append(parts, withWrappers(l.node)[1:]...) {
		source := dom.Attr(n, "src")
		fileName := source[strings.LastIndexByte(source, '/')+1:]
		c.Names = append(append(c.Names, dom.Classes(n)...), dom.Attr(n, "id"), dom.Attr(n, "data-testid"), fileName)
	}
	return c
}

// maxCaptionLetters is the length up to which unknown words may be a pager's caption in a language that has no
// dictionary. A longer text is taken for the title of an article.
const maxCaptionLetters = 12

func (l link) signs() signs {
	if l.loadsLazily() {
		return relSigns(dom.Attr(l.node, "rel")) | lazy
	}
	found := l.control().signs()
	if !found.has(inKnownWords) && hasLetter(l.text) && utf8.RuneCountInString(l.text) > maxCaptionLetters {
		found |= headline
	}
	if !found.has(claims) {
		return found
	}
	if labels.IsDoubleArrow(l.text) {
		found |= doubleArrow
	}
	if l.submits {
		found |= inPager
	}
	if found.has(looksNext) && l.isBesidePageCount() {
		found |= besidePageCount
	}
	return found
}

// isBesidePageCount reports whether a text such as "Page 1 of 13" stands near the link, and says that pages follow.
func (l link) isBesidePageCount() bool {
	for depth, box := 0, l.node.Parent; depth < besidePagerDepth && box != nil; depth, box = depth+1, box.Parent {
		text := dom.Text(box)
		if len(text) > maxNoticeLength {
			break
		}
		if page, pages, ok := readPageOf(text); ok {
			return page < pages
		}
	}
	return false
}

// loadsLazily reports whether a script would fetch the address without a click, as Turbo and htmx do.
func (l link) loadsLazily() bool {
	trigger := dom.Attr(l.node, "hx-trigger") + dom.Attr(l.node, "data-hx-trigger")
	whenSeen := strings.Contains(trigger, "revealed") || strings.Contains(trigger, "intersect")
	return whenSeen || l.attribute == "src" || nextPageAttribute.MatchString(l.attribute)
}

var pagerName = regexp.MustCompile(`(?i)pagin|pager|paging|page[-_ ]?(nav|link|num|list|bar)`)

// pagerAreas are the elements around rows of page numbers.
type pagerAreas map[*html.Node]pagerArea

type pagerArea struct {
	row   *row
	depth int // down to which a link in the element belongs to the row's pager
}

const (
	// pagerDepth allows for markup such as nav > div > ul > li > a.
	pagerDepth = 5
	// besidePagerDepth is less, because the parent of a row of numbers may hold much more than the pager.
	besidePagerDepth = 3
)

// pagerAreasOf gives each row its own box. A parent that holds several rows goes to the first.
func pagerAreasOf(rows []row) pagerAreas {
	areas := pagerAreas{}
	for _, r := range rows {
		areas[r.box] = pagerArea{&r, pagerDepth}
		if _, isKnown := areas[r.box.Parent]; !isKnown {
			areas[r.box.Parent] = pagerArea{&r, besidePagerDepth}
		}
	}
	return areas
}

// rowAround returns the row of page numbers that n stands in or beside, or nil.
func (areas pagerAreas) rowAround(n *html.Node) *row {
	for depth := 0; depth < pagerDepth && n != nil && n.Data != "body"; depth, n = depth+1, n.Parent {
		if depth < areas[n].depth {
			return areas[n].row
		}
	}
	return nil
}

// contain reports whether n stands near page numbers, or in an element named for pagination.
func (areas pagerAreas) contain(n *html.Node) bool {
	return areas.rowAround(n) != nil || isInNamedPager(n)
}

func isInNamedPager(n *html.Node) bool {
	for depth := 0; depth < pagerDepth && n != nil && n.Data != "body"; depth, n = depth+1, n.Parent {
		if pagerName.MatchString(dom.Attr(n, "class") + " " + dom.Attr(n, "id") + " " + dom.Attr(n, "aria-label")) {
			return true
		}
	}
	return false
}
