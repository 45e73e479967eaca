package cards

import (
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// version1Headings names a table's columns as layouts of version 1 do, by one header row and without rowspan.
// Stored sites keep those names, so these rules must not be improved.
type version1Headings map[*html.Node]string

func (h version1Headings) of(n *html.Node) string {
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
