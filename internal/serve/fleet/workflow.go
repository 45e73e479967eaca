package fleet

import (
	"errors"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/pagedrain/pagedrain/internal/run/engine"
)

// Running workflows are replayed against this file. A change to the order of its steps needs workflow.GetVersion.

const (
	runType, dueType = "pagedrain.run", "pagedrain.due"

	queueStep, openStep, drainStep, finishStep, cancelStep = "queue", "open", "drain", "finish", "cancel"

	heartbeat = 2 * time.Second
	silence   = 10 * time.Second // after which a worker is taken for dead

	// A list is six events or so. Temporal warns at 10,240 events, stops at 51,200, and allows 2,000 pending activities.
	listsAHistory = 500
)

// The ways in which a step can fail that trying it again would not mend.
const (
	ended  = "ended"  // the run is over
	reopen = "reopen" // the ticket no longer holds
	left   = "left"   // the worker is stopping
)

// A task is a run, and how far it has come.
type task struct {
	Site string
	engine.Ticket
	List     int // the next to be handed out
	Reopened int // how often
}

// runWorkflow opens a run, drains each list, and finishes it.
func runWorkflow(ctx workflow.Context, t task) error {
	err := t.advance(ctx)
	switch {
	case ctx.Err() != nil:
		lasting, _ := workflow.NewDisconnectedContext(ctx)
		if err := take(lasting, "", cancelStep, t, nil); err != nil && !failedAs(err, ended) {
			return err
		}
		return ctx.Err()
	case failedAs(err, ended):
		return nil
	case failedAs(err, reopen):
		t = task{Site: t.Site, Ticket: engine.Ticket{Run: t.Run}, Reopened: t.Reopened + 1}
		if err := workflow.Sleep(ctx, time.Second); err != nil {
			return runWorkflow(ctx, t)
		}
	case err != nil:
		return err
	}
	return workflow.NewContinueAsNewError(ctx, runType, t)
}

// advance does as much of the run as one history has room for. Unless more is left, it returns an error: at best, ended.
func (t *task) advance(ctx workflow.Context) (err error) {
	if t.Fence == 0 {
		if err := take(ctx, "", openStep, *t, &t.Ticket); err != nil {
			return err
		}
	}
	queue := listQueue
	if t.Browser {
		queue = browserQueue
	}
	draining := 0
	for last := min(t.Lists, t.List+listsAHistory); t.List < last; t.List++ {
		if stopped := workflow.Await(ctx, func() bool { return err != nil || draining == 0 || t.Keyed && draining < t.AtOnce }); stopped != nil || err != nil {
			return errors.Join(stopped, err)
		}
		draining++
		list := *t
		workflow.Go(ctx, func(ctx workflow.Context) {
			var lesson engine.Lesson
			if failure := take(ctx, queue, drainStep, list, &lesson); failure != nil {
				err = failure
			}
			t.Learn(lesson)
			draining--
		})
	}
	if stopped := workflow.Await(ctx, func() bool { return err != nil || draining == 0 }); stopped != nil || err != nil || t.List < t.Lists {
		return errors.Join(stopped, err)
	}
	if !t.Long {
		queue = ""
	}
	return take(ctx, queue, finishStep, *t, nil)
}

// take has a worker take a step. If that worker dies or stops, the step skips the backlog.
func take(ctx workflow.Context, queue, step string, input, result any) error {
	for {
		err := workflow.ExecuteActivity(workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
			TaskQueue: workflow.GetInfo(ctx).TaskQueueName + queue, StartToCloseTimeout: 30 * 24 * time.Hour, HeartbeatTimeout: silence,
			RetryPolicy: &temporal.RetryPolicy{MaximumInterval: 10 * time.Second, NonRetryableErrorTypes: []string{"TemporalTimeout:Heartbeat"}},
		}), step, input).Get(ctx, result)
		if !temporal.IsTimeoutError(err) && !failedAs(err, left) {
			return err
		}
		if queue != "" {
			queue = movedQueue
		}
	}
}

func failedAs(err error, kind string) bool {
	failure, is := errors.AsType[*temporal.ApplicationError](err)
	return is && failure.Type() == kind
}

// A firing is a time of a site's schedule.
type firing struct {
	Site string
	Due  time.Time
}

// dueWorkflow is what a schedule starts, as Temporal gives each of those an id of its own. It lasts until its run is
// queued, and the schedule skips the times in between: so what is missed is made up once.
func dueWorkflow(ctx workflow.Context, site string) error {
	due, scheduled := workflow.GetTypedSearchAttributes(ctx).GetTime(temporal.NewSearchAttributeKeyTime("TemporalScheduledStartTime"))
	if !scheduled {
		due = workflow.Now(ctx)
	}
	return take(ctx, "", queueStep, firing{site, due.Truncate(time.Second)}, nil)
}
