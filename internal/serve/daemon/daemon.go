// Package daemon keeps a folder of profiles running: on their schedules, on request, and on from where a kill left
// them. Start with [New] and [Daemon.Serve].
//
// All that is to be done is in the database: runs that are queued or interrupted, times that are due, alerts. The
// daemon looks there once a second, so a restart is nothing special.
package daemon

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/queue"
)

// Options say what a daemon runs, and how.
type Options struct {
	Folder string
	// Reader is the same database as DB. What may take long goes through it, so that no run waits for that.
	DB, Reader           *sql.DB
	Chrome               browser.Options
	MaxBrowsers, MaxRuns int
	Keep                 time.Duration
	Timezone             string // of a profile that names none
	// Job returns the way to run a site.
	Job func(profile.Profile) (engine.Job, error)
	Log *slog.Logger
}

// Daemon runs sites, and answers for them. It is safe for concurrent use.
type Daemon struct {
	Options
	Engine *engine.Engine
	Queue  *queue.Queue

	watched *queue.Queue // on Reader
	runner  Runner
	folder  *folder
	metrics *metrics
}

// New reads the profiles. The caller must call [Daemon.Serve], which cleans up.
func New(ctx context.Context, options Options, runner func(*Daemon) Runner) (_ *Daemon, err error) {
	d := &Daemon{Options: options}
	if d.folder, err = openFolder(options.Folder, options.Timezone, options.Log); err != nil {
		return nil, err
	}
	if d.Engine, err = engine.New(ctx, d.DB, d.Chrome); err != nil {
		return nil, err
	}
	if d.watched, err = queue.Open(ctx, d.Reader); err != nil {
		return nil, err
	}
	d.Queue = d.Engine.Queue()
	d.Engine.LimitBrowsers(d.MaxBrowsers)
	d.runner = runner(d)
	d.metrics = newMetrics(d)
	return d, nil
}

// Serve works until ctx ends, and leaves the runs that are under way to be resumed.
func (d *Daemon) Serve(ctx context.Context) error {
	defer d.Engine.Close()
	var working sync.WaitGroup
	defer working.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	working.Go(func() { d.Repeat(ctx, "reading the profiles", time.Second, nil, d.folder.look) })
	working.Go(func() { d.Repeat(ctx, "sending alerts", time.Second, nil, d.sendAlerts) })
	working.Go(func() { d.Repeat(ctx, "pruning", min(max(d.Keep/2, time.Second), time.Hour), nil, d.prune) })
	return d.runner.Work(ctx)
}

// Repeat does a chore until ctx ends. The pause is that for up to a thousand sites. A failure is logged when it is new.
func (d *Daemon) Repeat(ctx context.Context, doing string, pause time.Duration, wake <-chan struct{}, chore func(context.Context) error) {
	for logged := ""; ctx.Err() == nil; {
		if err := chore(ctx); err == nil {
			logged = ""
		} else if err.Error() != logged && ctx.Err() == nil {
			logged = err.Error()
			d.Log.Error(doing+" failed", "error", logged)
		}
		select {
		case <-ctx.Done():
		case <-wake:
		case <-time.After(max(pause, min(pause*time.Duration(d.folder.size()/1000), time.Minute))):
		}
	}
}

var (
	// ErrNotFound is wrapped by the error for a site, run or record that there is not.
	ErrNotFound = errors.New("there is no")
	// ErrConflict is wrapped by the error for what cannot be done as things stand.
	ErrConflict = errors.New("that cannot be done")
)

// RequestRun has a site run as soon as it can be, and returns the run's id: that of the open run, if it has one.
func (d *Daemon) RequestRun(ctx context.Context, name string) (int64, error) {
	site, err := d.folder.site(name)
	if err != nil {
		return 0, err
	} else if !site.loaded {
		return 0, fmt.Errorf("%w: the profile has mistakes: %s", ErrConflict, site.problem)
	}
	if run := d.runner.CurrentRun(name); run != 0 {
		return run, nil
	}
	run, err := d.Queue.Request(ctx, name, time.Time{})
	if err != nil && !errors.Is(err, queue.ErrBusy) {
		return 0, err
	}
	d.runner.Queued(ctx, run)
	return run.ID, nil
}

// Cancel ends a run as failed. Nothing of it is published.
func (d *Daemon) Cancel(ctx context.Context, id int64) error {
	run, site, err := d.find(ctx, id)
	if err != nil {
		return err
	}
	// Not even a client that hangs up may leave the run seized and not closed.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	report, err := d.Engine.Abandon(ctx, site.Profile, id, engine.ErrCancelled)
	if errors.Is(err, queue.ErrFenced) {
		return fmt.Errorf("%w: run %d has ended", ErrConflict, id)
	} else if err != nil {
		return err
	}
	d.runner.Cancelled(ctx, run)
	d.RunEnded(ctx, site.Profile, report)
	return nil
}

// Healthy returns an error if the database cannot be read.
func (d *Daemon) Healthy(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	_, err := d.watched.Runs(ctx, "", 0, 1)
	return err
}
