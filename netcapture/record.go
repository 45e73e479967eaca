package netcapture

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// Options says what to do with a tab's requests besides recording them. Chrome lets only one client intercept
// requests, so the recorder must also do the blocking and rewriting that its caller needs.
type Options struct {
	// Allow is asked before a page or frame is loaded, and again at each redirect. An error stops the request.
	Allow func(ctx context.Context, address string) error
	// AllowCall is asked before any other request is sent. A request that it refuses is aborted, and is not recorded.
	// It may be called from several goroutines at once.
	AllowCall func(Call) bool
	// SkipMedia answers images with a blank one, and refuses fonts, sound and video.
	SkipMedia bool
	// Headers returns the headers to add to a request for an address. They are left out of the recorded call.
	Headers func(address string) map[string]string
	// ProxyLogin answers a proxy that asks for a password.
	ProxyLogin *url.Userinfo
	// OnFrame, if it is set, also has those frames recorded that Chrome runs in processes of their own, as it does with
	// frames from other sites. It is called with the chromedp context of each such frame, which ends when the frame
	// is gone. The frame's document waits until OnFrame returns.
	OnFrame func(frame context.Context)
}

// Recorder holds the calls of one tab until they are taken.
type Recorder struct {
	options        Options
	browserContext cdp.BrowserContextID
	stop           context.CancelFunc
	goroutines     sync.WaitGroup
	changed        chan struct{}

	mu           sync.Mutex
	closed       bool
	count        int
	pending      map[fetch.RequestID]*openCall
	finished     []Call
	sockets      map[network.RequestID]string
	workers      map[target.ID]*worker
	requestTypes map[network.RequestID]chan network.ResourceType // see [Recorder.typeChannel]
}

type openCall struct {
	Call
	networkID network.RequestID
	frame     cdp.FrameID
	// isEventSource marks a call that is followed only so that its caller can wait for it. An EventSource may be cut
	// and resumed at any point, so what came on one connection is no answer, and its loss is no failure.
	isEventSource bool
}

// Record starts recording the tab of a chromedp context, with its frames and workers. Call it before navigating,
// and call [Recorder.Close] before closing the tab. Frames from other sites are recorded only with [Options.OnFrame],
// or if Chrome was started with --disable-site-isolation-trials. The shared workers of the tab's browser context count as the tab's own.
func Record(tab context.Context, options Options) (*Recorder, error) {
	if err := chromedp.Do(tab); err != nil { // chromedp ties the tab's life to the context of its first action
		return nil, fmt.Errorf("opening the tab: %w", err)
	}
	own, err := send(tab, target.GetTargetInfo, target.GetTargetInfoParams{})
	if err != nil {
		return nil, fmt.Errorf("opening the tab: %w", err)
	}
	ctx, stop := context.WithCancel(tab)
	r := &Recorder{
		options: options, browserContext: own.TargetInfo.BrowserContextID, stop: stop, changed: make(chan struct{}, 1),
		pending: map[fetch.RequestID]*openCall{}, sockets: map[network.RequestID]string{}, workers: map[target.ID]*worker{},
		requestTypes: map[network.RequestID]chan network.ResourceType{},
	}
	if err = chromedp.Listen(ctx, func(event any) { r.handle(ctx, event) }); err == nil {
		keepRecentBodies(ctx)
		err = intercept(ctx)
	}
	if err == nil && options.OnFrame != nil {
		err = holdNewFrames(ctx)
	}
	if err != nil {
		r.Close()
		return nil, fmt.Errorf("recording calls: %w", err)
	}
	return r, nil
}

// Close stops recording, and waits until that is done.
func (r *Recorder) Close() {
	r.mu.Lock()
	r.closed = true
	r.mu.Unlock()
	r.stop()
	r.goroutines.Wait()
}

// Take returns the calls that have ended since it was last called, in the order in which they started.
func (r *Recorder) Take() []Call {
	r.mu.Lock()
	defer r.mu.Unlock()
	calls := r.finished
	r.finished = nil
	slices.SortFunc(calls, byNumber)
	return calls
}

// Pending returns the calls that still wait for their answers. One whose answer is coming in pieces has its status,
// its header and its body so far, and its Took is the time until the latest piece.
func (r *Recorder) Pending() []Call {
	r.mu.Lock()
	defer r.mu.Unlock()
	var calls []Call
	for _, open := range r.pending {
		calls = append(calls, open.Call)
	}
	slices.SortFunc(calls, byNumber)
	return calls
}

// Changed receives a value when a call has started or ended. Only one goroutine should receive from it.
func (r *Recorder) Changed() <-chan struct{} { return r.changed }

func byNumber(a, b Call) int { return cmp.Compare(a.Number, b.Number) }

// update changes the recorder's state under its lock, and wakes the reader.
func (r *Recorder) update(change func()) {
	r.mu.Lock()
	change()
	r.mu.Unlock()
	select {
	case r.changed <- struct{}{}:
	default:
	}
}

// spawn runs work in a goroutine that Close waits for. An event listener that waited for Chrome would deadlock.
func (r *Recorder) spawn(work func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.closed {
		r.goroutines.Go(work)
	}
}

func (r *Recorder) begin(e *fetch.EventRequestPaused, call Call) {
	r.update(func() {
		r.count++
		call.Number, call.Started = r.count, time.Now()
		r.pending[e.RequestID] = &openCall{Call: call, networkID: e.NetworkID, frame: e.FrameID}
	})
}

// pendingID returns the id of the pending call that has this id in the Network domain, or "".
func (r *Recorder) pendingID(networkID network.RequestID) fetch.RequestID {
	r.mu.Lock()
	defer r.mu.Unlock()
	for id, open := range r.pending {
		if open.networkID == networkID {
			return id
		}
	}
	return ""
}

// amend changes a call that stays pending.
func (r *Recorder) amend(id fetch.RequestID, change func(*Call)) {
	r.update(func() {
		if open := r.pending[id]; open != nil {
			change(&open.Call)
		}
	})
}

// end removes a pending call. The function complete fills the call in, and says whether to keep it.
func (r *Recorder) end(id fetch.RequestID, complete func(*Call) (keep bool)) {
	r.update(func() {
		open := r.pending[id]
		if open == nil {
			return
		}
		delete(r.pending, id)
		open.Took = time.Since(open.Started)
		keep := complete(&open.Call)
		if open.isEventSource {
			open.Body, open.Failure = nil, ""
		}
		if keep {
			r.finished = append(r.finished, open.Call)
		}
	})
}
