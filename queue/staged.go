package queue

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"iter"
)

// Staged reads what a run has committed. It keeps no cursor open, so the connection can be used between two batches.
type Staged struct {
	db interface {
		QueryContext(context.Context, string, ...any) (*sql.Rows, error)
		QueryRowContext(context.Context, string, ...any) *sql.Row
	}
	run int64
}

// Staged returns what a run has committed so far, whoever holds it.
func (q *Queue) Staged(run int64) Staged { return Staged{q.db, run} }

// Batches yields the batches of a list, in the order in which they were committed.
func (s Staged) Batches(ctx context.Context, list int) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for after := 0; ; {
			batches, last, err := s.batchesAfter(ctx, list, after)
			if err != nil {
				yield(nil, err)
			}
			if err != nil || len(batches) == 0 {
				return
			}
			for _, batch := range batches {
				if !yield(batch, nil) {
					return
				}
			}
			after = last
		}
	}
}

// batchesAfter returns the next few batches after a step, and the step of the last of them. A query for each batch
// would take longer than the reading itself.
func (s Staged) batchesAfter(ctx context.Context, list, step int) (batches [][]byte, last int, _ error) {
	const enoughBytes = 1 << 20 // large batches are not held in memory together
	rows, err := s.db.QueryContext(ctx, `SELECT number, batch FROM steps
		WHERE run = $1 AND list = $2 AND number > $3 AND batch IS NOT NULL ORDER BY number LIMIT 32`, s.run, list, step)
	if err != nil {
		return nil, 0, err
	}
	defer func() { _ = rows.Close() }()
	for size := 0; size < enoughBytes && rows.Next(); {
		var batch []byte
		if err := rows.Scan(&last, &batch); err != nil {
			return nil, 0, err
		}
		batches, size = append(batches, batch), size+len(batch)
	}
	return batches, last, cmp.Or(rows.Err(), rows.Close())
}

// Batch returns the batch of one step of a list. Steps count from 1.
func (s Staged) Batch(ctx context.Context, list, step int) (batch []byte, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT batch FROM steps WHERE run = $1 AND list = $2 AND number = $3`, s.run, list, step).Scan(&batch)
	return batch, err
}

// Plan returns the plan that a list last committed, or nil.
func (s Staged) Plan(ctx context.Context, list int) (plan []byte, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT plan FROM run_lists WHERE run = $1 AND list = $2`, s.run, list).Scan(&plan)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return plan, err
}

// Checkpoints returns the latest checkpoint of each list that has committed one, by the list's number.
func (s Staged) Checkpoints(ctx context.Context) (map[int][]byte, error) {
	rows, err := s.db.QueryContext(ctx, `SELECT list, checkpoint FROM run_lists WHERE run = $1 AND checkpoint <> ''`, s.run)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	checkpoints := map[int][]byte{}
	for rows.Next() {
		var list int
		var checkpoint []byte
		if err := rows.Scan(&list, &checkpoint); err != nil {
			return nil, err
		}
		checkpoints[list] = checkpoint
	}
	return checkpoints, rows.Err()
}
