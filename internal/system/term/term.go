// Package term formats text for a terminal: colours, tables and wrapped lines. Start with [Of]. It reads no input.
// Text from a site may hold escape sequences, so it goes through [Clean] before it is shown.
package term

import (
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"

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

// Of returns the stream of a file. It honours NO_COLOR and TERM=dumb.
func Of(file *os.File) Stream {
	fd := int(file.Fd())
	terminal := term.IsTerminal(fd) && os.Getenv("TERM") != "dumb"
	return Stream{Writer: file, Terminal: terminal, colour: terminal && os.Getenv("NO_COLOR") == "", fd: fd}
}

const (
	minWidth     = 21  // a terminal that claims fewer columns does not know its size
	defaultWidth = 120 // for such a terminal, a file or a pipe
)

// Width returns the number of columns.
func (s Stream) Width() int {
	if width, _, err := term.GetSize(s.fd); s.Terminal && err == nil && width >= minWidth {
		return width
	}
	return defaultWidth
}

// Style is a colour or a weight, as the parameters of an ANSI escape sequence.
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

// Print writes text. It ignores errors, since there would be nowhere to report them.
func (s Stream) Print(text string) { _, _ = io.WriteString(s, text) }

// Clean makes text safe to show on one line. It replaces control characters, including those for the direction of text.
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

// Truncate shortens text to a number of columns.
func Truncate(line string, width int) string { return text.Snip(line, width, "…") }

// Count writes a number of things, such as "1,204 records".
func Count(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return Number(n) + " " + thing
}

// Number writes a number with commas between its thousands.
func Number(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Wrap breaks a text into lines that fit the terminal. The caller has indented the first line by two spaces,
// and Wrap indents the others to match.
func (s Stream) Wrap(line string) string {
	const indent = "  "
	var wrapped strings.Builder
	column := len(indent)
	for i, word := range strings.Fields(line) {
		width := text.StringWidthWithoutEscSequences(word)
		if i > 0 && s.Terminal && column+1+width >= s.Width() {
			wrapped.WriteString("\n" + indent)
			column = len(indent)
		} else if i > 0 {
			wrapped.WriteByte(' ')
			column++
		}
		wrapped.WriteString(word)
		column += width
	}
	return wrapped.String()
}
