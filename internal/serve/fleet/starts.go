package fleet

import (
	"context"
	"time"

	"go.temporal.io/sdk/client"

	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/queue"
)

const callTimeout = 5 * time.Second

// start starts a run's workflow. If the site has one already, nothing happens.
func (f *Fleet) start(ctx context.Context, run queue.Summary) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	_, err := f.client.ExecuteWorkflow(ctx, client.StartWorkflowOptions{ID: f.workflowID(run.Site), TaskQueue: f.name, Memo: map[string]any{"run": run.ID}},
		runType, task{Site: run.Site, Ticket: engine.Ticket{Run: run.ID}})
	return err
}

// Queued hands a run to Temporal. If that fails, the run is in the database, where any worker will find it.
func (f *Fleet) Queued(ctx context.Context, run queue.Summary) {
	if err := f.start(ctx, run); err != nil {
		f.daemon.Log.Warn("the run waits for Temporal", "site", run.Site, "run", run.ID, "error", err)
	}
}

// Cancelled cancels the workflow of a run that has been ended. If that fails, its next step finds out.
func (f *Fleet) Cancelled(ctx context.Context, run queue.Summary) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	current, err := f.client.DescribeWorkflow(ctx, f.workflowID(run.Site), "")
	var id int64
	if err == nil && current.GetMemoValue("run", &id) == nil && id == run.ID {
		_ = f.client.CancelWorkflow(ctx, f.workflowID(run.Site), current.WorkflowExecution.RunID)
	}
}

// starts finds the runs that have no workflow: one that was queued while Temporal was away or the site's last workflow
// was ending, and one that a pagedrain run has left. Most that nobody holds only wait their turn, so it asks ever less often.
type starts struct {
	*Fleet
	waiting map[int64]patience
}

type patience struct {
	until time.Time
	pause time.Duration
}

func (s *starts) catchUp(ctx context.Context) error {
	const longestPause, mostAtOnce = 10 * time.Minute, 20
	runs, err := s.daemon.Queue.Unended(ctx)
	if err != nil {
		return err
	}
	waiting, asked := map[int64]patience{}, 0
	for _, run := range runs {
		if _, loaded := s.daemon.Profile(run.Site); !loaded || run.State == queue.Running {
			continue
		}
		p, known := s.waiting[run.ID]
		if !known {
			p = patience{time.Now().Add(time.Second), time.Second}
		} else if time.Now().After(p.until) && asked < mostAtOnce && err == nil {
			asked++
			if err = s.start(ctx, run); err == nil {
				p = patience{time.Now().Add(p.pause), min(2*p.pause, longestPause)}
			}
		}
		waiting[run.ID] = p
	}
	s.waiting = waiting
	return err
}
