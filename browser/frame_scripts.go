package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/pagedrain/pagedrain/netcapture"
)

// Frame is one document of a tab, as the page's own scripts see it. It is of no use once its frame has navigated.
type Frame struct {
	tab      *Tab
	session  *chromedp.Target
	document runtime.RemoteObjectID
}

// Frames returns the tab's frames, the main one first. Unlike [Tab.Pages], it includes hidden ones.
func (t *Tab) Frames(ctx context.Context) ([]Frame, error) {
	ids, err := t.frames(ctx)
	if err != nil {
		return nil, err
	}
	var frames []Frame
	for _, id := range ids {
		frame, err := t.frameOf(ctx, id)
		if isCommandError(err) {
			continue // the frame is gone, or between documents
		}
		if err != nil {
			return nil, err
		}
		frames = append(frames, frame)
	}
	return frames, nil
}

// frameOf finds a frame's document in the page's own world. No command names that world, but a node that is found
// in our isolated world is resolved in the page's by default.
func (t *Tab) frameOf(ctx context.Context, id cdp.FrameID) (Frame, error) {
	session := cmp.Or(t.sessions[id], t.target)
	world, err := sendTo(ctx, t, session, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: id, WorldName: worldName})
	if err != nil {
		return Frame{}, err
	}
	isolated, err := sendTo(ctx, t, session, runtime.Evaluate, runtime.EvaluateParams{Expression: "document", ContextID: world.ExecutionContextID})
	if err != nil {
		return Frame{}, err
	}
	described, err := sendTo(ctx, t, session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: isolated.Result.ObjectID})
	if err != nil {
		return Frame{}, err
	}
	resolved, err := sendTo(ctx, t, session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: described.Node.BackendNodeID})
	if err != nil {
		return Frame{}, err
	}
	return Frame{t, session, resolved.Object.ObjectID}, nil
}

// pageScriptTimeout is long, because a function in the page may wait for the site's answer to a call.
const pageScriptTimeout = 3 * time.Minute

// Run calls a JavaScript function among the page's own scripts, and waits for its promise if it returns one.
// The argument and the result are passed as JSON.
func (f Frame) Run(ctx context.Context, function string, argument, result any) error {
	encoded, err := json.Marshal(argument)
	if err != nil {
		return err
	}
	var called runtime.CallFunctionOnResult
	err = f.tab.command(ctx, pageScriptTimeout, func(ctx context.Context) (err error) {
		called, err = cdp.Call(ctx, f.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
			FunctionDeclaration: fmt.Sprintf("() => (%s)(%s)", function, encoded), ObjectID: f.document,
			ReturnByValue: new(true), AwaitPromise: new(true),
		})
		return err
	})
	switch {
	case isCommandError(err):
		return fmt.Errorf("the page has navigated: %w", err)
	case err != nil:
		return err
	case called.ExceptionDetails != nil:
		return fmt.Errorf("in the page: %s", describe(called.ExceptionDetails))
	case len(called.Result.Value) == 0: // undefined
		return nil
	}
	return json.Unmarshal(called.Result.Value, result)
}

// AwaitCalls is like [Tab.Calls], but waits until there is a call to return.
func (t *Tab) AwaitCalls(ctx context.Context) ([]netcapture.Call, error) {
	for {
		if calls := t.Calls(); len(calls) > 0 {
			return calls, nil
		}
		if err := t.wait(ctx, time.Now().Add(commandTimeout)); err != nil {
			return nil, err
		}
	}
}
