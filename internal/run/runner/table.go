package runner

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/store/database"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/store/export"
	"github.com/pagedrain/pagedrain/internal/store/spool"
)

// ErrUnknownSite is wrapped by the error for a site of which no run has been published.
var ErrUnknownSite = errors.New("no run of the site has been published")

// Table returns a site's rows. A loop over them holds no connection that another call of the runner could wait for.
func (r *Runner) Table(ctx context.Context, site string, query dataset.Query) (table export.Table, _ error) {
	db := r.Reader()
	err := r.call(ctx, func(context.Context) error { // the rows are read after this call, and so by the caller's context
		stored, err := dataset.LoadSite(ctx, db, site)
		if err != nil {
			return err
		}
		if stored.PublishedRun == 0 {
			return hint.Wrap(fmt.Errorf("site %q: %w", site, ErrUnknownSite), "take the site's name from the report of its run, and check that run's verdict")
		}
		table, err = dataset.Table(ctx, db, query, dataset.Part{Site: site})
		return err
	})
	if err != nil {
		return table, err
	}
	if r.reader == nil {
		table.Rows = spooled(table.Rows)
	}
	table.Rows = r.untilInterrupted(ctx, table.Rows)
	return table, nil
}

// untilInterrupted ends rows at their first error, or at an interruption, which rows that were read ahead would hide.
func (r *Runner) untilInterrupted(ctx context.Context, rows iter.Seq2[string, error]) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		for row, err := range rows {
			if err == nil {
				err = r.interruption(ctx)
			}
			if err != nil {
				yield("", r.failure(ctx, err))
				return
			}
			if !yield(row, nil) {
				return
			}
		}
	}
}

func openReader(name string) (*sql.DB, error) {
	reader, err := database.OpenReadOnly(name)
	if err == nil {
		reader.SetMaxOpenConns(0) // with a limit, loops within loops could take all connections and wait for each other
	}
	return reader, err
}

// spooled copies rows to a temporary file before it yields the first, and so frees their connection.
func spooled(rows iter.Seq2[string, error]) iter.Seq2[string, error] {
	const separator = "\x00" // JSON has none
	return func(yield func(string, error) bool) {
		var copied spool.Spool
		defer copied.Discard()
		count := 0
		for row, err := range rows {
			if err == nil {
				_, err = io.WriteString(&copied, row+separator)
			}
			if err != nil {
				yield("", err)
				return
			}
			count++
		}
		if count == 0 {
			return
		}
		reader, err := copied.Reader()
		for ; err == nil && count > 0; count-- {
			var row string
			if row, err = reader.ReadString(separator[0]); err == nil && !yield(row[:len(row)-1], nil) {
				return
			}
		}
		if err != nil {
			yield("", fmt.Errorf("reading the records from their temporary file: %w", err))
		}
	}
}
