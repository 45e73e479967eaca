package term

import (
	"math"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
)

// How a table is made to fit. Wide columns are narrowed to a share of the width, within these bounds.
// If that is not enough, columns are dropped, since any narrower ones would be unreadable.
const (
	columnGap        = 2
	columnsToKeep    = 4
	minNarrowedWidth = 12
	maxNarrowedWidth = 28
)

// Table returns a table that fits the stream. It cleans the cells, narrows the widest columns, and leaves out the last
// columns if it must.
func (s Stream) Table(header []string, rows [][]string) string {
	return s.table(header, rows, s.Width())
}

// WholeTable is [Stream.Table] without the fitting, for cells that are useless when cut short.
func (s Stream) WholeTable(header []string, rows [][]string) string {
	return s.table(header, rows, math.MaxInt)
}

// columnWidths returns the width of each column that fits into the room.
func columnWidths(header []string, rows [][]string, room int) []int {
	narrowedWidth := min(max(room/columnsToKeep, minNarrowedWidth), maxNarrowedWidth)
	widths := make([]int, len(header))
	for _, row := range append([][]string{header}, rows...) {
		for i, cell := range row {
			widths[i] = max(widths[i], min(text.StringWidthWithoutEscSequences(Clean(cell)), room))
		}
	}
	for {
		total, widest := 0, 0
		for i, width := range widths {
			total += width + columnGap
			if width >= widths[widest] {
				widest = i
			}
		}
		if total <= room || len(widths) == 0 {
			return widths
		}
		if widths[widest] > narrowedWidth || len(widths) == 1 {
			widths[widest]--
		} else {
			widths = widths[:len(widths)-1]
		}
	}
}

func (s Stream) table(header []string, rows [][]string, room int) string {
	widths := columnWidths(header, rows, room)
	fit := func(cells []string, style Style) (row table.Row) {
		for i, width := range widths {
			cell := Truncate(Clean(cells[i]), width)
			if style != "" {
				cell = s.Paint(style, cell)
			}
			row = append(row, cell)
		}
		return row
	}
	out := table.NewWriter()
	out.SetStyle(table.Style{Box: table.BoxStyle{PaddingRight: strings.Repeat(" ", columnGap)}})
	out.SuppressTrailingSpaces()
	out.AppendRow(fit(header, Bold))
	for _, row := range rows {
		out.AppendRow(fit(row, ""))
	}
	return out.Render() + "\n"
}
