package queue

import (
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
	ID int64
	// Resumed says that the run continues from steps that were committed earlier.
	Resumed bool
	// ReadSince is when reading began. For a resumed run, that is before the interruption.
	ReadSince time.Time
	// Fence is incremented for each new holder. Writes under an older fence are refused.
	Fence int64

	queue *Queue
	site  string
}

// Keep renews the hold on the run until ctx ends, and then returns nil. It returns [ErrFenced] if the run is taken
// over.
func (r *Run) Keep(ctx context.Context) error {
	ticker := time.NewTicker(heartbeatInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		// Other errors are harmless: the next heartbeat may work, and every write checks the fence.
		if err := r.heartbeat(ctx, r.queue.db); errors.Is(err, ErrFenced) {
			return err
		}
	}
}

func (r *Run) heartbeat(ctx context.Context, db interface {
	dialect.Querier
	ExecContext(context.Context, string, ...any) (sql.Result, error)
}) error {
	now, err := r.queue.dialect.Now(ctx, db)
	if err != nil {
		return err
	}
	return errIfFenced(db.ExecContext(ctx, `UPDATE runs SET holder = $1, held_until = $2 WHERE id = $3 AND fence = $4`,
		process.Self(), now.Add(leaseDuration).UnixMilli(), r.ID, r.Fence))
}

// errIfFenced turns an update that found no row into [ErrFenced].
func errIfFenced(result sql.Result, err error) error {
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
	if err := errIfFenced(tx.ExecContext(ctx, `UPDATE runs SET holder = '' WHERE id = $1 AND fence = $2`, r.ID, r.Fence)); err != nil {
		return err
	}
	_, err := tx.ExecContext(ctx, `UPDATE steps SET state = 'pending' WHERE run = $1 AND state = 'leased'`, r.ID)
	return err
}

// Ending is how a run ends.
type Ending struct {
	Report []byte
	// Resumable lets the site's next run continue from this run's steps. Set it for a run that had to stop early.
	Resumable bool
	// Prune deletes the steps of the site's earlier runs. Set it for a run that supersedes them.
	Prune bool
	// Discard deletes this run's own steps.
	Discard bool
}

// Close ends the run. publish is called within the transaction that ends it, so what it writes with tx happens
// exactly once, or not at all.
func (r *Run) Close(ctx context.Context, publish func(tx *sql.Tx, staged Staged) (Ending, error)) error {
	return r.queue.withSiteLock(ctx, r.site, func(tx *sql.Tx, _ time.Time) error {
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
			err = deleteSteps(ctx, tx, r.ID)
		}
		if err != nil || !ending.Prune {
			return err
		}
		return deleteEarlierSteps(ctx, tx, r.site, r.ID)
	})
}
