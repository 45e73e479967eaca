package fleet

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/workflow"

	"github.com/pagedrain/pagedrain/internal/run/engine"
)

// A rig runs the workflows in the SDK's test environment, with activities that only note their calls.
type rig struct {
	*testsuite.TestWorkflowEnvironment
	ticket  engine.Ticket                              // what the open activity returns
	onDrain func(runState) (engine.DrainResult, error) // may be nil

	mu    sync.Mutex
	calls []string // such as "drain 0 on fleet-lists"
}

func newRig(ticket engine.Ticket) *rig {
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(noLog)
	ticket.Run, ticket.Fence = 7, 1
	r := &rig{TestWorkflowEnvironment: suite.NewTestWorkflowEnvironment(), ticket: ticket}
	r.SetTestTimeout(time.Minute)
	r.SetStartWorkflowOptions(client.StartWorkflowOptions{TaskQueue: "fleet"})
	registerWorkflows(r)
	for name, function := range map[string]any{
		openActivity: func(ctx context.Context, _ runState) (engine.Ticket, error) {
			r.note(ctx, "open")
			return r.ticket, nil
		},
		drainActivity: func(ctx context.Context, state runState) (engine.DrainResult, error) {
			r.note(ctx, fmt.Sprint("drain ", state.List))
			if r.onDrain == nil {
				return engine.DrainResult{}, nil
			}
			return r.onDrain(state)
		},
		finishActivity: func(ctx context.Context, _ runState) error { r.note(ctx, "finish"); return steer(runEnded) },
		cancelActivity: func(ctx context.Context, _ runState) error { r.note(ctx, "cancel"); return steer(runEnded) },
		queueActivity: func(ctx context.Context, start scheduledStart) error {
			r.note(ctx, "queue "+start.Site+" "+start.Due.UTC().Format(time.RFC3339Nano))
			return nil
		},
	} {
		r.RegisterActivityWithOptions(function, activity.RegisterOptions{Name: name})
	}
	return r
}

func (r *rig) note(ctx context.Context, call string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.calls = append(r.calls, call+" on "+activity.GetInfo(ctx).TaskQueue)
}

func (r *rig) run() error {
	r.ExecuteWorkflow(runWorkflowType, runState{Site: "shop", Ticket: engine.Ticket{Run: 7}})
	return r.GetWorkflowError()
}

func (r *rig) wantCalls(t *testing.T, want string) {
	t.Helper()
	if got := strings.Join(r.calls, ", "); got != want {
		t.Errorf("the activities were\n%s, want\n%s", got, want)
	}
}

// nextInput returns the input of the history in which a workflow goes on.
func nextInput(t *testing.T, err error) (state runState) {
	t.Helper()
	next, ok := errors.AsType[*workflow.ContinueAsNewError](err)
	if !ok {
		t.Fatalf("the workflow ended with %v, and does not go on", err)
	}
	if err := converter.GetDefaultDataConverter().FromPayloads(next.Input, &state); err != nil {
		t.Fatal(err)
	}
	return state
}

func TestActivitiesGoToTheirQueues(t *testing.T) {
	for want, ticket := range map[string]engine.Ticket{
		"open on fleet, drain 0 on fleet-lists, drain 1 on fleet-lists, finish on fleet": {Lists: 2, Concurrency: 1},
		"open on fleet, drain 0 on fleet-browser, finish on fleet-browser":               {Lists: 1, Concurrency: 1, Browser: true, SlowFinish: true},
		"open on fleet, finish on fleet-lists":                                           {SlowFinish: true},
	} {
		r := newRig(ticket)
		if err := r.run(); err != nil {
			t.Error(err)
		}
		r.wantCalls(t, want)
	}
}

