package pace

import (
	"net/http"
	"time"

	"github.com/pagedrain/pagedrain/internal/wire/message"
)

const (
	firstSlowDown = 250 * time.Millisecond
	maxSlowDown   = time.Minute
	// forgetAfter is how long after the last request or hold a slow-down expires.
	forgetAfter = 10 * time.Minute
	// maxHold keeps one absurd Retry-After, such as a Unix time, from shutting a host off for good.
	maxHold = 24 * time.Hour
	// maxClockSkew is how far in the future lastAt may be. Beyond that, it came from a wrong clock and is ignored.
	maxClockSkew = time.Minute
)

// state is a host's row in the table, in milliseconds.
type state struct {
	lastAt, heldUntil, slowedBy int64
}

// slowDown returns the extra delay between requests, or 0 if it has expired.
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
	if gap > 0 && since > -maxClockSkew {
		pause = max(pause, gap-since)
	}
	return pause
}

// afterRequest returns the state after a request is sent.
func (s state) afterRequest(now time.Time) state {
	s.slowedBy = s.slowDown(now).Milliseconds()
	s.lastAt = roundUp(now)
	return s
}

// afterOverload doubles the slow-down, which counts from now.
func (s state) afterOverload(now time.Time) state {
	s.slowedBy = min(max(2*s.slowDown(now), firstSlowDown), maxSlowDown).Milliseconds()
	s.lastAt = roundUp(now)
	return s
}

// withHold adds the hold that a response calls for. It never shortens a hold.
func (s state) withHold(now time.Time, response message.Response) state {
	s.slowedBy = s.slowDown(now).Milliseconds() // otherwise the hold would revive an expired slow-down
	pause := min(response.RetryAfter(now), maxHold)
	if pause == 0 && response.Status == http.StatusTooManyRequests {
		const holdPerSlowDown = 4 // without a Retry-After, the hold grows with the slow-down
		pause = min(max(holdPerSlowDown*s.slowDown(now), time.Second), maxSlowDown)
	}
	if pause > 0 {
		s.heldUntil = max(s.heldUntil, roundUp(now.Add(pause)))
	}
	return s
}

// afterSuccess reduces the slow-down by a quarter, and by 10 ms more so that it reaches zero. Seven successes undo
// firstSlowDown.
func (s state) afterSuccess(now time.Time) state {
	s.slowedBy = max(s.slowDown(now)*3/4-10*time.Millisecond, 0).Milliseconds()
	return s
}

func overloaded(response message.Response) bool {
	return response.Status == http.StatusTooManyRequests || response.Status == http.StatusServiceUnavailable
}

// roundUp returns t in Unix milliseconds, rounded up so that a wait is never too short.
func roundUp(t time.Time) int64 {
	return t.Add(time.Millisecond - 1).UnixMilli()
}
