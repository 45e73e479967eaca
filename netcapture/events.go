package netcapture

import (
	"context"
	"net/http"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
)

// recordedKinds are the types of request that may bring a list. Others are intercepted, but not recorded.
var recordedKinds = map[network.ResourceType]Kind{
	network.ResourceTypeDocument: Document,
	network.ResourceTypeXHR:      XHR,
	network.ResourceTypeFetch:    XHR,
	network.ResourceTypeScript:   Script,
}

// intercept makes Chrome pause the requests of a tab or a worker. Bodies are taken from the Fetch domain where
// they can be, as the Network domain misses those of dedicated workers and some that the page never reads.
func intercept(ctx context.Context) error {
	// Every request is intercepted, because only then can a proxy's demand for a password be answered.
	patterns := []*fetch.RequestPattern{{URLPattern: "*", RequestStage: fetch.RequestStageRequest}}
	_, err := send(ctx, fetch.Enable, fetch.EnableParams{Patterns: patterns, HandleAuthRequests: new(true)})
	return err
}

func (r *Recorder) handle(ctx context.Context, event any) {
	switch e := event.(type) {
	case *fetch.EventRequestPaused:
		// A request is paused twice: before it is sent, and when its response has come.
		if e.ResponseStatusCode != 0 || e.ResponseErrorReason != "" {
			r.spawn(func() { r.onResponse(ctx, e) })
			return
		}
		if kind, ok := recordedKinds[e.ResourceType]; ok && e.Request.Method != http.MethodOptions {
			r.begin(e, callOf(kind, e.Request))
		}
		r.spawn(func() { r.onRequest(ctx, e) })
	case *fetch.EventAuthRequired:
		r.spawn(func() { r.onAuthRequired(ctx, e) })
	case *network.EventRequestWillBeSent:
		r.noteRequestType(e)
	case *network.EventDataReceived:
		r.onData(e)
	case *network.EventLoadingFinished:
		r.onLoadingFinished(ctx, e.RequestID)
	case *network.EventLoadingFailed:
		r.onLoadingEnded(e.RequestID, e.ErrorText)
	case *page.EventFrameNavigated:
		r.abortCopies(e.Frame.ID)
	case *page.EventFrameDetached:
		r.abortCopies(e.FrameID)
	case *network.EventWebSocketCreated:
		r.update(func() { r.sockets[e.RequestID] = e.URL })
	case *network.EventWebSocketClosed:
		r.update(func() { delete(r.sockets, e.RequestID) })
	case *network.EventWebSocketFrameReceived:
		r.update(func() {
			r.count++
			r.finished = append(r.finished, Call{
				Number: r.count, Kind: WebSocket, Started: time.Now(), Method: http.MethodGet, URL: r.sockets[e.RequestID],
				Status: http.StatusOK, Body: e.Response.PayloadData,
			})
		})
	case *target.EventTargetCreated:
		// A shared worker belongs to no tab, so Chrome reports those of all browser contexts.
		if e.TargetInfo.Type == sharedWorker && e.TargetInfo.BrowserContextID == r.browserContext {
			r.addWorker(ctx, e.TargetInfo)
		}
	case *target.EventAttachedToTarget:
		if e.TargetInfo.Type == serviceWorker {
			r.addWorker(ctx, e.TargetInfo)
		}
		if e.TargetInfo.Type == isolatedFrame && r.options.OnFrame != nil {
			r.spawn(func() { r.watchFrame(ctx, e) })
		} else if e.WaitingForDebugger {
			r.spawn(func() { release(ctx, e.SessionID) })
		}
	}
}
