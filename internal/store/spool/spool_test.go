package spool

import (
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func TestGivesBackWhatIsInTheFileAndInMemory(t *testing.T) {
	var s Spool
	defer s.Discard()
	var all strings.Builder
	texts := map[Span]string{}
	for i := 0; all.Len() < 5*maxInMemory/2; i++ {
		text := strings.Repeat(strconv.Itoa(i), i%500)
		span, err := s.Append(text)
		if err != nil {
			t.Fatal(err)
		}
		texts[span] = text
		all.WriteString(text)
	}
	for span, want := range texts {
		if got, err := s.Text(span); got != want || err != nil {
			t.Fatalf("at %v: got %q and %v, want %q", span, got, err, want)
		}
	}
	reader, err := s.Reader()
	if err != nil {
		t.Fatal(err)
	}
	if got, err := io.ReadAll(reader); string(got) != all.String() || err != nil {
		t.Errorf("read %d bytes and %v, want %d", len(got), err, all.Len())
	}
}

func TestKeepsTheErrorOfAWrite(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")
	t.Setenv("TMPDIR", missing)
	t.Setenv("TMP", missing)
	var s Spool
	defer s.Discard()
	if _, err := s.Append("a short text needs no file"); err != nil {
		t.Fatal(err)
	}
	_, writeErr := s.Write(make([]byte, maxInMemory))
	if _, readErr := s.Reader(); writeErr == nil || readErr == nil {
		t.Errorf("got %v and %v, want two errors", writeErr, readErr)
	}
}
