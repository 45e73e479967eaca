package netcapture

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// The types of worker whose calls Chrome does not show on the tab.
const (
	serviceWorker = "service_worker"
	sharedWorker  = "shared_worker"
)

const (
	// attachTimeout bounds how long a worker's script is held back.
	attachTimeout      = 10 * time.Second
	attachPollInterval = 2 * time.Millisecond
)

type worker struct {
	kind    string
	watched chan struct{} // closed once its requests are intercepted, or cannot be
}

// addWorker starts to record a worker, unless that has been done.
func (r *Recorder) addWorker(tab context.Context, info *target.Info) {
	if r.worker(info.TargetID) != nil {
		return
	}
	w := &worker{kind: info.Type, watched: make(chan struct{})}
	r.update(func() { r.workers[info.TargetID] = w })
	r.spawn(func() { r.watchWorker(tab, info.TargetID, w) })
}

// worker returns the worker with an id, or nil.
func (r *Recorder) worker(id target.ID) *worker {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.workers[id]
}

// watchWorker records a worker until the recorder stops.
//
// Interception must be enabled before a shared worker starts, but chromedp.Do returns only after the worker has started.
// So chromedp.Do runs in the background, and the commands are sent as soon as the session exists.
func (r *Recorder) watchWorker(tab context.Context, id target.ID, w *worker) {
	var ctx context.Context // declared first, because the listener uses it
	ctx, detach := chromedp.NewContext(tab, chromedp.WithTargetID(id), chromedp.WithDetachOnCancel(),
		chromedp.WithListener(func(event any) { r.handle(ctx, event) }))
	defer detach()
	// The errors are ignored: these fail only if the worker or the tab is gone.
	r.spawn(func() { _ = chromedp.Do(ctx) })
	if awaitSession(ctx) {
		r.spawn(func() { _, _ = send(ctx, network.Enable, network.EnableParams{}) }) // answered once the worker runs
		_ = intercept(ctx)
	}
	close(w.watched)
	<-ctx.Done()
}

// awaitSession waits until commands can be sent to the context's target, for which chromedp has no event.
func awaitSession(ctx context.Context) bool {
	for start := time.Now(); ctx.Err() == nil && time.Since(start) < attachTimeout; time.Sleep(attachPollInterval) {
		if _, err := chromedp.Detached(ctx); err == nil {
			return true
		}
	}
	return false
}

// holdWorkerScript holds back the request for a shared worker's script until the worker is watched, so that
// its first call is recorded too. Chrome gives that request the id of the worker.
func (r *Recorder) holdWorkerScript(ctx context.Context, id network.RequestID) {
	if w := r.worker(target.ID(id)); w != nil && w.kind == sharedWorker {
		select {
		case <-w.watched:
		case <-time.After(attachTimeout):
		case <-ctx.Done():
		}
	}
}

// inServiceWorker reports whether the context is that of a service worker.
func (r *Recorder) inServiceWorker(ctx context.Context) bool {
	w := r.worker(chromedp.FromContext(ctx).Target.TargetID)
	return w != nil && w.kind == serviceWorker
}
