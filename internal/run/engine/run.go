package engine

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/store/database"
	"github.com/pagedrain/pagedrain/queue"
)

// Run reads a site, or goes on with its interrupted run. A list that cannot be read is a verdict, and no error:
// an error is an interruption or trouble with this machine, and leaves the run resumable.
func (e *Engine) Run(ctx context.Context, job Job) (Report, error) {
	const mostOutages = 5
	for outages := 0; ; outages++ {
		s, err := e.begin(ctx, job)
		var report Report
		if err == nil {
			if report, err = s.finish(ctx); err != nil {
				s.release(ctx)
			}
			s.Close()
			job.Run, job.Restart = s.run.ID, false
		}
		// A run goes on after a restart of the database as it does after a kill.
		if outages > 0 && errors.Is(err, queue.ErrFenced) {
			return e.reportOf(ctx, job.Run, err) // it may have been closed just as the connection went
		} else if ctx.Err() != nil || outages == mostOutages || !database.IsTransient(err) || e.db.PingContext(ctx) != nil {
			return report, err
		} else if s != nil {
			s.note(s.site.Addresses[0], "the connection to the database was lost, and is back")
			s.release(ctx)
		}
	}
}

// reportOf returns the report of a run, or otherwise if it has none.
func (e *Engine) reportOf(ctx context.Context, id int64, otherwise error) (Report, error) {
	run, err := e.queue.Find(ctx, id)
	if err != nil || run.State != queue.Ended {
		return Report{}, otherwise
	}
	status, err := StatusOf(ctx, e.queue, run, 0)
	return status.Report, err
}

// begin takes up a job's run. The caller must close the result.
func (e *Engine) begin(ctx context.Context, job Job) (*siteRun, error) {
	s, err := e.prepare(ctx, job)
	if err != nil {
		return nil, err
	}
	if s.run, err = e.queue.Begin(ctx, queue.Work{Site: job.Site.Name, Signature: s.signatures.Run, Restart: job.Restart, Run: job.Run}); err == nil {
		err = s.recallRun(ctx)
	}
	if err != nil {
		s.release(ctx)
		s.Close()
		return nil, explainBusy(err)
	}
	return s, nil
}

func (s *siteRun) finish(ctx context.Context) (Report, error) {
	err := s.holding(ctx, func(ctx context.Context) error {
		reading := ctx
		if s.MaxTime > 0 {
			var cancel context.CancelFunc
			reading, cancel = context.WithTimeoutCause(ctx, s.MaxTime, cause.Limit.Errorf("stopped at --max-time %s", s.MaxTime))
			defer cancel()
		}
		return s.drainSite(ctx, reading)
	})
	if err != nil {
		return Report{}, err
	}
	return s.close(ctx)
}

// release lets go of the run, if it has been begun. If that fails, the next run finds out that we are gone.
func (s *siteRun) release(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	if s.run != nil {
		_ = s.run.Release(ctx)
	}
}

func explainBusy(err error) error {
	if errors.Is(err, queue.ErrBusy) {
		return hint.Wrap(err, "wait for it to end, or stop it; pagedrain status shows it")
	}
	return err
}

// holding keeps hold of the run while it works, and ends the work if the run is taken over.
func (s *siteRun) holding(ctx context.Context, work func(context.Context) error) error {
	group, ctx := errgroup.WithContext(ctx)
	keeping, stop := context.WithCancel(ctx)
	group.Go(func() error { return s.run.Keep(keeping) })
	group.Go(func() error { defer stop(); return work(ctx) })
	return group.Wait()
}

func (s *siteRun) drainSite(ctx, reading context.Context) error {
	if s.opened.IsZero() { // else that has been done
		if err := s.checkLogin(ctx); err != nil || s.unvouched.Load() != nil {
			return err
		}
	}
	err := each(ctx, reading, max(s.Concurrency, 1), len(s.lists), func(ctx, reading context.Context, number int) error {
		if s.unvouched.Load() != nil {
			return nil
		}
		var err error
		s.lists[number], err = s.readList(ctx, reading, number)
		return err
	})
	if err == nil && s.Site.Detail != nil && s.unvouched.Load() == nil {
		err = s.drainDetails(ctx, reading)
	}
	if err != nil {
		return err
	}
	return s.checkLogin(ctx)
}

// each does so many pieces of work, some at once. The first error ends both contexts for the others.
func each(ctx, reading context.Context, atOnce, count int, work func(ctx, reading context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	reading, cancel := context.WithCancel(reading)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	for i := range count {
		group.Go(func() error { return work(ctx, reading, i) })
	}
	return group.Wait()
}
