package browser

import (
	"slices"
	"strings"
	"time"

	"github.com/pagedrain/pagedrain/internal/wire/payload"
	"github.com/pagedrain/pagedrain/netcapture"
)

// silenceOf is how long a pending call has brought nothing.
func silenceOf(call netcapture.Call) time.Duration { return time.Since(call.Started) - call.Took }

// isOpenStream reports whether a pending call may be a stream that never ends: it has brought whole messages, and
// is not known as one that ends and brings cards. A slow answer has brought nothing yet, or only a part of its JSON.
func (f *feed) isOpenStream(call netcapture.Call) bool {
	isKnownToEnd := f.credit[endpointOf(call)] > 0 || f.classify != nil && f.includes(call)
	return !isKnownToEnd && !isHalfAnswered(call)
}

// isHalfAnswered reports whether a pending call has yet to bring its first whole message, or is in the middle of one.
// An event stream may stay empty for ever.
func isHalfAnswered(call netcapture.Call) bool {
	if len(call.Body) == 0 {
		return !isEventStream(call)
	}
	return payload.IsTruncated(call.Body)
}

func isEventStream(call netcapture.Call) bool {
	return strings.HasPrefix(call.Header.Get("Content-Type"), "text/event-stream")
}

// isStreaming reports whether a stream may still be bringing cards, because it has not been silent for long.
// A list whose calls are known does not get its cards that way.
func (f *feed) isStreaming(pending []netcapture.Call) bool {
	return f.classify == nil && slices.ContainsFunc(pending, func(call netcapture.Call) bool {
		mayBringCards := len(call.Body) > 0 || call.Status != 0 && f.includes(call)
		return mayBringCards && silenceOf(call) < maxPatience
	})
}
