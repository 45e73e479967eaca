package source

import (
	"context"
	"errors"

	"golang.org/x/sync/semaphore"

	"github.com/pagedrain/pagedrain/browser"
)

// A Seat is one site's place at a [Chrome], which it takes for as long as it has a tab open. Sites are counted and
// not tabs: one that needs a second tab to finish with the first must not wait for itself.
type Seat struct {
	chrome *Chrome
	lock   *semaphore.Weighted // not a mutex, as a context must be able to end the wait
	tabs   int
}

// Seat returns a place for a site.
func (c *Chrome) Seat() *Seat { return &Seat{chrome: c, lock: semaphore.NewWeighted(1)} }

// open opens a tab. Its release closes it, and is told whether the browser was lost on the way.
// wait is called when nothing but the pace is left to wait for.
func (s *Seat) open(ctx context.Context, address string, options browser.TabOptions, wait func() error) (tab *browser.Tab, release func(lost bool), err error) {
	leave, err := s.take(ctx)
	if err != nil {
		return nil, nil, err
	}
	in, err := s.chrome.acquire(ctx)
	if err != nil {
		leave()
		return nil, nil, err
	}
	if err = wait(); err == nil {
		tab, err = in.Open(ctx, address, options)
	}
	free := func(lost bool) { s.chrome.release(in, lost); leave() }
	if err != nil {
		free(errors.Is(err, browser.ErrLost))
		return nil, nil, err
	}
	return tab, func(lost bool) { tab.Close(); free(lost) }, nil
}

// Waiting is how many sites wait for a seat.
func (c *Chrome) Waiting() int { return int(c.waiting.Load()) }

// take waits until the site may open a tab. The caller must call leave when that is closed.
func (s *Seat) take(ctx context.Context) (leave func(), err error) {
	if err := s.lock.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.lock.Release(1)
	seats := s.chrome.Seats
	if s.tabs == 0 && seats != nil {
		s.chrome.waiting.Add(1)
		err := seats.Acquire(ctx, 1)
		s.chrome.waiting.Add(-1)
		if err != nil {
			return nil, err
		}
	}
	s.tabs++
	return func() {
		_ = s.lock.Acquire(context.Background(), 1) // with a tab open, nobody holds it to wait
		defer s.lock.Release(1)
		s.tabs--
		if s.tabs == 0 && seats != nil {
			seats.Release(1)
		}
	}, nil
}
