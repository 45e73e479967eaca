package export

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/width"
)

const (
	measuredRows = 1000 // a sample is enough to choose widths
	// The time that excelize takes to set widths grows with the cube of their number.
	measuredColumns = 256
	// Column widths, in characters.
	minWidth, maxWidth, padding = 8, 60, 2
)

// setLayout freezes the header, and fits the columns' widths and formats to the first rows.
func (s *sheet) setLayout(g *grid) error {
	s.hasCents = map[int]bool{}
	widths := make([]int, min(len(g.columns), measuredColumns))
	for i := range widths {
		widths[i] = max(minWidth, textWidth(g.columns[i].Name))
		switch g.columns[i].Kind { // a date that does not fit is shown as ####
		case Date:
			widths[i] = max(widths[i], len("2006-01-02"))
		case DateTime:
			widths[i] = max(widths[i], len("2006-01-02 15:04:05"))
		}
	}
	rows := 0
	for values, err := range g.rows() {
		if err != nil {
			return err
		}
		for i := range widths {
			shown := textWidth(sheetText(values[i]))
			if g.columns[i].Kind == Money {
				shown += shown/3 + len(".00") // the format groups thousands, and adds decimals
				s.hasCents[i] = s.hasCents[i] || hasFraction(values[i])
			}
			widths[i] = max(widths[i], shown)
		}
		rows++
		if rows == measuredRows {
			break
		}
	}
	// Go backward, because excelize prepends each width and Excel needs them in ascending order.
	for i, characters := range slices.Backward(widths) {
		if err := s.stream.SetColWidth(i+1, i+1, float64(characters+padding)); err != nil {
			return err
		}
	}
	return s.stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"})
}

func textWidth(text string) (characters int) {
	for _, r := range text {
		characters++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			characters++
		}
		if characters >= maxWidth {
			return maxWidth
		}
	}
	return characters
}

var escapeLookalike = regexp.MustCompile(`_(x[0-9A-Fa-f]{4})`)

// sheetName returns the nearest name to site that Excel accepts.
func sheetName(site string) string {
	name := strings.Map(func(r rune) rune {
		if strings.ContainsRune(`:\/?*[]`, r) || !unicode.IsGraphic(r) {
			return '-'
		}
		return r
	}, escapeLookalike.ReplaceAllString(site, "-$1"))
	name = strings.Trim(truncateUTF16(name, excelize.MaxSheetNameLength), "' ")
	switch {
	case name == "":
		return "Rows"
	case strings.EqualFold(name, "History"): // Excel keeps this name for itself
		return name + "_"
	}
	return name
}
