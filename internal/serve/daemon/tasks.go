package daemon

import (
	"context"
	"fmt"
	"slices"
	"sync"
)

// tasks owns the work that a request starts and that outlasts it, such as a look at a page. The zero value is ready to use.
type tasks struct {
	working sync.WaitGroup

	mu      sync.Mutex
	running map[*task]bool
	stopped bool
}

// A task is one piece of such work. What comes of it is its starter's to keep.
type task struct {
	cancel context.CancelFunc

	mu      sync.Mutex
	steps   []string
	passing string // the wait within the latest step, or ""
}

// start does work in the background. The work must set its own deadline. The error says that the daemon is stopping.
func (ts *tasks) start(work func(context.Context, *task)) (*task, error) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if ts.stopped {
		return nil, fmt.Errorf("%w: the daemon is stopping", ErrConflict)
	}
	if ts.running == nil {
		ts.running = map[*task]bool{}
	}
	ctx, cancel := context.WithCancel(context.Background())
	t := &task{cancel: cancel}
	ts.running[t] = true
	ts.working.Go(func() {
		defer cancel()
		work(ctx, t)
		ts.mu.Lock()
		defer ts.mu.Unlock()
		delete(ts.running, t)
	})
	return t, nil
}

// stop cancels all tasks, and waits for them. None can be started afterwards.
func (ts *tasks) stop() {
	ts.mu.Lock()
	ts.stopped = true
	for t := range ts.running {
		t.cancel()
	}
	ts.mu.Unlock()
	ts.working.Wait()
}

// noteStep says, in plain words, what the task does next.
func (t *task) noteStep(text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.steps, t.passing = append(t.steps, text), ""
}

// noteWait says what the task is waiting for, until its next note.
func (t *task) noteWait(text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.passing = text
}

// notes returns the task's steps so far, and last what it is waiting for.
func (t *task) notes() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.passing == "" {
		return slices.Clone(t.steps)
	}
	return append(slices.Clone(t.steps), t.passing)
}
