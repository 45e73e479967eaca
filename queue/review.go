package queue

import (
	"context"
	"database/sql"
	"errors"
	"time"
)

// ErrNothingStaged is returned by [Queue.Review] for a site with no closed run that has batches.
var ErrNothingStaged = errors.New("no finished run of this site has its batches")

// Review publishes a finished run again: it calls publish as [Run.Close] does, for the site's latest closed run that
// still has batches. publish is also given that run's summary. Of the ending that publish returns, Report replaces the
// stored report, Prune applies, and the rest is ignored.
func (q *Queue) Review(ctx context.Context, site string, publish func(tx *sql.Tx, run Summary, staged Staged) (Ending, error)) error {
	return q.withSiteLock(ctx, site, func(tx *sql.Tx, now time.Time) error {
		if err := errIfHeld(ctx, tx, site, now); err != nil {
			return err
		}
		run := Summary{Site: site, State: Ended}
		var started, ended int64
		err := tx.QueryRowContext(ctx, `SELECT id, started_at, ended_at, report FROM runs
			WHERE site = $1 AND state = 'closed' AND EXISTS (SELECT 1 FROM steps WHERE run = runs.id AND batch IS NOT NULL)
			ORDER BY id DESC LIMIT 1`, site).Scan(&run.ID, &started, &ended, &run.Report)
		if errors.Is(err, sql.ErrNoRows) {
			return ErrNothingStaged
		} else if err != nil {
			return err
		}
		run.StartedAt, run.EndedAt = time.UnixMilli(started), time.UnixMilli(ended)
		ending, err := publish(tx, run, Staged{tx, run.ID})
		if err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `UPDATE runs SET report = $1 WHERE id = $2`, string(ending.Report), run.ID); err != nil || !ending.Prune {
			return err
		}
		return deleteEarlierSteps(ctx, tx, site, run.ID)
	})
}
