package assistant

import (
	"context"
	"sync"
)

// maxVisits is how many calls may be at work on sites at once. Each may have tabs in Chrome.
const maxVisits = 4

// turns makes calls wait for each other. A call that repeats a cancelled one thus finds its site free, and not busy.
type turns struct {
	mu      sync.Mutex
	sites   map[string]bool // those that a call is at work on
	changed chan struct{}   // is closed and replaced when a turn ends
}

func newTurns() *turns { return &turns{sites: map[string]bool{}, changed: make(chan struct{})} }

// take waits until a call may work on a site. The caller must end its turn.
func (t *turns) take(ctx context.Context, site string) (end func(), _ error) {
	for {
		t.mu.Lock()
		isFree, changed := !t.sites[site] && len(t.sites) < maxVisits, t.changed
		if isFree {
			t.sites[site] = true
		}
		t.mu.Unlock()
		if isFree {
			return func() { t.end(site) }, nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (t *turns) end(site string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.sites, site)
	close(t.changed)
	t.changed = make(chan struct{})
}
