package cli

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/pflag"
	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/dataset"
	"github.com/pagedrain/pagedrain/internal/export"
	"github.com/pagedrain/pagedrain/internal/hint"
	"github.com/pagedrain/pagedrain/internal/jsonpath"
	"github.com/pagedrain/pagedrain/internal/term"
)

// outputFlags say where records go.
type outputFlags struct{ output string }

func (o *outputFlags) register(flags *pflag.FlagSet) {
	flags.StringVarP(&o.output, "output", "o", "", "write the records to this `file`, or - for standard output")
}

func (o *outputFlags) check() error {
	if o.output == "" || o.output == "-" {
		return nil
	}
	if extension := strings.ToLower(filepath.Ext(o.output)); extension == ".csv" || extension == ".xlsx" || extension == ".json" {
		return usage(hint.Wrap(fmt.Errorf("records are written as JSON Lines, not as %s", extension), "name a .jsonl file"))
	}
	return usage(hint.Wrap(export.Writable(o.output), "give -o a file in a folder that you can write to"))
}

// A selection is the records of a site that a run saw, or with no run, all its current ones.
type selection struct {
	site  string
	run   int64
	count int
}

const previewRows = 10

func (a *app) writeRecords(ctx context.Context, db *sql.DB, flags outputFlags, selections []selection, severalSites bool) error {
	if flags.output == "" && a.stdout.Terminal {
		for _, s := range selections {
			if err := a.preview(dataset.Rows(ctx, db, s.site, s.run), s.count); err != nil {
				return err
			}
			if s.count > previewRows {
				a.hint(fmt.Sprintf("to get them all: pagedrain export %s -o records.jsonl", s.site))
			}
		}
		return nil
	}
	rows := func(yield func(dataset.Row, error) bool) {
		for _, s := range selections {
			for row, err := range dataset.Rows(ctx, db, s.site, s.run) {
				if !yield(row, err) {
					return
				}
			}
		}
	}
	return a.writeTo(flags.output, func(w io.Writer) error { return export.JSONLines(w, rows, severalSites) })
}

func (a *app) writeTo(path string, write func(io.Writer) error) error {
	if path == "" || path == "-" {
		return write(a.stdout)
	}
	return export.File(path, write)
}

func isClosedPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }

// preview shows the first rows as a table.
func (a *app) preview(rows export.Rows, count int) error {
	var records []string
	for row, err := range rows {
		if err != nil {
			return err
		}
		if records = append(records, row.Fields); len(records) == previewRows {
			break
		}
	}
	a.showRecords(records, count)
	return nil
}

// fieldsOf returns the names in records. Nested values make poor cells, so they go last.
func fieldsOf(records []string) []string {
	var plain, nested []string
	for _, fields := range records {
		gjson.Parse(fields).ForEach(func(key, value gjson.Result) bool {
			switch {
			case slices.Contains(plain, key.Str) || slices.Contains(nested, key.Str):
			case value.Type == gjson.JSON:
				nested = append(nested, key.Str)
			default:
				plain = append(plain, key.Str)
			}
			return true
		})
	}
	return append(plain, nested...)
}

func (a *app) showRecords(records []string, count int) {
	if len(records) == 0 {
		return
	}
	header := fieldsOf(records)
	var cells [][]string
	for _, fields := range records {
		values := gjson.Parse(fields).Map()
		row := make([]string, len(header))
		for i, name := range header {
			row[i] = jsonpath.Text(values[name])
		}
		cells = append(cells, row)
	}
	a.stdout.Print("\n" + a.stdout.Table(header, cells))
	if count > len(records) {
		a.stdout.Print(a.stdout.Paint(term.Faint, "… and "+term.Number(count-len(records))+" more") + "\n")
	}
}
