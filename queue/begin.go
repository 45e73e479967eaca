package queue

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/pagedrain/pagedrain/internal/system/process"
)

// Request queues a run of a site for [Queue.Begin]. due is the run's scheduled time, or zero if it has none. Requesting
// the same scheduled time again returns the same run. If the site has another run that has not ended, Request returns
// that run together with [ErrBusy].
func (q *Queue) Request(ctx context.Context, site string, due time.Time) (Summary, error) {
	dueAt := sql.NullInt64{Int64: due.UnixMilli(), Valid: !due.IsZero()}
	for {
		runs, err := q.summaries(ctx, `id IN (SELECT id FROM runs WHERE site = $1 AND due_at = $2 UNION SELECT id FROM runs WHERE site = $1 AND `+isUnendedSQL+`)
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
		err = q.withSiteLock(ctx, site, func(tx *sql.Tx, now time.Time) error {
			return tx.QueryRowContext(ctx, insertRunSQL+` ON CONFLICT DO NOTHING RETURNING id`, site, now.UnixMilli(), dueAt).Scan(&id)
		})
		if err == nil {
			return q.Find(ctx, id)
		} else if !errors.Is(err, sql.ErrNoRows) { // no rows means that another process inserted first, so look again
			return Summary{}, err
		}
	}
}

const (
	isUnendedSQL = `state IN ('queued', 'open')`
	insertRunSQL = `INSERT INTO runs (site, signature, state, holder, held_until, fence, due_at, started_at, read_since) VALUES ($1, '', 'queued', '', 0, 0, $3, $2, $2)`
)

// Work describes the run that a caller wants to begin or join.
type Work struct {
	Site string
	// Signature is a fingerprint of all settings that affect what the run reads. A run resumes from earlier steps
	// only if they were read under the same signature.
	Signature string
	// Restart discards earlier steps instead of resuming from them.
	Restart bool
	// Run, unless it is 0, is the only run that may be begun. If it has ended, [Queue.Begin] returns [ErrFenced].
	Run int64
}

// Begin takes the site's queued or interrupted run, or starts a new one. The run resumes from its own steps, or from
// those of an earlier run that ended as [Ending.Resumable], if the steps are less than a day old. Begin returns
// [ErrBusy] if a live process holds the site's run.
//
// The caller holds the run until [Run.Close] or [Run.Release], and must run [Run.Keep] in the meantime.
func (q *Queue) Begin(ctx context.Context, work Work) (*Run, error) {
	run := &Run{queue: q, site: work.Site}
	err := q.withSiteLock(ctx, work.Site, func(tx *sql.Tx, now time.Time) error {
		var holder string
		var heldUntil int64
		err := tx.QueryRowContext(ctx, `SELECT id, holder, held_until FROM runs WHERE site = $1 AND `+isUnendedSQL, work.Site).Scan(&run.ID, &holder, &heldUntil)
		isNew := errors.Is(err, sql.ErrNoRows)
		switch {
		case err != nil && !isNew:
			return err
		case work.Run != 0 && work.Run != run.ID:
			return ErrFenced
		case isHeld(holder, heldUntil, now):
			return ErrBusy
		case isNew:
			if err := tx.QueryRowContext(ctx, insertRunSQL+` RETURNING id`, work.Site, now.UnixMilli(), nil).Scan(&run.ID); err != nil {
				return err
			}
		}
		since, err := run.inheritSteps(ctx, tx, work, now)
		run.ReadSince = time.UnixMilli(since)
		if err != nil {
			return err
		}
		return tx.QueryRowContext(ctx, `UPDATE runs SET holder = $1, held_until = $2, fence = fence + 1, signature = $3, read_since = $4,
			started_at = CASE state WHEN 'queued' THEN $5 ELSE started_at END, state = 'open' WHERE id = $6 RETURNING fence`,
			process.Self(), now.Add(leaseDuration).UnixMilli(), work.Signature, since, now.UnixMilli(), run.ID).Scan(&run.Fence)
	})
	if err != nil {
		return nil, err
	}
	return run, nil
}

// inheritSteps gives the run the earlier steps that it can resume from or, if there are none, deletes its stale steps.
// It returns the time at which reading began, in Unix milliseconds.
func (r *Run) inheritSteps(ctx context.Context, tx *sql.Tx, work Work, now time.Time) (since int64, err error) {
	var sourceRun int64
	err = tx.QueryRowContext(ctx, `SELECT id, read_since FROM runs
		WHERE id IN (SELECT id FROM runs WHERE site = $1 AND state = 'paused' UNION SELECT id FROM runs WHERE id = $2 AND state = 'open')
		AND signature = $3 AND read_since > $4 ORDER BY id DESC LIMIT 1`,
		r.site, r.ID, work.Signature, now.Add(-maxResumeAge).UnixMilli()).Scan(&sourceRun, &since)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return 0, err
	}
	r.Resumed = err == nil && !work.Restart
	if _, err := tx.ExecContext(ctx, `UPDATE runs SET state = 'closed' WHERE site = $1 AND state = 'paused'`, r.site); err != nil {
		return 0, err
	}
	if !r.Resumed {
		return now.UnixMilli(), deleteSteps(ctx, tx, r.ID)
	}
	for _, table := range stepTables {
		if _, err := tx.ExecContext(ctx, `UPDATE `+table+` SET run = $1 WHERE run = $2 AND run <> $1`, r.ID, sourceRun); err != nil {
			return 0, err
		}
	}
	return since, nil
}

// Join returns a run that another process has begun, so that the caller can read some of its lists or close it.
// work.Run must be set. Join returns [ErrFenced] if fence is no longer the run's fence, and [ErrOtherWork] if the run
// was begun with another signature.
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
	return run, run.heartbeat(ctx, q.db)
}

// Seize takes a run away from whichever process holds it, so that the caller can close it. It returns [ErrFenced] if
// the run has already ended.
func (q *Queue) Seize(ctx context.Context, id int64) (*Run, error) {
	found, err := q.Find(ctx, id)
	if err != nil {
		return nil, err
	}
	run := &Run{ID: id, queue: q, site: found.Site}
	err = q.withSiteLock(ctx, run.site, func(tx *sql.Tx, now time.Time) error {
		return tx.QueryRowContext(ctx, `UPDATE runs SET holder = $1, held_until = $2, fence = fence + 1 WHERE id = $3 AND `+isUnendedSQL+` RETURNING fence`,
			process.Self(), now.Add(leaseDuration).UnixMilli(), id).Scan(&run.Fence)
	})
	if errors.Is(err, sql.ErrNoRows) {
		return nil, ErrFenced
	} else if err != nil {
		return nil, err
	}
	return run, nil
}

// isHeld reports whether a run has a live holder whose lease has not expired.
func isHeld(holder string, until int64, now time.Time) bool {
	return holder != "" && until > now.UnixMilli() && !process.Dead(holder)
}
