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
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/store/database"
	"github.com/pagedrain/pagedrain/queue"
)

const (
	// An activity that has failed so often, over about a minute and perhaps on several workers, ends its run.
	maxAttempts = 10
	// A run's signature may differ only because one worker is slow to load a changed profile. After this many
	// attempts, all workers are taken to have the new profile, and the run is opened again.
	staleProfileAttempts = 3
	// A run that has been opened again so often is given up, as its settings never hold still.
	maxReopens = 5
	// The pause before another attempt while the site has another run.
	busyRetryDelay = 3 * time.Second
)

// These errors have Temporal retry an activity.
var (
	errSeeLog   = errors.New("the worker's log says why")
	errSiteBusy = temporal.NewApplicationErrorWithOptions("the site has another run", "waiting",
		temporal.ApplicationErrorOptions{NextRetryDelay: busyRetryDelay, Category: temporal.ApplicationErrorCategoryBenign})
)

func (f *Fleet) open(ctx context.Context, state runState) (ticket engine.Ticket, _ error) {
	if state.Reopened > maxReopens {
		return ticket, f.abandon(ctx, state, hint.Wrap(errors.New("the run has had to begin anew again and again, as its profile or login file keeps changing"),
			"give all workers the same profiles, variables and flags, and do not rewrite a login file while its site is run"))
	}
	err := f.workOnRun(ctx, state, func(ctx context.Context, job engine.Job) (report *report.Report, err error) {
		if ticket, report, err = f.daemon.Engine.Open(ctx, job); err == nil {
			f.daemon.Log.Info("run started", "site", state.Site, "run", state.Run, "resumed", ticket.Resumed)
		}
		return report, err
	})
	return ticket, err
}

func (f *Fleet) drain(ctx context.Context, state runState) (drained engine.DrainResult, _ error) {
	err := f.workOnRun(ctx, state, func(ctx context.Context, job engine.Job) (report *report.Report, err error) {
		f.daemon.Log.Info("list taken", "site", state.Site, "run", state.Run, "number", state.List+1)
		drained, report, err = f.daemon.Engine.Drain(ctx, job, state.Ticket, state.List)
		return report, err
	})
	return drained, err
}

func (f *Fleet) finish(ctx context.Context, state runState) error {
	return f.workOnRun(ctx, state, func(ctx context.Context, job engine.Job) (*report.Report, error) {
		report, err := f.daemon.Engine.Finish(ctx, job, state.Ticket)
		return &report, err
	})
}

// cancel ends the run of a workflow that was cancelled in Temporal.
func (f *Fleet) cancel(ctx context.Context, state runState) error {
	return f.withHeartbeat(ctx, func(ctx context.Context) error { return f.abandon(ctx, state, engine.ErrCancelled) })
}

// workOnRun calls work, which returns a report if it has ended the run. Temporal gets only fixed error messages,
// because the real error may quote a site or a profile.
func (f *Fleet) workOnRun(ctx context.Context, state runState, work func(context.Context, engine.Job) (*report.Report, error)) error {
	return f.withHeartbeat(ctx, func(ctx context.Context) error {
		site, loaded := f.daemon.Profile(state.Site)
		var report *report.Report
		job, err := f.daemon.JobFor(site, state.Run)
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
			return endWorkflow(ctx)
		case ctx.Err() != nil:
			return steer(workerStopping)
		}
		return f.handleFailure(ctx, state, site, err)
	})
}

// handleFailure decides whether a failure ends the run, opens it again, or is retried.
func (f *Fleet) handleFailure(ctx context.Context, state runState, site profile.Profile, err error) error {
	run, findErr := f.daemon.Queue.Find(ctx, state.Run)
	attempt := activity.GetInfo(ctx).Attempt
	fenced := errors.Is(err, queue.ErrFenced)
	switch {
	case errors.Is(findErr, queue.ErrNoRun): // the database was replaced while Temporal kept the workflow
		return steer(runEnded)
	case run.State == queue.Ended:
		f.daemon.WriteOutput(ctx, site) // the worker that ended the run may have died before it wrote the output
		return endWorkflow(ctx)
	case errors.Is(err, queue.ErrBusy):
		return errSiteBusy
	// If the run's fence is unchanged, a worker that woke up late has taken only this list, and a retry gets it back.
	case fenced && run.Fence != state.Fence:
		return steer(ticketExpired)
	case errors.Is(err, queue.ErrOtherWork) && attempt > staleProfileAttempts:
		return steer(ticketExpired)
	case attempt >= maxAttempts && !database.IsTransient(err) && !fenced:
		return f.abandon(ctx, state, err)
	}
	f.daemon.Log.Warn("a step failed, and will be tried again", "site", state.Site, "run", state.Run, "error", site.Scrubber().Scrub(err.Error()), "hint", hint.Of(err))
	return errSeeLog
}

// abandon ends a run as failed.
func (f *Fleet) abandon(ctx context.Context, state runState, why error) error {
	site, _ := f.daemon.Profile(state.Site)
	site.Name = state.Site
	report, err := f.daemon.Engine.Abandon(ctx, site, state.Run, why)
	if err == nil {
		f.daemon.RunEnded(ctx, site, report)
	} else if !errors.Is(err, queue.ErrFenced) && !errors.Is(err, queue.ErrNoRun) {
		f.daemon.Log.Error("the run could not be ended, and will be tried again", "site", state.Site, "run", state.Run, "error", err)
		return errSeeLog
	}
	return steer(runEnded)
}

// queue queues a scheduled run, unless a run of the site has started since the due time or is already queued.
func (f *Fleet) queue(ctx context.Context, start scheduledStart) error {
	site, _ := f.daemon.Profile(start.Site)
	isRepeat := site.IsScheduled() && site.Times().Repeated(start.Due) // when the clocks go back, Temporal fires twice for one time of day
	if site.Paused || isRepeat {
		return nil
	}
	run, started, err := f.daemon.LatestRun(ctx, start.Site, start.Due)
	if started || run.State == queue.Queued {
		return nil
	}
	if err == nil {
		run, err = f.daemon.Queue.Request(ctx, start.Site, start.Due)
	}
	if errors.Is(err, queue.ErrBusy) {
		return errSiteBusy
	} else if err != nil {
		f.daemon.Log.Warn("a run could not be queued, and will be tried again", "site", start.Site, "error", err)
		return errSeeLog
	}
	f.Queued(ctx, run)
	return nil
}

// endWorkflow reports that the run is over. A worker that is stopping may not have written the output, so it hands
// the activity to another worker instead.
func endWorkflow(ctx context.Context) error {
	if ctx.Err() != nil {
		return steer(workerStopping)
	}
	return steer(runEnded)
}

// steer returns an error that Temporal passes to the workflow without a retry, and does not count as a fault.
func steer(errorType string) error {
	return temporal.NewApplicationErrorWithOptions("the step is over: "+errorType, errorType,
		temporal.ApplicationErrorOptions{NonRetryable: true, Category: temporal.ApplicationErrorCategoryBenign})
}

// withHeartbeat sends heartbeats while work runs. Temporal's answer to one is also how a cancellation arrives.
func (f *Fleet) withHeartbeat(ctx context.Context, work func(context.Context) error) error {
	f.active.Add(1)
	defer f.active.Add(-1)
	var heartbeats sync.WaitGroup
	defer heartbeats.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	heartbeats.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(heartbeatInterval):
				activity.RecordHeartbeat(ctx)
			}
		}
	})
	return work(ctx)
}
