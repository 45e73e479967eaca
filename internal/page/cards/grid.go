package cards

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

const (
	maxColspan = 1000   // the limit that HTML sets
	maxColumns = 10_000 // bounds the work on a row of many such cells
)

// A slot is a cell with the columns that it covers.
type slot struct {
	cell          *html.Node
	column, width int
	rows          int // how many rows the cell covers, from this one down
}

func (s slot) end() int { return s.column + s.width }

// A grid caches the slots of table rows, as a browser draws them.
type grid map[*html.Node][]slot

// slotsOf returns a row's slots from left to right, with those of the cells that reach down into it from rows above.
func (g grid) slotsOf(row *html.Node) []slot {
	if _, known := g[row.Parent]; !known && row.Parent != nil {
		g[row.Parent] = nil // marks the section as laid out
		var above []slot
		for each := range dom.Children(row.Parent) {
			above = layOut(each, above)
			g[each] = above
		}
	}
	if _, known := g[row]; !known { // the row is a copy, or stands alone
		g[row] = layOut(row, nil)
	}
	return g[row]
}

// layOut places a row's cells in the columns that the slots of the row above leave free.
func layOut(row *html.Node, above []slot) (slots []slot) {
	var reaching []slot
	for _, s := range above {
		if s.rows--; s.rows > 0 && s.column < maxColumns {
			reaching = append(reaching, s)
		}
	}
	column := 0
	for cell := range dom.Children(row) {
		for len(reaching) > 0 && reaching[0].column <= column {
			column = max(column, reaching[0].end())
			slots, reaching = append(slots, reaching[0]), reaching[1:]
		}
		slots = append(slots, slot{cell: cell, column: column, width: colspanOf(cell), rows: rowspanOf(cell)})
		column += colspanOf(cell)
	}
	return append(slots, reaching...)
}

func colspanOf(cell *html.Node) int {
	span, _ := strconv.Atoi(cmp.Or(dom.Attr(cell, "colspan"), dom.Attr(cell, "aria-colspan")))
	return min(max(span, 1), maxColspan)
}

func rowspanOf(cell *html.Node) int {
	if dom.Attr(cell, "rowspan") == "0" { // HTML's way to say "to the end of the section"
		return math.MaxInt
	}
	span, _ := strconv.Atoi(dom.Attr(cell, "rowspan"))
	return max(span, 1)
}

func widthOf(slots []slot) int {
	if len(slots) == 0 {
		return 0
	}
	return slots[len(slots)-1].end()
}

// cellsByColumn returns a row's own cells, each once for every column that it spans.
func cellsByColumn(row *html.Node) (cells []*html.Node) {
	for cell := range dom.Children(row) {
		cells = append(cells, slices.Repeat([]*html.Node{cell}, colspanOf(cell))...)
	}
	return cells
}

// reachingInto returns the [Context.Spanning] of a card.
func (g grid) reachingInto(card *html.Node) map[int]*html.Node {
	if card.Data != "tr" {
		return nil
	}
	cells := map[int]*html.Node{}
	for _, s := range g.slotsOf(card) {
		if s.cell.Parent != card {
			cells[s.column] = s.cell
		}
	}
	return cells
}

func hasColspan(row *html.Node) bool {
	return row.Data == "tr" && slices.ContainsFunc(layOut(row, nil), func(s slot) bool { return s.width > 1 }) && cellCount(row) > 1
}

func hasRowspan(row *html.Node) bool {
	return slices.ContainsFunc(layOut(row, nil), func(s slot) bool { return s.rows > 1 })
}
