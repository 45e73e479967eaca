// Package term draws on a terminal: colours, tables and a line that updates in place.
// Text from a site is never trusted to be harmless there; see [Clean].
package term

import (
	"io"
	"math"
	"os"
	"strconv"
	"strings"
	"unicode"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
	"golang.org/x/term"
)

// Stream is an output, and what it can show.
type Stream struct {
	io.Writer
	Terminal bool
	colour   bool
	fd       int
}

// Of returns the stream of a file. It keeps to NO_COLOR and TERM=dumb.
func Of(file *os.File) Stream {
	fd := int(file.Fd())
	terminal := term.IsTerminal(fd) && os.Getenv("TERM") != "dumb"
	return Stream{Writer: file, Terminal: terminal, colour: terminal && os.Getenv("NO_COLOR") == "", fd: fd}
}

// Width is how many columns there are.
func (s Stream) Width() int {
	if width, _, err := term.GetSize(s.fd); s.Terminal && err == nil && width > 20 {
		return width
	}
	return 120
}

// Style is a way to show text.
type Style string

// The styles.
const (
	Bold   Style = "1"
	Faint  Style = "2"
	Red    Style = "1;31"
	Green  Style = "1;32"
	Yellow Style = "1;33"
	Cyan   Style = "36"
)

// Paint returns the text in a style, if the stream shows styles.
func (s Stream) Paint(style Style, text string) string {
	if !s.colour || text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}

// Print writes text. A message that cannot be shown has nowhere else to go.
func (s Stream) Print(text string) { _, _ = io.WriteString(s, text) }

// Clean makes text safe to show on one line: no control character is left, nor any that reorders what is around it.
func Clean(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return '\ufffd'
		}
		return r
	}, text)
}

// Cut shortens text to a number of columns.
func Cut(line string, width int) string { return text.Snip(line, width, "…") }

// Table returns a table that fits the stream. It cleans the cells, shortens the widest, and leaves out the last
// columns if it must.
func (s Stream) Table(header []string, rows [][]string) string {
	return s.table(header, rows, s.Width())
}

// WholeTable is [Stream.Table] for cells that are of no use cut short.
func (s Stream) WholeTable(header []string, rows [][]string) string {
	return s.table(header, rows, math.MaxInt)
}

func (s Stream) table(header []string, rows [][]string, room int) string {
	const gap, narrowest = 2, 12
	widths := make([]int, len(header))
	for _, row := range append([][]string{header}, rows...) {
		for i, cell := range row {
			widths[i] = max(widths[i], min(text.StringWidthWithoutEscSequences(Clean(cell)), room))
		}
	}
	for {
		total, widest := 0, 0
		for i, width := range widths {
			total += width + gap
			if width >= widths[widest] {
				widest = i
			}
		}
		if total <= room || len(widths) == 0 {
			break
		}
		if widths[widest] > max(narrowest, min(28, room/4)) || len(widths) == 1 {
			widths[widest]--
		} else {
			widths = widths[:len(widths)-1]
		}
	}
	fit := func(cells []string, style Style) (row table.Row) {
		for i, width := range widths {
			cell := Cut(Clean(cells[i]), width)
			if style != "" {
				cell = s.Paint(style, cell)
			}
			row = append(row, cell)
		}
		return row
	}
	out := table.NewWriter()
	out.SetStyle(table.Style{Box: table.BoxStyle{PaddingRight: strings.Repeat(" ", gap)}})
	out.SuppressTrailingSpaces()
	out.AppendRow(fit(header, Bold))
	for _, row := range rows {
		out.AppendRow(fit(row, ""))
	}
	return out.Render() + "\n"
}

// Count writes a number of things, such as "1,204 records".
func Count(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return Number(n) + " " + thing
}

// Number writes a number with its thousands marked.
func Number(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Wrap breaks a text that starts in the third column, and indents its further lines as far.
func (s Stream) Wrap(line string) string {
	var wrapped strings.Builder
	column := 2
	for i, word := range strings.Fields(line) {
		width := text.StringWidthWithoutEscSequences(word)
		if i > 0 && s.Terminal && column+1+width >= s.Width() {
			wrapped.WriteString("\n  ")
			column = 2
		} else if i > 0 {
			wrapped.WriteByte(' ')
			column++
		}
		wrapped.WriteString(word)
		column += width
	}
	return wrapped.String()
}
