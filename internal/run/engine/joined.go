package engine

import (
	"sync"
	"time"
)

// joinedRuns keeps a run open from one [Engine.Drain] to the next, so that its lists share their discovery and their connections.
type joinedRuns struct {
	mu   sync.Mutex
	runs map[runKey]*joinedRun
}

type runKey struct{ id, fence int64 }

type joinedRun struct {
	siteRun  *siteRun
	users    int
	lastUsed time.Time
}

// enter returns the ticket's run, and calls join if it is not open yet. The caller must call leave, and say whether
// the run can be used for another list.
func (j *joinedRuns) enter(ticket Ticket, join func() (*siteRun, error)) (_ *siteRun, leave func(reusable bool), _ error) {
	key := runKey{ticket.Run, ticket.Fence}
	j.mu.Lock()
	run := j.runs[key]
	if run != nil {
		run.users++
	}
	j.mu.Unlock()
	if run == nil {
		s, err := join()
		if err != nil {
			return nil, nil, err
		}
		run = &joinedRun{siteRun: s, users: 1}
	}
	return run.siteRun, func(reusable bool) {
		j.mu.Lock()
		defer j.mu.Unlock()
		reusable = reusable && ticket.Lists > 1
		// Two lists may have joined at once. Only one copy of the run is kept, and the other is closed by its last user.
		if reusable && j.runs[key] == nil {
			j.runs[key] = run
		} else if !reusable && j.runs[key] == run {
			delete(j.runs, key)
		}
		run.users, run.lastUsed = run.users-1, time.Now()
		if run.users == 0 && j.runs[key] != run {
			run.siteRun.site.Close()
		}
	}, nil
}

// CloseIdleRuns closes the connections of the runs that no [Engine.Drain] has used for a time.
func (e *Engine) CloseIdleRuns(unusedFor time.Duration) {
	e.joined.mu.Lock()
	defer e.joined.mu.Unlock()
	for key, run := range e.joined.runs {
		if run.users == 0 && time.Since(run.lastUsed) >= unusedFor {
			delete(e.joined.runs, key)
			run.siteRun.site.Close()
		}
	}
}
