package pager

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/labels"
)

// ownPagerReach is how many levels above the cards a pager is still taken for theirs without a trial: a table's body,
// the table, and the box around it. One further out may turn another list.
const ownPagerReach = 3

// PostsForNext reports whether a button outside the cards says "next" and posts a form with nothing to fill in,
// to this list or for a page of it, or whether the page has a [Postback] that clearly leads on.
// Such a form has no address that could be followed.
func PostsForNext(page *dom.Page, cards []*html.Node) bool {
	found := FindPostback(page, cards, 1, ownPagerReach)
	if showsLaterPage := found.Form != nil && found.Page > 0 && found.HasMore; showsLaterPage || found.IsRefused {
		return true
	}
	isCard := setOf(cards)
	return slices.ContainsFunc(nextButtons(page, "post"), func(button link) bool {
		staysInList := sameListPath(page.Address, button.address) || relate(page.Address, button.address) >= somePage
		return staysInList && !within(button.node, isCard)
	})
}

// nextButtons returns the submit buttons that mean "next", of the forms that are sent by a method and have nothing
// to fill in. Each has the address that a GET of its form would ask for.
func nextButtons(page *dom.Page, method string) (found []link) {
	for form := range dom.Elements(page.Root()) {
		if form.Data != "form" || !strings.EqualFold(cmp.Or(dom.Attr(form, "method"), "get"), method) {
			continue
		}
		hidden, buttons := partsOfFixedForm(form)
		for _, n := range buttons {
			button := link{node: n, text: dom.Text(n), submits: true}
			if n.Data == "input" {
				button.text = strings.TrimSpace(dom.Attr(n, "value"))
			}
			if disabled(n) || button.control().Meaning() != labels.Next {
				continue
			}
			if button.address = resolve(page, cmp.Or(dom.Attr(form, "action"), page.Address.String())); button.address != nil {
				button.address.RawQuery = queryOf(append(slices.Clip(hidden), n))
				found = append(found, button)
			}
		}
	}
	return found
}

// partsOfFixedForm returns a form's hidden fields and its submit buttons, or nothing if it has a field to fill in.
func partsOfFixedForm(form *html.Node) (hidden, buttons []*html.Node) {
	for n := range form.Descendants() {
		switch kind := strings.ToLower(dom.Attr(n, "type")); {
		case n.Type != html.ElementNode:
		case n.Data == "input" && kind == "hidden":
			hidden = append(hidden, n)
		case n.Data == "input" && (kind == "submit" || kind == "image"), n.Data == "button" && (kind == "submit" || kind == ""):
			buttons = append(buttons, n)
		case n.Data == "input", n.Data == "select", n.Data == "textarea":
			return nil, nil
		}
	}
	return hidden, slices.DeleteFunc(buttons, dom.Hidden)
}

func queryOf(fields []*html.Node) string {
	query := url.Values{}
	for _, field := range fields {
		if name := dom.Attr(field, "name"); name != "" && !dom.HasAttr(field, "disabled") {
			query.Add(name, dom.Attr(field, "value"))
		}
	}
	return query.Encode()
}
