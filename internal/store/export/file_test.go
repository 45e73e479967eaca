package export_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pagedrain/pagedrain/internal/store/export"
	"github.com/pagedrain/pagedrain/internal/system/process"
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

func TestOnlyAbandonedTemporaryFilesAreRemoved(t *testing.T) {
	dir, longAgo := t.TempDir(), time.Now().Add(-2*time.Hour)
	dead := process.Self() + "0" // the same PID with another start time
	files := []struct {
		name     string
		modified time.Time
		stays    bool
	}{
		{".pagedrain-" + dead + ".1.tmp", time.Now(), false},
		{".pagedrain-elsewhere-1-1.1.tmp", time.Now(), true},
		{".pagedrain-elsewhere-1-1.2.tmp", longAgo, false},
		{".pagedrain-0123456789abcdef.tmp", longAgo, false}, // as the first release named them
		{".pagedrain-notes", longAgo, true},
	}
	for _, file := range files {
		path := filepath.Join(dir, file.name)
		if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Chtimes(path, file.modified, file.modified)); err != nil {
			t.Fatal(err)
		}
	}
	out := filepath.Join(dir, "out")
	if err := export.WriteFile(out, func(io.Writer) error { export.RemoveAbandoned(out); return nil }); err != nil {
		t.Errorf("a file that was being written is lost: %v", err)
	}
	for _, file := range files {
		if _, err := os.Stat(filepath.Join(dir, file.name)); (err == nil) != file.stays {
			t.Errorf("%s: got %v", file.name, err)
		}
	}
}
