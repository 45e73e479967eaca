package daemon

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"
)

const (
	maxLooksAtOnce = 4 // each may take a seat in Chrome from the runs
	maxHeldLooks   = 32
	maxHeldBytes   = 128 << 20
	// lookLifetime is how long a look is held after it was last asked for. A person may leave a form for a coffee.
	lookLifetime = 30 * time.Minute
)

// looks holds the looks in memory. The zero value is ready to use.
type looks struct {
	mu   sync.Mutex
	byID map[string]*look
}

// start holds a look, and does its work as a task.
func (ls *looks) start(l *look, owner *tasks, work func(context.Context, *task)) (id string, err error) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	underWay := 0
	for _, other := range ls.byID {
		if !other.isDone() {
			underWay++
		}
	}
	if underWay >= maxLooksAtOnce && !l.isDone() {
		return "", ErrTooManyLooks
	}
	l.task, err = owner.start(func(ctx context.Context, t *task) {
		work(ctx, t)
		ls.trim(time.Now())
	})
	if err != nil {
		return "", err
	}
	if ls.byID == nil {
		ls.byID = map[string]*look{}
	}
	l.lastUsed, ls.byID[l.id] = time.Now(), l
	return l.id, nil
}

func (ls *looks) find(id string) (*look, error) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	l, found := ls.byID[id]
	if !found {
		return nil, fmt.Errorf("%w such look at a page any more; look at it again", ErrNotFound)
	}
	l.lastUsed = time.Now()
	return l, nil
}

// sibling returns the id of a look at another list of the same page, if one is held that has not failed.
func (ls *looks) sibling(of *look, number int) (id string, found bool) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	for _, l := range ls.byID {
		if status := l.current(); l.family == of.family && max(l.request.List, 1) == number && status.Err == nil {
			return l.id, true
		}
	}
	return "", false
}

func (ls *looks) forget(id string) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	if l, found := ls.byID[id]; found {
		l.task.cancel()
		delete(ls.byID, id)
	}
}

func (ls *looks) expire(context.Context) error {
	ls.trim(time.Now())
	return nil
}

// trim forgets the looks that have expired, and those that were used longest ago if too much is held.
// The latest one stays however large it is, and so does one that is under way.
func (ls *looks) trim(now time.Time) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	size := 0
	for rank, l := range slices.SortedFunc(maps.Values(ls.byID), func(a, b *look) int { return b.lastUsed.Compare(a.lastUsed) }) {
		status := l.current()
		if status.Look != nil {
			size += status.Look.Size()
		}
		isTooMuch := rank >= maxHeldLooks || rank > 0 && size > maxHeldBytes
		if status.Done && (isTooMuch || now.Sub(l.lastUsed) > lookLifetime) {
			l.task.cancel()
			delete(ls.byID, l.id)
		}
	}
}
