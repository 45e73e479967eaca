// Package waiting tells what a piece of work is waiting for. The owner of the work puts a [Tracker] in its context, and
// code that may block calls [For]. Without a tracker in the context, For does nothing.
package waiting

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"
)

// Wait is something that takes long enough to be told. Its JSON form is promised to users.
type Wait struct {
	For   string    `json:"for"` // completes "waiting for"
	Since time.Time `json:"since"`
	Try   int       `json:"try"` // from 1
}

// Length returns how long the wait has lasted, in whole seconds.
func (w Wait) Length() time.Duration { return max(time.Since(w.Since), 0).Round(time.Second) }

func (w Wait) String() string {
	return fmt.Sprintf("waiting %s for %s (try %d)", w.Length(), w.For, w.Try)
}

const (
	// noticeable is longer than a healthy site takes to answer, and than the default delay between requests.
	noticeable = 2 * time.Second
	// maxFailures bounds a tracker's memory, when thousands of a site's pages fail for good.
	maxFailures = 1000
)

// A Tracker knows the waits that are under way. The zero value is ready, and is safe for concurrent use.
type Tracker struct {
	mu       sync.Mutex
	open     []*Wait        // oldest first
	failures map[string]int // how many waits in a row have failed, by what they were for
}

type trackerKey struct{}

// Track returns a context whose waits the tracker is told of.
func (t *Tracker) Track(ctx context.Context) context.Context {
	return context.WithValue(ctx, trackerKey{}, t)
}

// For begins a wait, which the caller must end. After a failure, a wait for the same thing counts as its next try.
func For(ctx context.Context, what string) (end func(failed bool)) {
	t, isTracked := ctx.Value(trackerKey{}).(*Tracker)
	if !isTracked {
		return func(bool) {}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	wait := &Wait{For: what, Since: time.Now().UTC(), Try: t.failures[what] + 1}
	t.open = append(t.open, wait)
	return func(failed bool) { t.end(wait, failed) }
}

func (t *Tracker) end(wait *Wait, failed bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.open = slices.DeleteFunc(t.open, func(other *Wait) bool { return other == wait })
	if !failed {
		delete(t.failures, wait.For)
		return
	}
	if t.failures == nil || len(t.failures) >= maxFailures {
		t.failures = map[string]int{}
	}
	t.failures[wait.For] = wait.Try
}

// Current returns the wait that is worth telling, or nil: one that has lasted a while, or is a second try. Of several
// it returns the latest, because a wait within another says more: one request, and not the whole batch.
func (t *Tracker) Current() *Wait {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, wait := range slices.Backward(t.open) {
		if wait.Try > 1 || time.Since(wait.Since) >= noticeable {
			return new(*wait)
		}
	}
	return nil
}
