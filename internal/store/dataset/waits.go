package dataset

import (
	"context"
	"database/sql"
	"time"

	"github.com/pagedrain/pagedrain/internal/system/waiting"
)

// SaveWait stores what a site's run is waiting for, so that other processes can show it. nil means nothing.
func SaveWait(ctx context.Context, db *sql.DB, site string, run int64, wait *waiting.Wait) (err error) {
	if wait == nil {
		_, err = db.ExecContext(ctx, `DELETE FROM waits WHERE site = $1 AND run <= $2`, site, run)
		return err
	}
	_, err = db.ExecContext(ctx, `INSERT INTO waits (site, run, what, since, try) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (site) DO UPDATE SET run = $2, what = $3, since = $4, try = $5`, site, run, wait.For, wait.Since.UnixMilli(), wait.Try)
	return err
}

// LoadWait returns what a site's run is waiting for, or nil.
func LoadWait(ctx context.Context, db Reader, site string, run int64) (*waiting.Wait, error) {
	waits, err := collect(queryRows(ctx, db, func(rows *sql.Rows) (wait waiting.Wait, err error) {
		var since int64
		err = rows.Scan(&wait.For, &since, &wait.Try)
		wait.Since = time.UnixMilli(since).UTC()
		return wait, err
	}, `SELECT what, since, try FROM waits WHERE site = $1 AND run = $2`, site, run))
	if len(waits) == 0 {
		return nil, err
	}
	return &waits[0], nil
}
