package export_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/store/export"
)

var errBroken = errors.New("broken")

// A tester is a *testing.T or a *rapid.T.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func same[T any](t tester, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %#v, want %#v", got, want)
	}
}

func tableOf(rows ...string) export.Table {
	return generated(len(rows), func(i int) (string, error) { return rows[i], nil })
}

func generated(count int, row func(i int) (string, error)) export.Table {
	return export.Table{Name: "shop", Rows: func(yield func(string, error) bool) {
		for i := range count {
			if !yield(row(i)) {
				return
			}
		}
	}}
}

func written(t tester, format export.Format, table export.Table) string {
	t.Helper()
	var out strings.Builder
	warnings, err := export.Write(&out, format, table)
	must(t, err)
	same(t, warnings, nil)
	return out.String()
}

// ownTempDir moves temporary files to a folder that must be empty when the test ends.
func ownTempDir(t *testing.T) string {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	t.Setenv("TMP", dir)
	t.Cleanup(func() {
		if files, _ := os.ReadDir(dir); len(files) > 0 {
			t.Errorf("left %v", files)
		}
	})
	return dir
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }

func TestFormatOf(t *testing.T) {
	for path, want := range map[string]export.Format{
		"a.csv": export.CSV, "A.XLSX": export.XLSX, "a.parquet": export.Parquet, "a.csv.Json": export.JSON, "a.ndjson": export.JSONLines,
		"a.jsonl": export.JSONLines, "a.csv/b": export.JSONLines, "csv": export.JSONLines, "-": export.JSONLines,
	} {
		same(t, export.FormatOf(path), want)
	}
}

func TestUnknownFormat(t *testing.T) {
	if _, err := export.Write(io.Discard, "xml", tableOf()); err == nil {
		t.Error("no error")
	}
}

func TestRowsAreReadOnce(t *testing.T) {
	ownTempDir(t)
	for _, format := range export.Formats {
		read := 0
		written(t, format, generated(3, func(int) (string, error) { read++; return `{"a":1}`, nil }))
		same(t, read, 3)
	}
}

func TestBadRowStopsTheWork(t *testing.T) {
	ownTempDir(t)
	for _, format := range export.Formats {
		read := 0
		_, err := export.Write(io.Discard, format, generated(9, func(i int) (string, error) {
			if read++; i == 2 {
				return "", errBroken
			}
			return `{"a":1}`, nil
		}))
		if !errors.Is(err, errBroken) || read != 3 {
			t.Errorf("%s: got %v after %d rows", format, err, read)
		}
		if _, err := export.Write(io.Discard, format, tableOf(`{}`, `[1]`)); err == nil || !strings.Contains(err.Error(), "row 2") {
			t.Errorf("%s: an array as a row gives %v", format, err)
		}
	}
}

func TestClosedPipeStopsTheWork(t *testing.T) {
	ownTempDir(t)
	table := generated(1000, sampleRow)
	for _, format := range export.Formats {
		size := len(written(t, format, table))
		for _, room := range []int{0, size / 2, size - 3000, size - 1} {
			refused := 0
			_, err := export.Write(writerFunc(func(data []byte) (int, error) {
				if room -= len(data); room >= 0 {
					return len(data), nil
				}
				refused++
				return 0, syscall.EPIPE
			}), format, table)
			if !errors.Is(err, syscall.EPIPE) || refused != 1 {
				t.Errorf("%s: got %v after %d refused writes", format, err, refused)
			}
		}
	}
	for _, format := range []export.Format{export.JSONLines, export.JSON} {
		read := 0
		_, _ = export.Write(writerFunc(func([]byte) (int, error) { return 0, syscall.EPIPE }), format,
			generated(100_000, func(i int) (string, error) { read++; return sampleRow(i) }))
		if read > 1000 {
			t.Errorf("%s: read %d rows for a closed pipe", format, read)
		}
	}
}

func TestMissingTemporaryFolder(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")
	t.Setenv("TMPDIR", missing)
	t.Setenv("TMP", missing)
	tooLargeForMemory := tableOf(`{"a":"` + strings.Repeat("x", 2<<20) + `"}`)
	for _, format := range []export.Format{export.CSV, export.XLSX, export.Parquet} {
		if _, err := export.Write(io.Discard, format, tooLargeForMemory); !strings.Contains(hint.Of(err), "TMPDIR") {
			t.Errorf("%s: got %v", format, err)
		}
	}
}
