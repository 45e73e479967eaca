package netcapture

import (
	"context"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// isolatedFrame is the type of a frame that runs in a process of its own. Chrome shows nothing of it on the tab,
// apart from the request for its document.
const isolatedFrame = "iframe"

// holdNewFrames has Chrome report each isolated frame of a tab or frame, and hold it before its document is loaded.
// Chrome then holds new workers too, even if a filter leaves them out, so each of those must be released as well.
func holdNewFrames(ctx context.Context) error {
	_, err := send(ctx, target.SetAutoAttach, target.SetAutoAttachParams{
		AutoAttach: true, WaitForDebuggerOnStart: true,
		Flatten: new(false), // for [release]
	})
	return err
}

// watchFrame records an isolated frame that Chrome holds, until the frame is gone or the recorder stops.
//
// chromedp.Do opens a session, but cannot finish setting up a frame that has no document yet. So, as for a worker, it
// runs in the background, and the commands are sent from here. Their errors are ignored: they fail only if the frame is gone.
func (r *Recorder) watchFrame(parent context.Context, held *target.EventAttachedToTarget) {
	var ctx context.Context // declared first, because the listener uses it
	ctx, detach := chromedp.NewContext(parent, chromedp.WithTargetID(held.TargetInfo.TargetID), chromedp.WithDetachOnCancel(),
		chromedp.WithListener(func(event any) { r.handle(ctx, event) }))
	defer detach()
	r.spawn(func() { _ = chromedp.Do(ctx) })
	if awaitSession(ctx) {
		_, _ = send(ctx, network.Enable, network.EnableParams{})
		keepRecentBodies(ctx)
		_ = intercept(ctx)
		_ = holdNewFrames(ctx)
		r.options.OnFrame(ctx)
	}
	release(parent, held.SessionID)
	if gone, err := chromedp.Detached(ctx); err == nil {
		select {
		case <-gone:
		case <-ctx.Done():
		}
	}
}

// release lets a held frame or worker go on. Chrome takes that command only on the session that it has opened for
// holding it. chromedp cannot adopt such a session, so the command is wrapped in one to the parent.
func release(parent context.Context, holder target.SessionID) {
	forward := cdp.Command[map[string]any, cdp.Empty]{Method: "Target.sendMessageToTarget"}
	_, _ = send(parent, forward, map[string]any{"sessionId": holder, "message": `{"id": 1, "method": "Runtime.runIfWaitingForDebugger"}`})
}
