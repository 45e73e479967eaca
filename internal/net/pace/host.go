package pace

import (
	"context"
	"database/sql"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// A hostPacer paces this process's requests to one host.
type hostPacer struct {
	*store

	queue    *semaphore.Weighted // first come, first served; only the caller at its head watches the clock
	lastTurn time.Time           // when the last turn was given; guarded by queue

	// incidentEnds is in Unix milliseconds. A response before that time belongs to a request that was sent before the
	// latest slow-down, so it says nothing about whether the new pace is slow enough.
	incidentEnds atomic.Int64

	crawlDelay atomic.Int64 // see [Pacer.RememberCrawlDelay]
}

func newHostPacer(db *sql.DB, host string) *hostPacer {
	return &hostPacer{store: newStore(db, host), queue: semaphore.NewWeighted(1)}
}

// nextTurn returns the time until the next turn, and the gap to keep between requests.
func (h *hostPacer) nextTurn(ctx context.Context, delay time.Duration) (pause, gap time.Duration, err error) {
	s, err := h.load(ctx)
	if err != nil {
		return 0, 0, err
	}
	now := h.now()
	heldUntil := time.Now().Add(time.UnixMilli(s.heldUntil).Sub(now)) // by our own clock
	return s.pause(now, delay), delay + s.slowDown(now), checkHold(ctx, h.host, heldUntil)
}

// claim takes the turn, and returns false if another process has taken it first.
func (h *hostPacer) claim(ctx context.Context, delay time.Duration) (bool, error) {
	var free bool
	err := h.update(ctx, func(s state, now time.Time) state {
		free = s.pause(now, delay) <= 0
		if free {
			return s.afterRequest(now)
		}
		return s
	})
	if err != nil || !free {
		return false, err
	}
	h.lastTurn = time.Now()
	return true, nil
}

// backOff applies the hold that a response asks for. It doubles the slow-down only once for a burst of overloaded
// responses.
func (h *hostPacer) backOff(ctx context.Context, response message.Response) error {
	incidentEnds := h.incidentEnds.Load()
	isNewIncident := overloaded(response) && h.now().UnixMilli() >= incidentEnds &&
		h.incidentEnds.CompareAndSwap(incidentEnds, h.now().Add(firstSlowDown).UnixMilli())
	return h.update(ctx, func(s state, now time.Time) state {
		if isNewIncident {
			s = s.afterOverload(now)
			h.incidentEnds.Store(s.lastAt + s.slowedBy)
		}
		return s.withHold(now, response)
	})
}

func (h *hostPacer) speedUp(ctx context.Context) error {
	s, err := h.load(ctx)
	if err != nil || s.slowedBy == 0 || h.now().UnixMilli() < h.incidentEnds.Load() {
		return err
	}
	return h.update(ctx, state.afterSuccess)
}
