package pace

import (
	"context"
	"database/sql"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// A lane is this process's view of one host.
type lane struct {
	*store

	queue *semaphore.Weighted // first come, first served; only the caller at its head watches the clock
	sent  time.Time           // when the last turn was given; guarded by queue

	// Answers before this time, in Unix milliseconds, are to requests that left before the
	// latest slow-down. They belong to the same incident and say nothing about the new pace.
	incidentEnds atomic.Int64
}

func newLane(db *sql.DB, host string) *lane {
	return &lane{store: newStore(db, host), queue: semaphore.NewWeighted(1)}
}

// look returns the time until the next turn, and the gap to keep between requests.
func (l *lane) look(ctx context.Context, delay time.Duration) (pause, gap time.Duration, err error) {
	s, err := l.load(ctx)
	if err != nil {
		return 0, 0, err
	}
	now := l.now()
	heldUntil := time.Now().Add(time.UnixMilli(s.heldUntil).Sub(now)) // by our own clock
	return s.pause(now, delay), delay + s.slowDown(now), checkHold(ctx, l.host, heldUntil)
}

// claim takes the turn, unless another process was quicker.
func (l *lane) claim(ctx context.Context, delay time.Duration) (bool, error) {
	var free bool
	err := l.update(ctx, func(s state, now time.Time) state {
		free = s.pause(now, delay) <= 0
		if free {
			return s.claimed(now)
		}
		return s
	})
	if err != nil || !free {
		return false, err
	}
	l.sent = time.Now()
	return true, nil
}

func (l *lane) backOff(ctx context.Context, response message.Response) error {
	known := l.incidentEnds.Load()
	slow := overloaded(response) && l.now().UnixMilli() >= known &&
		l.incidentEnds.CompareAndSwap(known, l.now().Add(firstSlowDown).UnixMilli())
	return l.update(ctx, func(s state, now time.Time) state {
		if slow {
			s = s.slowed(now)
			l.incidentEnds.Store(s.lastAt + s.slowedBy)
		}
		return s.held(now, response)
	})
}

func (l *lane) speedUp(ctx context.Context) error {
	s, err := l.load(ctx)
	if err != nil || s.slowedBy == 0 || l.now().UnixMilli() < l.incidentEnds.Load() {
		return err
	}
	return l.update(ctx, state.recovered)
}
