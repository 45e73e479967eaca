package cli

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"syscall"

	"github.com/spf13/pflag"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/run/publish"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/store/export"
	"github.com/pagedrain/pagedrain/queue"
)

// outputFlags say which rows go where.
type outputFlags struct {
	dataset.Query
	output        string
	format        export.Format
	fields        []string
	nothingStored bool // the database is that of a dry run
}

func (o *outputFlags) register(flags *pflag.FlagSet) {
	flags.StringVarP(&o.output, "output", "o", "", "write the records to this `file`, or - for standard output")
	flags.Var(withCompletions(parsedFlag[export.Format]{&o.format, "format", parseWord(export.Formats)}, export.Formats), "format", "jsonl, json, csv, xlsx or parquet (default: by the file's extension, else jsonl)")
	flags.Var(withCompletions(listOf(&o.Only, "changes", parseWord(dataset.Changes)), dataset.Changes), "only", "write only the records that are new, changed or gone; several with commas")
}

// check finds the mistakes in the flags that can be found before the run, which may take long.
func (o *outputFlags) check(a *app) error {
	switch toFile := o.output != "" && o.output != "-"; {
	case toFile && o.format == "" && strings.HasSuffix(strings.ToLower(o.output), ".xls"):
		return usage(hint.Wrap(errors.New("the old .xls format is not written"), "name a .xlsx file"))
	case toFile:
		return usage(hint.Wrap(export.CheckWritable(o.output), "give -o a file in a folder that you can write to"))
	case o.format.IsBinary() && a.stdout.Terminal:
		return usage(hint.Wrap(fmt.Errorf("the format %s cannot be shown on a terminal", o.format), "name a file, such as -o records."+string(o.format)))
	}
	return nil
}

// writeRecords writes the parts as one table. A terminal gets the first rows of each, unless a format is asked for.
func (a *app) writeRecords(ctx context.Context, db *sql.DB, o outputFlags, parts ...dataset.Part) error {
	if a.isPreview(o) {
		for _, part := range parts {
			if err := a.previewPart(ctx, db, o, part); err != nil {
				return err
			}
		}
		return nil
	}
	table, err := o.table(ctx, db, parts...)
	if err != nil {
		return err
	}
	return a.writeTo(o.output, func(w io.Writer) error {
		warnings, err := export.Write(w, cmp.Or(o.format, export.FormatOf(o.output)), table)
		for _, warning := range warnings {
			a.warn(warning)
		}
		return err
	})
}

func (a *app) isPreview(o outputFlags) bool {
	return o.output == "" && o.format == "" && a.stdout.Terminal
}

func (a *app) previewPart(ctx context.Context, db *sql.DB, o outputFlags, part dataset.Part) error {
	table, err := o.table(ctx, db, part)
	if err != nil {
		return err
	}
	count, err := a.preview(table, o.View == dataset.History || len(o.fields) > 0)
	exportGivesSameRows := part.Run != 0 && len(o.Only) == 0 && !o.nothingStored
	switch {
	case err == nil && count == 0:
		a.remark("there are no such rows")
	case count > previewRows && exportGivesSameRows:
		a.hint("to get them all: pagedrain export " + part.Site + " -o records.csv")
	case count > previewRows:
		a.hint("to get them all, add -o with a .jsonl, .json, .csv, .xlsx or .parquet file")
	}
	return err
}

func (o *outputFlags) table(ctx context.Context, db *sql.DB, parts ...dataset.Part) (export.Table, error) {
	table, err := dataset.Table(ctx, db, o.Query, parts...)
	if err != nil || len(o.fields) == 0 {
		return table, err
	}
	q, err := queue.Open(ctx, db)
	if err != nil {
		return table, err
	}
	if table, err = publish.SelectColumns(ctx, db, q, table, o.fields); errors.Is(err, export.ErrNoColumn) {
		return table, usage(fmt.Errorf("--fields: %w", err))
	}
	return table, err
}

func (a *app) writeTo(path string, write func(io.Writer) error) error {
	if path == "" || path == "-" {
		return write(a.stdout)
	}
	export.RemoveAbandoned(path)
	return export.WriteFile(path, write)
}

// save writes a text, and then shows the remark done, unless the text went to standard output.
func (a *app) save(path string, text []byte, done string) error {
	err := a.writeTo(path, func(w io.Writer) error { _, err := w.Write(text); return err })
	if err == nil && path != "-" {
		a.remark(done)
	}
	return err
}

// isClosedPipe reports whether the reader of an output has gone. A lost connection to the database gives
// the same errno, but not as the error of a file.
func isClosedPipe(err error) bool {
	fileErr, ok := errors.AsType[*fs.PathError](err)
	return ok && errors.Is(fileErr, syscall.EPIPE)
}

func (a *app) writeReports(path string, reports []report.Report) error {
	if path == "" {
		return nil
	}
	var lines bytes.Buffer
	for _, r := range reports {
		if err := writeJSON(&lines, r); err != nil {
			return err
		}
	}
	return a.writeTo(path, func(w io.Writer) error { _, err := lines.WriteTo(w); return err })
}

// writeJSON writes a value on one line.
func writeJSON(w io.Writer, value any) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := w.Write(append(export.AppendCompact(nil, text.String()), '\n'))
	return err
}
