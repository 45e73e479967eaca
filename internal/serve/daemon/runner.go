package daemon

import (
	"context"
	"log/slog"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/run/publish"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/queue"
)

// A Runner executes the runs that are due or queued, on this machine ([Local]) or on a fleet.
// The methods of [Daemon] in this file are for runners to call.
type Runner interface {
	// Work executes runs until ctx ends, and returns when all of them have stopped.
	Work(ctx context.Context) error
	// Queued and Cancelled report a change at once, which the runner would otherwise find by polling the database.
	Queued(ctx context.Context, run queue.Summary)
	Cancelled(ctx context.Context, run queue.Summary)
	// NextDue returns when a site's schedule next asks for a run, or false if that cannot be told at the moment.
	NextDue(ctx context.Context, site profile.Profile, after time.Time) (due time.Time, known bool)
	// CurrentRun returns the id of the site's run in this process, or 0. A run counts until its output is written.
	CurrentRun(site string) (run int64)
	// Active returns how many runs, or steps of runs, this process is working on.
	Active() int
}

// Profiles returns the profiles that have loaded, sorted by name. allLoaded is false if some file has never been valid.
func (d *Daemon) Profiles() (profiles []profile.Profile, allLoaded bool) {
	sites := d.folder.sites()
	for _, site := range sites {
		if site.loaded {
			profiles = append(profiles, site.Profile)
		}
	}
	return profiles, len(profiles) == len(sites)
}

// Profile returns a site's last good profile, if it has had one.
func (d *Daemon) Profile(name string) (profile.Profile, bool) {
	found, _ := d.folder.site(name)
	return found.Profile, found.loaded
}

// JobFor returns the job for a run, with callbacks that write to the daemon's log and metrics.
func (d *Daemon) JobFor(site profile.Profile, run int64) (engine.Job, error) {
	log, scrubber := d.Log.With("site", site.Name, "run", run), site.Scrubber()
	job, err := d.Job(site)
	job.Run, job.PaceRobots = run, true
	job.OnAnswer = func(status int) { d.metrics.requests.count(site.Name, status) }
	job.OnNote = func(address, note string) { log.Info(scrubber.Scrub(note), "list", scrubber.Scrub(address)) }
	job.OnProgress = func(p report.Progress) { log.Debug("progress", "mode", p.Mode, "pages", p.Pages, "records", p.Records) }
	return job, err
}

// RunEnded counts and logs a run that this process has ended, and follows it up.
func (d *Daemon) RunEnded(ctx context.Context, site profile.Profile, r report.Report) {
	d.metrics.countRun(r)
	d.followUp(ctx, site, r)
}

// followUp logs a run's verdict, writes its output, and looks into a redesign.
func (d *Daemon) followUp(ctx context.Context, site profile.Profile, r report.Report) {
	d.logVerdict(ctx, site, r)
	if r.Verdict.Published() {
		d.WriteOutput(ctx, site)
	}
	// A cancelled run says nothing about the site. Also, RemoveProfile cancels with the folder's lock, which healing takes.
	if r.Cause != cause.Cancelled {
		d.healAfterRun(ctx, site.Name)
	}
}

func (d *Daemon) logVerdict(ctx context.Context, site profile.Profile, r report.Report) {
	scrubber := site.Scrubber()
	log, level := d.Log.With("site", site.Name, "run", r.ID), slog.LevelInfo
	if r.Cause == cause.Cancelled {
		log = log.With("cause", r.Cause)
	} else if !r.Succeeded() {
		log, level = log.With("cause", r.Cause, "hint", scrubber.Scrub(r.Hint)), slog.LevelError
	}
	log.Log(ctx, level, "run ended", "verdict", r.Verdict, "reason", scrubber.Scrub(r.Reason), "mode", r.Mode, "pages", r.Pages,
		"records", r.Loaded, "new", r.New, "changed", r.Changed, "gone", r.Gone, "rejected", r.Rejected, "seconds", r.Seconds)
}

// WriteOutput writes a site's output file, unless that has already been tried for its latest published run.
func (d *Daemon) WriteOutput(ctx context.Context, site profile.Profile) {
	switch path, warnings, err := publish.WriteOutput(ctx, d.DB, d.Reader, site); {
	case err != nil && ctx.Err() == nil:
		d.Log.Error(err.Error(), "site", site.Name, "hint", hint.Of(err))
	case err == nil && path != "":
		d.Log.Info("output written", "site", site.Name, "file", path, "warnings", warnings)
	}
}
