// Package fleet makes a daemon's runs on Temporal, which holds the schedules, hands out the lists and notices dead
// workers. Start with [Dial] and [New]; workflow.go has the course of a run.
//
// Only names of sites and numbers travel through Temporal. Records, positions and reasons stay in the database,
// whose fences stop a worker that Temporal has given up.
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
	active atomic.Int32
}

// New returns a daemon's runner. The workers that share a name are one fleet, and must share a database.
func New(d *daemon.Daemon, temporal client.Client, name string) *Fleet {
	return &Fleet{daemon: d, client: temporal, name: name}
}

// The task queues, after the fleet's name. Lists have their own, so that no backlog of them holds up the short steps.
const (
	listQueue    = "-lists"
	browserQueue = "-browser"
	movedQueue   = "-moved" // for those whose worker has gone: they have had their wait
)

// Work takes tasks until ctx ends.
func (f *Fleet) Work(ctx context.Context) error {
	ctx, stop := context.WithCancelCause(ctx)
	var working sync.WaitGroup
	defer working.Wait()
	defer stop(nil)
	for queue, slots := range map[string]int{"": f.daemon.MaxRuns, listQueue: f.daemon.MaxRuns, movedQueue: f.daemon.MaxRuns, browserQueue: f.daemon.MaxBrowsers} {
		w := worker.New(f.client, f.name+queue, worker.Options{
			MaxConcurrentActivityExecutionSize: slots, DisableWorkflowWorker: queue != "", MaxHeartbeatThrottleInterval: heartbeat,
			BackgroundActivityContext: ctx, WorkerStopTimeout: 5 * time.Second, OnFatalError: func(err error) { stop(fatal{err}) },
		})
		if queue == "" {
			w.RegisterWorkflowWithOptions(runWorkflow, workflow.RegisterOptions{Name: runType})
			w.RegisterWorkflowWithOptions(dueWorkflow, workflow.RegisterOptions{Name: dueType})
		}
		for name, does := range map[string]any{queueStep: f.queue, openStep: f.open, drainStep: f.drain, finishStep: f.finish, cancelStep: f.cancel} {
			w.RegisterActivityWithOptions(does, activity.RegisterOptions{Name: name})
		}
		if err := w.Start(); err != nil {
			return err
		}
		working.Go(func() { <-ctx.Done(); w.Stop() })
	}
	schedules, starts := &schedules{Fleet: f, kept: map[string]string{}}, &starts{Fleet: f}
	working.Go(func() { f.daemon.Repeat(ctx, "keeping Temporal's schedules", time.Second, nil, schedules.keep) })
	working.Go(func() { f.daemon.Repeat(ctx, "handing runs to Temporal", time.Second, nil, starts.catchUp) })
	f.daemon.Repeat(ctx, "watching the timetable", 5*time.Second, nil, func(ctx context.Context) error {
		f.daemon.Engine.Forget(time.Minute)
		return f.daemon.RunScheduler(ctx, nil)
	})
	failure, _ := errors.AsType[fatal](context.Cause(ctx))
	return failure.error
}

// A fatal error is one with which Temporal has turned a worker away for good.
type fatal struct{ error }

// CurrentRun is 0: a run is no one worker's.
func (f *Fleet) CurrentRun(string) int64 { return 0 }

// Active is how many steps this worker is taking.
func (f *Fleet) Active() int { return int(f.active.Load()) }
