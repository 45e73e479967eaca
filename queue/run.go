package queue

import (
	"context"
	"database/sql"
	"errors"
	"iter"
	"time"

	"github.com/pagedrain/pagedrain/internal/migrate"
)

// Run is one reading of a site's lists, held by this process.
type Run struct {
	ID      int64
	Resumed bool

	db    *sql.DB
	site  string
	fence int64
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
		err := fenced(r.db.ExecContext(ctx, `UPDATE runs SET held_until = $1 WHERE id = $2 AND fence = $3`,
			time.Now().Add(leaseTime).UnixMilli(), r.ID, r.fence))
		if errors.Is(err, ErrFenced) {
			return err
		}
	}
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
	return migrate.Transact(ctx, r.db, func(tx *sql.Tx) error { return r.release(ctx, tx) })
}

func (r *Run) release(ctx context.Context, tx *sql.Tx) error {
	if err := fenced(tx.ExecContext(ctx, `UPDATE runs SET holder = '' WHERE id = $1 AND fence = $2`, r.ID, r.fence)); err != nil {
		return err
	}
	_, err := tx.ExecContext(ctx, `UPDATE steps SET state = 'pending' WHERE run = $1 AND state = 'leased'`, r.ID)
	return err
}

// Staged yields the batches of a list, in the order in which they were committed.
type Staged func(list int) iter.Seq2[[]byte, error]

// Ending is how a run ends.
type Ending struct {
	Report []byte
	// Resumable leaves the run open, for one that had to stop for now.
	Resumable bool
	// Prune deletes the steps of the site's earlier runs, for one that supersedes them.
	Prune bool
}

// Close ends the run. publish is called within the transaction that ends it, so what it writes with tx happens
// exactly once, or not at all.
func (r *Run) Close(ctx context.Context, publish func(tx *sql.Tx, staged Staged) (Ending, error)) error {
	return migrate.Transact(ctx, r.db, func(tx *sql.Tx) error {
		if err := r.release(ctx, tx); err != nil {
			return err
		}
		ending, err := publish(tx, func(list int) iter.Seq2[[]byte, error] { return r.batches(ctx, tx, list) })
		if err != nil {
			return err
		}
		state := map[bool]string{true: "open", false: "closed"}[ending.Resumable]
		_, err = tx.ExecContext(ctx, `UPDATE runs SET state = $1, ended_at = $2, report = $3, fence = fence + 1 WHERE id = $4`,
			state, time.Now().UnixMilli(), string(ending.Report), r.ID)
		for _, table := range []string{"steps", "run_lists"} {
			if err == nil && ending.Prune {
				_, err = tx.ExecContext(ctx, `DELETE FROM `+table+` WHERE run IN (SELECT id FROM runs WHERE site = $1 AND id < $2)`, r.site, r.ID)
			}
		}
		return err
	})
}

type rowReader interface {
	QueryRowContext(context.Context, string, ...any) *sql.Row
}

// batches reads one batch at a time and keeps no cursor open, so that its caller can use the connection in between.
func (r *Run) batches(ctx context.Context, db rowReader, list int) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for number := 0; ; {
			var batch []byte
			err := db.QueryRowContext(ctx, `SELECT number, batch FROM steps
				WHERE run = $1 AND list = $2 AND number > $3 AND batch IS NOT NULL ORDER BY number LIMIT 1`, r.ID, list, number).Scan(&number, &batch)
			if errors.Is(err, sql.ErrNoRows) || !yield(batch, err) || err != nil {
				return
			}
		}
	}
}
