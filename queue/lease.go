package queue

import (
	"context"
	"database/sql"
	"errors"

	"github.com/pagedrain/pagedrain/internal/store/migrate"
)

const (
	checkpointSQL = `UPDATE run_lists SET checkpoint = $1, plan = coalesce($2, plan)
		WHERE run = $3 AND list = $4 AND fence = $5 AND $6 = (SELECT fence FROM runs WHERE id = $3%s)`
	endStepSQL = `UPDATE steps SET state = $1, tries = $2, problem = $3, batch = $4 WHERE run = $5 AND list = $6 AND number = $7`
	addStepSQL = `INSERT INTO steps (run, list, number, position, state) VALUES ($1, $2, $3, $4, 'leased')`
)

// Lease is the exclusive right to commit the steps of one list, in order. It is not safe for concurrent use.
type Lease struct {
	// Position says what the current step is to fetch. It is "" if the list has ended.
	Position string
	// Plan and Checkpoint are what was last committed, or nil for a list that has just begun.
	Plan, Checkpoint []byte

	run   *Run
	list  int
	step  int // the current step's number, from 1
	fence int64
}

// Lease takes one of the run's lists, and fences out its previous holder. A list that has not begun gets a first step
// whose position is start.
func (r *Run) Lease(ctx context.Context, list int, start string) (*Lease, error) {
	l := &Lease{run: r, list: list}
	err := migrate.Transact(ctx, r.queue.db, func(tx *sql.Tx) error {
		if err := r.heartbeat(ctx, tx); err != nil {
			return err
		}
		err := tx.QueryRowContext(ctx, `INSERT INTO run_lists (run, list, fence) VALUES ($1, $2, 1)
			ON CONFLICT (run, list) DO UPDATE SET fence = run_lists.fence + 1 RETURNING fence, plan, checkpoint`,
			r.ID, list).Scan(&l.fence, &l.Plan, &l.Checkpoint)
		if err != nil {
			return err
		}
		if l.fence == 1 { // nobody has leased this list before
			l.Position, l.step = start, 1
			return l.addStep(ctx, tx, 1, start)
		}
		err = tx.QueryRowContext(ctx, `UPDATE steps SET state = 'leased' WHERE run = $1 AND list = $2 AND state IN ('pending', 'leased')
			RETURNING number, position`, r.ID, list).Scan(&l.step, &l.Position)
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

func (l *Lease) addStep(ctx context.Context, tx *sql.Tx, number int, position string) error {
	_, err := tx.StmtContext(ctx, l.run.queue.addStep).ExecContext(ctx, l.run.ID, l.list, number, position)
	return err
}

// State is the outcome of a step.
type State string

// The states in which a step can end.
const (
	Done       State = "done"
	Failed     State = "failed"
	Disallowed State = "disallowed"
)

// Result is what [Lease.Commit] stores for a step.
type Result struct {
	State   State
	Tries   int
	Problem string // why State is not Done
	Batch   []byte
	// Next is the position of the next step, or "" to end the list.
	Next string
	// Checkpoint and Plan are what the caller needs to resume at Next. Checkpoint is written with every step.
	// Plan is for what seldom changes, and nil keeps the stored plan.
	Checkpoint, Plan []byte
	// Discard deletes the list's earlier batches, for when they must not be mixed with the batches to come.
	Discard bool
}

// Commit ends the current step and adds the next, in one transaction. If the list or its run has been taken over,
// Commit writes nothing and returns [ErrFenced].
func (l *Lease) Commit(ctx context.Context, result Result) error {
	if l.Position == "" {
		return errors.New("the list has ended, so there is no step to commit")
	}
	r := l.run
	err := migrate.Transact(ctx, r.queue.db, func(tx *sql.Tx) error {
		err := errIfFenced(tx.StmtContext(ctx, r.queue.checkpoint).ExecContext(ctx,
			string(result.Checkpoint), sql.NullString{String: string(result.Plan), Valid: result.Plan != nil}, r.ID, l.list, l.fence, r.Fence))
		if err == nil && result.Discard {
			_, err = tx.ExecContext(ctx, `UPDATE steps SET batch = NULL WHERE run = $1 AND list = $2`, r.ID, l.list)
		}
		if err == nil {
			_, err = tx.StmtContext(ctx, r.queue.endStep).ExecContext(ctx,
				string(result.State), result.Tries, result.Problem, sql.Null[[]byte]{V: result.Batch, Valid: result.Batch != nil},
				r.ID, l.list, l.step)
		}
		if err != nil || result.Next == "" {
			return err
		}
		return l.addStep(ctx, tx, l.step+1, result.Next)
	})
	if err != nil {
		return err
	}
	l.step++
	l.Position, l.Checkpoint = result.Next, result.Checkpoint
	if result.Plan != nil {
		l.Plan = result.Plan
	}
	return nil
}
