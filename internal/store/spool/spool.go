// Package spool keeps texts for later that may be too many for memory. Start with [Spool].
package spool

import (
	"fmt"
	"os"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
)

// maxInMemory is how many bytes a spool gathers before it moves them to its file. Most spools never need a file.
const maxInMemory = 1 << 20

// A Spool is a temporary file that is appended to, and read at any place. The zero value is empty.
// Its user must call [Spool.Discard].
type Spool struct {
	file     *os.File // nil until it is needed
	unlinked bool
	inFile   int64  // how many bytes the file has
	recent   []byte // what follows them
}

// A Span is the place of a text in a spool.
type Span struct{ Offset, Length int64 }

// Append adds a text to the end.
func (s *Spool) Append(text string) (Span, error) {
	span := Span{Offset: s.inFile + int64(len(s.recent)), Length: int64(len(text))}
	if s.recent = append(s.recent, text...); len(s.recent) < maxInMemory {
		return span, nil
	}
	return span, explain(s.moveToFile())
}

func (s *Spool) moveToFile() (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "pagedrain-spool-*"); err != nil {
			return err
		}
		// An unlinked file disappears even if the process is killed. Windows cannot unlink an open file.
		s.unlinked = os.Remove(s.file.Name()) == nil
	}
	if _, err := s.file.Write(s.recent); err != nil {
		return err
	}
	s.inFile, s.recent = s.inFile+int64(len(s.recent)), s.recent[:0]
	return nil
}

// Text returns a text that was appended.
func (s *Spool) Text(span Span) (string, error) {
	if span.Offset >= s.inFile {
		return string(s.recent[span.Offset-s.inFile:][:span.Length]), nil
	}
	text := make([]byte, span.Length)
	_, err := s.file.ReadAt(text, span.Offset)
	return string(text), explain(err)
}

// Discard removes the file, if there is one.
func (s *Spool) Discard() {
	if s.file == nil {
		return
	}
	_ = s.file.Close() // nothing in it is needed any more
	if !s.unlinked {
		_ = os.Remove(s.file.Name())
	}
}

// explain says that err concerns the temporary folder, so that the user does not blame another disk. It returns nil if
// err is nil.
func explain(err error) error {
	if err == nil {
		return nil
	}
	return hint.Wrap(fmt.Errorf("keeping the rows in a temporary file: %w", err), "set TMPDIR (TMP on Windows) to a folder with room")
}
