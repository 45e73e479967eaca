package fleet

import (
	"context"
	"time"

	"go.temporal.io/sdk/client"

	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/queue"
)

// callTimeout bounds one call to Temporal.
const callTimeout = 5 * time.Second

// start starts a run's workflow. If the site has one already, nothing happens.
func (f *Fleet) start(ctx context.Context, run queue.Summary) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	options := client.StartWorkflowOptions{ID: f.workflowID(run.Site), TaskQueue: f.name, Memo: map[string]any{"run": run.ID}}
	_, err := f.client.ExecuteWorkflow(ctx, options, runWorkflowType, runState{Site: run.Site, Ticket: engine.Ticket{Run: run.ID}})
	return err
}

// Queued hands a run to Temporal. If that fails, the run stays queued in the database for a [runStarter].
func (f *Fleet) Queued(ctx context.Context, run queue.Summary) {
	if err := f.start(ctx, run); err != nil {
		f.daemon.Log.Warn("the run waits for Temporal", "site", run.Site, "run", run.ID, "error", err)
	}
}

// Cancelled cancels the workflow of a run that has been ended. If that fails, the workflow's next activity finds
// the run ended. The memo is checked because the site's workflow may already belong to a later run.
func (f *Fleet) Cancelled(ctx context.Context, run queue.Summary) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	current, err := f.client.DescribeWorkflow(ctx, f.workflowID(run.Site), "")
	var id int64
	if err == nil && current.GetMemoValue("run", &id) == nil && id == run.ID {
		_ = f.client.CancelWorkflow(ctx, f.workflowID(run.Site), current.WorkflowExecution.RunID)
	}
}

// A runStarter starts the workflows that are missing. A run has none if it was queued while Temporal was down or the
// site's last workflow was ending, or if an interrupted "pagedrain run" command has left it.
//
// The database cannot tell such a run from one whose workflow only waits for a free worker, which is the usual case.
// Starting a workflow twice does no harm, so each run is tried with exponential backoff.
type runStarter struct {
	*Fleet
	backoffs map[int64]backoff // by run
}

type backoff struct {
	until time.Time
	pause time.Duration // after the next attempt
}

const (
	firstStartPause   = time.Second // gives whoever queued the run the time to start its workflow
	maxStartPause     = 10 * time.Minute
	maxStartsPerRound = 20 // keeps a large backlog from flooding Temporal
)

func (s *runStarter) startMissing(ctx context.Context) error {
	runs, err := s.daemon.Queue.Unended(ctx)
	if err != nil {
		return err
	}
	backoffs, attempts := map[int64]backoff{}, 0
	for _, run := range runs {
		if _, loaded := s.daemon.Profile(run.Site); !loaded || run.State == queue.Running {
			continue
		}
		wait, known := s.backoffs[run.ID]
		mayAttempt := attempts < maxStartsPerRound && err == nil
		if !known {
			wait = backoff{time.Now().Add(firstStartPause), firstStartPause}
		} else if mayAttempt && time.Now().After(wait.until) {
			attempts++
			if err = s.start(ctx, run); err == nil {
				wait = backoff{time.Now().Add(wait.pause), min(2*wait.pause, maxStartPause)}
			}
		}
		backoffs[run.ID] = wait
	}
	s.backoffs = backoffs
	return err
}
