package queue

import (
	"context"
	"database/sql"
	"math"
	"time"
)

// Phase is how far a run has come.
type Phase string

// The phases of a run.
const (
	Queued      Phase = "queued"
	Running     Phase = "running"
	Interrupted Phase = "interrupted" // it has begun, and nobody holds it
	Ended       Phase = "done"
)

// Summary describes a run, past or present.
type Summary struct {
	ID    int64
	Site  string
	State Phase
	Fence int64
	// Times that do not apply are zero. While a run is queued, StartedAt is when it was requested.
	DueAt, StartedAt, EndedAt time.Time
	Report                    []byte // as given to [Run.Close]
}

// Find returns a run, or [ErrNoRun].
func (q *Queue) Find(ctx context.Context, id int64) (Summary, error) {
	runs, err := q.summaries(ctx, `id = $1`, id)
	if err != nil {
		return Summary{}, err
	} else if len(runs) == 0 {
		return Summary{}, ErrNoRun
	}
	return runs[0], nil
}

// Runs returns up to limit of a site's runs, newest first. If before is not 0, it returns only runs with a lower id.
func (q *Queue) Runs(ctx context.Context, site string, before int64, limit int) ([]Summary, error) {
	if before == 0 {
		before = math.MaxInt64
	}
	return q.summaries(ctx, `site = $1 AND id < $2 ORDER BY id DESC LIMIT $3`, site, before, limit)
}

// Latest returns the newest run of each site, sorted by site.
func (q *Queue) Latest(ctx context.Context) ([]Summary, error) {
	return q.summaries(ctx, `id IN (SELECT max(id) FROM runs GROUP BY site) ORDER BY site`)
}

// Unended returns the runs that have not ended, oldest first.
func (q *Queue) Unended(ctx context.Context) ([]Summary, error) {
	return q.summaries(ctx, `id IN (SELECT id FROM runs WHERE `+isUnendedSQL+`) ORDER BY id`)
}

func (q *Queue) summaries(ctx context.Context, condition string, args ...any) ([]Summary, error) {
	now, err := q.dialect.Now(ctx, q.db)
	if err != nil {
		return nil, err
	}
	rows, err := q.db.QueryContext(ctx, `SELECT id, site, fence, state, holder, held_until, due_at, started_at, ended_at, report FROM runs WHERE `+condition, args...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	var runs []Summary
	for rows.Next() {
		var s Summary
		var state, holder string
		var heldUntil int64
		var due, started, ended sql.NullInt64
		if err := rows.Scan(&s.ID, &s.Site, &s.Fence, &state, &holder, &heldUntil, &due, &started, &ended, &s.Report); err != nil {
			return nil, err
		}
		s.DueAt, s.StartedAt, s.EndedAt = timeOf(due), timeOf(started), timeOf(ended)
		switch {
		case state == "queued":
			s.State = Queued
		case state != "open":
			s.State = Ended
		case isHeld(holder, heldUntil, now):
			s.State = Running
		default:
			s.State = Interrupted
		}
		runs = append(runs, s)
	}
	return runs, rows.Err()
}

func timeOf(milliseconds sql.NullInt64) time.Time {
	if !milliseconds.Valid {
		return time.Time{}
	}
	return time.UnixMilli(milliseconds.Int64)
}
