package filter

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// This file reads the values and counts with which a page labels its filters.

var (
	bracketedCount = regexp.MustCompile(`[(\[]\s*(\d[\d,.\x{a0}\x{202f} ]*)[)\]]$`)
	bareCount      = regexp.MustCompile(`^\d{1,3}([,.\x{a0}\x{202f} ]?\d{3})*$`)
	nonDigits      = regexp.MustCompile(`\D`)
)

// countIn reads the count in a label such as "Green tea (1,204)".
func countIn(label string) (count int, found bool) {
	match := bracketedCount.FindStringSubmatch(label)
	if match == nil {
		return 0, false
	}
	count, err := strconv.Atoi(nonDigits.ReplaceAllString(match[1], ""))
	return count, err == nil
}

// countOfLink reads the count that follows a link's label: in brackets, or in an element of its own.
func countOfLink(link *html.Node) (count int, found bool) {
	text := textAround(link)
	if count, found = countIn(text); found {
		return count, true
	}
	for n := range dom.Elements(itemOf(link)) {
		if figure := dom.Text(n); n != link && figure != text && strings.HasSuffix(text, figure) && bareCount.MatchString(figure) {
			return countIn("(" + figure + ")")
		}
	}
	return 0, false
}

// itemOf returns the element around a link or an input if that holds no other of its kind, and else the link or input.
func itemOf(n *html.Node) *html.Node {
	for other := range dom.Children(n.Parent) {
		if other != n && other.Data == n.Data {
			return n
		}
	}
	return n.Parent
}

func textAround(n *html.Node) string { return dom.Text(itemOf(n)) }

// optionsOf returns the options of a select that may have records, without the one for all of them.
func optionsOf(control *html.Node) (options []recipe.FacetValue) {
	for n := range control.Descendants() {
		if n.Data != "option" || n.FirstChild == nil {
			continue
		}
		value := strings.TrimSpace(n.FirstChild.Data)
		count, isCounted := countIn(value)
		if dom.HasAttr(n, "value") {
			value = dom.Attr(n, "value")
		}
		if !isOpenValue(value) && (count > 0 || !isCounted) && len(options) < maxValues {
			options = append(options, recipe.FacetValue{Text: value, Count: count})
		}
	}
	return options
}

func isInCard(n *html.Node, cards []*html.Node) bool {
	return isInside(n, func(outer *html.Node) bool { return slices.Contains(cards, outer) })
}

func isInside(n *html.Node, matches func(*html.Node) bool) bool {
	return slices.ContainsFunc(slices.Collect(n.Ancestors()), matches)
}
