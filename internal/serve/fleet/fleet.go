// Package fleet spreads a daemon's runs over several workers with Temporal, which holds the schedules, hands out the
// lists and notices dead workers. Start with [Dial] and [New]. workflow.go has the course of a run, and
// activities.go has the work that each step of it does.
//
// Only site names and numbers travel through Temporal. Records, positions and reasons stay in the database, whose
// fencing tokens refuse the writes of a worker that Temporal has given up on.
package fleet

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/pagedrain/pagedrain/internal/serve/daemon"
)

// Fleet is one worker's part in a fleet. It is a [daemon.Runner].
type Fleet struct {
	daemon *daemon.Daemon
	client client.Client
	name   string
	active atomic.Int32 // activities in progress
}

// New returns a daemon's runner. The workers that share a name are one fleet, and must share a database.
func New(d *daemon.Daemon, temporal client.Client, name string) *Fleet {
	return &Fleet{daemon: d, client: temporal, name: name}
}

// A task queue is named by the fleet's name and one of these suffixes. Lists have queues of their own, so that a
// backlog of lists does not hold up the short activities.
const (
	controlQueue  = ""         // workflows and short activities
	listQueue     = "-lists"   // lists that are read without Chrome
	browserQueue  = "-browser" // lists that are likely to need Chrome
	takeoverQueue = "-moved"   // lists whose worker has gone, and which have already waited their turn
)

const (
	workerStopTimeout = 5 * time.Second // for the activities in progress to hand themselves over
	syncInterval      = time.Second     // between comparisons of the profiles and the queued runs with Temporal
	timetableInterval = 5 * time.Second // between checks for missed runs
	idleRunLifetime   = time.Minute     // a worker keeps a run's connections for so long after its last list
)

// Work takes tasks until ctx ends.
func (f *Fleet) Work(ctx context.Context) error {
	ctx, stop := context.WithCancelCause(ctx)
	var working sync.WaitGroup
	defer working.Wait()
	defer stop(nil)
	for queue, slots := range map[string]int{
		controlQueue: f.daemon.MaxRuns, listQueue: f.daemon.MaxRuns, takeoverQueue: f.daemon.MaxRuns, browserQueue: f.daemon.MaxBrowsers,
	} {
		w := worker.New(f.client, f.name+queue, worker.Options{
			MaxConcurrentActivityExecutionSize: slots, DisableWorkflowWorker: queue != controlQueue, MaxHeartbeatThrottleInterval: heartbeatInterval,
			BackgroundActivityContext: ctx, WorkerStopTimeout: workerStopTimeout, OnFatalError: func(err error) { stop(fatalError{err}) },
		})
		if queue == controlQueue {
			registerWorkflows(w)
		}
		for name, function := range map[string]any{
			queueActivity: f.queue, openActivity: f.open, drainActivity: f.drain, finishActivity: f.finish, cancelActivity: f.cancel,
		} {
			w.RegisterActivityWithOptions(function, activity.RegisterOptions{Name: name})
		}
		if err := w.Start(); err != nil {
			return err
		}
		working.Go(func() { <-ctx.Done(); w.Stop() })
	}
	schedules, starter := &scheduleSyncer{Fleet: f, notes: map[string]string{}}, &runStarter{Fleet: f}
	working.Go(func() { f.daemon.Repeat(ctx, "keeping Temporal's schedules", syncInterval, nil, schedules.sync) })
	working.Go(func() { f.daemon.Repeat(ctx, "handing runs to Temporal", syncInterval, nil, starter.startMissing) })
	f.daemon.Repeat(ctx, "watching the timetable", timetableInterval, nil, func(ctx context.Context) error {
		f.daemon.Engine.CloseIdleRuns(idleRunLifetime)
		return f.daemon.RunScheduler(ctx, nil)
	})
	failure, _ := errors.AsType[fatalError](context.Cause(ctx))
	return failure.error
}

func registerWorkflows(registry interface {
	RegisterWorkflowWithOptions(any, workflow.RegisterOptions)
}) {
	registry.RegisterWorkflowWithOptions(runWorkflow, workflow.RegisterOptions{Name: runWorkflowType})
	registry.RegisterWorkflowWithOptions(dueWorkflow, workflow.RegisterOptions{Name: dueWorkflowType})
}

// A fatalError is an error with which Temporal has turned a worker away for good.
type fatalError struct{ error }

// CurrentRun is always 0, because no single worker owns a run.
func (f *Fleet) CurrentRun(string) int64 { return 0 }

// Active is how many activities this worker has in progress.
func (f *Fleet) Active() int { return int(f.active.Load()) }
