package cards

import (
	"slices"
	"strings"
	"unicode"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

var headerRow = cascadia.MustCompile("thead > tr:last-child, tr:has(th):not(:has(td))")

// maxRowsAboveHeader bounds the search for a header, so that a long table without one is not read in full for each row.
const maxRowsAboveHeader = 100

// headerOf returns the first row that the markup declares to be a table's header, or nil.
func headerOf(table *html.Node) *html.Node {
	rows := 0
	for n := range table.Descendants() {
		if n.Type != html.ElementNode || n.Data != "tr" {
			continue
		}
		if headerRow.Match(n) {
			return n
		}
		rows++
		if rows == maxRowsAboveHeader {
			break
		}
	}
	return nil
}

// rowsToCompare is how many rows show what a table's data is like. Striped rows take turns with their classes,
// so it takes at least two.
const rowsToCompare = 6

// isHeaderOfCells reports whether a table's first row names the columns, although its cells are td and not th.
// Every cell must be marked up unlike those below it. A highlighted record is too, so the row must also have no digit,
// and have words above a column of numbers.
func isHeaderOfCells(row *html.Node) bool {
	if row.Data != "tr" || !isFirstRow(row) || strings.ContainsFunc(dom.Text(row), unicode.IsDigit) {
		return false
	}
	cells := cellsByColumn(row)
	var below [][]*html.Node
	for n := row.NextSibling; n != nil && len(below) < rowsToCompare; n = n.NextSibling {
		if others := cellsByColumn(n); len(others) == len(cells) {
			below = append(below, others)
		}
	}
	if len(below) == 0 || headerOf(enclosing(row, "table")) != nil {
		return false
	}
	namesNumbers, names := false, map[string]*html.Node{}
	for i, cell := range cells {
		var column []*html.Node
		for _, others := range below {
			column = append(column, others[i])
		}
		if dom.Text(cell) == "" {
			continue
		}
		if twin := names[dom.Text(cell)]; twin != nil && twin != cell {
			return false // columns have names of their own, but a record may say "unknown" twice
		}
		names[dom.Text(cell)] = cell
		if slices.ContainsFunc(column, func(other *html.Node) bool { return styleOf(other) == styleOf(cell) }) {
			return false
		}
		namesNumbers = namesNumbers || isWord(dom.Text(cell)) && most(column, isNumeric)
	}
	return namesNumbers && (len(below) > 1 || !slices.ContainsFunc(cells, isPlainCell))
}

// isOtherHeader reports whether a row is the header of an ARIA grid, or repeats a header of td cells further down.
func isOtherHeader(row *html.Node) bool {
	if dom.Attr(row, "role") == "row" && namesColumns(row) {
		return true
	}
	if row.Data != "tr" || row.Parent == nil || spansTable(row) || strings.ContainsFunc(dom.Text(row), unicode.IsDigit) {
		return false
	}
	for first := range dom.Children(row.Parent) {
		if !spansTable(first) {
			return dom.Text(first) == dom.Text(row) && isHeaderOfCells(first)
		}
	}
	return false
}

func isFirstRow(row *html.Node) bool {
	for before := row.PrevSibling; before != nil; before = before.PrevSibling {
		if before.Type == html.ElementNode && !spansTable(before) {
			return false
		}
	}
	return enclosing(row, "table") != nil
}

// styleOf returns the markup that sets a cell apart: its row's class, its own, and the tag around its text.
func styleOf(cell *html.Node) [3]string {
	style := [3]string{dom.Attr(cell.Parent, "class"), dom.Attr(cell, "class")}
	for child := range dom.Children(cell) {
		style[2] = child.Data
	}
	return style
}

// isPlainCell reports whether a cell has text with no element around it. Above a single row, the classes of such
// a cell may be only a stripe.
func isPlainCell(cell *html.Node) bool { return dom.Text(cell) != "" && styleOf(cell)[2] == "" }

// isWord does not take "-" or "n/a" for a word, since a record may have those in place of a number.
func isWord(text string) bool {
	return strings.ContainsFunc(text, unicode.IsLetter) && !strings.EqualFold(text, "n/a")
}

// isNumeric reports whether a cell holds a number, a price or a date in figures.
func isNumeric(cell *html.Node) bool {
	text := dom.Text(cell)
	return strings.ContainsFunc(text, unicode.IsDigit) && !strings.ContainsFunc(text, unicode.IsLetter)
}

// pairsHeadersWithCells reports whether a row's cells are th and td in turn, as labels and their values are.
func pairsHeadersWithCells(row *html.Node) bool {
	cells := slices.Collect(dom.Children(row))
	for pair := range slices.Chunk(cells, 2) {
		if len(pair) < 2 || pair[0].Data != "th" || pair[1].Data != "td" {
			return false
		}
	}
	return len(cells) > 0
}
