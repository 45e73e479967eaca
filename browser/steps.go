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
	stepPatience = 10 * time.Second // for an element, once the page has stopped calling
	longestStep  = time.Minute
	// How long a page gets to start a call. After the last step it is longer, and longer still if none has come:
	// a search box waits for more keys.
	reaction, lastReaction, slowestReaction = 300 * time.Millisecond, 600 * time.Millisecond, 3 * time.Second
)

// Perform takes the steps, and waits after each until the page has taken it in. pace, which may be nil, is called
// before each that may make the page call its server.
//
// It returns the calls from the last step on that caused any: those before it were about another list.
func (t *Tab) Perform(ctx context.Context, steps []Step, pace func(context.Context) error) (calls []netcapture.Call, err error) {
	if calls, err = t.settle(ctx, reaction); err != nil {
		return calls, err
	}
	for i, step := range steps {
		if step.Action != Wait && pace != nil {
			if err := pace(ctx); err != nil {
				return calls, err
			}
		}
		problem, err := t.take(ctx, step)
		if err != nil {
			return calls, err
		} else if problem != "" {
			return append(calls, t.recorder.Take()...), &StepError{i + 1, step.Action, step.Target, problem}
		}
		grace := reaction
		if step.Action != Wait && !slices.ContainsFunc(steps[i+1:], func(later Step) bool { return later.Action != Wait }) {
			grace = lastReaction
		}
		caused, err := t.settle(ctx, grace)
		for waited := grace; grace == lastReaction && len(caused) == 0 && err == nil && waited < slowestReaction; waited += grace {
			caused, err = t.settle(ctx, grace)
		}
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

// take takes a step as soon as it can be. It returns what has stood in its way to the end, or "".
func (t *Tab) take(ctx context.Context, step Step) (problem string, err error) {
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
	for active := start; time.Since(active) < stepPatience && time.Since(start) < longestStep; {
		if problem, err = t.try(ctx, step); err != nil || problem == "" {
			return problem, err
		}
		if slices.ContainsFunc(t.recorder.Pending(), func(call netcapture.Call) bool { return call.Started.Before(start.Add(stepPatience)) }) {
			active = time.Now()
		}
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case <-time.After(3 * betweenLooks):
		}
	}
	return problem, nil
}

// try takes a step in the first frame that has its element.
func (t *Tab) try(ctx context.Context, step Step) (problem string, _ error) {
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

// settle waits for the calls that start within grace, and for those that their answers lead to. It returns them.
func (t *Tab) settle(ctx context.Context, grace time.Duration) (calls []netcapture.Call, _ error) {
	start := time.Now()
	quiet, ended := start.Add(grace), map[string]bool{}
	for time.Since(start) < longestStart {
		// One that comes again is polling, and one that has long been open is waiting for news.
		pending := slices.ContainsFunc(t.recorder.Pending(), func(call netcapture.Call) bool {
			return call.Started.Before(quiet) && call.Started.After(start.Add(-reaction)) && !ended[endpoint(call)]
		})
		for _, call := range t.recorder.Take() {
			pending = pending || !ended[endpoint(call)]
			calls, ended[endpoint(call)] = append(calls, call), true
		}
		frames, err := t.frames(ctx)
		loaded := false
		if err == nil && len(frames) > 0 {
			loaded, err = run[bool](ctx, t, frames[0], "hasLoaded")
		}
		if drawn := time.Now().Add(drawTime); (pending || !loaded) && drawn.After(quiet) {
			quiet = drawn
		}
		if err != nil || time.Now().After(quiet) {
			return calls, err
		}
		if err := t.wait(ctx, quiet); err != nil {
			return calls, err
		}
	}
	return calls, nil
}
