package cards

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/fields"
)

// A table is made of HTML's elements, or of any others with ARIA roles.
var (
	isTable        = cascadia.MustCompile("table, [role=table], [role=grid], [role=treegrid]")
	isTableRow     = cascadia.MustCompile("tr, [role=row]")
	isTableCell    = cascadia.MustCompile("td, th, [role=cell], [role=gridcell], [role=rowheader]")
	isColumnHeader = cascadia.MustCompile("thead > tr > *, th:not([scope=row]), [role=columnheader]")
	isFilter       = cascadia.MustCompile("select, input:not([type=checkbox], [type=hidden])")
)

// tableHeadings gives each cell the heading that a person sees above it.
type tableHeadings struct {
	grid
	byCell  map[*html.Node]string
	byTable map[*html.Node][]string // the name of each column
}

func newTableHeadings() tableHeadings {
	return tableHeadings{grid{}, map[*html.Node]string{}, map[*html.Node][]string{}}
}

// of returns the name of the table's column that n stands in, or "".
func (h tableHeadings) of(n *html.Node) string {
	cell := closest(n, isTableCell)
	if cell == nil || cell.Parent == nil {
		return ""
	}
	if _, known := h.byCell[cell]; !known {
		h.nameCells(cell.Parent)
	}
	// A table that folds up on a small screen repeats the heading on each cell.
	return cmp.Or(h.byCell[cell], headingName(cmp.Or(dom.Attr(cell, "data-label"), dom.Attr(cell, "data-th"))))
}

// nameCells names all cells of a row at once, as there may be thousands.
func (h tableHeadings) nameCells(row *html.Node) {
	slots, names := h.slotsOf(row), h.columnNames(closest(row, isTable))
	slots = slices.DeleteFunc(slices.Clone(slots), func(s slot) bool { return s.cell.Data == afterTag || s.cell.Data == aboveTag })
	fits := fitsHeader(slots, names)
	for _, s := range slots {
		h.byCell[s.cell] = ""
		if fits && s.column < len(names) {
			h.byCell[s.cell] = names[s.column]
		}
	}
}

// fitsHeader reports whether a row has the header's columns, apart from empty ones at the end. If it has not, a style
// sheet may hide a cell on either side, and every name after that cell would be wrong.
func fitsHeader(slots []slot, names []string) bool {
	lacksCell := slices.ContainsFunc(names[min(widthOf(slots), len(names)):], func(name string) bool { return name != "" })
	lacksName := slices.ContainsFunc(slots, func(s slot) bool { return s.column >= len(names) && dom.Text(s.cell) != "" })
	return !lacksCell && !lacksName && !isBanner(slots)
}

// isBanner reports whether a row is one cell across several columns, such as a table's title.
func isBanner(slots []slot) bool { return len(slots) == 1 && slots[0].width > 1 }

func (h tableHeadings) columnNames(table *html.Node) []string {
	if _, known := h.byTable[table]; !known && table != nil {
		h.byTable[table] = h.namesFrom(h.headerOf(table))
	}
	return h.byTable[table]
}

// headerOf returns the rows that name a table's columns, in the table or above it.
func (h tableHeadings) headerOf(table *html.Node) []*html.Node {
	if header, _ := h.headerRows(table); header != nil {
		return header
	}
	return h.detachedHeader(table)
}

// headerRows returns the rows that name a table's columns, and reports whether the table has no rows below them.
func (h tableHeadings) headerRows(table *html.Node) (header []*html.Node, onlyHeader bool) {
	skipped := 0
	for row := range dom.Elements(table) {
		if !isTableRow(row) || closest(row, isTable) != table {
			continue
		}
		switch {
		case isBanner(h.slotsOf(row)) && (header == nil || row.Parent.Data == "thead"):
		case header != nil && row.Parent.Data == "thead" && cascadia.Query(row, isFilter) != nil:
		case namesColumns(row) && !isBanner(h.slotsOf(row)), header == nil && isHeaderOfCells(row):
			header = append(header, row)
		case header != nil, skipped == maxRowsAboveHeader:
			return header, false
		default:
			skipped++
		}
	}
	return header, skipped == 0
}

