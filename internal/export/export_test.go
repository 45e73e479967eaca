package export_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pagedrain/pagedrain/internal/dataset"
	"github.com/pagedrain/pagedrain/internal/export"
)

var errBroken = errors.New("broken")

func TestJSONLines(t *testing.T) {
	day := time.Date(2030, 1, 2, 0, 0, 0, 0, time.UTC)
	row := dataset.Row{Site: "shop", Key: "k", Address: "u", FirstSeen: day, LastSeen: day.Add(time.Hour),
		Fields: "{\"id\": 9007199254740993,\n \"tags\": [ \"a b\" ], \"_key\": 1, \"__key\": 2, \"_id\": 3}"}
	var out strings.Builder
	err := export.JSONLines(&out, func(yield func(dataset.Row, error) bool) { yield(row, nil) }, true)
	want := `{"id":9007199254740993,"tags":["a b"],"__key":1,"___key":2,"_id":3,"_key":"k","_url":"u",` +
		`"_first_seen":"2030-01-02T00:00:00Z","_last_seen":"2030-01-02T01:00:00Z","_site":"shop"}` + "\n"
	if err != nil || out.String() != want {
		t.Errorf("got %s, %v", &out, err)
	}
	if err := export.JSONLines(&out, func(yield func(dataset.Row, error) bool) { yield(row, errBroken) }, false); !errors.Is(err, errBroken) {
		t.Errorf("a failed read gives %v", err)
	}
}

func TestAppendCompact(t *testing.T) {
	for raw, want := range map[string]string{
		`[ "a\" b\\" , " " ]`: `["a\" b\\"," "]`,
		"\"\x7f\u009b£\"":     `"\u007f\u009b£"`,
		"[\"\xc2\", 1]":       "[\"\xc2\",1]",
	} {
		if got := string(export.AppendCompact(nil, raw)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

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
		err := export.File(link, func(w io.Writer) error { _, _ = io.WriteString(w, "new"); return c.failure })
		content, _ := os.ReadFile(path)
		info, _ := os.Stat(path)
		files, _ := os.ReadDir(dir)
		if !errors.Is(err, c.failure) || string(content) != c.want || info.Mode() != 0o600 || len(files) != 2 {
			t.Errorf("got %v, and %q with mode %s among %v", err, content, info.Mode(), files)
		}
	}
}

func TestWritable(t *testing.T) {
	dir := t.TempDir()
	for path, want := range map[string]bool{filepath.Join(dir, "out"): true, os.DevNull: true, dir: false, filepath.Join(dir, "no", "out"): false} {
		if err := export.Writable(path); (err == nil) != want {
			t.Errorf("%s: got %v", path, err)
		}
	}
	if files, _ := os.ReadDir(dir); len(files) > 0 {
		t.Errorf("left %v", files)
	}
}
