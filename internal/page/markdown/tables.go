package markdown

import (
	"errors"
	"strconv"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// The converter allocates every cell that a span covers, and fills each row up to the widest. Without these limits,
// a small table could use up the memory.
const (
	maxSpan    = 32
	maxColumns = 1000
	maxCells   = 1_000_000 // of all tables together
)

var errLargeTables = errors.New("its tables have more than 1,000 columns or a million cells, the limit for Markdown")

// spanOf returns a cell's colspan or rowspan, within the limit.
func spanOf(cell *html.Node, attribute string) int {
	span, _ := strconv.Atoi(dom.Attr(cell, attribute))
	return min(max(span, 1), maxSpan)
}

func checkTables(root *html.Node) error {
	cells := 0
	for n := range root.Descendants() {
		if n.Type != html.ElementNode || n.Data != "table" {
			continue
		}
		rows, columns := sizeOf(n)
		if cells += rows * columns; columns > maxColumns || cells > maxCells {
			return errLargeTables
		}
	}
	return nil
}

// sizeOf leaves out the tables inside a table's cells. The parser has put every row into a section, such as tbody.
func sizeOf(table *html.Node) (rows, columns int) {
	widths, y := map[int]int{}, 0 // by row
	for section := range dom.Children(table) {
		for row := range dom.Children(section) {
			for cell := range dom.Children(row) {
				for below := range spanOf(cell, "rowspan") {
					widths[y+below] += spanOf(cell, "colspan")
					columns = max(columns, widths[y+below])
				}
			}
			y++
		}
	}
	return max(y, len(widths)), columns
}
