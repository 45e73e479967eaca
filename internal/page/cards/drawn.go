package cards

import (
	"maps"
	"slices"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/fields"
)

// The tags of the elements that hold a record's outside parts. They are steps in stored places.
const (
	beforeTag = "before"
	afterTag  = "after"
	aboveTag  = fields.GroupTag
)

// asDrawn returns an assembled record as one element, ready to be split into fields. Each cell is in the column where
// it is drawn, and the parts from outside the card are further children.
func asDrawn(record *html.Node) *html.Node {
	if !dom.HasAttr(record, outsideAttr) || showsNoRecord(record) {
		return record
	}
	parts := outsidePartsOf(record)
	drawn := copyOf(record)
	if parts.Aligns {
		align(drawn, parts.Spanning)
	}
	if parts.Wraps {
		drawn = element("div", "", drawn)
	}
	if parts.Before != "" {
		drawn.InsertBefore(element(beforeTag, "", nodesIn(parts.Before)...), drawn.FirstChild)
	}
	if parts.After != "" {
		drawn.AppendChild(withoutCells(element(afterTag, "", nodesIn(parts.After)...)))
	}
	if parts.Group != "" {
		drawn.AppendChild(element(aboveTag, "group", textNode(parts.Group)))
	}
	drawn.Parent = record.Parent // leads to the table's header
	return drawn
}

// withoutCells turns the cells of a second row into plain blocks, as they are not under the table's headings.
func withoutCells(rest *html.Node) *html.Node {
	for row := range dom.Children(rest) {
		for cell := range dom.Children(row) {
			if row.Data == "tr" {
				cell.Data = "div"
			}
		}
	}
	return rest
}

// align gives a table row one cell for each column, so that a place such as td:nth(3) is the same column in every row.
func align(row *html.Node, spanning map[int]string) {
	cells, column := detachChildren(row), 0
	add := func(cell *html.Node) {
		width := colspanOf(cell)
		cell.Attr = slices.DeleteFunc(cell.Attr, func(attr html.Attribute) bool { return attr.Key == "colspan" || attr.Key == "aria-colspan" })
		row.AppendChild(cell)
		for range min(width-1, maxColumns-column) {
			row.AppendChild(element("td", ""))
		}
		column += width
	}
	addSpanning := func() {
		for cell := firstNodeIn(spanning[column]); cell != nil; cell = firstNodeIn(spanning[column]) {
			add(cell)
		}
	}
	for _, cell := range cells {
		if cell.Type != html.ElementNode || dom.HidesItself(cell) {
			row.AppendChild(cell)
			continue
		}
		addSpanning()
		add(cell)
	}
	for _, start := range slices.Sorted(maps.Keys(spanning)) {
		for column < min(start, maxColumns) { // the row's own cells have ended early
			add(element("td", ""))
		}
		addSpanning()
	}
}
