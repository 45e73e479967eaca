package fleet

import (
	"errors"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/pagedrain/pagedrain/internal/run/engine"
)

// Temporal replays running workflows against this file, also those that an earlier release started. The quoted
// names and the JSON tags must not change, and a change to the order of activities needs workflow.GetVersion.

// The names under which the workflows and their activities are registered.
const (
	runWorkflowType = "pagedrain.run"
	dueWorkflowType = "pagedrain.due"

	queueActivity  = "queue"
	openActivity   = "open"
	drainActivity  = "drain"
	finishActivity = "finish"
	cancelActivity = "cancel"
)

// The types of the errors with which an activity steers its workflow. Temporal does not retry them.
const (
	runEnded       = "ended"  // the run is over, with whatever verdict
	ticketExpired  = "reopen" // the run must be opened again
	workerStopping = "left"   // another worker must take the activity over
)

const (
	heartbeatInterval = 2 * time.Second
	heartbeatTimeout  = 10 * time.Second    // a worker that is silent for so long is taken for dead
	activityTimeout   = 30 * 24 * time.Hour // Temporal requires a limit, but a list may take any time
	maxRetryInterval  = 10 * time.Second
	reopenPause       = time.Second // lets the workers load the same version of a changed profile

	// A list adds about six events. Temporal warns at 10,240 events, stops at 51,200, and allows 2,000 pending activities.
	maxListsPerHistory = 500
)

// A runState says how far a run has come. It is the input of the run's workflow and of its activities.
type runState struct {
	Site string `json:"Site"`
	engine.Ticket
	List     int `json:"List"`     // the next list to hand out; for the drain activity, the list to read
	Reopened int `json:"Reopened"` // how often the run has been opened again
}

// runWorkflow opens a run, drains each list, and finishes the run.
func runWorkflow(ctx workflow.Context, state runState) error {
	err := state.advance(ctx)
	switch {
	case ctx.Err() != nil:
		cleanup, _ := workflow.NewDisconnectedContext(ctx)
		if err := execute(cleanup, controlQueue, cancelActivity, state, nil); err != nil && !failedAs(err, runEnded) {
			return err
		}
		return ctx.Err()
	case failedAs(err, runEnded):
		return nil
	case failedAs(err, ticketExpired):
		state = runState{Site: state.Site, Ticket: engine.Ticket{Run: state.Run}, Reopened: state.Reopened + 1}
		if cancelled := workflow.Sleep(ctx, reopenPause); cancelled != nil {
			return runWorkflow(ctx, state) // ctx has ended, so this only cancels the run
		}
	case err != nil:
		return err
	}
	return workflow.NewContinueAsNewError(ctx, runWorkflowType, state)
}

// advance does as much of the run as fits into one history. It returns nil only if lists are left for the next
// history: a run that is over comes back as an error of the type runEnded.
func (s *runState) advance(ctx workflow.Context) error {
	if isOpen := s.Fence != 0; !isOpen {
		if err := execute(ctx, controlQueue, openActivity, *s, &s.Ticket); err != nil {
			return err
		}
	}
	queue := listQueue
	if s.Browser {
		queue = browserQueue
	}
	if err := s.drainLists(ctx, queue); err != nil || s.List < s.Lists {
		return err
	}
	if !s.SlowFinish {
		queue = controlQueue
	}
	return execute(ctx, queue, finishActivity, *s, nil)
}

// drainLists hands out the lists that fit into this history, and waits for them or for the first failure.
func (s *runState) drainLists(ctx workflow.Context, queue string) error {
	var failure error
	draining := 0
	waitUntil := func(condition func() bool) error {
		cancelled := workflow.Await(ctx, func() bool { return failure != nil || condition() })
		return errors.Join(cancelled, failure)
	}
	// Lists go one at a time until the site has its keys, because two at once might choose different ones.
	hasRoom := func() bool { return draining == 0 || s.HasKeys && draining < s.Concurrency }

	for end := min(s.Lists, s.List+maxListsPerHistory); s.List < end; s.List++ {
		if err := waitUntil(hasRoom); err != nil {
			return err
		}
		draining++
		input := *s
		workflow.Go(ctx, func(ctx workflow.Context) {
			var drained engine.DrainResult
			if err := execute(ctx, queue, drainActivity, input, &drained); err != nil {
				failure = err
			}
			s.Update(drained)
			draining--
		})
	}
	return waitUntil(func() bool { return draining == 0 })
}

// execute runs an activity to its end. If the worker dies or stops, the activity goes to another worker by way of
// the takeover queue, so that it does not wait behind the backlog a second time.
func execute(ctx workflow.Context, queue, activity string, input, result any) error {
	for {
		options := workflow.ActivityOptions{
			TaskQueue:           workflow.GetInfo(ctx).TaskQueueName + queue,
			StartToCloseTimeout: activityTimeout,
			HeartbeatTimeout:    heartbeatTimeout,
			// Temporal's own retry after a missed heartbeat would use the same queue.
			RetryPolicy: &temporal.RetryPolicy{MaximumInterval: maxRetryInterval, NonRetryableErrorTypes: []string{"TemporalTimeout:Heartbeat"}},
		}
		err := workflow.ExecuteActivity(workflow.WithActivityOptions(ctx, options), activity, input).Get(ctx, result)
		if workerGone := temporal.IsTimeoutError(err) || failedAs(err, workerStopping); !workerGone {
			return err
		}
		if queue != controlQueue {
			queue = takeoverQueue
		}
	}
}

func failedAs(err error, errorType string) bool {
	failure, ok := errors.AsType[*temporal.ApplicationError](err)
	return ok && failure.Type() == errorType
}

// A scheduledStart is a time at which a site's schedule asks for a run.
type scheduledStart struct {
	Site string    `json:"Site"`
	Due  time.Time `json:"Due"`
}

// dueWorkflow queues a scheduled run. A schedule cannot start runWorkflow itself: Temporal gives each scheduled
// workflow a new id, and only a fixed id keeps a site to one run at a time.
//
// The schedule skips its times while this workflow waits for the site to be free, so missed times add up to one run.
func dueWorkflow(ctx workflow.Context, site string) error {
	due, scheduled := workflow.GetTypedSearchAttributes(ctx).GetTime(temporal.NewSearchAttributeKeyTime("TemporalScheduledStartTime"))
	if !scheduled {
		due = workflow.Now(ctx)
	}
	return execute(ctx, controlQueue, queueActivity, scheduledStart{site, due.Truncate(time.Second)}, nil)
}
