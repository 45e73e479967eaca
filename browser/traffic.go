package browser

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/pagedrain/pagedrain/netcapture"
)

// traffic keeps track of everything that a tab has open on the network. Unlike the recorder it includes images,
// style sheets, event streams and sockets. It also learns of a request before Chrome answers our next command.
type traffic struct {
	mu         sync.Mutex
	open       map[network.RequestID]bool
	unanswered map[network.RequestID]frameCall
	calls      int // how many have been made
	events     int
	// hasUnseenWork is set for good by a worker or an isolated frame, whose timers and requests are not seen here,
	// and by an EventSource, which Chrome connects again after a pause.
	hasUnseenWork bool
}

// A frameCall is the request of a fetch() or an XMLHttpRequest, with the frame that made it.
type frameCall struct {
	netcapture.Call
	frame cdp.FrameID
}

func newTraffic() *traffic {
	return &traffic{open: map[network.RequestID]bool{}, unanswered: map[network.RequestID]frameCall{}}
}

// note takes in an event of the tab.
func (t *traffic) note(event any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.noteCall(event)
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		t.open[e.RequestID] = true
		t.hasUnseenWork = t.hasUnseenWork || e.Type == network.ResourceTypeEventSource
	case *network.EventWebSocketCreated:
		t.open[e.RequestID] = true
	case *network.EventWebTransportCreated:
		t.open[e.TransportID] = true
	case *network.EventLoadingFinished:
		delete(t.open, e.RequestID)
	case *network.EventLoadingFailed:
		delete(t.open, e.RequestID)
	case *network.EventWebSocketClosed:
		delete(t.open, e.RequestID)
	case *target.EventAttachedToTarget:
		t.hasUnseenWork = true
	case *target.EventTargetCreated:
		t.hasUnseenWork = t.hasUnseenWork || e.TargetInfo.Type == "shared_worker"
	default:
		return
	}
	t.events++
}

// noteCall follows a call until its answer begins, and not to its end: a body that the page does not read may never end.
func (t *traffic) noteCall(event any) {
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		if e.Type != network.ResourceTypeFetch && e.Type != network.ResourceTypeXHR {
			return
		}
		t.calls++
		call := netcapture.Call{Number: t.calls, Kind: netcapture.XHR, Started: time.Now(), Method: e.Request.Method, URL: e.Request.URL}
		for _, entry := range e.Request.PostDataEntries {
			call.RequestBody = append(call.RequestBody, entry.Bytes...)
		}
		t.unanswered[e.RequestID] = frameCall{call, e.FrameID}
	case *network.EventResponseReceived:
		delete(t.unanswered, e.RequestID)
	case *network.EventLoadingFailed:
		delete(t.unanswered, e.RequestID)
	case *page.EventFrameNavigated:
		t.forgetCallsOf(e.Frame.ID)
	case *page.EventFrameDetached:
		t.forgetCallsOf(e.FrameID)
	}
}

// forgetCallsOf is for a frame whose document is gone. Chrome may never report the end of that document's calls.
func (t *traffic) forgetCallsOf(frame cdp.FrameID) {
	maps.DeleteFunc(t.unanswered, func(_ network.RequestID, call frameCall) bool { return call.frame == frame })
}

// unansweredCalls returns the calls that the page has made and has not been handed a response's head for, oldest first.
// Such a call begins before the recorder's and ends after it, by as long as Chrome takes to pass things on.
func (t *traffic) unansweredCalls() (calls []netcapture.Call) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, call := range t.unanswered {
		calls = append(calls, call.Call)
	}
	slices.SortFunc(calls, func(a, b netcapture.Call) int { return a.Number - b.Number })
	return calls
}

// openCalls returns the calls that are open on the network or in the page. Most are there twice, and the recorder's fuller copy comes last.
func (t *Tab) openCalls() []netcapture.Call {
	return append(t.traffic.unansweredCalls(), t.recorder.Pending()...)
}

// state reports whether nothing is open, and how many events there have been.
func (t *traffic) state() (isQuiet bool, events int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.open) == 0 && !t.hasUnseenWork, t.events
}
