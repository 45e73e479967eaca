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
	// An unlinked file disappears even if the process is killed. Windows cannot unlink an open file.
	unlinked := os.Remove(file.Name()) == nil
	return &spool{file: file, out: bufio.NewWriterSize(file, bufferSize), unlinked: unlinked}, nil
}

func (s *spool) write(data []byte) error {
	_, err := s.out.Write(data)
	return temporaryFileError(err)
}

// reader returns a reader from the first byte. Earlier readers must not be used afterwards.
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

// temporaryFileError says that err concerns the temporary folder, so that the user does not blame the output's disk. It
// returns nil if err is nil.
func temporaryFileError(err error) error {
	if err == nil {
		return nil
	}
	return hint.Wrap(fmt.Errorf("keeping the rows in a temporary file: %w", err),
		"set TMPDIR (TMP on Windows) to a folder with room, or use JSON Lines, which needs none")
}
