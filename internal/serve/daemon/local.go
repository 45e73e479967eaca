package daemon

import (
	"context"
	"errors"
	"maps"
	"runtime/debug"
	"sync"
	"time"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/store/database"
	"github.com/pagedrain/pagedrain/queue"
)

// abandonRetryPause keeps a run that can neither go on nor be ended from being retried in a tight loop.
const abandonRetryPause = 10 * time.Second

// local is the [Runner] that executes every run in this process.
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
	for _, site := range sites { // the last process may have been killed after a run, before it wrote the output
		l.WriteOutput(ctx, site)
	}
	l.Repeat(ctx, "starting runs", time.Second, l.wake, func(ctx context.Context) error {
		return errors.Join(l.RunScheduler(ctx, l.Queue.Request), l.dispatch(ctx, &working))
	})
	return nil
}

func (l *local) Queued(context.Context, queue.Summary) { l.wakeUp() }

func (l *local) NextDue(_ context.Context, site profile.Profile, after time.Time) (time.Time, bool) {
	return site.Times().Next(after), true
}

func (l *local) wakeUp() {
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

// dispatch starts queued and interrupted runs, oldest first, up to MaxRuns at a time.
func (l *local) dispatch(ctx context.Context, working *sync.WaitGroup) error {
	// A run that ends during the query may still be listed. Its end wakes the dispatcher again.
	l.mu.Lock()
	activeBefore := maps.Clone(l.active)
	l.mu.Unlock()
	runs, err := l.Queue.Unended(ctx)
	// Runs that wait for a Chrome do not count, or they would hold up the sites that need none.
	limit := l.MaxRuns + l.Engine.AwaitingBrowser()
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, run := range runs {
		site, loaded := l.Profile(run.Site)
		_, wasActive := activeBefore[run.Site]
		_, isActive := l.active[run.Site]
		isTaken := wasActive || isActive || run.State == queue.Running // by this process, or by another
		if isTaken || !loaded || len(l.active) >= limit {
			continue
		}
		ctx, stop := context.WithCancelCause(ctx)
		l.active[run.Site] = activeRun{run.ID, ctx, stop}
		working.Go(func() {
			defer l.removeActive(run.Site)
			l.run(ctx, site, run)
		})
	}
	return err
}

func (l *local) removeActive(site string) {
	l.mu.Lock()
	l.active[site].stop(nil)
	delete(l.active, site)
	idle := len(l.active) == 0
	l.mu.Unlock()
	l.wakeUp()
	if idle {
		debug.FreeOSMemory() // an idle daemon would otherwise keep the last run's peak of memory
	}
}

func (l *local) run(ctx context.Context, site profile.Profile, run queue.Summary) {
	log := l.Log.With("site", site.Name, "run", run.ID)
	log.Info("run started", "resumed", run.State == queue.Interrupted)
	var report report.Report
	job, err := l.JobFor(site, run.ID)
	if err == nil {
		report, err = l.Engine.Run(ctx, job)
	}
	takenOver := errors.Is(err, queue.ErrFenced) || errors.Is(err, queue.ErrBusy)
	switch {
	case err == nil:
	case ctx.Err() != nil || takenOver || database.IsTransient(err): // this process or another can resume the run
		log.Info("run left", "reason", err)
		return
	default: // a fault of this machine, which a retry would only repeat
		if report, err = l.Engine.Abandon(ctx, site, run.ID, err); err != nil {
			log.Error("the run could not be ended, and will be tried again", "error", err)
			select {
			case <-ctx.Done():
			case <-time.After(abandonRetryPause):
			}
			return
		}
	}
	l.RunEnded(ctx, site, report)
}
