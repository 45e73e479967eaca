// Package daemon runs the sites of a folder of profiles, on their schedules and on request, and resumes interrupted
// runs. Start with [New] and [Daemon.Serve].
//
// All pending work is in the database: queued and interrupted runs, scheduled times and unsent alerts. The daemon polls
// the database once a second, so a restart needs no special handling. Package web serves the API and the pages, and
// package engine does the scraping.
package daemon

import (
	"context"
	"database/sql"
	"errors"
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
	Folder               string // where the profiles are
	Edit                 bool   // the pages and the API may write the folder, and look at addresses
	Fleet                bool   // other workers have folders of their own, which rules out Edit
	Login                string // the login file for sites that name none, or ""
	DatabaseFile         string // "" if the database has no lasting file
	DB                   *sql.DB
	Reader               *sql.DB // a read-only pool for the same database, so that slow queries do not hold up runs
	Chrome               browser.Options
	MaxBrowsers, MaxRuns int
	Keep                 time.Duration // how long staged batches, rejects and evidence are kept
	Timezone             string        // the default for profiles that name none
	// Job returns the engine's job for a site.
	Job func(profile.Profile) (engine.Job, error)
	Log *slog.Logger
}

// Daemon runs sites, and answers queries about them. It is safe for concurrent use.
type Daemon struct {
	Options
	Engine *engine.Engine
	Queue  *queue.Queue

	readOnlyQueue *queue.Queue // the same queue, through Options.Reader
	runner        Runner
	folder        *folder
	metrics       *metrics
	tasks         tasks
	looks         looks
	pages         pageCache
	attempts      attempts // at healing
}

// New loads the profiles and makes a daemon. The caller must then call [Daemon.Serve], which releases its resources.
func New(ctx context.Context, options Options, newRunner func(*Daemon) Runner) (_ *Daemon, err error) {
	d := &Daemon{Options: options}
	d.Edit = d.Edit && !d.Fleet
	if d.folder, err = openFolder(options.Folder, options.Timezone, options.Log); err != nil {
		return nil, err
	}
	if d.Engine, err = engine.New(ctx, d.DB, d.Chrome); err != nil {
		return nil, err
	}
	if d.readOnlyQueue, err = queue.Open(ctx, d.Reader); err != nil {
		return nil, err
	}
	d.Queue = d.Engine.Queue()
	d.Engine.LimitBrowsers(d.MaxBrowsers)
	d.runner = newRunner(d)
	d.metrics = newMetrics(d)
	return d, nil
}

// Serve works until ctx ends. Runs that are in progress then are left open, to be resumed.
func (d *Daemon) Serve(ctx context.Context) error {
	defer d.Engine.Close()
	defer d.tasks.stop()
	var working sync.WaitGroup
	defer working.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	working.Go(func() { d.Repeat(ctx, "reading the profiles", time.Second, nil, d.folder.scan) })
	working.Go(func() { d.Repeat(ctx, "sending alerts", time.Second, nil, d.sendAlerts) })
	working.Go(func() { d.Repeat(ctx, "forgetting looks", time.Minute, nil, d.looks.expire) })
	working.Go(func() { d.Repeat(ctx, "looking for redesigns", time.Minute, nil, d.healWhatIsDue) })
	pruneInterval := min(max(d.Keep/2, time.Second), time.Hour)
	working.Go(func() { d.Repeat(ctx, "pruning", pruneInterval, nil, d.prune) })
	return d.runner.Work(ctx)
}

var (
	// ErrNotFound is wrapped by the error for a site, run or record that does not exist.
	ErrNotFound = errors.New("there is no")
	// ErrConflict is wrapped by the error for a request that the state of a site or run does not allow.
	ErrConflict = errors.New("that cannot be done")
)

// Healthy returns an error if the database cannot be read.
func (d *Daemon) Healthy(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	_, err := d.readOnlyQueue.Runs(ctx, "", 0, 1)
	return err
}
