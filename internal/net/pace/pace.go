// Package pace keeps one pace a host, for all goroutines and for all processes that share a database.
// Call [Pacer.Wait] before a request and [Pacer.Observe] with its answer. It sends nothing itself.
package pace

import (
	"context"
	"database/sql"
	"errors"
	"sync"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// longestWait is the longest hold that is sat out.
const longestWait = 15 * time.Minute

// ErrTooLong means that a host asks for a longer pause than the caller can wait for.
var ErrTooLong = errors.New("too long to wait")

// A Pacer hands out turns. It is safe for concurrent use.
type Pacer struct {
	db *sql.DB

	mu    sync.Mutex
	lanes map[string]*lane
}

// New returns a pacer that shares its state through the table pace in db, or with nobody if db is nil.
func New(db *sql.DB) *Pacer {
	return &Pacer{db: db, lanes: map[string]*lane{}}
}

// Wait returns when the caller may send a request to host (as host:port): once any hold is over, and delay
// plus any slow-down after the last request. A turn is claimed only when it has come, so a process that
// is killed while it waits leaves no debt.
//
// A hold that outlasts ctx's deadline, or 15 minutes, is an error at once that wraps [ErrTooLong].
func (p *Pacer) Wait(ctx context.Context, host string, delay time.Duration) error {
	lane := p.lane(host)
	pause, gap, err := lane.look(ctx, delay)
	if err != nil || pause <= 0 && gap <= 0 {
		return err
	}
	if err := lane.queue.Acquire(ctx, 1); err != nil {
		return err
	}
	defer lane.queue.Release(1)
	for {
		pause, gap, err := lane.look(ctx, delay)
		if err != nil {
			return err
		}
		// A slow commit makes a request leave later than the database says.
		pause = max(pause, time.Until(lane.sent.Add(gap)))
		switch {
		case pause > 0:
			err = sleep(ctx, min(pause, refresh))
		case gap <= 0:
			return nil
		default:
			var claimed bool
			if claimed, err = lane.claim(ctx, delay); claimed {
				return nil
			}
		}
		if err != nil {
			return err
		}
	}
}

// Observe learns from an answer of host: 429 and 503 slow it down, Retry-After holds it (also on
// a redirect), and each success takes back a part of the slow-down.
func (p *Pacer) Observe(ctx context.Context, host string, response message.Response) error {
	switch {
	case overloaded(response), response.Status >= 300 && response.RetryAfter(time.Now()) > 0:
		return p.lane(host).backOff(ctx, response)
	case response.Status >= 200 && response.Status < 400:
		return p.lane(host).speedUp(ctx)
	}
	return nil
}

func (p *Pacer) lane(host string) *lane {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.lanes[host] == nil {
		p.lanes[host] = newLane(p.db, host)
	}
	return p.lanes[host]
}

// checkHold returns an error if a hold is not worth waiting for.
func checkHold(ctx context.Context, host string, until time.Time) error {
	left := time.Until(until)
	deadline, limited := ctx.Deadline()
	if left > longestWait || left > 0 && limited && until.After(deadline) {
		return hint.Wrap(cause.RateLimit.Errorf("%s wants no requests until %s: %w", host, until.Format("2006-01-02 15:04:05 MST"), ErrTooLong),
			"run again after that time, perhaps with a longer --delay")
	}
	return nil
}

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
