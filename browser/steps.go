package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pagedrain/pagedrain/internal/system/keyboard"
	"github.com/pagedrain/pagedrain/netcapture"
)

// Action is what a [Step] does.
type Action string

// The actions.
const (
	Fill   Action = "fill"   // types Value into Target, in place of what it holds
	Select Action = "select" // chooses the option of Target whose value or label is Value
	Click  Action = "click"
	Press  Action = "press" // presses the key that Target names, such as Enter
	Wait   Action = "wait"  // waits until Target shows, or for as long as it says, such as 2s
)

// Step is one thing that a person does on the way to a list. Target is a CSS selector, unless the action says otherwise.
type Step struct {
	Action        Action
	Target, Value string
}

// StepError is returned by [Tab.Perform] for a step that cannot be taken. It does not hold the step's value.
type StepError struct {
	Number  int // from 1
	Action  Action
	Target  string
	Problem string
}

func (e *StepError) Error() string {
	return fmt.Sprintf("step %d (%s: %s) failed: %s", e.Number, e.Action, e.Target, e.Problem)
}

const (
	// elementTimeout is how long a step waits for its element, once the page's calls have ended.
	elementTimeout = 10 * time.Second
	// stepTimeout bounds a step on a page whose calls never end.
	stepTimeout = time.Minute
	// stepRetryInterval is the pause between two looks for a step's element.
	stepRetryInterval = 90 * time.Millisecond

	// stepGrace is how long a page gets to start a call after a step.
	stepGrace = 300 * time.Millisecond
	// lastStepGrace is longer, because the last step's calls are the list's, and a search box debounces its input.
	// It is repeated up to maxLastStepGrace while no call has come.
	lastStepGrace    = 600 * time.Millisecond
	maxLastStepGrace = 3 * time.Second
)

// Perform takes the steps, and waits after each until the page has reacted. pace, which may be nil, is called
// before each step that may make the page call its server.
//
// It returns the calls of the last step that caused any, and those that came later. Earlier calls are dropped,
// since they fed the list as it was before that step.
func (t *Tab) Perform(ctx context.Context, steps []Step, pace func(context.Context) error) (calls []netcapture.Call, err error) {
	if calls, err = t.settle(ctx, stepGrace); err != nil {
		return calls, err
	}
	for i, step := range steps {
		if step.Action != Wait && pace != nil {
			if err := pace(ctx); err != nil {
				return calls, err
			}
		}
		problem, err := t.performStep(ctx, step)
		if err != nil {
			return calls, err
		} else if problem != "" {
			return append(calls, t.recorder.Take()...), &StepError{i + 1, step.Action, step.Target, problem}
		}
		isLast := step.Action != Wait && !slices.ContainsFunc(steps[i+1:], func(later Step) bool { return later.Action != Wait })
		caused, err := t.settleAfterStep(ctx, isLast)
		if len(caused) > 0 && step.Action != Wait {
			calls = nil
		}
		calls = append(calls, caused...)
		if err != nil {
			return calls, err
		}
	}
	return calls, nil
}

func (t *Tab) settleAfterStep(ctx context.Context, isLast bool) (calls []netcapture.Call, err error) {
	if !isLast {
		return t.settle(ctx, stepGrace)
	}
	for waited := time.Duration(0); waited < maxLastStepGrace && len(calls) == 0 && err == nil; waited += lastStepGrace {
		calls, err = t.settle(ctx, lastStepGrace)
	}
	return calls, err
}

// performStep tries a step until it works or time runs out. It returns why the last try failed, or "".
func (t *Tab) performStep(ctx context.Context, step Step) (problem string, err error) {
	if step.Action == Press {
		return t.press(ctx, step.Target)
	}
	if length, err := time.ParseDuration(step.Target); err == nil && step.Action == Wait {
		for end := time.Now().Add(length); time.Now().Before(end) && err == nil; {
			err = t.wait(ctx, end)
		}
		return "", err
	}
	start := time.Now()
	for active := start; time.Since(active) < elementTimeout && time.Since(start) < stepTimeout; {
		if problem, err = t.tryStep(ctx, step); err != nil || problem == "" {
			return problem, err
		}
		if slices.ContainsFunc(t.recorder.Pending(), func(call netcapture.Call) bool { return call.Started.Before(start.Add(elementTimeout)) }) {
			active = time.Now()
		}
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case <-time.After(stepRetryInterval):
		}
	}
	return problem, nil
}

// tryStep takes a step in the first frame that has its element.
func (t *Tab) tryStep(ctx context.Context, step Step) (problem string, _ error) {
	_, consentErr := t.closeConsent(ctx)
	frames, err := t.frames(ctx)
	if err = errors.Join(consentErr, err); err != nil {
		return "", err
	}
	problem = "nothing on the page matches"
	for _, frame := range frames {
		switch result, err := run[string](ctx, t, frame, "takeStep", step.Action, step.Target, step.Value); {
		case err != nil && ctx.Err() == nil && !errors.Is(err, ErrLost):
			return err.Error(), nil // such as a selector that Chrome does not know
		case err != nil || result == "done":
			return "", err
		case result == "type" && step.Value == "":
			return t.press(ctx, "Delete")
		case result == "type":
			return "", t.call(ctx, "Input.insertText", map[string]any{"text": step.Value}, nil)
		case result != "":
			problem = result
		}
	}
	return problem, nil
}

func (t *Tab) press(ctx context.Context, name string) (problem string, _ error) {
	key, known := keyboard.Keys[name]
	if !known {
		return "there is no such key, only " + strings.Join(keyboard.Names(), ", "), nil
	}
	for _, stroke := range []string{"keyDown", "keyUp"} {
		event := map[string]any{"type": stroke, "key": strings.Replace(name, "Space", " ", 1), "code": name, "windowsVirtualKeyCode": key.Code, "text": key.Text}
		if err := t.call(ctx, "Input.dispatchKeyEvent", event, nil); err != nil {
			return "", err
		}
	}
	return "", nil
}

// settle gives the page grace to start calls, and waits for them and for those that their answers lead to. It returns them.
func (t *Tab) settle(ctx context.Context, grace time.Duration) (calls []netcapture.Call, _ error) {
	start := time.Now()
	quietAt, answered := start.Add(grace), map[string]bool{}
	for time.Since(start) < settleTimeout {
		// The page is asked first, because it may start a call while it keeps us waiting for its answer.
		frames, err := t.frames(ctx)
		loaded := false
		if err == nil && len(frames) > 0 {
			loaded, err = run[bool](ctx, t, frames[0], "hasLoaded")
		}
		// A call to an endpoint that has already answered is polling, and one that was open well before the step
		// is long polling. Neither is waited for.
		pending := slices.ContainsFunc(t.openCalls(), func(call netcapture.Call) bool {
			return call.Started.After(start.Add(-stepGrace)) && !answered[endpointOf(call)]
		})
		for _, call := range t.recorder.Take() {
			pending = pending || !answered[endpointOf(call)]
			calls, answered[endpointOf(call)] = append(calls, call), true
		}
		if drawn := time.Now().Add(drawTime); (pending || !loaded) && drawn.After(quietAt) {
			quietAt = drawn
		}
		if err != nil || time.Now().After(quietAt) {
			return calls, err
		}
		if err := t.wait(ctx, quietAt); err != nil {
			return calls, err
		}
	}
	return calls, nil
}
