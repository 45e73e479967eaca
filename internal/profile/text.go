package profile

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	encodings "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// toUTF8 decodes a file that may be in UTF-16, as Windows tools write it, with or without a byte-order mark.
func toUTF8(file []byte) ([]byte, error) {
	var ifNoBOM transform.Transformer = transform.Nop
	// A profile starts with an ASCII character, so a zero byte beside that gives UTF-16 away.
	if len(file) >= 2 && file[1] == 0 {
		ifNoBOM = encodings.UTF16(encodings.LittleEndian, encodings.IgnoreBOM).NewDecoder()
	} else if len(file) >= 2 && file[0] == 0 {
		ifNoBOM = encodings.UTF16(encodings.BigEndian, encodings.IgnoreBOM).NewDecoder()
	}
	file, _, err := transform.Bytes(encodings.BOMOverride(ifNoBOM), file)
	return file, err
}

// readLines splits the file into lines, and reports and replaces the characters that YAML would trip over.
// It returns false if the file is not text at all.
func (r *reader) readLines(file []byte) bool {
	file, err := toUTF8(file)
	if err != nil || bytes.IndexByte(file, 0) >= 0 {
		r.reportAt(position{1, 1}, "this is no text in UTF-8 or UTF-16; save the profile as plain text in UTF-8")
		return false
	}
	text := toLineFeeds.Replace(strings.TrimLeft(string(file), byteOrderMark))
	var reportedEncoding, reportedIndent bool // each is reported once, since one fix mends every line
	for line := range strings.SplitSeq(text, "\n") {
		if strings.HasPrefix(line, "```") {
			r.reportAt(position{len(r.lines) + 1, 1}, "this line is Markdown's fence around the YAML; remove it")
			line = ""
		}
		characters, inIndent := make([]rune, 0, len(line)), true
		for i, c := range line {
			at := position{len(r.lines) + 1, len(characters) + 1}
			inIndent = inIndent && (c == ' ' || c == '\u00a0')
			switch {
			case c == utf8.RuneError && !strings.HasPrefix(line[i:], "\ufffd"):
				if !reportedEncoding {
					r.reportAt(at, "the byte 0x%X is no UTF-8; the file may be in Windows-1252 or the like, so save it as UTF-8", line[i])
				}
				reportedEncoding, r.garbled = true, true
			case isForbidden(c):
				r.reportAt(at, `YAML does not take the invisible character %U; remove it, or write \u%04X inside double quotes`, c, c)
				c = utf8.RuneError
				r.garbled = true
			case inIndent && c != ' ':
				if !reportedIndent {
					r.reportAt(at, "this line is indented with no-break spaces, as text copied from a page may be; use plain spaces")
				}
				c = ' '
				reportedIndent = true
			}
			characters = append(characters, c)
		}
		r.lines = append(r.lines, characters)
	}
	return true
}

// isForbidden reports whether YAML refuses a character, or takes it for a line break although editors do not.
func isForbidden(c rune) bool {
	return c != '\t' && unicode.IsControl(c) || c == '\u2028' || c == '\u2029' || c == '\ufffe' || c == '\uffff'
}

// line returns the line of that number, which is empty outside the file.
func (r *reader) line(number int) []rune {
	if number < 1 || number > len(r.lines) {
		return nil
	}
	return r.lines[number-1]
}

// restOfLine returns the characters from a position to the end of its line.
func (r *reader) restOfLine(at position) []rune {
	line := r.line(at.line)
	return line[min(max(at.column-1, 0), len(line)):]
}

func (r *reader) text() string {
	var text strings.Builder
	for i, line := range r.lines {
		if i > 0 {
			text.WriteByte('\n')
		}
		text.WriteString(string(line))
	}
	return text.String()
}

func isBlank(c rune) bool { return c == ' ' || c == '\t' }

func skipBlanks(text []rune) []rune {
	for len(text) > 0 && isBlank(text[0]) {
		text = text[1:]
	}
	return text
}

// skipProperties skips the &anchor and the !tag that may stand before a value.
func skipProperties(text []rune) []rune {
	for len(text) > 0 && (text[0] == '&' || text[0] == '!') {
		for len(text) > 0 && !isBlank(text[0]) {
			text = text[1:]
		}
		text = skipBlanks(text)
	}
	return text
}
