package daemon

import (
	"context"
	"errors"
	"runtime/debug"
	"sync"
	"time"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/store/database"
	"github.com/pagedrain/pagedrain/queue"
)

// local is the [Runner] that makes all runs itself.
type local struct {
	*Daemon
	wake chan struct{}

	mu     sync.Mutex
	active map[string]activeRun // by site
}

type activeRun struct {
	id   int64
	ctx  context.Context
	stop context.CancelCauseFunc
}

// Local returns the runner for one machine.
func Local(d *Daemon) Runner {
	return &local{Daemon: d, wake: make(chan struct{}, 1), active: map[string]activeRun{}}
}

func (l *local) Work(ctx context.Context) error {
	var working sync.WaitGroup
	defer working.Wait()
	sites, _ := l.Profiles()
	for _, site := range sites { // a kill may have come between a run and its output
		l.WriteOutput(ctx, site)
	}
	l.Repeat(ctx, "starting runs", time.Second, l.wake, func(ctx context.Context) error {
		return errors.Join(l.RunScheduler(ctx, l.Queue.Request), l.dispatch(ctx, &working))
	})
	return nil
}

func (l *local) Queued(context.Context, queue.Summary) { l.nudge() }

func (l *local) nudge() {
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

func (l *local) Cancelled(_ context.Context, run queue.Summary) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if active := l.active[run.Site]; active.id == run.ID {
		active.stop(queue.ErrFenced)
	}
}

func (l *local) CurrentRun(site string) int64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	if run, isActive := l.active[site]; isActive && run.ctx.Err() == nil {
		return run.id
	}
	return 0
}

func (l *local) Active() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.active)
}

// dispatch starts the runs that are queued or interrupted, oldest first, as far as there is room.
func (l *local) dispatch(ctx context.Context, working *sync.WaitGroup) error {
	runs, err := l.Queue.Unended(ctx)
	room := l.MaxRuns + l.Engine.AwaitingBrowser() // or a line for Chrome would hold up the sites that need none
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, run := range runs {
		site, loaded := l.Profile(run.Site)
		if _, isActive := l.active[run.Site]; isActive || run.State == queue.Running || !loaded || len(l.active) >= room {
			continue
		}
		ctx, stop := context.WithCancelCause(ctx)
		l.active[run.Site] = activeRun{run.ID, ctx, stop}
		working.Go(func() {
			defer l.retire(run.Site)
			l.run(ctx, site, run)
		})
	}
	return err
}

func (l *local) retire(site string) {
	l.mu.Lock()
	l.active[site].stop(nil)
	delete(l.active, site)
	idle := len(l.active) == 0
	l.mu.Unlock()
	l.nudge()
	if idle {
		debug.FreeOSMemory() // or the peak of the last run would be held until the next
	}
}

func (l *local) run(ctx context.Context, site profile.Profile, run queue.Summary) {
	log := l.Log.With("site", site.Name, "run", run.ID)
	log.Info("run started", "resumed", run.State == queue.Interrupted)
	var report engine.Report
	job, err := l.JobFor(site, run.ID)
	if err == nil {
		report, err = l.Engine.Run(ctx, job)
	}
	switch {
	case err == nil:
	case ctx.Err() != nil || errors.Is(err, queue.ErrFenced) || errors.Is(err, queue.ErrBusy) || database.IsTransient(err):
		log.Info("run left", "reason", err)
		return
	default: // trouble with this machine, which would only come again
		if report, err = l.Engine.Abandon(ctx, site, run.ID, err); err != nil {
			log.Error("the run could not be ended, and will be tried again", "error", err)
			select {
			case <-ctx.Done():
			case <-time.After(10 * time.Second):
			}
			return
		}
	}
	l.RunEnded(ctx, site, report)
}
