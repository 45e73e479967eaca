package export

import (
	"bufio"
	"fmt"
	"io"
	"os"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
)

// A spool is a temporary file that is written to its end and then read.
type spool struct {
	file     *os.File
	out      *bufio.Writer
	unlinked bool
}

func newSpool() (*spool, error) {
	file, err := os.CreateTemp("", "pagedrain-export-*")
	if err != nil {
		return nil, temporaryFileError(err)
	}
	// Without a name it cannot outlive the process. Windows refuses while the file is open.
	unlinked := os.Remove(file.Name()) == nil
	return &spool{file: file, out: bufio.NewWriterSize(file, bufferSize), unlinked: unlinked}, nil
}

func (s *spool) write(data []byte) error {
	_, err := s.out.Write(data)
	return temporaryFileError(err)
}

// reader starts again from the first byte, and ends the use of earlier readers.
func (s *spool) reader() (*bufio.Reader, error) {
	if err := s.out.Flush(); err != nil {
		return nil, temporaryFileError(err)
	}
	if _, err := s.file.Seek(0, io.SeekStart); err != nil {
		return nil, temporaryFileError(err)
	}
	return bufio.NewReaderSize(s.file, bufferSize), nil
}

func (s *spool) discard() {
	_ = s.file.Close()
	if !s.unlinked {
		_ = os.Remove(s.file.Name())
	}
}

// temporaryFileError tells a full temporary folder from a full output disk. It returns nil if err is nil.
func temporaryFileError(err error) error {
	if err == nil {
		return nil
	}
	return hint.Wrap(fmt.Errorf("keeping the rows in a temporary file: %w", err),
		"set TMPDIR (TMP on Windows) to a folder with room, or use JSON Lines, which needs none")
}
