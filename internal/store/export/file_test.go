package export_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/store/export"
)

func TestFileIsReplacedWholeOrNotAtAll(t *testing.T) {
	dir := t.TempDir()
	path, link := filepath.Join(dir, "out"), filepath.Join(dir, "link")
	if err := errors.Join(os.WriteFile(path, []byte("old"), 0o600), os.Symlink(path, link)); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		failure error
		want    string
	}{{errBroken, "old"}, {nil, "new"}} {
		err := export.WriteFile(link, func(w io.Writer) error { _, _ = io.WriteString(w, "new"); return c.failure })
		content, _ := os.ReadFile(path)
		info, _ := os.Stat(path)
		files, _ := os.ReadDir(dir)
		if !errors.Is(err, c.failure) || string(content) != c.want || info.Mode() != 0o600 || len(files) != 2 {
			t.Errorf("got %v, and %q with mode %s among %v", err, content, info.Mode(), files)
		}
	}
}

func TestFileTakesTheLongestName(t *testing.T) {
	if err := export.WriteFile(filepath.Join(t.TempDir(), strings.Repeat("a", 255)), func(io.Writer) error { return nil }); err != nil {
		t.Error(err)
	}
}

func TestWritable(t *testing.T) {
	dir := t.TempDir()
	for path, want := range map[string]bool{filepath.Join(dir, "out"): true, os.DevNull: true, dir: false, filepath.Join(dir, "no", "out"): false} {
		if err := export.CheckWritable(path); (err == nil) != want {
			t.Errorf("%s: got %v", path, err)
		}
	}
	if files, _ := os.ReadDir(dir); len(files) > 0 {
		t.Errorf("left %v", files)
	}
}
