package pager

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/labels"
)

var (
	asideTags = dom.Set("a aside button dialog label option select textarea")
	asideName = regexp.MustCompile(`(?i)(^|[\s_-])(facets?|filters?|refinements?|sidebar|menu|navbar|(mini)?cart|basket|bag|wishlist|compare|related|widget|recommend\w*)([\s_-]|$)`)
	siteTags  = dom.Set("header footer")
)

// longestNotice is in bytes. Anything longer is prose, whose figures are about something else.
const longestNotice = 160

// notices returns the short texts that may speak of the list: those outside the cards, the controls and the side matter.
func notices(page *dom.Page, isCard map[*html.Node]bool) []string {
	holdsCards := map[*html.Node]bool{}
	for card := range isCard {
		for n := range card.Ancestors() {
			holdsCards[n] = true
		}
	}
	var texts []string
	// A clean element holds nothing that must be left out.
	var visit func(parent *html.Node) (clean bool)
	visit = func(parent *html.Node) bool {
		clean, before := true, len(texts)
		for n := range dom.Children(parent) {
			aside := isCard[n] || !holdsCards[n] && isAside(n)
			clean = !aside && visit(n) && clean
		}
		if !clean {
			texts = append(texts, ownText(parent)...)
			return false
		}
		// What stands around a figure can change its sense, as "about" does, so the whole outranks its parts.
		if text := dom.Text(parent); len(text) <= longestNotice && digits.MatchString(text) && isLine(parent) {
			texts = append(texts[:before], text)
		}
		return true
	}
	visit(page.Root())
	return texts
}

func isAside(n *html.Node) bool {
	return asideTags[n.Data] || siteTags[n.Data] && n.Parent.Data == "body" ||
		n.Data != "body" && n.Data != "html" && asideName.MatchString(dom.Attr(n, "class")+" "+dom.Attr(n, "id"))
}

var inlineTags = dom.Set("b bdi em font i mark output q small span strong u")

// isLine reports whether n is one run of text, not a box of several.
func isLine(n *html.Node) bool {
	for child := range dom.Elements(n) {
		if !inlineTags[child.Data] {
			return false
		}
	}
	return true
}

// ownText returns the runs of text between the links and blocks of n.
func ownText(n *html.Node) []string {
	var text strings.Builder
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.TextNode:
			text.WriteString(child.Data)
		case child.Type != html.ElementNode || dom.HidesItself(child):
		case inlineTags[child.Data] && isLine(child) && !isAside(child):
			text.WriteString(dom.Text(child))
		default:
			text.WriteByte(0)
		}
	}
	var runs []string
	for run := range strings.SplitSeq(text.String(), "\x00") {
		run = strings.Join(strings.Fields(run), " ")
		if len(run) <= longestNotice && digits.MatchString(run) {
			runs = append(runs, run)
		}
	}
	return runs
}

var emptyNotice = regexp.MustCompile(`(?i)^\D{0,20}\b0 (of 0 )?\pL{4,}[\pL .!]{0,20}$|^(results|total|found)\W+0$`)

var noneFound = regexp.MustCompile(`(?i)\bno (\w+ ){1,2}(were |was )?(found|match|in this|to show)|\bnothing (here|match|to show)|did not match any|(did|could)(n.t| not) find any`)

// SaysEmpty reports whether a page without cards tells the reader that its list has none.
func SaysEmpty(page *dom.Page) bool {
	var texts []string
	var visit func(*html.Node)
	visit = func(parent *html.Node) {
		if isLine(parent) {
			texts = append(texts, dom.Text(parent))
			return
		}
		for child := range parent.ChildNodes() {
			if child.Type == html.TextNode {
				texts = append(texts, child.Data)
			} else if child.Type == html.ElementNode && !dom.HidesItself(child) && !isAside(child) {
				visit(child)
			}
		}
	}
	visit(page.Root())
	// What is said again and again is on cards that were not known for such, as "no reviews found" may be.
	said := slices.DeleteFunc(texts, func(text string) bool { return !labels.SaysNoMore(text) && !noneFound.MatchString(text) })
	return len(said) > 0 && len(said) < 3 || slices.ContainsFunc(notices(page, nil), emptyNotice.MatchString)
}
