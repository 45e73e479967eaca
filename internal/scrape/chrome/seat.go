package chrome

import (
	"context"
	"errors"

	"golang.org/x/sync/semaphore"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/system/waiting"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// A Seat is one site's share of a [Pool]. The site occupies it for as long as it has a tab open. The pool limits
// sites and not tabs, because a site that needs a second tab to finish with its first would wait for itself.
type Seat struct {
	pool *Pool
	lock *semaphore.Weighted // not a mutex, because a context must be able to end the wait
	tabs int
}

// Seat returns a seat for one site.
func (p *Pool) Seat() *Seat { return &Seat{pool: p, lock: semaphore.NewWeighted(1)} }

// Open opens a tab. It calls pace last, just before the page is requested, so that the time spent waiting for a seat
// or a browser does not count toward the delay. The caller must call release, which closes the tab.
func (s *Seat) Open(ctx context.Context, address string, options browser.TabOptions, pace func() error) (tab *browser.Tab, release func(crashed bool), err error) {
	if err := s.occupy(ctx); err != nil {
		return nil, nil, err
	}
	chrome, err := s.pool.acquire(ctx)
	if err != nil {
		s.vacate()
		return nil, nil, err
	}
	free := func(crashed bool) {
		s.pool.release(chrome, crashed)
		s.vacate()
	}
	if err = pace(); err == nil {
		endWait := waiting.For(ctx, "Chrome to load "+message.PublicPage(address))
		tab, err = chrome.Open(ctx, address, options)
		endWait(err != nil)
	}
	if err != nil {
		free(errors.Is(err, browser.ErrLost))
		return nil, nil, err
	}
	return tab, func(crashed bool) {
		tab.Close()
		free(crashed)
	}, nil
}

// occupy waits until the site may open one more tab.
func (s *Seat) occupy(ctx context.Context) error {
	if err := s.lock.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.lock.Release(1)
	if s.tabs == 0 && s.pool.Seats != nil {
		s.pool.waiting.Add(1)
		endWait := waiting.For(ctx, "another site to finish with Chrome")
		err := s.pool.Seats.Acquire(ctx, 1)
		endWait(false)
		s.pool.waiting.Add(-1)
		if err != nil {
			return err
		}
	}
	s.tabs++
	return nil
}

// vacate undoes one occupy.
func (s *Seat) vacate() {
	// This needs no deadline: occupy waits under the lock only while the site has no tab, and here it has one.
	_ = s.lock.Acquire(context.Background(), 1)
	defer s.lock.Release(1)
	s.tabs--
	if s.tabs == 0 && s.pool.Seats != nil {
		s.pool.Seats.Release(1)
	}
}
