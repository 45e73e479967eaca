package queue

import (
	"context"
	"database/sql"
	"errors"

	"github.com/pagedrain/pagedrain/internal/store/migrate"
)

const (
	checkpoint = `UPDATE run_lists SET checkpoint = $1, plan = coalesce($2, plan)
		WHERE run = $3 AND list = $4 AND fence = $5 AND $6 = (SELECT fence FROM runs WHERE id = $3%s)`
	endStep = `UPDATE steps SET state = $1, tries = $2, problem = $3, batch = $4 WHERE run = $5 AND list = $6 AND number = $7`
	addStep = `INSERT INTO steps (run, list, number, position, state) VALUES ($1, $2, $3, $4, 'leased')`
)

// Lease is the right to commit the steps of one list, in order. It is for one goroutine.
type Lease struct {
	// Position is that of the step in hand, or "" if the list has ended.
	Position string
	// Plan and Checkpoint are what was last committed, or nil for a list that has just begun.
	Plan, Checkpoint []byte

	run          *Run
	list, number int
	fence        int64
}

// Lease takes a list of the run from whoever held it. A list that has not begun gets a first step at start.
func (r *Run) Lease(ctx context.Context, list int, start string) (*Lease, error) {
	l := &Lease{run: r, list: list}
	err := migrate.Transact(ctx, r.queue.db, func(tx *sql.Tx) error {
		if err := r.beat(ctx, tx); err != nil {
			return err
		}
		err := tx.QueryRowContext(ctx, `INSERT INTO run_lists (run, list, fence) VALUES ($1, $2, 1)
			ON CONFLICT (run, list) DO UPDATE SET fence = run_lists.fence + 1 RETURNING fence, plan, checkpoint`,
			r.ID, list).Scan(&l.fence, &l.Plan, &l.Checkpoint)
		if err != nil {
			return err
		}
		if l.fence == 1 {
			l.Position, l.number = start, 1
			return l.add(ctx, tx, 1, start)
		}
		err = tx.QueryRowContext(ctx, `UPDATE steps SET state = 'leased' WHERE run = $1 AND list = $2 AND state IN ('pending', 'leased')
			RETURNING number, position`, r.ID, list).Scan(&l.number, &l.Position)
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return l, nil
}

func (l *Lease) add(ctx context.Context, tx *sql.Tx, number int, position string) error {
	_, err := tx.StmtContext(ctx, l.run.queue.addStep).ExecContext(ctx, l.run.ID, l.list, number, position)
	return err
}

// State is how a step has ended. Until then it is pending, or leased.
type State string

// The states in which a step can end.
const (
	Done       State = "done"
	Failed     State = "failed"
	Disallowed State = "disallowed"
)

// Result is all that a step has brought.
type Result struct {
	State   State
	Tries   int
	Problem string // why it is not done
	Batch   []byte
	// Next is the position of the next step, or "" to end the list.
	Next string
	// Checkpoint is what the caller needs to go on from Next. Plan is the same for what seldom changes; nil keeps it.
	Checkpoint, Plan []byte
	// Discard deletes the list's earlier batches, which must not be mixed with those to come.
	Discard bool
}

// Commit ends the step in hand and begins the next, in one transaction. It returns [ErrFenced], and writes nothing,
// if the list or its run has been taken over.
func (l *Lease) Commit(ctx context.Context, result Result) error {
	if l.Position == "" {
		return errors.New("the list has ended, so there is no step to commit")
	}
	r := l.run
	err := migrate.Transact(ctx, r.queue.db, func(tx *sql.Tx) error {
		err := fenced(tx.StmtContext(ctx, r.queue.checkpoint).ExecContext(ctx,
			string(result.Checkpoint), sql.NullString{String: string(result.Plan), Valid: result.Plan != nil}, r.ID, l.list, l.fence, r.Fence))
		if err == nil && result.Discard {
			_, err = tx.ExecContext(ctx, `UPDATE steps SET batch = NULL WHERE run = $1 AND list = $2`, r.ID, l.list)
		}
		if err == nil {
			_, err = tx.StmtContext(ctx, r.queue.endStep).ExecContext(ctx,
				string(result.State), result.Tries, result.Problem, sql.Null[[]byte]{V: result.Batch, Valid: result.Batch != nil},
				r.ID, l.list, l.number)
		}
		if err != nil || result.Next == "" {
			return err
		}
		return l.add(ctx, tx, l.number+1, result.Next)
	})
	if err != nil {
		return err
	}
	l.number, l.Position, l.Checkpoint = l.number+1, result.Next, result.Checkpoint
	if result.Plan != nil {
		l.Plan = result.Plan
	}
	return nil
}
