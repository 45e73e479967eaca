package mend

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/labels"
	"github.com/pagedrain/pagedrain/internal/page/pager"
	"github.com/pagedrain/pagedrain/internal/page/selector"
	"github.com/pagedrain/pagedrain/internal/records/transform"
)

// LinkOf returns the address that a profile's more: {link: css} leads to from a page, or "".
func LinkOf(page *dom.Page, css string) string {
	for _, link := range page.Find(css).Nodes {
		if address := targetOf(page, link); address != "" {
			return address
		}
	}
	return ""
}

func targetOf(page *dom.Page, link *html.Node) string {
	if address := page.Resolve(dom.Attr(link, "href")); address != nil && dom.HasAttr(link, "href") && !dom.Hidden(link) {
		return address.String()
	}
	return ""
}

// A Step is a page of a list, and the address of the page after it, which is "" for the last.
type Step struct {
	Page *dom.Page
	Next string
}

// NextLink returns the sturdiest selector that leads on from each page to the next, and nowhere from the last, or "".
func NextLink(steps []Step) string {
	first := steps[0]
	var links []*html.Node
	for n := range dom.Elements(first.Page.Root()) {
		if first.Next != "" && targetOf(first.Page, n) == first.Next {
			links = append(links, n)
		}
	}
	// The link "2" has the same address as "Next", and a selector for it may fit the first pages by chance.
	if named := slices.DeleteFunc(slices.Clone(links), func(n *html.Node) bool { return !offersMore(n) }); len(named) > 0 {
		links = named
	}
	for _, css := range controlSelectors(links, first.Page) {
		if !slices.ContainsFunc(steps, func(step Step) bool { return LinkOf(step.Page, css) != step.Next }) {
			return css
		}
	}
	return ""
}

// MoreButtons returns a selector for each control on a page that says that it brings more. Only a click can prove one.
func MoreButtons(page *dom.Page) (selectors []string) {
	for _, button := range slices.Backward(page.Find("button, a, [role=button], input[type=button]").Nodes) {
		if dom.Hidden(button) || !offersMore(button) {
			continue
		}
		proposals := controlSelectors([]*html.Node{button}, page)
		if at := slices.IndexFunc(proposals, func(css string) bool { return page.Find(css).Length() == 1 }); at >= 0 {
			selectors = append(selectors, proposals[at])
		}
	}
	return selectors
}

func offersMore(n *html.Node) bool {
	control := pager.Control{
		Text: dom.Text(n), Labels: []string{dom.Attr(n, "aria-label"), dom.Attr(n, "title"), dom.Attr(n, "value")},
		Names: dom.Classes(n), Rel: dom.Attr(n, "rel"),
	}
	return control.Meaning() == labels.More || control.Meaning() == labels.Next
}

// controlSelectors returns the selectors for some controls. A pager's links come and go from page to page, so a control
// is never found by its position; its caption is the last resort.
func controlSelectors(controls []*html.Node, page *dom.Page) (selectors []string) {
	for _, way := range selectingAny(transform.Field{}, controls, page.Root()) {
		if !selector.GoesByPosition(way.CSS) {
			selectors = append(selectors, way.CSS)
		}
	}
	for _, control := range controls {
		if caption := dom.Text(control); caption != "" && !strings.ContainsAny(caption, `"\`) {
			selectors = append(selectors, control.Data+`:contains("`+caption+`")`)
		}
	}
	return selectors
}
