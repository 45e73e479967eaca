package facts

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/value"
)

// rowPairs reads a table row of a label and a value, or of several such pairs side by side.
func rowPairs(row *html.Node) (pairs []pair) {
	holders := []*html.Node{row}
	if next := nextElement(row); next != nil && continuesRow(next) {
		holders = append(holders, next)
	}
	add := func(label string, cell *html.Node) {
		pairs = append(pairs, pair{label: label, text: textOf([]*html.Node{cell}), holders: holders, group: row.Parent})
	}
	cells := slices.Collect(dom.Children(row))
	switch shape := shapeOf(row); {
	case row.Parent.Data == "thead":
	case shape == "td td ", shape == strings.Repeat("th td ", len(cells)/2):
		for two := range slices.Chunk(cells, 2) {
			add(dom.Text(two[0]), two[1])
		}
	case strings.HasSuffix(shape, "td td ") && len(cells) == 3 && isTableOfPairs(row):
		// A third cell has a remark on the value, such as the date beside an author, or else links that act on it.
		label, remark := dom.Text(cells[0]), dom.Text(cells[2])
		add(label, cells[1])
		if value.IsDate(remark) {
			add(label+" date", cells[2])
		} else if Fold(remark) != Fold(linkText(cells[2])) {
			add(label+" note", cells[2])
		}
	}
	return pairs
}

// continuesRow reports whether a row has no label of its own, and so belongs to the pair above it.
func continuesRow(row *html.Node) bool {
	for first := range dom.Children(row) {
		return dom.Text(first) == ""
	}
	return false
}

// shapeOf returns the tags of a row's cells, each followed by a space.
func shapeOf(row *html.Node) (shape string) {
	for cell := range dom.Children(row) {
		shape += cell.Data + " "
	}
	return shape
}

// isTableOfPairs tells a table of labels and values from a grid of data, whose rows all have more than two cells.
// Only the first rows are looked at, so that a long table does not take quadratic time.
func isTableOfPairs(row *html.Node) bool {
	const maxRows = 10
	count := 0
	for other := range dom.Children(row.Parent) {
		if shape := shapeOf(other); shape == "th td " || shape == "td td " {
			return true
		}
		if count++; count == maxRows {
			break
		}
	}
	return false
}
