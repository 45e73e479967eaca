package fleet

import (
	"context"
	"errors"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/store/database"
	"github.com/pagedrain/pagedrain/queue"
)

// A step that has failed so often, over a minute or so and perhaps on several workers, ends its run.
const mostTries = 10

const mostReopened = 5

func (f *Fleet) open(ctx context.Context, t task) (ticket engine.Ticket, _ error) {
	if t.Reopened > mostReopened {
		return ticket, f.abandon(ctx, t, hint.Wrap(errors.New("the run has had to begin anew again and again, as its profile or login file keeps changing"),
			"give all workers the same profiles, variables and flags, and do not rewrite a login file while its site is run"))
	}
	err := f.step(ctx, t, func(ctx context.Context, job engine.Job) (report *engine.Report, err error) {
		if ticket, report, err = f.daemon.Engine.Open(ctx, job); err == nil {
			f.daemon.Log.Info("run started", "site", t.Site, "run", t.Run, "resumed", ticket.Resumed)
		}
		return report, err
	})
	return ticket, err
}

func (f *Fleet) drain(ctx context.Context, t task) (lesson engine.Lesson, _ error) {
	err := f.step(ctx, t, func(ctx context.Context, job engine.Job) (report *engine.Report, err error) {
		f.daemon.Log.Info("list taken", "site", t.Site, "run", t.Run, "number", t.List+1)
		lesson, report, err = f.daemon.Engine.Drain(ctx, job, t.Ticket, t.List)
		return report, err
	})
	return lesson, err
}

func (f *Fleet) finish(ctx context.Context, t task) error {
	return f.step(ctx, t, func(ctx context.Context, job engine.Job) (*engine.Report, error) {
		report, err := f.daemon.Engine.Finish(ctx, job, t.Ticket)
		return &report, err
	})
}

// cancel is for a workflow that was cancelled in Temporal.
func (f *Fleet) cancel(ctx context.Context, t task) error {
	return f.beating(ctx, func(ctx context.Context) error { return f.abandon(ctx, t, engine.ErrCancelled) })
}

// step does work on a run, and tells Temporal how it went in words of its own: an error may quote a site or a profile.
// work returns a report if it has ended the run.
func (f *Fleet) step(ctx context.Context, t task, work func(context.Context, engine.Job) (*engine.Report, error)) error {
	return f.beating(ctx, func(ctx context.Context) error {
		site, loaded := f.daemon.Profile(t.Site)
		var report *engine.Report
		job, err := f.daemon.JobFor(site, t.Run)
		if !loaded {
			err = hint.Wrap(errors.New("the workers have no good profile of this site"), "give all workers the same folder of profiles")
		} else if err == nil {
			report, err = work(ctx, job)
		}
		switch {
		case err == nil && report == nil:
			return nil
		case err == nil:
			f.daemon.RunEnded(ctx, site, *report)
			return over(ctx)
		case ctx.Err() != nil:
			return final(left)
		}
		return f.failed(ctx, t, site, err)
	})
}

func (f *Fleet) failed(ctx context.Context, t task, site profile.Profile, err error) error {
	run, findErr := f.daemon.Queue.Find(ctx, t.Run)
	tries := activity.GetInfo(ctx).Attempt
	switch {
	case errors.Is(findErr, queue.ErrNoRun): // Temporal has outlived the database
		return final(ended)
	case run.State == queue.Ended:
		f.daemon.WriteOutput(ctx, site) // its worker may have died in between
		return over(ctx)
	case errors.Is(err, queue.ErrBusy):
		return errWaiting
	case errors.Is(err, queue.ErrFenced) && run.Fence != t.Fence: // else only the list was taken, by a worker that woke up late
		return final(reopen)
	case errors.Is(err, queue.ErrOtherWork) && tries > 3: // the profile has changed, and not only on one worker
		return final(reopen)
	case tries >= mostTries && !database.IsTransient(err) && !errors.Is(err, queue.ErrFenced):
		return f.abandon(ctx, t, err)
	}
	f.daemon.Log.Warn("a step failed, and will be tried again", "site", t.Site, "run", t.Run, "error", site.Scrubber().Scrub(err.Error()), "hint", hint.Of(err))
	return errLogged
}

func (f *Fleet) abandon(ctx context.Context, t task, why error) error {
	site, _ := f.daemon.Profile(t.Site)
	site.Name = t.Site
	report, err := f.daemon.Engine.Abandon(ctx, site, t.Run, why)
	if err == nil {
		f.daemon.RunEnded(ctx, site, report)
	} else if !errors.Is(err, queue.ErrFenced) && !errors.Is(err, queue.ErrNoRun) {
		f.daemon.Log.Error("the run could not be ended, and will be tried again", "site", t.Site, "run", t.Run, "error", err)
		return errLogged
	}
	return final(ended)
}

// queue queues the run for a firing, unless one has started since or is about to.
func (f *Fleet) queue(ctx context.Context, due firing) error {
	if site, loaded := f.daemon.Profile(due.Site); loaded && site.Schedule != "" && site.Times().Repeated(due.Due) {
		return nil
	}
	run, started, err := f.daemon.LatestRun(ctx, due.Site, due.Due)
	if started || run.State == queue.Queued {
		return nil
	}
	if err == nil {
		run, err = f.daemon.Queue.Request(ctx, due.Site, due.Due)
	}
	if errors.Is(err, queue.ErrBusy) {
		return errWaiting
	} else if err != nil {
		f.daemon.Log.Warn("a run could not be queued, and will be tried again", "site", due.Site, "error", err)
		return errLogged
	}
	f.Queued(ctx, run)
	return nil
}

var (
	errLogged  = errors.New("the worker's log says why")
	errWaiting = temporal.NewApplicationErrorWithOptions("the site has another run", "waiting",
		temporal.ApplicationErrorOptions{NextRetryDelay: 3 * time.Second, Category: temporal.ApplicationErrorCategoryBenign})
)

// over ends the workflow, unless the worker was stopped before it had written the output.
func over(ctx context.Context) error {
	if ctx.Err() != nil {
		return final(left)
	}
	return final(ended)
}

func final(kind string) error {
	return temporal.NewApplicationErrorWithOptions("the step is over: "+kind, kind,
		temporal.ApplicationErrorOptions{NonRetryable: true, Category: temporal.ApplicationErrorCategoryBenign})
}

// beating tells Temporal that the worker is alive for as long as it works. That is also how it hears that it is to stop.
func (f *Fleet) beating(ctx context.Context, work func(context.Context) error) error {
	f.active.Add(1)
	defer f.active.Add(-1)
	var beating sync.WaitGroup
	defer beating.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	beating.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(heartbeat):
				activity.RecordHeartbeat(ctx)
			}
		}
	})
	return work(ctx)
}
