package netcapture

import (
	"context"
	"net/http"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// recordedKinds are the types of request that may bring a list. Others are intercepted, but not recorded.
var recordedKinds = map[network.ResourceType]Kind{
	network.ResourceTypeDocument: Document,
	network.ResourceTypeXHR:      XHR,
	network.ResourceTypeFetch:    XHR,
	network.ResourceTypeScript:   Script,
}

// watch intercepts the requests of a tab or a service worker. Bodies are taken from the Fetch domain, as the
// Network domain misses those of workers and those that the page never reads.
func (r *Recorder) watch(ctx context.Context) error {
	if err := chromedp.Listen(ctx, func(event any) { r.handle(ctx, event) }); err != nil {
		return err
	}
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
			r.begin(e.RequestID, e.NetworkID, callOf(kind, e.Request))
		}
		r.spawn(func() { r.onRequest(ctx, e) })
	case *fetch.EventAuthRequired:
		r.spawn(func() { r.onAuthRequired(ctx, e) })
	case *network.EventLoadingFailed:
		r.onLoadingFailed(e)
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
	case *target.EventAttachedToTarget:
		if e.TargetInfo.Type == "service_worker" {
			r.spawn(func() { r.watchWorker(ctx, e.TargetInfo.TargetID) })
		}
	}
}

// onLoadingFailed ends a call that the page aborted, since Chrome will not pause a response for it.
func (r *Recorder) onLoadingFailed(e *network.EventLoadingFailed) {
	var id fetch.RequestID
	r.update(func() {
		for pendingID, open := range r.pending {
			if open.networkID == e.RequestID {
				id = pendingID
			}
		}
	})
	r.end(id, func(call *Call) bool { call.Failure = e.ErrorText; return true })
}

// watchWorker records a service worker, whose calls Chrome does not show on the tab.
func (r *Recorder) watchWorker(tab context.Context, id target.ID) {
	var known bool
	r.update(func() { known, r.workers[id] = r.workers[id], true })
	if known {
		return
	}
	ctx, detach := chromedp.NewContext(tab, chromedp.WithTargetID(id), chromedp.WithDetachOnCancel())
	defer detach()
	if chromedp.Do(ctx) == nil && r.watch(ctx) == nil {
		<-ctx.Done()
	}
}
