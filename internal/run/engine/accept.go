package engine

import (
	"context"
	"database/sql"
	"errors"

	"github.com/pagedrain/pagedrain/internal/run/publish"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/store/dialect"
	"github.com/pagedrain/pagedrain/internal/store/migrate"
	"github.com/pagedrain/pagedrain/queue"
)

// Accept publishes the withheld run job.Run as [Engine.Reprocess] does with Force, and raises its alerts.
// If that run cannot be accepted, nothing changes, and the error is a [publish.Refusal] or [publish.ErrAccepted].
func (e *Engine) Accept(ctx context.Context, job Job) (report.Report, error) {
	// This check gives the most exact reason. The one that counts is made again under the site's lock.
	if _, err := e.acceptable(ctx, job); err != nil {
		return report.Report{}, err
	}
	return e.reviewLatest(ctx, job, func(run *publish.Run, tx *sql.Tx, ended queue.Summary, staged queue.Staged) (report.Report, error) {
		r, err := run.Accept(ctx, tx, ended, staged)
		if err != nil {
			return r, err
		}
		return r, publish.Announce(ctx, tx, job.Site, r)
	})
}

// ConfirmEmptied takes the blank columns of the published run job.Run as right. Its errors are those of [Engine.Accept].
func (e *Engine) ConfirmEmptied(ctx context.Context, job Job) error {
	_, err := e.reviewLatest(ctx, job, func(run *publish.Run, tx *sql.Tx, ended queue.Summary, staged queue.Staged) (report.Report, error) {
		return run.ConfirmEmptied(ctx, tx, ended, staged)
	})
	return err
}

// reviewLatest is review for the run job.Run, which it refuses unless that is still the site's latest.
func (e *Engine) reviewLatest(ctx context.Context, job Job, republish republishFunc) (report.Report, error) {
	r, err := e.review(ctx, job, func(run *publish.Run, tx *sql.Tx, ended queue.Summary, staged queue.Staged) (report.Report, error) {
		if err := publish.CheckLatest(ctx, tx, ended, job.Run); err != nil {
			return report.Report{}, err
		}
		return republish(run, tx, ended, staged)
	})
	switch {
	case errors.Is(err, queue.ErrNothingStaged):
		return r, publish.ErrPruned
	case errors.Is(err, queue.ErrBusy):
		return r, publish.ErrSuperseded
	}
	return r, err
}

// TryAccept shows what [Engine.Accept] would do. It copies the site's records from reader into the empty SQLite
// database scratch, and publishes the run there. So it changes nothing, and holds up no other run.
func (e *Engine) TryAccept(ctx context.Context, job Job, reader, scratch *sql.DB) (r report.Report, err error) {
	ended, err := e.acceptable(ctx, job)
	if err != nil {
		return r, err
	}
	s, err := e.prepare(ctx, job)
	if err != nil {
		return r, err
	}
	defer s.site.Close()
	if err := dataset.Copy(ctx, reader, scratch, job.Site.Name); err != nil {
		return r, err
	}
	run := s.toPublish()
	run.Dialect = dialect.Of(scratch)
	err = migrate.Transact(ctx, scratch, func(tx *sql.Tx) (err error) {
		r, err = run.Accept(ctx, tx, ended, e.queue.Staged(ended.ID))
		return err
	})
	return r, err
}

// acceptable returns the run job.Run, if it is withheld, still has its batches, and has only cancelled runs after it.
func (e *Engine) acceptable(ctx context.Context, job Job) (queue.Summary, error) {
	run, err := e.queue.Find(ctx, job.Run)
	if err == nil {
		err = publish.CheckWithheld(run)
	}
	if err != nil {
		return run, err
	}
	if newest, err := e.queue.Runs(ctx, run.Site, 0, 1); err != nil {
		return run, err
	} else if newest[0].State != queue.Ended {
		return run, publish.ErrSuperseded
	}
	if err := publish.CheckLatest(ctx, e.db, run, run.ID); err != nil {
		return run, err
	}
	checkpoints, err := e.queue.Staged(run.ID).Checkpoints(ctx)
	if err == nil && len(checkpoints) == 0 {
		err = publish.ErrPruned
	}
	return run, err
}

// FirstStaged returns the fields of the first records that the acceptable run job.Run has read, without its rejects.
func (e *Engine) FirstStaged(ctx context.Context, job Job, limit int) (rows []string, _ error) {
	if _, err := e.acceptable(ctx, job); err != nil {
		return nil, err
	}
	for batch, err := range drain.DecodeBatches(e.queue.Staged(job.Run).Batches(ctx, 0)) {
		if err != nil {
			return nil, err
		}
		for _, r := range batch.Records {
			if !r.Rejected() && len(rows) < limit {
				rows = append(rows, r.Fields)
			}
		}
		if len(batch.Records) > 0 { // reading on past a batch of rejects might mean reading the whole run
			break
		}
	}
	return rows, nil
}
