package dataset

import (
	"context"
	"database/sql"
)

// A run's changes are published in the database and then written to a file, and no transaction covers both. So the
// transaction that publishes a run also notes that its changes are undelivered, and the note is deleted once they have
// been written. The notes name no file, because a command such as -o "news-$(date +%F).csv" names another each time.

// MarkUndelivered notes that these kinds of a run's changes are still to be written to an output.
func MarkUndelivered(ctx context.Context, tx *sql.Tx, site string, run int64, changes []Change) error {
	for _, change := range changes {
		_, err := tx.ExecContext(ctx, `INSERT INTO undelivered (site, change, run) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, site, string(change), run)
		if err != nil {
			return err
		}
	}
	return nil
}

// WithUndelivered returns the part, extended back to the site's earliest run with undelivered changes of these kinds.
// A run that was withheld counts only if reprocessing has published it since.
func (p Part) WithUndelivered(ctx context.Context, db Reader, changes []Change) (Part, error) {
	p.FirstRun = p.Run
	for _, change := range changes {
		err := db.QueryRowContext(ctx, `SELECT coalesce(min(run), $3) FROM undelivered JOIN results USING (site, run)
			WHERE site = $1 AND change = $2 AND run < $3 AND verdict <> 'withheld'`, p.Site, string(change), p.FirstRun).Scan(&p.FirstRun)
		if err != nil {
			return p, err
		}
	}
	return p, nil
}

// MarkDelivered notes that these kinds of changes have been written, up to and including those of the part's run.
func MarkDelivered(ctx context.Context, tx *sql.Tx, part Part, changes []Change) error {
	for _, change := range changes {
		_, err := tx.ExecContext(ctx, `DELETE FROM undelivered WHERE site = $1 AND change = $2 AND run <= $3`, part.Site, string(change), part.Run)
		if err != nil {
			return err
		}
	}
	return nil
}
