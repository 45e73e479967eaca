package cards

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/labels"
)

// isControl reports whether an element heads, pages or sorts the list, however much it looks like a card.
func (t norm) isControl(n *html.Node, sh *shape) bool {
	if t.hasColumns && spansTable(n) && (len(sh.links) == 0 || offersMore(n)) {
		return true // with any other link, the row may be a record that needs no columns
	}
	return t.isIndex && leavesDirectory.Match(n) || isPagerRow(n, sh) || isHeaderOfCells(n)
}

func offersMore(n *html.Node) bool {
	meaning := labels.Of(dom.Text(n))
	return meaning == labels.More || meaning == labels.Next
}

// spanningCell matches the one cell of a row that runs across its table.
const spanningCell = "td[colspan]:only-child"

var isSpanningCell = cascadia.MustCompile(spanningCell)

func spansTable(row *html.Node) bool {
	for cell := range dom.Children(row) {
		return isSpanningCell(cell)
	}
	return false
}

// indexControls matches the links of a directory index that sort it or lead up from it. Its files have relative links.
const indexControls = `[href^="?"], [href^="/"], [href^="../"]`

var leavesDirectory = cascadia.MustCompile(indexControls)

// pagerText matches a row of numbers, with at most two words at either end for "previous" and "next".
var pagerText = regexp.MustCompile(`^\PL*?(?:\pL+[^\pL\d]*){0,2}(\d+)[^\pL\d]+(\d+)[^\pL\d]+(\d+)\PL*(?:\pL+\PL*){0,2}$`)

// maxPagerText is the length of a long row of page numbers, in characters.
const maxPagerText = 80

// isPagerRow reports whether an element is only page numbers to press, such as "1 2 3 … Next".
func isPagerRow(n *html.Node, sh *shape) bool {
	if sh.text > maxPagerText || !sh.parts["a"] && !sh.parts["button"] {
		return false
	}
	var numbers []int
	for inner := range dom.Elements(n) {
		if inner.Data == "a" || inner.Data == "button" {
			if number, err := strconv.Atoi(dom.Text(inner)); err == nil {
				numbers = append(numbers, number)
			}
		}
	}
	last := len(numbers) - 1
	countsUp := last > 0 && slices.IsSorted(numbers) && (numbers[1] == numbers[0]+1 || numbers[last] == numbers[last-1]+1)
	return countsUp && pagerText.MatchString(dom.Text(n))
}
