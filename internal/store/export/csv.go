package export

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

const byteOrderMark = '\ufeff'

func writeCSV(w io.Writer, t Table) error {
	g, err := newGrid(t, func(_, columns int) error { return checkColumnCount(CSV, columns, maxSheetColumns) })
	if err != nil {
		return err
	}
	defer g.discard()
	if len(g.columns) == 0 {
		return nil
	}
	out := bufio.NewWriterSize(w, bufferSize)
	write := recordWriter(out)
	record := make([]string, len(g.columns))
	for i, column := range g.columns {
		record[i] = escapeControls(escapeFormula(column.Name))
	}
	if rest, ok := strings.CutPrefix(record[0], string(byteOrderMark)); ok { // a reader would strip it from the name
		record[0] = `\ufeff` + rest
	}
	if err := write(record); err != nil {
		return err
	}
	for values, err := range g.rows() {
		if err != nil {
			return err
		}
		for i, value := range values {
			text := cellText(value)
			if value.Type == gjson.String {
				text = escapeFormula(text)
			}
			record[i] = escapeControls(text)
		}
		if err := write(record); err != nil {
			return err
		}
	}
	return out.Flush()
}

// recordWriter ends each record with CRLF itself, as csv.Writer's UseCRLF also rewrites the newlines inside cells.
func recordWriter(w io.Writer) func(record []string) error {
	var line bytes.Buffer
	encoder := csv.NewWriter(&line)
	return func(record []string) error {
		line.Reset()
		if err := encoder.Write(record); err != nil {
			return err
		}
		encoder.Flush()
		line.Truncate(line.Len() - len("\n"))
		if line.Len() == 0 {
			line.WriteString(`""`) // readers skip an empty line, and would lose the row
		}
		line.WriteString("\r\n")
		_, err := w.Write(line.Bytes())
		return err
	}
}

var signedNumber = regexp.MustCompile(`^[-+]([0-9]+(\.[0-9]+)?|\.[0-9]+)$`)

// escapeFormula prevents CSV injection: it puts an apostrophe before text that a spreadsheet might run as a formula.
func escapeFormula(text string) string {
	for _, r := range text {
		switch r {
		case '=', '+', '-', '@', '＝', '＋', '－', '＠', '\t', '\r':
			if signedNumber.MatchString(text) {
				return text
			}
			return "'" + text
		}
		if !unicode.IsSpace(r) && r != byteOrderMark {
			break
		}
	}
	return text
}

// escapeControls escapes the control characters that a terminal would act on, as in \u001b, and replaces invalid UTF-8.
func escapeControls(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return isTerminalControl(r) || r == utf8.RuneError }) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if isTerminalControl(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func isTerminalControl(r rune) bool { return isC0Control(r) || r >= 0x7f && r <= 0x9f } // DEL and the C1 controls

// isC0Control reports whether r is an ASCII control character below the space, other than a tab or a line break.
func isC0Control(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' }
