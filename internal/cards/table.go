package cards

import (
	"slices"
	"strconv"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/dom"
)

var headerRow = cascadia.MustCompile("thead > tr:last-child, tr:has(th):not(:has(td))")

// columnHeader is the name of the table's column that n stands in, or "".
func columnHeader(n *html.Node) string {
	cell := enclosing(n, "td", "th")
	table := enclosing(cell, "table")
	if table == nil {
		return ""
	}
	header := cascadia.Query(table, headerRow)
	if header == nil {
		return ""
	}
	headers, cells := cellsByColumn(header), cellsByColumn(cell.Parent)
	at := slices.Index(cells, cell)
	if at < 0 || len(headers) != len(cells) {
		return ""
	}
	if text := dom.Text(headers[at]); text != "#" {
		return snake(text)
	}
	return "number"
}

// cellsByColumn returns a row's cells, each once for every column that it spans.
func cellsByColumn(row *html.Node) (cells []*html.Node) {
	const widest = 1000 // as in HTML
	for cell := range dom.Children(row) {
		span, _ := strconv.Atoi(dom.Attr(cell, "colspan"))
		cells = append(cells, slices.Repeat([]*html.Node{cell}, min(max(span, 1), widest))...)
	}
	return cells
}

func enclosing(n *html.Node, tags ...string) *html.Node {
	for n != nil && !slices.Contains(tags, n.Data) {
		n = n.Parent
	}
	return n
}
