package queue

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/pagedrain/pagedrain/internal/system/process"
)

// Request queues a run of a site, for [Queue.Begin] to take up. due is its time by a schedule, or zero.
// There is one run for each such time, however often it is requested.
// If the site has another run that has not ended, Request returns that one with [ErrBusy].
func (q *Queue) Request(ctx context.Context, site string, due time.Time) (Summary, error) {
	dueAt := sql.NullInt64{Int64: due.UnixMilli(), Valid: !due.IsZero()}
	for {
		runs, err := q.summaries(ctx, `id IN (SELECT id FROM runs WHERE site = $1 AND due_at = $2 UNION SELECT id FROM runs WHERE site = $1 AND `+unended+`)
			ORDER BY id`, site, dueAt)
		switch {
		case err != nil:
			return Summary{}, err
		case len(runs) > 0 && dueAt.Valid && runs[0].DueAt.Equal(due):
			return runs[0], nil
		case len(runs) > 0:
			return runs[0], ErrBusy
		}
		var id int64
		err = q.change(ctx, site, func(tx *sql.Tx, now time.Time) error {
			return tx.QueryRowContext(ctx, insertRun+` ON CONFLICT DO NOTHING RETURNING id`, site, now.UnixMilli(), dueAt).Scan(&id)
		})
		if err == nil {
			return q.Find(ctx, id)
		} else if !errors.Is(err, sql.ErrNoRows) { // else another was quicker
			return Summary{}, err
		}
	}
}

const (
	unended   = `state IN ('queued', 'open')`
	insertRun = `INSERT INTO runs (site, signature, state, holder, held_until, fence, due_at, started_at, read_since) VALUES ($1, '', 'queued', '', 0, 0, $3, $2, $2)`
)

// Work says what a run is for.
type Work struct {
	Site string
	// Signature stands for all that decides what the run reads. Only work with the same one goes on from earlier steps.
	Signature string
	// Restart drops earlier steps in place of going on from them.
	Restart bool
	// Run, unless it is 0, is the only run that may be begun. If it has ended, [Queue.Begin] returns [ErrFenced].
	Run int64
}

// Begin takes up the site's run that is queued or interrupted, or else a new one. It goes on from that run's steps,
// or from those of one that ended as resumable, if they are under a day old.
// The caller holds the run until [Run.Close] or [Run.Release], and must call [Run.Keep] meanwhile.
func (q *Queue) Begin(ctx context.Context, work Work) (*Run, error) {
	run := &Run{queue: q, site: work.Site}
	err := q.change(ctx, work.Site, func(tx *sql.Tx, now time.Time) error {
		var holder string
		var heldUntil int64
		err := tx.QueryRowContext(ctx, `SELECT id, holder, held_until FROM runs WHERE site = $1 AND `+unended, work.Site).Scan(&run.ID, &holder, &heldUntil)
		switch {
		case err != nil && !errors.Is(err, sql.ErrNoRows):
			return err
		case work.Run != 0 && work.Run != run.ID:
			return ErrFenced
		case held(holder, heldUntil, now):
			return ErrBusy
		case err != nil:
			if err := tx.QueryRowContext(ctx, insertRun+` RETURNING id`, work.Site, now.UnixMilli(), nil).Scan(&run.ID); err != nil {
				return err
			}
		}
		since, err := run.inherit(ctx, tx, work, now)
		run.ReadSince = time.UnixMilli(since)
		if err != nil {
			return err
		}
		return tx.QueryRowContext(ctx, `UPDATE runs SET holder = $1, held_until = $2, fence = fence + 1, signature = $3, read_since = $4,
			started_at = CASE state WHEN 'queued' THEN $5 ELSE started_at END, state = 'open' WHERE id = $6 RETURNING fence`,
			process.Self(), now.Add(leaseTime).UnixMilli(), work.Signature, since, now.UnixMilli(), run.ID).Scan(&run.Fence)
	})
	if err != nil {
		return nil, err
	}
	return run, nil
}

// inherit leaves the run with the steps that it may go on from, and returns since when they were read.
func (r *Run) inherit(ctx context.Context, tx *sql.Tx, work Work, now time.Time) (since int64, err error) {
	var from int64
	err = tx.QueryRowContext(ctx, `SELECT id, read_since FROM runs
		WHERE id IN (SELECT id FROM runs WHERE site = $1 AND state = 'paused' UNION SELECT id FROM runs WHERE id = $2 AND state = 'open')
		AND signature = $3 AND read_since > $4 ORDER BY id DESC LIMIT 1`,
		r.site, r.ID, work.Signature, now.Add(-resumeTime).UnixMilli()).Scan(&from, &since)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return 0, err
	}
	r.Resumed = err == nil && !work.Restart
	if _, err := tx.ExecContext(ctx, `UPDATE runs SET state = 'closed' WHERE site = $1 AND state = 'paused'`, r.site); err != nil {
		return 0, err
	}
	if !r.Resumed {
		return now.UnixMilli(), forget(ctx, tx, r.ID)
	}
	for _, table := range stepTables {
		if _, err := tx.ExecContext(ctx, `UPDATE `+table+` SET run = $1 WHERE run = $2 AND run <> $1`, r.ID, from); err != nil {
			return 0, err
		}
	}
	return since, nil
}

// Join returns a run that another process has begun, to read some of its lists or to close it. work must name the run.
// The error is [ErrFenced] unless that still has the fence, and [ErrOtherWork] if it was begun with another signature.
func (q *Queue) Join(ctx context.Context, work Work, fence int64) (*Run, error) {
	run := &Run{ID: work.Run, Fence: fence, queue: q, site: work.Site}
	var signature string
	var since int64
	err := q.db.QueryRowContext(ctx, `SELECT signature, read_since FROM runs WHERE id = $1 AND fence = $2`, run.ID, fence).Scan(&signature, &since)
	run.ReadSince = time.UnixMilli(since)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return nil, ErrFenced
	case err != nil:
		return nil, err
	case signature != work.Signature:
		return nil, ErrOtherWork
	}
	return run, run.beat(ctx, q.db)
}

// Seize takes a run that has not ended from whoever holds it, so that the caller can close it.
// It returns [ErrFenced] for one that has ended.
func (q *Queue) Seize(ctx context.Context, id int64) (*Run, error) {
	found, err := q.Find(ctx, id)
	if err != nil {
		return nil, err
	}
	run := &Run{ID: id, queue: q, site: found.Site}
	err = q.change(ctx, run.site, func(tx *sql.Tx, now time.Time) error {
		return tx.QueryRowContext(ctx, `UPDATE runs SET holder = $1, held_until = $2, fence = fence + 1 WHERE id = $3 AND `+unended+` RETURNING fence`,
			process.Self(), now.Add(leaseTime).UnixMilli(), id).Scan(&run.Fence)
	})
	if errors.Is(err, sql.ErrNoRows) {
		return nil, ErrFenced
	} else if err != nil {
		return nil, err
	}
	return run, nil
}

func held(holder string, until int64, now time.Time) bool {
	return holder != "" && until > now.UnixMilli() && !process.Dead(holder)
}
