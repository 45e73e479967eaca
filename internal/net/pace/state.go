package pace

import (
	"net/http"
	"time"

	"github.com/pagedrain/pagedrain/internal/wire/message"
)

const (
	firstSlowDown   = 250 * time.Millisecond
	longestSlowDown = time.Minute
	// forgetAfter is the silence after which a slow-down has expired.
	forgetAfter = 10 * time.Minute
	// longestHold keeps one absurd Retry-After, such as a Unix time, from shutting a host off for good.
	longestHold = 24 * time.Hour
	// clockSkew is how far ahead a last request may lie before it is put down to a wrong clock.
	clockSkew = time.Minute
)

// state is a host's row in the table, in milliseconds.
type state struct {
	lastAt, heldUntil, slowedBy int64
}

// slowDown is what is added to the caller's delay.
func (s state) slowDown(now time.Time) time.Duration {
	if now.Sub(time.UnixMilli(max(s.lastAt, s.heldUntil))) > forgetAfter {
		return 0
	}
	return time.Duration(s.slowedBy) * time.Millisecond
}

// pause is how long it is until the next turn.
func (s state) pause(now time.Time, delay time.Duration) time.Duration {
	pause := time.UnixMilli(s.heldUntil).Sub(now)
	gap, since := delay+s.slowDown(now), now.Sub(time.UnixMilli(s.lastAt))
	if gap > 0 && since > -clockSkew {
		pause = max(pause, gap-since)
	}
	return pause
}

// claimed is the state once a request has left.
func (s state) claimed(now time.Time) state {
	s.slowedBy = s.slowDown(now).Milliseconds()
	s.lastAt = roundUp(now)
	return s
}

// slowed doubles the slow-down, which counts from now.
func (s state) slowed(now time.Time) state {
	s.slowedBy = min(max(2*s.slowDown(now), firstSlowDown), longestSlowDown).Milliseconds()
	s.lastAt = roundUp(now)
	return s
}

// held adds the pause that an answer calls for. A hold is never shortened.
func (s state) held(now time.Time, response message.Response) state {
	s.slowedBy = s.slowDown(now).Milliseconds() // or the hold would revive an expired slow-down
	pause := min(response.RetryAfter(now), longestHold)
	if pause == 0 && response.Status == http.StatusTooManyRequests {
		pause = min(max(4*s.slowDown(now), time.Second), longestSlowDown)
	}
	if pause > 0 {
		s.heldUntil = max(s.heldUntil, roundUp(now.Add(pause)))
	}
	return s
}

// recovered takes off a quarter, and a little more so that zero is reached: seven successes undo one incident.
func (s state) recovered(now time.Time) state {
	s.slowedBy = max(s.slowDown(now)*3/4-10*time.Millisecond, 0).Milliseconds()
	return s
}

func overloaded(response message.Response) bool {
	return response.Status == http.StatusTooManyRequests || response.Status == http.StatusServiceUnavailable
}

// roundUp gives milliseconds, erring towards the longer wait.
func roundUp(t time.Time) int64 {
	return t.Add(time.Millisecond - 1).UnixMilli()
}