// namesColumns reports whether all the cells of a row that have text are marked up as headings.
func namesColumns(row *html.Node) bool {
	cells := slices.DeleteFunc(slices.Collect(dom.Children(row)), func(cell *html.Node) bool { return headingText(cell) == "" })
	return len(cells) > 0 && share(cells, isColumnHeader) == 1
}

// maxHeaderLevels is how many wrappers may lie around a table whose header is another table.
const maxHeaderLevels = 4

// detachedHeader returns the header that stands in a table of its own right above this one, as it does in a grid
// whose body scrolls.
func (h tableHeadings) detachedHeader(table *html.Node) []*html.Node {
	for n, level := table, 0; n != nil && level <= maxHeaderLevels; n, level = n.Parent, level+1 {
		before := previousElement(n)
		for before != nil && dom.Text(before) == "" {
			before = previousElement(before)
		}
		if before == nil {
			continue
		}
		if !isTable(before) {
			before = cascadia.Query(before, isTable)
		}
		if before != nil {
			if header, onlyHeader := h.headerRows(before); onlyHeader {
				return header
			}
		}
		break
	}
	return nil
}

// namesFrom joins the headings above each column from the top down: "Price" over "Net" gives price_net.
func (h tableHeadings) namesFrom(header []*html.Node) (names []string) {
	for _, row := range header {
		for _, s := range h.slotsOf(row) {
			name := cmp.Or(headingName(captionOf(s.cell)), headingName(headingText(s.cell)))
			for column := s.column; column < min(s.end(), maxColumns); column++ {
				for len(names) <= column {
					names = append(names, "")
				}
				// A cell that reaches down from above, or a header that is drawn twice, adds nothing.
				if isRepeat := strings.HasSuffix("_"+names[column], "_"+name); !isRepeat {
					names[column] = strings.Trim(names[column]+"_"+name, "_")
				}
			}
		}
	}
	return names
}

// headingText returns what a header cell says, or else what it tells a screen reader, as an icon does.
func headingText(cell *html.Node) string {
	text := dom.Text(cell)
	if text != "" {
		return text
	}
	for _, n := range slices.AppendSeq([]*html.Node{cell}, dom.Elements(cell)) {
		if n.Data != "input" { // a checkbox says "Select all", which names no column
			text = cmp.Or(text, dom.Attr(n, "aria-label"), dom.Attr(n, "title"), dom.Attr(n, "alt"))
		}
	}
	return text
}

// isHeadingControl matches what sorts or unfolds a column, and the mark of a footnote.
var isHeadingControl = cascadia.MustCompile(`button, select, a[href*="?"], a[href^="#"], a[href^="javascript:"]`)

// captionOf returns the visible text of a header cell, without the controls that follow its words.
// A control that comes first is the caption itself, as a link that sorts the column is.
func captionOf(cell *html.Node) string {
	caption, hasWords := copyOf(cell), false
	var prune func(parent *html.Node)
	prune = func(parent *html.Node) {
		for _, n := range slices.Collect(parent.ChildNodes()) {
			switch {
			case n.Type == html.TextNode:
				hasWords = hasWords || strings.ContainsFunc(n.Data, unicode.IsLetter)
			case !isVisibleElement(n), dom.IsScreenReaderClass(dom.Attr(n, "class")), hasWords && isHeadingControl(n):
				parent.RemoveChild(n)
			default:
				prune(n)
			}
		}
	}
	prune(caption)
	return dom.Text(caption)
}

// symbolNames are the names of headings that have no letter.
var symbolNames = map[string]string{
	"#": "number", "№": "number", "+/-": "plus_minus", "+/−": "plus_minus", "±": "plus_minus", "+": "plus", "Σ": "total", "∑": "total",
	"$": "price", "€": "price", "£": "price", "¥": "price", "★": "stars", "⭐": "stars",
}

// headingName turns a heading into a column's name. "Change" and "Change %" get different names.
func headingName(text string) string {
	return cmp.Or(symbolNames[strings.Trim(text, " ▲▼↑↓↕")], fields.Name(strings.ReplaceAll(text, "%", " percent ")))
}
