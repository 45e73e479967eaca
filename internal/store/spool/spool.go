// Package spool keeps texts for later that may be too many for memory. Start with [Spool].
package spool

import (
	"bufio"
	"bytes"
	"io"
	"os"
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
	err      error  // of the first write that failed
}

// A Span is the place of a text in a spool.
type Span struct{ Offset, Length int64 }

// Write adds data to the end. Once a write has failed, every later one fails too, and so does [Spool.Reader].
func (s *Spool) Write(data []byte) (int, error) {
	if s.err != nil {
		return 0, s.err
	}
	if s.recent = append(s.recent, data...); len(s.recent) >= maxInMemory {
		s.err = s.moveToFile()
	}
	return len(data), s.err
}

// Append writes a text, and returns its place.
func (s *Spool) Append(text string) (Span, error) {
	span := Span{Offset: s.inFile + int64(len(s.recent)), Length: int64(len(text))}
	_, err := s.Write([]byte(text))
	return span, err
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
	return string(text), err
}

// Reader returns a reader of all that has been written. It must not be used after a further write.
func (s *Spool) Reader() (*bufio.Reader, error) {
	const bufferSize = 1 << 16
	return bufio.NewReaderSize(io.MultiReader(io.NewSectionReader(s.file, 0, s.inFile), bytes.NewReader(s.recent)), bufferSize), s.err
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
