package daemon

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/notify"
	"github.com/pagedrain/pagedrain/internal/store/migrate"
	"github.com/pagedrain/pagedrain/queue"
)

// A run is missed when it has not started after this long, or by the time of the next.
const grace = 10 * time.Minute

// A slot is the first time of a site's schedule for which no run has started. It stays due until one has, however
// many later times pass meanwhile: so what is missed is made up, once.
type slot struct {
	schedule    string
	due, missed int64
}

func slots(ctx context.Context, db *sql.DB) (map[string]slot, error) {
	rows, err := db.QueryContext(ctx, `SELECT site, schedule, due_at, missed_at FROM schedules`)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	bySite := map[string]slot{}
	for rows.Next() {
		var site string
		var s slot
		if err := rows.Scan(&site, &s.schedule, &s.due, &s.missed); err != nil {
			return nil, err
		}
		bySite[site] = s
	}
	return bySite, rows.Err()
}

func scheduleOf(p profile.Profile) string { return p.Schedule + " " + p.Timezone }

// EnqueueFunc queues the run of a site for a time.
type EnqueueFunc func(ctx context.Context, site string, due time.Time) (queue.Summary, error)

// RunScheduler notes when each site is due, requests the runs that are, and tells of those that are missed.
// With no request, the runs are another's to queue.
func (d *Daemon) RunScheduler(ctx context.Context, request EnqueueFunc) error {
	stored, err := slots(ctx, d.DB)
	if err != nil {
		return err
	}
	for _, site := range d.folder.sites() {
		s, known := stored[site.Name]
		switch {
		case !site.loaded:
		case site.Schedule == "" && known:
			_, err = d.DB.ExecContext(ctx, `DELETE FROM schedules WHERE site = $1`, site.Name)
		case site.Schedule == "":
		case s.schedule != scheduleOf(site.Profile):
			err = d.moveSlot(ctx, site.Profile, time.Now())
		case s.due <= time.Now().UnixMilli():
			err = d.watch(ctx, site.Profile, s, site.since, request)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *Daemon) moveSlot(ctx context.Context, site profile.Profile, past time.Time) error {
	_, err := d.DB.ExecContext(ctx, `INSERT INTO schedules (site, schedule, due_at) VALUES ($1, $2, $3)
		ON CONFLICT (site) DO UPDATE SET schedule = $2, due_at = $3`, site.Name, scheduleOf(site), site.Times().Next(past).UnixMilli())
	return err
}

// LatestRun returns a site's latest run, which is zero if it has had none, and whether that has started since a time was due.
func (d *Daemon) LatestRun(ctx context.Context, site string, due time.Time) (run queue.Summary, started bool, _ error) {
	runs, err := d.Queue.Runs(ctx, site, 0, 1)
	if err != nil || len(runs) == 0 {
		return run, false, err
	}
	run = runs[0]
	// By a clock that is behind, the run for a time starts before it.
	return run, run.State != queue.Queued && (!run.StartedAt.Before(due) || run.DueAt.Equal(due)), nil
}

// watch moves a slot that is due on, once a run has started for it, and else tells if that is late.
func (d *Daemon) watch(ctx context.Context, site profile.Profile, s slot, loaded time.Time, request EnqueueFunc) error {
	due := time.UnixMilli(s.due)
	if request != nil {
		if _, err := request(ctx, site.Name, due); err != nil && !errors.Is(err, queue.ErrBusy) {
			return err
		}
	}
	latest, started, err := d.LatestRun(ctx, site.Name, due)
	switch {
	case err != nil:
		return err
	case started:
		return d.moveSlot(ctx, site, time.UnixMilli(max(s.due, latest.StartedAt.UnixMilli())))
	case s.missed == s.due:
		return nil
	case request != nil && due.Before(loaded):
		return d.miss(ctx, site, due, "pagedrain was not running, or lacked the profile, and makes it up now")
	case time.Since(due) < min(grace, site.Times().Next(due).Sub(due)):
		return nil
	case latest.State == queue.Queued:
		return d.miss(ctx, site, due, "it is waiting for other sites' runs to end")
	case latest.State == queue.Running || latest.State == queue.Interrupted:
		return d.miss(ctx, site, due, "the run before it has not ended")
	}
	return d.miss(ctx, site, due, "nothing has started it")
}

// miss tells of a run that is missed, unless another daemon has.
func (d *Daemon) miss(ctx context.Context, site profile.Profile, due time.Time, reason string) error {
	return migrate.Transact(ctx, d.DB, func(tx *sql.Tx) error {
		err := tx.QueryRowContext(ctx, `UPDATE schedules SET missed_at = $2 WHERE site = $1 AND missed_at <> $2 RETURNING missed_at`, site.Name, due.UnixMilli()).Scan(new(int64))
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		} else if err != nil {
			return err
		}
		d.Log.Warn("run missed", "site", site.Name, "due", due, "reason", reason)
		return notify.Raise(ctx, tx, site, notify.News{Event: profile.Missed, Alert: notify.Alert{Due: due.In(site.Zone()), Reason: reason}})
	})
}
