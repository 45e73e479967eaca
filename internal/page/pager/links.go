package pager

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/labels"
)

// A link is a shown, enabled element that leads to another address.
type link struct {
	node    *html.Node
	address *url.URL
	source  string // the attribute that holds the address
	text    string
}

func findLinks(page *dom.Page) []link {
	var links []link
	for n := range dom.Elements(page.Root()) {
		for _, attr := range n.Attr {
			if !holdsAddress(n, attr) || disabled(n) {
				continue
			}
			if address := resolve(page, attr.Val); address != nil {
				links = append(links, link{node: n, address: address, source: attr.Key, text: dom.Text(n)})
				break
			}
		}
	}
	return links
}

var (
	scriptedLink = dom.Set("hx-get data-hx-get data-href data-url")
	nextData     = regexp.MustCompile(`^data-(.*-)?(next|load-?more)-?(page)?-?(url|href|link|path)?$`)
)

func holdsAddress(n *html.Node, attr html.Attribute) bool {
	switch attr.Key {
	case "href":
		return n.Data == "a" || n.Data == "area"
	case "src":
		return n.Data == "turbo-frame" || n.Data == "include-fragment"
	}
	// Data attributes hold bare numbers and tokens as well.
	return (scriptedLink[attr.Key] || nextData.MatchString(attr.Key)) && strings.ContainsAny(attr.Val, "/?")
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
		if address := resolve(page, dom.Attr(n, "href")); address != nil && hasRel(n, rel) {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

func hasRel(n *html.Node, rel string) bool {
	return slices.Contains(strings.Fields(strings.ToLower(dom.Attr(n, "rel"))), rel)
}

// The colon keeps out utility classes such as "disabled:opacity-50", which only say how it would look.
var disabledClass = regexp.MustCompile(`(?i)(^|\s)[\w-]*disabled?(\s|$)`)

func disabled(n *html.Node) bool {
	return slices.ContainsFunc(withWrappers(n), func(n *html.Node) bool {
		return dom.HasAttr(n, "disabled") || dom.Attr(n, "aria-disabled") == "true" || disabledClass.MatchString(dom.Attr(n, "class"))
	})
}

// withWrappers returns n and the nearest elements that hold nothing else, such as the li around a link.
func withWrappers(n *html.Node) []*html.Node {
	nodes := []*html.Node{n}
	for ; len(nodes) < 3 && n.Parent != nil && n.Parent.Data != "body" && alone(n); n = n.Parent {
		nodes = append(nodes, n.Parent)
	}
	return nodes
}

func alone(n *html.Node) bool {
	for sibling := range dom.Children(n.Parent) {
		if sibling != n {
			return false
		}
	}
	return true
}

// longestLabel spares reading a whole card that is one link.
const longestLabel = 120

// meaning returns what the link says in words, or else what it shows by a name or an arrow.
func (l link) meaning() (meaning labels.Meaning, inWords bool) {
	if len(l.text) > longestLabel {
		return labels.Unknown, false
	}
	inside := append([]*html.Node{l.node}, slices.Collect(dom.Elements(l.node))...)
	texts := []string{l.text}
	for _, n := range inside {
		texts = append(texts, dom.Attr(n, "aria-label"), dom.Attr(n, "title"), dom.Attr(n, "alt"))
	}
	for _, text := range texts {
		if !hasLetter(text) {
			continue
		}
		switch said := labels.Of(text); {
		case said == labels.Elsewhere: // "Next" with the title "Next article"
			return said, true
		case meaning == labels.Unknown:
			meaning = said
		}
	}
	if meaning != labels.Unknown {
		return meaning, true
	}
	meaning = named(append(inside, withWrappers(l.node)[1:]...))
	if meaning != labels.Unknown {
		return meaning, false
	}
	meaning = labels.Of(l.text)
	if meaning == labels.Unknown && l.text == "" && slices.ContainsFunc(inside, pointsRight) {
		meaning = labels.Next
	}
	return meaning, false
}

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

// named returns the first meaning among the names of the nodes. An image's file name counts as one.
func named(nodes []*html.Node) labels.Meaning {
	for _, n := range nodes {
		source := dom.Attr(n, "src")
		for _, name := range append(dom.Classes(n), dom.Attr(n, "id"), dom.Attr(n, "data-testid"), source[strings.LastIndexByte(source, '/')+1:]) {
			if name == "" || len(name) > longestLabel {
				continue
			}
			if meaning := labels.OfName(name); meaning != labels.Unknown {
				return meaning
			}
		}
	}
	return labels.Unknown
}

var rightIcon = regexp.MustCompile(`(?i)(arrow|chevron|angle|caret)[\w-]*(right|forward)|right[-_]?arrow`)

func pointsRight(n *html.Node) bool {
	return slices.ContainsFunc(n.Attr, func(attr html.Attribute) bool { return rightIcon.MatchString(attr.Val) })
}

func (l link) signs() signs {
	var found signs
	if hasRel(l.node, "next") {
		found |= relNext
	}
	if hasRel(l.node, "prev") || hasRel(l.node, "previous") {
		found |= notNext
	}
	if trigger := dom.Attr(l.node, "hx-trigger") + dom.Attr(l.node, "data-hx-trigger"); l.source == "src" || nextData.MatchString(l.source) ||
		strings.Contains(trigger, "revealed") || strings.Contains(trigger, "intersect") {
		return found | lazy
	}
	meaning, inWords := l.meaning()
	switch {
	case meaning == labels.Next && inWords:
		found |= saysNext
	case meaning == labels.Next:
		found |= looksNext
	case meaning == labels.More:
		found |= saysMore
	case meaning == labels.Previous, meaning == labels.Elsewhere, meaning == labels.Risky:
		found |= notNext
	}
	if !inWords && hasLetter(l.text) && utf8.RuneCountInString(l.text) > 12 {
		found |= headline
	}
	return found
}

var pagerName = regexp.MustCompile(`(?i)pagin|pager|paging|page[-_ ]?(nav|link|num|list|bar)`)

// boxes are the elements around rows of page numbers, each with how many levels deep it counts as near them.
type boxes map[*html.Node]int

const pagerDepth = 5

func boxesOf(rows []row) boxes {
	const besideDepth = 3
	found := boxes{}
	for _, r := range rows {
		found[r.box] = pagerDepth
		found[r.box.Parent] = max(found[r.box.Parent], besideDepth)
	}
	return found
}

// hold reports whether n stands near page numbers, or in an element named for paging.
func (b boxes) hold(n *html.Node) bool {
	for depth := 0; depth < pagerDepth && n != nil && n.Data != "body"; depth, n = depth+1, n.Parent {
		if depth < b[n] || pagerName.MatchString(dom.Attr(n, "class")+" "+dom.Attr(n, "id")+" "+dom.Attr(n, "aria-label")) {
			return true
		}
	}
	return false
}
