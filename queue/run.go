package queue

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/pagedrain/pagedrain/internal/store/dialect"
	"github.com/pagedrain/pagedrain/internal/store/migrate"
	"github.com/pagedrain/pagedrain/internal/system/process"
)

// Run is one reading of a site's lists, held by this process.
type Run struct {
	ID      int64
	Resumed bool
	// ReadSince is when the reading began that the run goes on from.
	ReadSince time.Time
	// Fence goes up with each holder, and what is written under an older one is refused.
	Fence int64

	queue *Queue
	site  string
}

// Keep holds on to the run until ctx ends, and then returns nil. It returns [ErrFenced] if the run is taken over.
func (r *Run) Keep(ctx context.Context) error {
	beat := time.NewTicker(leaseTime / 6)
	defer beat.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-beat.C:
		}
		// A beat that fails for another reason is no loss: the next may work, and every write checks the fence.
		if err := r.beat(ctx, r.queue.db); errors.Is(err, ErrFenced) {
			return err
		}
	}
}

func (r *Run) beat(ctx context.Context, db interface {
	dialect.Querier
	ExecContext(context.Context, string, ...any) (sql.Result, error)
}) error {
	now, err := r.queue.dialect.Now(ctx, db)
	if err != nil {
		return err
	}
	return fenced(db.ExecContext(ctx, `UPDATE runs SET holder = $1, held_until = $2 WHERE id = $3 AND fence = $4`,
		process.Self(), now.Add(leaseTime).UnixMilli(), r.ID, r.Fence))
}

// fenced turns an update that found no row into [ErrFenced].
func fenced(result sql.Result, err error) error {
	if err != nil {
		return err
	}
	if n, err := result.RowsAffected(); err != nil || n > 0 {
		return err
	}
	return ErrFenced
}

// Release lets go of a run that is still open, so that any process can resume it at once.
func (r *Run) Release(ctx context.Context) error {
	return migrate.Transact(ctx, r.queue.db, func(tx *sql.Tx) error { return r.release(ctx, tx) })
}

func (r *Run) release(ctx context.Context, tx *sql.Tx) error {
	if err := fenced(tx.ExecContext(ctx, `UPDATE runs SET holder = '' WHERE id = $1 AND fence = $2`, r.ID, r.Fence)); err != nil {
		return err
	}
	_, err := tx.ExecContext(ctx, `UPDATE steps SET state = 'pending' WHERE run = $1 AND state = 'leased'`, r.ID)
	return err
}

// Ending is how a run ends.
type Ending struct {
	Report []byte
	// Resumable lets the site's next run go on from this one's steps, for one that had to stop for now.
	Resumable bool
	// Prune deletes the steps of the site's earlier runs, for one that supersedes them.
	Prune bool
	// Discard deletes the run's own.
	Discard bool
}

// Close ends the run. publish is called within the transaction that ends it, so what it writes with tx happens
// exactly once, or not at all.
func (r *Run) Close(ctx context.Context, publish func(tx *sql.Tx, staged Staged) (Ending, error)) error {
	return r.queue.change(ctx, r.site, func(tx *sql.Tx, _ time.Time) error {
		if err := r.release(ctx, tx); err != nil {
			return err
		}
		ending, err := publish(tx, Staged{tx, r.ID})
		if err != nil {
			return err
		}
		now, err := r.queue.dialect.Now(ctx, tx)
		if err != nil {
			return err
		}
		state := "closed"
		if ending.Resumable {
			state = "paused"
		}
		_, err = tx.ExecContext(ctx, `UPDATE runs SET state = $1, ended_at = $2, report = $3, fence = fence + 1 WHERE id = $4`,
			state, now.UnixMilli(), string(ending.Report), r.ID)
		if err == nil && ending.Discard {
			err = forget(ctx, tx, r.ID)
		}
		if err != nil || !ending.Prune {
			return err
		}
		return prune(ctx, tx, r.site, r.ID)
	})
}

func prune(ctx context.Context, tx *sql.Tx, site string, before int64) error {
	for {
		var run int64
		err := tx.QueryRowContext(ctx, `SELECT id FROM runs WHERE site = $1 AND id < $2 AND id IN (SELECT run FROM run_lists) LIMIT 1`, site, before).Scan(&run)
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		} else if err = cmp.Or(err, forget(ctx, tx, run)); err != nil {
			return err
		}
	}
}

// Prune deletes the steps of the runs that ended before a time, but for those of the runs to be spared.
func (q *Queue) Prune(ctx context.Context, before time.Time, spare func(run int64) bool) error {
	old, err := q.summaries(ctx, `ended_at < $1 AND id IN (SELECT run FROM run_lists)`, before.UnixMilli())
	for _, run := range old {
		if err == nil && !spare(run.ID) {
			err = q.change(ctx, run.Site, func(tx *sql.Tx, _ time.Time) error {
				_, err := tx.ExecContext(ctx, `UPDATE runs SET state = 'closed' WHERE id = $1`, run.ID)
				return errors.Join(err, forget(ctx, tx, run.ID))
			})
		}
	}
	return err
}

// forget deletes the steps of a run.
func forget(ctx context.Context, tx *sql.Tx, run int64) error {
	for _, table := range stepTables {
		if _, err := tx.ExecContext(ctx, `DELETE FROM `+table+` WHERE run = $1`, run); err != nil {
			return err
		}
	}
	return nil
}

var stepTables = []string{"run_lists", "steps"} // in the order in which a commit locks them
