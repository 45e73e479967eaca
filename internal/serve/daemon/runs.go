package daemon

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/queue"
)

// RequestRun queues a run of a site and returns its id. If the site already has a run that has not ended, it returns
// the id of that run.
func (d *Daemon) RequestRun(ctx context.Context, name string) (int64, error) {
	site, err := d.folder.site(name)
	if err != nil {
		return 0, err
	} else if err := site.checkLoaded(); err != nil {
		return 0, err
	}
	if run := d.runner.CurrentRun(name); run != 0 {
		return run, nil
	}
	return d.queueRun(ctx, name)
}

// queueRun returns the id of a new run, or of the one that the site has in the queue already.
func (d *Daemon) queueRun(ctx context.Context, name string) (int64, error) {
	run, err := d.Queue.Request(ctx, name, time.Time{})
	if err != nil && !errors.Is(err, queue.ErrBusy) {
		return 0, err
	}
	d.runner.Queued(ctx, run)
	return run.ID, nil
}

// Cancel ends a run as failed, and publishes none of its records.
func (d *Daemon) Cancel(ctx context.Context, id int64) error {
	run, site, err := d.findRun(ctx, id)
	if err != nil {
		return err
	}
	return d.cancel(ctx, site, run)
}

func (d *Daemon) cancel(ctx context.Context, site site, run queue.Summary) error {
	// Go on even if the client hangs up, or the run could be left seized but not closed.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	report, err := d.Engine.Abandon(ctx, site.Profile, run.ID, engine.ErrCancelled)
	if errors.Is(err, queue.ErrFenced) {
		return fmt.Errorf("%w: run %d has ended", ErrConflict, run.ID)
	} else if err != nil {
		return err
	}
	d.runner.Cancelled(ctx, run)
	d.RunEnded(ctx, site.Profile, report)
	return nil
}

// phaseOf returns a run's phase as the API shows it. An interrupted run is shown as queued, since it will be resumed.
func phaseOf(run queue.Summary) queue.Phase {
	if run.State == queue.Interrupted {
		return queue.Queued
	}
	return run.State
}

// MaxPageBytes ends a page of runs or records early, if its items are large.
const MaxPageBytes = 16 << 20

// Runs returns a page of up to limit of a site's runs, newest first. If before is not 0, the page has only runs with a
// lower id. older is the value of before for the next page, or 0 if this is the last.
func (d *Daemon) Runs(ctx context.Context, name string, before int64, limit int) (page []report.Status, older int64, _ error) {
	site, err := d.folder.site(name)
	if err != nil {
		return nil, 0, err
	}
	page = []report.Status{}
	for size := 0; ; {
		runs, err := d.readOnlyQueue.Runs(ctx, name, before, 1) // one at a time, because a report of many lists is large
		if err != nil || len(runs) == 0 {
			return page, 0, err
		} else if len(page) == limit || size >= MaxPageBytes {
			return page, before, nil
		}
		status, err := d.statusOf(ctx, site, runs[0])
		if err != nil {
			return nil, 0, err
		}
		page = append(page, status)
		size += len(runs[0].Report)
		before = status.ID
	}
}

// Run returns one run.
func (d *Daemon) Run(ctx context.Context, id int64) (report.Status, error) {
	run, site, err := d.findRun(ctx, id)
	if err != nil {
		return report.Status{}, err
	}
	return d.statusOf(ctx, site, run)
}

// findRun returns a run and its site. A run of a site that is not in the folder counts as not found.
func (d *Daemon) findRun(ctx context.Context, id int64) (queue.Summary, site, error) {
	run, err := d.readOnlyQueue.Find(ctx, id)
	if err != nil && !errors.Is(err, queue.ErrNoRun) {
		return run, site{}, err
	}
	site, err := d.folder.site(run.Site)
	if err != nil {
		return run, site, fmt.Errorf("%w run %d", ErrNotFound, id)
	}
	return run, site, nil
}

func (d *Daemon) statusOf(ctx context.Context, site site, run queue.Summary) (report.Status, error) {
	status, err := report.StatusOf(ctx, d.readOnlyQueue, run, site.listCount)
	status.State = phaseOf(run)
	// A client that sees a finished run may open its output, so show it as running until that is written.
	if run.State == queue.Ended && d.runner.CurrentRun(site.Name) == run.ID {
		status.State = queue.Running
	}
	if err == nil && run.State == queue.Running {
		status.Progress.Waiting, err = dataset.LoadWait(ctx, d.Reader, site.Name, run.ID)
	}
	if !site.loaded { // without the profile, the secrets in the progress cannot be scrubbed
		status.Progress = nil
	}
	return status.Public(site.scrubber), err
}

// Evidence returns the files that were kept of a run, by name.
func (d *Daemon) Evidence(ctx context.Context, id int64) (map[string][]byte, error) {
	_, site, err := d.findRun(ctx, id)
	if err != nil {
		return nil, err
	}
	return dataset.Evidence(ctx, d.Reader, site.Name, id)
}

// NewerRuns returns the value of before for the page that precedes a page of [Daemon.Runs], or 0 if that is the first.
func (d *Daemon) NewerRuns(ctx context.Context, name string, before int64, limit int) (int64, error) {
	return dataset.LaterRun(ctx, d.Reader, name, before, limit)
}
