package export

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
)

// standIn takes an escaped character's place inside excelize. It is one byte that XML allows, and one UTF-16 unit.
const standIn = '\x7f'

// escapes carries past excelize the characters that xlsx spells as _xHHHH_. Left to itself, excelize replaces those
// that XML forbids, drops text such as _xD800_, and half escapes _x0041_x0042_; given an escape, it escapes it again.
// So it gets a stand-in for each, and the escapes are put in, in the same order, as the sheet goes into the archive.
type escapes struct {
	queue *spool
}

func newEscapes() (*escapes, error) {
	queue, err := newSpool()
	return &escapes{queue}, err
}

func (e *escapes) discard() { e.queue.discard() }

// hide returns text with its stand-ins. Texts must be hidden in the order in which they are in the sheet.
func (e *escapes) hide(text string) string {
	if !strings.Contains(text, "_x") && !strings.ContainsFunc(text, needsEscape) {
		return text
	}
	var hidden strings.Builder
	for i, r := range text {
		if needsEscape(r) || r == '_' && readsAsEscape(text[i:]) {
			_, _ = fmt.Fprintf(e.queue.out, "_x%04X_", r) // the buffer keeps an error for restoring to report
			r = standIn
		}
		hidden.WriteRune(r)
	}
	return hidden.String()
}

func needsEscape(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == standIn || r == 0xfffe || r == 0xffff
}

// readsAsEscape reports whether text starts with _xHHHH_, or will once its seventh character is escaped.
func readsAsEscape(text string) bool {
	if len(text) < len("_xHHHH_") || text[1] != 'x' || strings.Trim(text[2:6], "0123456789ABCDEFabcdef") != "" {
		return false
	}
	next, _ := utf8.DecodeRuneInString(text[6:])
	return next == '_' || needsEscape(next)
}

// restoring returns a writer that passes the sheet's XML on to w, with an escape for each stand-in.
func (e *escapes) restoring(w io.Writer) (io.Writer, error) {
	queue, err := e.queue.reader()
	return &restorer{w: w, queue: queue}, err
}

type restorer struct {
	w     io.Writer
	queue *bufio.Reader
}

func (r *restorer) Write(xml []byte) (int, error) {
	var escape [len("_xHHHH_")]byte
	for rest := xml; len(rest) > 0; {
		plain, after, found := bytes.Cut(rest, []byte{standIn})
		if _, err := r.w.Write(plain); err != nil {
			return 0, err
		}
		if !found {
			break
		}
		if _, err := io.ReadFull(r.queue, escape[:]); err != nil {
			return 0, temporaryFileError(err)
		}
		if _, err := r.w.Write(escape[:]); err != nil {
			return 0, err
		}
		rest = after
	}
	return len(xml), nil
}
