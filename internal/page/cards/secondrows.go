package cards

import (
	"slices"
	"strconv"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// minSecondRows is the share of a table's records that must have a second row for those rows not to be records.
// A few rows that span the table may be records that need no columns.
const minSecondRows = 0.25

// withoutSecondRows returns the members of a cluster without the table rows that only continue the row above them.
func withoutSecondRows(members []*html.Node) []*html.Node {
	if members[0].Data != "tr" {
		return members
	}
	if first := firstOfPairs(members); first != nil {
		return first
	}
	isMember := setOf(members)
	first := slices.DeleteFunc(slices.Clone(members), func(row *html.Node) bool {
		above := previousElement(row)
		return isNote(row) && isMember[above] && len(filledCells(above)) > 1
	})
	if second := len(members) - len(first); second < 2 || len(first) < minCards || float64(second) < minSecondRows*float64(len(first)) {
		return members
	}
	return first
}

// firstOfPairs returns every other row, if rows with two numbers of cells strictly take turns and no rowspan explains that.
func firstOfPairs(rows []*html.Node) (first []*html.Node) {
	if len(rows) < 2*minCards || len(rows)%2 != 0 || cellCount(rows[0]) == cellCount(rows[1]) || cellCount(rows[0]) == 1 {
		return nil
	}
	for pair := range slices.Chunk(rows, 2) {
		isLikeFirstPair := cellCount(pair[0]) == cellCount(rows[0]) && cellCount(pair[1]) == cellCount(rows[1])
		if !isLikeFirstPair || previousElement(pair[1]) != pair[0] || hasRowspan(pair[0]) {
			return nil
		}
		first = append(first, pair[0])
	}
	return first
}

// isSecondRow reports whether a table row is drawn as a note: all that it says is in one cell, which is wide or indented.
func isSecondRow(row *html.Node) bool {
	if row.Data != "tr" {
		return false
	}
	filled := filledCells(row)
	return len(filled) == 1 && (colspanOf(filled[0]) > 1 || previousElement(filled[0]) != nil)
}

// isNote reports whether a row that follows only some records continues the one above it. A record that fills just
// one cell is drawn much like a note, but has the other columns too, or a link like that of the row above,
// as a folder among files has.
func isNote(row *html.Node) bool {
	above := previousElement(row)
	if above == nil || !isSecondRow(row) {
		return false
	}
	filled, cells, cellsAbove := filledCells(row)[0], cellsByColumn(row), cellsByColumn(above)
	column := slices.Index(cells, filled)
	hasEmptyColumns := cellCount(row) == len(cellsAbove) && column < len(cells)-1
	hasLikeLink := column < len(cellsAbove) && linkKind(filled) != "" && linkKind(filled) == linkKind(cellsAbove[column])
	return !hasEmptyColumns && !hasLikeLink
}

// linkKind returns the signature of the link that holds all of a cell's text, or "".
func linkKind(cell *html.Node) string {
	for n := range dom.Elements(cell) {
		if n.Data == "a" && dom.Text(n) == dom.Text(cell) {
			return signature(n)
		}
	}
	return ""
}

// secondRowMarks returns selectors that may tell a second row from a first one where classes do not.
func secondRowMarks(row *html.Node) []string {
	if row.Data != "tr" {
		return nil
	}
	return []string{":has(td[colspan])", ":has(td:first-child:empty)", ":has(td:nth-child(" + strconv.Itoa(cellCount(row)) + "):last-child)"}
}

func filledCells(row *html.Node) []*html.Node {
	return slices.DeleteFunc(slices.Collect(dom.Children(row)), func(cell *html.Node) bool { return dom.Text(cell) == "" })
}

func cellCount(row *html.Node) int { return len(slices.Collect(dom.Children(row))) }
