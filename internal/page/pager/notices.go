package pager

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/labels"
	"github.com/pagedrain/pagedrain/internal/page/region"
)

// maxNoticeLength is in bytes. A longer text is prose, whose figures are about something else.
const maxNoticeLength = 160

// notices returns the short texts that may speak of the list: those outside the cards, the controls and the side matter.
func notices(page *dom.Page, isCard map[*html.Node]bool) []string {
	holdsCards := map[*html.Node]bool{}
	for card := range isCard {
		for n := range card.Ancestors() {
			holdsCards[n] = true
		}
	}
	var texts []string
	// An element is clean if it holds no card and nothing that is aside, so that its text can be read as a whole.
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
		// The words around a figure can change its sense, as "about" does, so a whole line replaces its parts.
		if text := dom.Text(parent); len(text) <= maxNoticeLength && digits.MatchString(text) && isLine(parent) {
			texts = append(texts[:before], ownText(parent)...)
		}
		return true
	}
	visit(page.Root())
	return texts
}

var controlTags = dom.Set("a button label option select textarea")

// kindsWithOwnCounts are the kinds of side matter that count other things than the list, as in "3 items" in a cart.
const kindsWithOwnCounts = region.Sidebar | region.Filters | region.Menu | region.Cart | region.Related

// isAside reports whether the text in n is about something other than the list.
func isAside(n *html.Node) bool {
	r := region.Of(n)
	// A header or footer further in may be the list's own.
	framesSite := r.Declared&(region.Header|region.Footer) != 0 && n.Parent.Data == "body"
	isSideMatter := r.Declared&(region.Sidebar|region.Dialog) != 0 || (r.Named|r.Hinted)&kindsWithOwnCounts != 0
	return controlTags[n.Data] || framesSite || isSideMatter
}

var inlineTags = dom.Set("b bdi em font i mark output q small span strong u")

// isLine reports whether n is a single run of text, with only inline elements in it.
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
	runs := []string{""}
	var read func(parent *html.Node)
	read = func(parent *html.Node) {
		for child := range parent.ChildNodes() {
			switch last := len(runs) - 1; {
			case child.Type == html.TextNode && areTwoFigures(runs[last], child.Data):
				runs = append(runs, child.Data)
			case child.Type == html.TextNode:
				runs[last] += child.Data
			case child.Type != html.ElementNode || dom.HidesItself(child):
			case inlineTags[child.Data] && isLine(child) && !isAside(child):
				read(child)
			default:
				runs = append(runs, "")
			}
		}
	}
	read(n)
	for i, run := range runs {
		runs[i] = strings.Join(strings.Fields(run), " ")
	}
	return slices.DeleteFunc(runs, func(run string) bool { return len(run) > maxNoticeLength || !digits.MatchString(run) })
}

// areTwoFigures reports whether one text ends in a digit and the text of the next node begins with one, after a space.
// A figure such as "14 337" is written in one piece, so these are two: the page number 14, and "337 products".
func areTwoFigures(before, after string) bool {
	left, right := strings.TrimRightFunc(before, unicode.IsSpace), strings.TrimLeftFunc(after, unicode.IsSpace)
	if left == "" || right == "" || left == before && right == after {
		return false
	}
	return unicode.IsDigit(rune(left[len(left)-1])) && unicode.IsDigit(rune(right[0]))
}

// zeroCount matches "Showing 0 results" and "Total: 0".
var zeroCount = regexp.MustCompile(`(?i)^\D{0,20}\b0 (of 0 )?\pL{4,}[\pL .!]{0,20}$|^(results|total|found)\W+0$`)

var noneFound = regexp.MustCompile(`(?i)\bno (\w+ ){1,2}(were |was )?(found|match|in this|to show)|\bnothing (here|match|to show)|did not match any|(did|could)(n.t| not) find any`)

// maxEmptyNotices allows for a heading and a line below it. A text that comes more often is on cards that were
// not recognised as cards, as "No reviews found" may be.
const maxEmptyNotices = 2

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
	said := slices.DeleteFunc(texts, func(text string) bool { return !labels.SaysNoMore(text) && !noneFound.MatchString(text) })
	return len(said) > 0 && len(said) <= maxEmptyNotices || slices.ContainsFunc(notices(page, nil), zeroCount.MatchString)
}