func TestListsGoOneAtATimeUntilTheSiteHasItsKeys(t *testing.T) {
	r := newRig(engine.Ticket{Lists: 4, Concurrency: 2})
	keyed, together := make([]bool, 4), make(chan struct{})
	r.onDrain = func(state runState) (engine.DrainResult, error) {
		keyed[state.List] = state.HasKeys
		switch state.List { // neither of the last two lists ends unless both are under way
		case 2:
			together <- struct{}{}
		case 3:
			<-together
		}
		return engine.DrainResult{HasKeys: state.List == 1}, nil
	}
	if err := r.run(); err != nil || !slices.Equal(keyed, []bool{false, false, true, true}) {
		t.Errorf("the lists were told of keys: %v (%v)", keyed, err)
	}
}

func TestAStoppingWorkersListSkipsTheBacklog(t *testing.T) {
	r := newRig(engine.Ticket{Lists: 1, Concurrency: 1})
	failure := steer(workerStopping)
	r.onDrain = func(runState) (_ engine.DrainResult, err error) {
		err, failure = failure, nil
		return engine.DrainResult{}, err
	}
	if err := r.run(); err != nil {
		t.Error(err)
	}
	r.wantCalls(t, "open on fleet, drain 0 on fleet-lists, drain 0 on fleet-moved, finish on fleet")
}

func TestAListThatEndsTheRunIsTheLast(t *testing.T) {
	r := newRig(engine.Ticket{Lists: 3, Concurrency: 1})
	r.onDrain = func(runState) (engine.DrainResult, error) { return engine.DrainResult{}, steer(runEnded) }
	if err := r.run(); err != nil {
		t.Error(err)
	}
	r.wantCalls(t, "open on fleet, drain 0 on fleet-lists")
}

func TestAnExpiredTicketOpensTheRunAgain(t *testing.T) {
	r := newRig(engine.Ticket{Lists: 3, Concurrency: 1})
	r.onDrain = func(runState) (engine.DrainResult, error) { return engine.DrainResult{}, steer(ticketExpired) }
	if got, want := nextInput(t, r.run()), (runState{Site: "shop", Ticket: engine.Ticket{Run: 7}, Reopened: 1}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestACancelledWorkflowEndsItsRun(t *testing.T) {
	r := newRig(engine.Ticket{Lists: 1, Concurrency: 1})
	r.onDrain = func(runState) (engine.DrainResult, error) { return engine.DrainResult{}, steer(ticketExpired) }
	r.SetOnTimerScheduledListener(func(string, time.Duration) { r.CancelWorkflow() })
	if err := r.run(); !temporal.IsCanceledError(err) || !slices.Contains(r.calls, "cancel on fleet") {
		t.Errorf("the workflow ended with %v after %q", err, r.calls)
	}
}

func TestManyListsGoOnInANewHistory(t *testing.T) {
	first := newRig(engine.Ticket{Lists: maxListsPerHistory + 1, Concurrency: 8, HasKeys: true})
	state := nextInput(t, first.run())
	if len(first.calls) != 1+maxListsPerHistory {
		t.Errorf("the first history has %d activities", len(first.calls))
	}
	second := newRig(engine.Ticket{})
	second.ExecuteWorkflow(runWorkflowType, state)
	second.wantCalls(t, "drain 500 on fleet-lists, finish on fleet")
}

func TestAScheduledStartIsDueAtItsScheduledTime(t *testing.T) {
	r := newRig(engine.Ticket{})
	due := time.Date(2026, time.July, 1, 3, 0, 0, 0, time.UTC)
	r.SetStartTime(due.Add(time.Hour))
	scheduledAt := temporal.NewSearchAttributeKeyTime("TemporalScheduledStartTime").ValueSet(due)
	if err := r.SetTypedSearchAttributesOnStart(temporal.NewSearchAttributes(scheduledAt)); err != nil {
		t.Fatal(err)
	}
	r.ExecuteWorkflow(dueWorkflowType, "shop")
	r.wantCalls(t, "queue shop 2026-07-01T03:00:00Z on fleet")
}
