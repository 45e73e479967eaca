package engine

import (
	"sync"
	"time"
)

// joined keeps a run from one of its lists to the next, so that they share their discovery and their connections.
type joined struct {
	mu   sync.Mutex
	runs map[[2]int64]*joinedRun // by id and fence
}

type joinedRun struct {
	*siteRun
	users int
	left  time.Time
}

// enter returns the ticket's run. leave is told whether that is fit for another list.
func (j *joined) enter(ticket Ticket, join func() (*siteRun, error)) (_ *siteRun, leave func(fit bool), _ error) {
	key := [2]int64{ticket.Run, ticket.Fence}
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
	return run.siteRun, func(fit bool) {
		j.mu.Lock()
		defer j.mu.Unlock()
		fit = fit && ticket.Lists > 1
		if fit && j.runs[key] == nil {
			j.runs[key] = run
		} else if !fit && j.runs[key] == run {
			delete(j.runs, key)
		}
		run.users, run.left = run.users-1, time.Now()
		if run.users == 0 && j.runs[key] != run {
			run.Close()
		}
	}, nil
}

// Forget lets go of the runs that no [Engine.Drain] has used for a time.
func (e *Engine) Forget(unusedFor time.Duration) {
	e.joined.mu.Lock()
	defer e.joined.mu.Unlock()
	for key, run := range e.joined.runs {
		if run.users == 0 && time.Since(run.left) >= unusedFor {
			delete(e.joined.runs, key)
			run.Close()
		}
	}
}
