package export

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/pagedrain/pagedrain/internal/store/spool"
)

// placeholder stands in for an escaped character while the text is inside excelize. It is one byte that XML allows, and
// one UTF-16 unit.
const placeholder = '\x7f'

// escapes works around excelize's handling of the characters that XLSX spells as _xHHHH_. Excelize replaces characters
// that XML forbids, drops text such as _xD800_, escapes only half of _x0041_x0042_, and escapes an escape again.
//
// So excelize is given a placeholder for each such character, and the real escapes are queued. As the sheet's XML goes
// into the archive, each placeholder is replaced with the next escape from the queue.
type escapes struct {
	queue spool.Spool
}

func (e *escapes) discard() { e.queue.Discard() }

// substitute returns text with placeholders, and queues their escapes. It must be called in the order of the sheet's
// cells.
func (e *escapes) substitute(text string) string {
	if !strings.Contains(text, "_x") && !strings.ContainsFunc(text, needsEscape) {
		return text
	}
	var out strings.Builder
	for i, r := range text {
		if needsEscape(r) || r == '_' && readsAsEscape(text[i:]) {
			_, _ = fmt.Fprintf(&e.queue, "_x%04X_", r) // the spool keeps any error, and newRestorer reports it
			r = placeholder
		}
		out.WriteRune(r)
	}
	return out.String()
}

func needsEscape(r rune) bool {
	return isC0Control(r) || r == placeholder || r == 0xfffe || r == 0xffff
}

// readsAsEscape reports whether text starts with _xHHHH_, or will once its seventh character is escaped.
func readsAsEscape(text string) bool {
	if len(text) < len("_xHHHH_") || text[1] != 'x' || strings.Trim(text[2:6], "0123456789ABCDEFabcdef") != "" {
		return false
	}
	next, _ := utf8.DecodeRuneInString(text[6:])
	return next == '_' || needsEscape(next)
}

// newRestorer returns a writer that passes the sheet's XML on to w, with an escape for each placeholder.
func (e *escapes) newRestorer(w io.Writer) (io.Writer, error) {
	queue, err := e.queue.Reader()
	return &restorer{w: w, queue: queue}, temporaryFileError(err)
}

type restorer struct {
	w     io.Writer
	queue *bufio.Reader
}

func (r *restorer) Write(xml []byte) (int, error) {
	var escape [len("_xHHHH_")]byte
	for rest := xml; len(rest) > 0; {
		plain, after, found := bytes.Cut(rest, []byte{placeholder})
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
