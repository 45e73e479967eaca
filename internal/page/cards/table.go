package cards

import (
	"slices"
	"strconv"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

var headerRow = cascadia.MustCompile("thead > tr:last-child, tr:has(th):not(:has(td))")

// columnHeadings caches the name of each cell's column. All cells of a row are named together, as there may be thousands.
type columnHeadings map[*html.Node]string

// of returns the name of the table's column that n stands in, or "".
func (h columnHeadings) of(n *html.Node) string {
	cell := enclosing(n, "td", "th")
	table := enclosing(cell, "table")
	if _, known := h[cell]; known || table == nil {
		return h[cell]
	}
	cells := cellsByColumn(cell.Parent)
	var names []*html.Node
	if header := headerOf(table); header != nil {
		names = cellsByColumn(header)
	}
	for i, each := range cells {
		switch _, known := h[each]; {
		case known:
		case len(names) != len(cells):
			h[each] = ""
		case dom.Text(names[i]) == "#":
			h[each] = "number"
		default:
			h[each] = snake(dom.Text(names[i]))
		}
	}
	return h[cell]
}

// headerOf returns a table's header row, or nil. It looks among the first rows only, so that a long table
// without a header is not searched in full for each of its rows.
func headerOf(table *html.Node) *html.Node {
	const maxRows = 100
	rows := 0
	for n := range table.Descendants() {
		if n.Type != html.ElementNode || n.Data != "tr" {
			continue
		}
		if headerRow.Match(n) {
			return n
		}
		rows++
		if rows == maxRows {
			break
		}
	}
	return nil
}

// cellsByColumn returns a row's cells, each once for every column that it spans.
func cellsByColumn(row *html.Node) (cells []*html.Node) {
	const maxSpan = 1000 // the limit that HTML sets
	for cell := range dom.Children(row) {
		span, _ := strconv.Atoi(dom.Attr(cell, "colspan"))
		cells = append(cells, slices.Repeat([]*html.Node{cell}, min(max(span, 1), maxSpan))...)
	}
	return cells
}

func enclosing(n *html.Node, tags ...string) *html.Node {
	for n != nil && !slices.Contains(tags, n.Data) {
		n = n.Parent
	}
	return n
}
