// Package pace limits the rate of requests to each host, across all goroutines and all processes that share a database.
// Call [Pacer.Wait] before a request, and [Pacer.Observe] with its response. The package sends no requests itself.
//
// A turn is the permission to send one request. Besides the caller's own delay, two things postpone it. A hold blocks
// the host until a given time, as Retry-After asks. A slow-down is extra delay that doubles when the host is
// overloaded, and shrinks with each success.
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

// maxWait is the longest hold that [Pacer.Wait] waits for.
const maxWait = 15 * time.Minute

// ErrTooLong means that a host asks for a longer pause than the caller can wait for.
var ErrTooLong = errors.New("too long to wait")

// A Pacer hands out turns. It is safe for concurrent use.
type Pacer struct {
	db *sql.DB

	mu    sync.Mutex
	hosts map[string]*hostPacer
}

// New returns a pacer that shares its state through the table pace in db. If db is nil, the state stays in memory.
func New(db *sql.DB) *Pacer {
	return &Pacer{db: db, hosts: map[string]*hostPacer{}}
}

// Wait blocks until the caller may send a request to host, which is given as host:port. That is when any hold is over,
// and delay plus any slow-down has passed since the last request. Turns are not reserved in advance, so a process that
// is killed while it waits delays nobody.
//
// If a hold lasts beyond ctx's deadline or for more than 15 minutes, Wait fails at once with [ErrTooLong].
func (p *Pacer) Wait(ctx context.Context, host string, delay time.Duration) error {
	h := p.forHost(host)
	pause, gap, err := h.nextTurn(ctx, delay)
	if err != nil || pause <= 0 && gap <= 0 {
		return err
	}
	if err := h.queue.Acquire(ctx, 1); err != nil {
		return err
	}
	defer h.queue.Release(1)
	for {
		pause, gap, err := h.nextTurn(ctx, delay)
		if err != nil {
			return err
		}
		// After a slow commit, the last request left later than the database says, so check our own clock too.
		pause = max(pause, time.Until(h.lastTurn.Add(gap)))
		switch {
		case pause > 0:
			err = sleep(ctx, min(pause, refreshInterval))
		case gap <= 0:
			return nil
		default:
			var claimed bool
			if claimed, err = h.claim(ctx, delay); claimed {
				return nil
			}
		}
		if err != nil {
			return err
		}
	}
}

// Observe adjusts a host's pace to a response. 429 and 503 increase the slow-down, and a success reduces it.
// Retry-After sets a hold, even on a redirect.
func (p *Pacer) Observe(ctx context.Context, host string, response message.Response) error {
	switch {
	case overloaded(response), response.Status >= 300 && response.RetryAfter(time.Now()) > 0:
		return p.forHost(host).backOff(ctx, response)
	case response.Status >= 200 && response.Status < 400:
		return p.forHost(host).speedUp(ctx)
	}
	return nil
}

// RememberCrawlDelay keeps what a host's robots.txt asks for, in memory, for clients that have yet to read that file.
func (p *Pacer) RememberCrawlDelay(host string, delay time.Duration) {
	p.forHost(host).crawlDelay.Store(int64(delay))
}

// CrawlDelay returns the delay that was last remembered for a host, or 0.
func (p *Pacer) CrawlDelay(host string) time.Duration {
	return time.Duration(p.forHost(host).crawlDelay.Load())
}

func (p *Pacer) forHost(host string) *hostPacer {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.hosts[host] == nil {
		p.hosts[host] = newHostPacer(p.db, host)
	}
	return p.hosts[host]
}

// checkHold returns an error if a hold is not worth waiting for.
func checkHold(ctx context.Context, host string, until time.Time) error {
	left := time.Until(until)
	deadline, hasDeadline := ctx.Deadline()
	outlastsDeadline := left > 0 && hasDeadline && until.After(deadline)
	if left > maxWait || outlastsDeadline {
		return hint.Wrap(cause.RateLimit.Errorf("%s wants no requests until %s: %w", host, until.Format("2006-01-02 15:04:05 MST"), ErrTooLong),
			"run again after that time, perhaps with "+hint.LongerDelay)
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
