package netcapture

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/internal/wire/payload"
)

// A fetch() whose answer states no length may be a stream that never ends, whatever its content type. To ask for the
// body of a paused response would withhold such a stream from the page for good. So the page gets the response
// at once, and the body is copied from the Network domain as the page reads it. A body that the page reads as
// a Blob is not reported piece by piece, and is asked for once it has ended.

// requestTypeTimeout bounds the wait for a busy page to report a request that has already been answered.
const requestTypeTimeout = 10 * time.Second

const aborted = "net::ERR_ABORTED"

// typeChannel returns the channel on which the Network domain's type for a script's request arrives.
func (r *Recorder) typeChannel(id network.RequestID) chan network.ResourceType {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.requestTypes[id] == nil {
		r.requestTypes[id] = make(chan network.ResourceType, 1)
	}
	return r.requestTypes[id]
}

// noteRequestType notes whether a request comes from fetch(), XMLHttpRequest or EventSource, which the
// Fetch domain does not tell.
func (r *Recorder) noteRequestType(e *network.EventRequestWillBeSent) {
	if recordedKinds[e.Type] != XHR && e.Type != network.ResourceTypeEventSource {
		return
	}
	select {
	case r.typeChannel(e.RequestID) <- e.Type:
	default: // a redirect reports the type again
	}
}

// startCopying asks Chrome to report a paused response's body piece by piece, if that may be a stream.
// It reports whether Chrome will.
func (r *Recorder) startCopying(ctx context.Context, e *fetch.EventRequestPaused, header http.Header) bool {
	hasOpenLength := e.ResponseStatusCode == http.StatusOK && header.Get("Content-Length") == ""
	// The Network domain does not know a dedicated worker's calls, nor the bodies that a service worker passes on.
	canBeCopied := recordedKinds[e.ResourceType] == XHR && e.NetworkID != "" && !r.inServiceWorker(ctx)
	if !hasOpenLength || !canBeCopied {
		return false
	}
	var madeBy network.ResourceType
	select {
	case madeBy = <-r.typeChannel(e.NetworkID):
	case <-time.After(requestTypeTimeout):
	case <-ctx.Done():
	}
	// An XMLHttpRequest may be synchronous, and then the page could not answer the command.
	if madeBy != network.ResourceTypeFetch && madeBy != network.ResourceTypeEventSource {
		return false
	}
	r.update(func() {
		if open := r.pending[e.RequestID]; open != nil {
			open.isEventSource = madeBy == network.ResourceTypeEventSource
		}
	})
	_, err := send(ctx, network.StreamResourceContent, network.StreamResourceContentParams{RequestID: e.NetworkID})
	return err == nil
}

// isBeingCopied reports whether a call is still pending although the page has been handed its response.
func (r *Recorder) isBeingCopied(id fetch.RequestID) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.pending[id] != nil && r.pending[id].Status != 0
}

// letPageRead hands the page a response whose body is being copied. Chrome loads a no-store body only when the page
// reads it, so a call that the page ignores would never end. The page is therefore told "no-cache" in its place.
func letPageRead(ctx context.Context, e *fetch.EventRequestPaused) {
	onward := fetch.ContinueResponseParams{RequestID: e.RequestID}
	for _, entry := range e.ResponseHeaders {
		if strings.EqualFold(entry.Name, "Cache-Control") && strings.Contains(entry.Value, "no-store") {
			entry.Value = strings.ReplaceAll(entry.Value, "no-store", "no-cache")
			onward.ResponseCode, onward.ResponsePhrase, onward.ResponseHeaders = e.ResponseStatusCode, e.ResponseStatusText, e.ResponseHeaders
		}
	}
	_, _ = send(ctx, fetch.ContinueResponse, onward) // it fails only if the request or the tab is gone
}

// onData adds a piece to the body of a call that is being copied.
func (r *Recorder) onData(e *network.EventDataReceived) {
	if len(e.Data) == 0 {
		return
	}
	id, size := r.pendingID(e.RequestID), 0
	r.amend(id, func(call *Call) {
		call.Body, call.Took = append(call.Body, e.Data...), time.Since(call.Started)
		size = len(call.Body)
	})
	if size > message.MaxBody {
		r.end(id, func(call *Call) bool { call.Body, call.Failure = nil, message.BodyTooLarge; return true })
	}
}

// keptBodiesSize bounds the memory in which Chrome keeps a tab's latest bodies, and so the size of a recorded Blob.
const keptBodiesSize int64 = 16 << 20

// keepRecentBodies has Chrome keep bodies outside the page, as the page keeps no copy of one that it reads as a Blob.
func keepRecentBodies(ctx context.Context) {
	limits := network.ConfigureDurableMessagesParams{MaxTotalBufferSize: new(keptBodiesSize), MaxResourceBufferSize: new(keptBodiesSize)}
	_, _ = send(ctx, network.ConfigureDurableMessages, limits) // an older Chrome lacks the command, and records all but Blobs
}

// onLoadingFinished ends a call that has loaded. If no piece of its body was reported, the page may have read a Blob.
func (r *Recorder) onLoadingFinished(ctx context.Context, id network.RequestID) {
	lacksBody := false
	r.amend(r.pendingID(id), func(call *Call) { lacksBody = call.Status != 0 && len(call.Body) == 0 })
	if !lacksBody {
		r.onLoadingEnded(id, "")
		return
	}
	r.spawn(func() {
		if kept, err := send(ctx, network.GetResponseBody, network.GetResponseBodyParams{RequestID: id}); err == nil {
			r.amend(r.pendingID(id), func(call *Call) { call.Body = kept.Body })
		}
		r.onLoadingEnded(id, "")
	})
}

// onLoadingEnded ends a call whose body is being copied, or that the page has aborted.
// Any other call has already been ended by [Recorder.onResponse].
func (r *Recorder) onLoadingEnded(id network.RequestID, failure string) {
	r.update(func() { delete(r.requestTypes, id) })
	r.end(r.pendingID(id), func(call *Call) bool {
		// A page may abort a call once it has what it wants, and that is no failure of the site.
		wasReadWhole := failure == aborted && len(call.Body) > 0 && !payload.IsTruncated(call.Body)
		if !wasReadWhole {
			call.Failure = failure
		}
		return true
	})
}

// abortCopies ends the calls whose bodies a frame was reading when it navigated or was removed.
// Chrome may never report the end of those calls.
func (r *Recorder) abortCopies(frame cdp.FrameID) {
	var ids []network.RequestID
	r.update(func() {
		for _, open := range r.pending {
			if open.frame == frame && open.Status != 0 {
				ids = append(ids, open.networkID)
			}
		}
	})
	for _, id := range ids {
		r.onLoadingEnded(id, aborted)
	}
}
