package engine

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/publish"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/store/dialect"
	"github.com/pagedrain/pagedrain/queue"
)

// A run that goes on from batches older than this gets a warning, since the list may have changed in between.
const staleAfter = 10 * time.Minute

// toPublish returns what the run has read so far.
func (s *siteRun) toPublish() *publish.Run {
	run := &publish.Run{
		Profile: s.job.Site, Rules: s.site.Rules, Signatures: s.signatures, Scrubber: s.job.Site.Scrubber(), Mask: s.site.Mask, History: s.history,
		Dialect: dialect.Of(s.engine.db), Lists: slices.Clone(s.lists), Details: s.detailResult, LoginFailure: s.loginFailure.Load(),
		Force: s.job.Force, DryRun: s.job.DryRun, Rediscover: s.job.Rediscover, Folder: s.folder, Files: s.fileResult, LoginDoubts: s.loginDoubts(),
	}
	for number := range run.Lists {
		run.Lists[number].IsPage = s.chain.isPage(number)
	}
	return run
}

// close publishes the run in the transaction that ends it.
func (s *siteRun) close(ctx context.Context) (r report.Report, err error) {
	err = s.run.Close(ctx, func(tx *sql.Tx, staged queue.Staged) (_ queue.Ending, err error) {
		run := s.toPublish()
		run.ID, run.ReadSince = s.run.ID, s.run.ReadSince
		if r, err = run.Publish(ctx, tx, staged); err != nil {
			return queue.Ending{}, err
		}
		if err := dataset.SaveEvidence(ctx, tx, r.Site, r.ID, s.evidence.all(s.lists)); err != nil {
			return queue.Ending{}, err
		}
		if r.Verdict.Published() || r.Verdict == verdict.Withheld { // reprocessing may yet publish a run that is withheld
			if err := dataset.MarkUndelivered(ctx, tx, r.Site, r.ID, s.job.Deliver); err != nil {
				return queue.Ending{}, err
			}
		}
		if age := s.started.Sub(s.run.ReadSince); s.run.Resumed && age > staleAfter {
			r.Warnings = append(r.Warnings, fmt.Sprintf("the run went on from batches that were read up to %s before", age.Round(time.Minute)))
		}
		r.Resumed, r.Seconds = s.run.Resumed, float64(max(time.Since(s.started), 0).Milliseconds())/1000
		return run.Ending(r)
	})
	return r, err
}

// ErrCancelled is the reason for abandoning a run that a person has stopped.
var ErrCancelled = cause.Cancelled.Errorf("the run was cancelled")

// Abandon ends a run as failed, whoever is at work on it, and publishes nothing. Unless the run was cancelled, the
// site's next run may go on from its batches. For a run that has already ended, the error is [queue.ErrFenced].
func (e *Engine) Abandon(ctx context.Context, site profile.Profile, id int64, why error) (report.Report, error) {
	run, err := e.queue.Seize(ctx, id)
	if err != nil {
		return report.Report{}, err
	}
	r := report.Aborted(site, why)
	r.ID = id
	err = run.Close(ctx, func(tx *sql.Tx, staged queue.Staged) (queue.Ending, error) {
		progress, err := report.ProgressOf(ctx, staged, 0)
		if err != nil {
			return queue.Ending{}, err
		}
		r.Mode, r.Pages, r.Extracted = progress.Mode, progress.Pages, progress.Records
		r.Resumable = r.Cause != cause.Cancelled && r.Pages > 0
		if err := publish.Announce(ctx, tx, site, r); err != nil {
			return queue.Ending{}, err
		}
		text, err := report.Stored{Report: r}.Encode(site.Scrubber())
		return queue.Ending{Report: text, Resumable: r.Resumable, Discard: !r.Resumable}, err
	})
	return r, err
}
