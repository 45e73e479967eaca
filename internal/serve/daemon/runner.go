package daemon

import (
	"context"
	"log/slog"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/queue"
)

// A Runner makes the runs that are due or queued: on this machine, or on a fleet. This file has what a daemon gives it.
type Runner interface {
	// Work works until ctx ends, and returns when it has left all its runs.
	Work(ctx context.Context) error
	// Queued and Cancelled tell it at once of what it would also find in the database.
	Queued(ctx context.Context, run queue.Summary)
	Cancelled(ctx context.Context, run queue.Summary)
	// CurrentRun returns the run of a site that this process is making, up to the end of its output, or 0.
	CurrentRun(site string) (run int64)
	// Active is how many runs, or steps of them, this process is at work on.
	Active() int
}

// Profiles returns those that have loaded, by name. whole says that no other file is waiting to be mended.
func (d *Daemon) Profiles() (profiles []profile.Profile, whole bool) {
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

// JobFor returns the job for a run, which logs and counts as it goes.
func (d *Daemon) JobFor(site profile.Profile, run int64) (engine.Job, error) {
	log, scrubber := d.Log.With("site", site.Name, "run", run), site.Scrubber()
	job, err := d.Job(site)
	job.Run, job.PaceRobots = run, true
	job.OnAnswer = func(status int) { d.metrics.countAnswer(site.Name, status) }
	job.OnNote = func(address, note string) { log.Info(scrubber.Scrub(note), "list", scrubber.Scrub(address)) }
	job.OnProgress = func(p engine.Progress) { log.Debug("progress", "mode", p.Mode, "pages", p.Pages, "records", p.Records) }
	return job, err
}

// RunEnded logs and counts a run that this process has ended, and writes its output.
func (d *Daemon) RunEnded(ctx context.Context, site profile.Profile, r engine.Report) {
	d.metrics.countRun(r)
	scrubber := site.Scrubber()
	log, level := d.Log.With("site", site.Name, "run", r.ID), slog.LevelInfo
	if !r.Succeeded() {
		log, level = log.With("cause", r.Cause, "hint", scrubber.Scrub(r.Hint)), slog.LevelError
	}
	log.Log(ctx, level, "run ended", "verdict", r.Verdict, "reason", scrubber.Scrub(r.Reason), "mode", r.Mode, "pages", r.Pages,
		"records", r.Loaded, "new", r.New, "changed", r.Changed, "gone", r.Gone, "rejected", r.Rejected, "seconds", r.Seconds)
	if r.Verdict.Published() {
		d.WriteOutput(ctx, site)
	}
}

// WriteOutput writes a site's output, unless that has been done for what is published.
func (d *Daemon) WriteOutput(ctx context.Context, site profile.Profile) {
	switch path, warnings, err := d.Engine.WriteOutput(ctx, d.Reader, site); {
	case err != nil && ctx.Err() == nil:
		d.Log.Error(err.Error(), "site", site.Name, "hint", hint.Of(err))
	case err == nil && path != "":
		d.Log.Info("output written", "site", site.Name, "file", path, "warnings", warnings)
	}
}
