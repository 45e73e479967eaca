package cards

import (
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/value"
)

// maxGroupText is the length of a long heading, in characters. A longer text is an introduction.
const maxGroupText = 100

// groupSelector returns the [Layout.Group] of cards. isRest holds the siblings that belong to the card before them.
func groupSelector(cards []*html.Node, holdsCard, isRest map[*html.Node]bool) string {
	var found []*html.Node
	expected := make([]*html.Node, len(cards)) // the heading that holds for each card
	for i, card := range cards {
		if heading := groupHeadingOf(card, holdsCard, isRest); heading != nil {
			found = append(found, heading)
		}
		if len(found) > 0 {
			expected[i] = found[len(found)-1]
		}
	}
	isFirstOfSeveral := len(found) == 1 && promisesMoreGroups(found[0])
	differs := func(heading *html.Node) bool { return dom.Text(heading) != dom.Text(found[0]) }
	if !isFirstOfSeveral && !slices.ContainsFunc(found, differs) {
		return ""
	}
	for _, selector := range headingSelectors(found) {
		if slices.Equal(nearestBefore(cards, selector), expected) {
			return selector
		}
	}
	return ""
}

// promisesMoreGroups reports whether a page's only heading is that of a group, and not the title of the whole list.
// A day or a month is followed by others, and a table's title would stand above its header.
func promisesMoreGroups(heading *html.Node) bool {
	if text := dom.Text(heading); value.IsDate(text) || isMonth(text) {
		return true
	}
	table := enclosing(heading, "table")
	if heading.Data != "tr" || table == nil || heading.Parent.Data == "thead" {
		return false
	}
	header, _ := newTableHeadings().headerRows(table)
	return len(header) > 0 && (header[0].Parent.Data == "thead" || slices.Contains(header, previousElement(heading)))
}

// headingSelectors returns selectors for the headings, the strictest first. On a page that begins in the middle of
// a group, a loose one would find some other heading above the list.
func headingSelectors(found []*html.Node) (selectors []string) {
	own := compounds(found)[0]
	if own == "tr" {
		own = "tr:has(" + compounds([]*html.Node{filledCells(found[0])[0]})[0] + "[colspan]:only-child)"
	}
	if parents := parentsOf(found); parents != nil {
		selectors = append(selectors, compounds(parents)[0]+" > "+own)
	}
	return append(selectors, own)
}

// groupHeadingOf returns the heading that stands between a card and the card before it, or nil.
func groupHeadingOf(card *html.Node, holdsCard, isRest map[*html.Node]bool) *html.Node {
	for n, level := card, 0; n != nil && level <= maxHeadingLevels; n, level = n.Parent, level+1 {
		for before := previousElement(n); before != nil; before = previousElement(before) {
			if holdsCard[before] || isRest[before] {
				return nil
			}
			heading := headingIn(before)
			switch {
			case heading != nil && heading.Data == "h1":
				return nil
			case heading != nil && isShort(heading):
				return heading
			case looksLikeGroupHeading(before), level == 0 && isPlainBanner(before):
				return before
			}
		}
	}
	return nil
}

var (
	groupClass    = regexp.MustCompile(`(?i)(group|head|heading|header|day|date|month|year|section|category|divider)($|[\s_-])`)
	isCaptionLike = cascadia.MustCompile("caption, summary, legend, dt, [role=heading]")
	isBold        = cascadia.MustCompile("th, b, strong, h2, h3, h4, h5, h6")
)

// looksLikeGroupHeading reports whether an element is one short text that is set apart as a heading is.
func looksLikeGroupHeading(n *html.Node) bool {
	if !isShort(n) || n.Data == "tr" && !isPlainBanner(n) || movesList(n) {
		return false
	}
	text := dom.Text(n)
	if isCaptionLike(n) || isDayOrLetter(text) {
		return true
	}
	if bold := cascadia.Query(n, isBold); bold != nil && dom.Text(bold) == text {
		return true
	}
	return groupClass.MatchString(dom.Attr(n, "class")) && cellCount(n) <= 1 && len(valuesOf(n)) == 1
}

// isPlainBanner reports whether a table row is one short cell across the columns, and no control.
func isPlainBanner(row *html.Node) bool {
	isControl := cascadia.Query(row, isPressable) != nil && !isDayOrLetter(dom.Text(row))
	return row.Data == "tr" && isBanner(layOut(row, nil)) && isShort(row) && !isControl
}

var isPressable = cascadia.MustCompile("a[href], button, input, select")

func isShort(n *html.Node) bool {
	length := utf8.RuneCountInString(dom.Text(n))
	return length > 0 && length <= maxGroupText
}

var yearOrLetter = regexp.MustCompile(`^((\pL+ )?(19|20)\d\d|\pL)$`)

func isDayOrLetter(text string) bool { return value.IsDate(text) || yearOrLetter.MatchString(text) }

// isMonth reports whether a text is a month with its year, such as "May 2031". It lacks only a day to be a date.
func isMonth(text string) bool { return endsInYear.MatchString(text) && value.IsDate("1 "+text) }

var endsInYear = regexp.MustCompile(`\pL.* (19|20)\d\d$`)

// groupText returns what the markup of a group's heading says. A pager or a notice may have a heading's markup.
func groupText(markup string) string {
	heading := firstNodeIn(markup)
	if heading == nil || movesList(heading) || isPagerRow(heading, shapes{}.of(heading)) {
		return ""
	}
	return dom.Text(heading)
}
