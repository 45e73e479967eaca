package engine

import (
	"context"
	"database/sql"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/notify"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/queue"
)

// conclude notes how a run has ended, and raises its alerts.
func conclude(ctx context.Context, tx *sql.Tx, site profile.Profile, r Report) error {
	if err := dataset.SaveResult(ctx, tx, site.Name, r.result(time.Now())); err != nil || r.DryRun || len(site.Notify) == 0 {
		return err
	}
	news := r.news(site)
	news.Changes = r.Verdict.Published()
	if !r.Succeeded() && r.Cause != cause.Cancelled {
		news.Event = profile.Broken
	}
	return notify.Raise(ctx, tx, site, news)
}

// Succeeded reports whether a run was not broken. One that has reached a limit with nothing read was: its site may hang for good.
func (r Report) Succeeded() bool {
	return r.Verdict.Succeeded() && (r.Verdict == verdict.Complete || r.Extracted > 0)
}

func (r Report) result(at time.Time) dataset.Result {
	return dataset.Result{
		Run: r.ID, At: at, Verdict: string(r.Verdict), Success: r.Succeeded(),
		Pages: r.Pages, Extracted: r.Extracted, Rejected: r.Rejected, Loaded: r.Loaded,
	}
}

func (r Report) news(site profile.Profile) notify.News {
	outcome := scrubbedOutcome(site.Scrubber(), r.Outcome)
	return notify.News{Alert: notify.Alert{Run: r.ID, Verdict: string(r.Verdict), Cause: string(r.Cause), Reason: outcome.Reason, Hint: outcome.Hint}}
}

// ErrCancelled is the reason for abandoning a run that a person has stopped.
var ErrCancelled = cause.Cancelled.Errorf("the run was cancelled")

// Abandon ends a run as failed, whoever is at work on it, and publishes nothing. Unless it is cancelled, the site's
// next run may go on from its batches. For a run that has ended, the error is [queue.ErrFenced].
func (e *Engine) Abandon(ctx context.Context, site profile.Profile, id int64, why error) (Report, error) {
	run, err := e.queue.Seize(ctx, id)
	if err != nil {
		return Report{}, err
	}
	report := blankReport(site)
	report.ID, report.Outcome = id, verdict.Because(verdict.Failed, why)
	return report, run.Close(ctx, func(tx *sql.Tx, staged queue.Staged) (queue.Ending, error) {
		progress, err := progressOf(ctx, staged, 0)
		if err != nil {
			return queue.Ending{}, err
		}
		report.Mode, report.Pages, report.Extracted = progress.Mode, progress.Pages, progress.Records
		report.Resumable = report.Cause != cause.Cancelled && report.Pages > 0
		if err := conclude(ctx, tx, site, report); err != nil {
			return queue.Ending{}, err
		}
		text, err := closedRun{Report: report}.encode(site.Scrubber())
		return queue.Ending{Report: text, Resumable: report.Resumable, Discard: !report.Resumable}, err
	})
}
