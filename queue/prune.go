package queue

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"time"
)

// Prune deletes the steps of the runs that ended before a time, except those for which spare returns true.
func (q *Queue) Prune(ctx context.Context, before time.Time, spare func(run int64) bool) error {
	old, err := q.summaries(ctx, `ended_at < $1 AND id IN (SELECT run FROM run_lists)`, before.UnixMilli())
	for _, run := range old {
		if err == nil && !spare(run.ID) {
			err = q.withSiteLock(ctx, run.Site, func(tx *sql.Tx, _ time.Time) error {
				_, err := tx.ExecContext(ctx, `UPDATE runs SET state = 'closed' WHERE id = $1`, run.ID)
				return errors.Join(err, deleteSteps(ctx, tx, run.ID))
			})
		}
	}
	return err
}

func deleteEarlierSteps(ctx context.Context, tx *sql.Tx, site string, before int64) error {
	for {
		var run int64
		err := tx.QueryRowContext(ctx, `SELECT id FROM runs WHERE site = $1 AND id < $2 AND id IN (SELECT run FROM run_lists) LIMIT 1`, site, before).Scan(&run)
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		} else if err = cmp.Or(err, deleteSteps(ctx, tx, run)); err != nil {
			return err
		}
	}
}

func deleteSteps(ctx context.Context, tx *sql.Tx, run int64) error {
	for _, table := range stepTables {
		if _, err := tx.ExecContext(ctx, `DELETE FROM `+table+` WHERE run = $1`, run); err != nil {
			return err
		}
	}
	return nil
}

// stepTables is in the order in which [Lease.Commit] locks the tables. Keeping that order avoids deadlocks.
var stepTables = []string{"run_lists", "steps"}
