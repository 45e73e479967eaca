package engine

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/run/publish"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/queue"
)

// Reprocess makes the records of a site's latest run anew from its staged batches, by the profile as it is now.
// It sends no request.
func (e *Engine) Reprocess(ctx context.Context, job Job) (report.Report, error) {
	r, err := e.review(ctx, job, func(run *publish.Run, tx *sql.Tx, ended queue.Summary, staged queue.Staged) (report.Report, error) {
		return run.Reprocess(ctx, tx, ended, staged)
	})
	switch {
	case errors.Is(err, publish.ErrNowWithheld):
		return r, nil
	case errors.Is(err, queue.ErrNothingStaged):
		return r, hint.Wrap(fmt.Errorf("site %s: %w", job.Site.Name, err), "read it with pagedrain run; check that the profile's name and "+hint.DB+" are those of that run")
	case cause.Of(err) == cause.Field:
		return r, hint.Wrap(fmt.Errorf("site %s: the run has staged the API's objects, and %w", job.Site.Name, err), "read the site again with pagedrain run")
	}
	return r, explainBusy(err)
}

// A republishFunc publishes a run that has ended, within the transaction that holds its site's lock.
type republishFunc func(run *publish.Run, tx *sql.Tx, ended queue.Summary, staged queue.Staged) (report.Report, error)

// review calls republish for the site's latest run that has its batches, and stores the new report.
func (e *Engine) review(ctx context.Context, job Job, republish republishFunc) (r report.Report, err error) {
	if err := e.maskStoredCredentials(ctx, job); err != nil {
		return r, err
	}
	s, err := e.prepare(ctx, job)
	if err != nil {
		return r, err
	}
	defer s.site.Close()
	err = e.queue.Review(ctx, job.Site.Name, func(tx *sql.Tx, ended queue.Summary, staged queue.Staged) (_ queue.Ending, err error) {
		run := s.toPublish()
		if r, err = republish(run, tx, ended, staged); err != nil {
			return queue.Ending{}, err
		}
		return run.Ending(r)
	})
	return r, err
}
