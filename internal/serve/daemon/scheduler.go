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

// A scheduled run counts as missed if it has not started within maxStartDelay, or by the time the next run is due.
const maxStartDelay = 10 * time.Minute

// A slot is the earliest scheduled time for which a site has not started a run. It stays due until a run starts, so
// one run makes up for any number of missed times.
type slot struct {
	schedule string // the scheduleKey from which dueAt was computed
	dueAt    int64  // in Unix milliseconds
	missedAt int64  // the latest dueAt that was reported as missed
}

func loadSlots(ctx context.Context, db *sql.DB) (map[string]slot, error) {
	rows, err := db.QueryContext(ctx, `SELECT site, schedule, due_at, missed_at FROM schedules`)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	bySite := map[string]slot{}
	for rows.Next() {
		var site string
		var s slot
		if err := rows.Scan(&site, &s.schedule, &s.dueAt, &s.missedAt); err != nil {
			return nil, err
		}
		bySite[site] = s
	}
	return bySite, rows.Err()
}

func scheduleKey(p profile.Profile) string { return p.Schedule + " " + p.Timezone }

// An EnqueueFunc queues a site's run for a scheduled time.
type EnqueueFunc func(ctx context.Context, site string, due time.Time) (queue.Summary, error)

// RunScheduler makes one pass over the sites' schedules. It stores when each site is next due, queues the runs that are
// due, and reports those that were missed. enqueue is nil if something else, such as Temporal, queues the runs.
func (d *Daemon) RunScheduler(ctx context.Context, enqueue EnqueueFunc) error {
	stored, err := loadSlots(ctx, d.DB)
	if err != nil {
		return err
	}
	for _, site := range d.folder.sites() {
		s, known := stored[site.Name]
		switch {
		case !site.loaded:
		case !site.IsScheduled() && known:
			err = d.deleteSlot(ctx, site.Name)
		case !site.IsScheduled():
		case s.schedule != scheduleKey(site.Profile):
			err = d.advanceSlot(ctx, site.Profile, time.Now())
		case s.dueAt <= time.Now().UnixMilli():
			err = d.handleDueSlot(ctx, site.Profile, s, site.loadedAt, enqueue)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// deleteSlot forgets when a site is due. If it is scheduled again, the times in between are neither missed nor made up.
func (d *Daemon) deleteSlot(ctx context.Context, site string) error {
	_, err := d.DB.ExecContext(ctx, `DELETE FROM schedules WHERE site = $1`, site)
	return err
}

// advanceSlot moves a site's slot to the first scheduled time after the given one.
func (d *Daemon) advanceSlot(ctx context.Context, site profile.Profile, after time.Time) error {
	due, known := d.runner.NextDue(ctx, site, after)
	if !known { // the next pass tries again
		return nil
	}
	_, err := d.DB.ExecContext(ctx, `INSERT INTO schedules (site, schedule, due_at) VALUES ($1, $2, $3)
		ON CONFLICT (site) DO UPDATE SET schedule = $2, due_at = $3`, site.Name, scheduleKey(site), due.UnixMilli())
	return err
}

// LatestRun returns a site's latest run, or zero if it has none. started reports whether that run started at or after
// due, or was started for that scheduled time.
func (d *Daemon) LatestRun(ctx context.Context, site string, due time.Time) (run queue.Summary, started bool, _ error) {
	runs, err := d.Queue.Runs(ctx, site, 0, 1)
	if err != nil || len(runs) == 0 {
		return run, false, err
	}
	run = runs[0]
	// Compare DueAt as well: if the database's clock is behind, a run seems to start before it was due.
	coversDue := !run.StartedAt.Before(due) || run.DueAt.Equal(due)
	return run, run.State != queue.Queued && coversDue, nil
}

// handleDueSlot queues the run for a slot that is due. It advances the slot once a run has started, and reports the run
// as missed if it is late.
func (d *Daemon) handleDueSlot(ctx context.Context, site profile.Profile, s slot, loadedAt time.Time, enqueue EnqueueFunc) error {
	due := time.UnixMilli(s.dueAt)
	if enqueue != nil {
		if _, err := enqueue(ctx, site.Name, due); err != nil && !errors.Is(err, queue.ErrBusy) {
			return err
		}
	}
	latest, started, err := d.LatestRun(ctx, site.Name, due)
	switch {
	case err != nil:
		return err
	case started:
		return d.advanceSlot(ctx, site, time.UnixMilli(max(s.dueAt, latest.StartedAt.UnixMilli())))
	case s.missedAt == s.dueAt: // already reported
		return nil
	case enqueue != nil && due.Before(loadedAt):
		return d.reportMissed(ctx, site, due, "pagedrain was not running, or lacked the profile, and makes it up now")
	case time.Since(due) < min(maxStartDelay, site.Times().Next(due).Sub(due)):
		return nil
	case latest.State == queue.Queued:
		return d.reportMissed(ctx, site, due, "it is waiting for other sites' runs to end")
	case latest.State == queue.Running || latest.State == queue.Interrupted:
		return d.reportMissed(ctx, site, due, "the run before it has not ended")
	}
	return d.reportMissed(ctx, site, due, "nothing has started it")
}

// reportMissed logs a missed run and raises its alert, unless another daemon has already done so.
func (d *Daemon) reportMissed(ctx context.Context, site profile.Profile, due time.Time, reason string) error {
	return migrate.Transact(ctx, d.DB, func(tx *sql.Tx) error {
		err := tx.QueryRowContext(ctx, `UPDATE schedules SET missed_at = $2 WHERE site = $1 AND missed_at <> $2 RETURNING missed_at`, site.Name, due.UnixMilli()).Scan(new(int64))
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		} else if err != nil {
			return err
		}
		d.Log.Warn("run missed", "site", site.Name, "due", due, "reason", reason)
		return notify.Raise(ctx, tx, site, notify.News{Missed: true, Alert: notify.Alert{Due: due.In(site.Zone()), Reason: reason}})
	})
}
