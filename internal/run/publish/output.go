package publish

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/notify"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/store/export"
	"github.com/pagedrain/pagedrain/internal/store/migrate"
)

// WriteOutput writes the profile's output file, unless that has been tried since the site was last published.
// The path is empty if nothing was tried. The records are read from reader, and the result is noted in db.
func WriteOutput(ctx context.Context, db, reader *sql.DB, site profile.Profile) (path string, warnings []string, _ error) {
	if site.Output == "" {
		return "", nil, nil
	}
	state, err := dataset.LoadSite(ctx, reader, site.Name)
	if err != nil || state.PublishedRun == 0 || state.OutputTried {
		return "", nil, err
	}
	table, err := dataset.Table(ctx, reader, dataset.Query{}, dataset.Part{Site: site.Name})
	if err != nil {
		return "", nil, err
	}
	path = site.OutputOf(state.PublishedRun, state.PublishedAt)
	failure := os.MkdirAll(filepath.Dir(path), 0o777)
	if failure == nil {
		export.RemoveAbandoned(path)
		failure = export.WriteFile(path, func(w io.Writer) (err error) {
			warnings, err = export.Write(w, export.FormatOf(path), table)
			return err
		})
	}
	if failure != nil {
		failure = hint.Wrap(cause.Machine.Errorf("the records are stored, but the output of %s is not written: %w", site.Name, failure),
			"give output a file in a folder that pagedrain can write to; "+hint.GetRecords)
	}
	return path, warnings, errors.Join(failure, migrate.Transact(ctx, db, func(tx *sql.Tx) error {
		if failure == nil {
			return errors.Join(dataset.SaveOutputResult(ctx, tx, site.Name, state.PublishedRun, ""),
				notify.Raise(ctx, tx, site, notify.News{Alert: notify.Alert{Run: state.PublishedRun}, Works: notify.Writing}))
		}
		alert := notify.Alert{Run: state.PublishedRun, Cause: string(cause.Machine), Reason: failure.Error(), Hint: hint.Of(failure)}
		return errors.Join(dataset.SaveOutputResult(ctx, tx, site.Name, state.PublishedRun, fmt.Sprint(failure)),
			notify.Raise(ctx, tx, site, notify.News{Alert: alert, Fails: notify.Writing}))
	}))
}
