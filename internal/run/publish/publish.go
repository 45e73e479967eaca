// Package publish turns the batches that a run has staged into the site's records. Start with [Run.Publish].
//
// The staged records are completed into rows (rows.go, details.go, files.go), which are gone through twice. The audit counts
// their flaws (audit.go). Each list then meets the gate, and the site gets its verdict (verdict.go). If the verdict
// allows it, the rows are stored (store.go). Rows are streamed both times, so that a long list need not fit in memory.
//
// Before all that, the run's keys are compared with the stored ones. That finds stored records under new keys
// (identity.go), and pages that show some other list than the site's (otherlist.go).
//
// The package works on the database alone. It requests nothing, and holds no lease.
package publish

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/doubt"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/columns"
	"github.com/pagedrain/pagedrain/internal/records/detailfields"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/run/notify"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/run/signature"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/store/dialect"
	"github.com/pagedrain/pagedrain/internal/store/filestore"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
	"github.com/pagedrain/pagedrain/queue"
)

// Run is what a run has read, and the settings by which that is published.
type Run struct {
	ID         int64
	ReadSince  time.Time // when the reading began
	Profile    profile.Profile
	Rules      *transform.Rules
	Signatures signature.Set
	Scrubber   *secret.Scrubber
	Mask       secret.Mask // the staged batches and the stored records are under it
	History    History
	Dialect    dialect.Dialect
	Folder     *filestore.Folder // nil unless the site's files are downloaded

	Lists        []List
	Details      CrawlResult
	Files        CrawlResult
	LoginFailure *LoginFailure // nil if the login has held, or there is none
	LoginDoubts  []doubt.Doubt

	Learned detailfields.Learned // what is known of the detail pages; filled in as the staged batches are read

	Force      bool // publish even if the gate refuses
	DryRun     bool // raise no alert
	Rediscover bool // the user has asked for a new choice of list, so the list need not be the stored one

	seenAt time.Time // the time that its records are given, each time that it is published
}

// List is how the reading of one list has ended, before the gate.
type List struct {
	Report    report.List
	Parts     []int        // the queue's lists that hold its batches, in the order in which they are published
	Plan      *source.Plan // nil if none was found
	Resumable bool
	IsPage    bool // another of the site's lists links to this one as its next page

	// These are set by [rowReader.matchColumns].
	isMatched bool // its rows have the names of the stored columns
	renames   columns.Renames
	isRekeyed bool // the records were staged with other keys than the plan's
}

// CrawlResult says why some detail pages or files were not fetched. It is the zero value if nothing went wrong.
type CrawlResult struct {
	Failures  []error // the first few
	Limit     error   // the limit that stopped the fetching
	Resumable bool    // the site has asked for a long pause, so the next run can go on
}

// maxFailures is how many failures of one kind a report names. More would bury its other warnings.
const maxFailures = 10

// AddFailure notes a failure, unless there are as many as a report can show.
func (c *CrawlResult) AddFailure(err error) {
	if len(c.Failures) < maxFailures {
		c.Failures = append(c.Failures, err)
	}
}

// A LoginFailure is why a run may have read the list that the site shows to a guest. Nothing of such a run is published.
type LoginFailure struct {
	Err error
	// Resumable is set if the login could not be checked. It may still hold, so the next run can check it again
	// and publish what has been read.
	Resumable bool
}

// Publish judges the run, stores its records if the verdict allows that, and raises its alerts.
func (run *Run) Publish(ctx context.Context, tx *sql.Tx, staged queue.Staged) (r report.Report, err error) {
	if run.LoginFailure != nil {
		r = run.report(newAudit(len(run.Lists)), 0)
	} else {
		run.seenAt = time.Now().UTC()
		publication, err := run.beginPublication(ctx, tx)
		if err != nil {
			return r, err
		}
		rows := &rowReader{run: run, staged: staged, db: tx, lookup: publication.Lookup, loadIndex: publication.Index}
		if r, err = judgeAndStore(ctx, tx, rows, publication); err != nil {
			return r, err
		}
	}
	return r, Announce(ctx, tx, run.Profile, r)
}

func judgeAndStore(ctx context.Context, tx *sql.Tx, rows *rowReader, publication *dataset.Publication) (report.Report, error) {
	defer publication.Close()
	if err := rows.prepare(ctx); err != nil {
		return report.Report{}, err
	}
	if err := rows.learnDetails(ctx); err != nil {
		return report.Report{}, err
	}
	audited, err := auditRows(ctx, rows, publication)
	if err != nil {
		return report.Report{}, err
	}
	if audited.downloads, err = readDownloads(ctx, rows.staged); err != nil {
		return report.Report{}, err
	}
	r := rows.run.report(audited, len(rows.detailSteps))
	if !r.Verdict.Published() {
		return r, nil
	}
	mayTurnOverFirst, err := rows.mayTurnOverFirst(ctx, tx)
	if err != nil {
		return r, err
	}
	if err := store(ctx, rows, publication, audited); err != nil {
		return r, err
	}
	counts, warnings, err := rows.run.finish(ctx, publication)
	r.Warnings = slices.Concat(r.Warnings, rows.identified.warnings(), warnings, audited.blankWatches.warnings())
	r.Doubts = append(r.Doubts, rows.identified.doubts...)
	if mayTurnOverFirst {
		r.Doubts = append(r.Doubts, turnoverDoubts(counts, rows.identified.stored)...)
	}
	if audited.deferred {
		r.Warnings = append(r.Warnings, audited.warnings(nil)...)
	}
	r.Loaded, r.New, r.Changed, r.Gone = counts.Loaded, counts.New, counts.Changed, counts.Gone
	if err != nil {
		return r, err
	}
	volatile, err := rows.run.volatileDoubts(ctx, publication, counts)
	r.Doubts = slices.Concat(r.Doubts, rows.run.emptiedDoubts(audited), volatile)
	return r, err
}

// Ending returns what the queue is to keep of the run, given its final report.
func (run *Run) Ending(r report.Report) (queue.Ending, error) {
	stored := report.Stored{Report: r, SeenAt: run.seenAt}
	if run.LoginFailure == nil {
		for _, list := range run.Lists {
			stored.BeforeGate = append(stored.BeforeGate, report.ListBeforeGate{Outcome: list.Report.Outcome, Parts: list.Parts})
		}
	}
	text, err := stored.Encode(run.Scrubber)
	return queue.Ending{Report: run.Mask.HideJSON(text), Resumable: r.Resumable, Prune: r.Verdict.Published()}, err
}

// Announce adds a run that has ended to its site's results, and raises its alerts.
func Announce(ctx context.Context, tx *sql.Tx, site profile.Profile, r report.Report) error {
	if err := saveResult(ctx, tx, r, time.Now()); err != nil || r.DryRun {
		return err
	}
	public := r.Scrubbed(site.Scrubber())
	news := notify.News{
		Alert:   notify.Alert{Run: r.ID, Verdict: string(r.Verdict), Cause: string(r.Cause), Reason: public.Reason, Hint: public.Hint, Doubts: public.Doubts},
		Changes: r.Verdict.Published(),
	}
	if r.Succeeded() {
		news.Works = notify.Reading
	} else if r.Cause != cause.Cancelled {
		news.Fails = notify.Reading
	}
	return notify.Raise(ctx, tx, site, news)
}

func saveResult(ctx context.Context, tx *sql.Tx, r report.Report, at time.Time) error {
	return dataset.SaveResult(ctx, tx, r.Site, dataset.Result{
		Run: r.ID, At: at, Verdict: string(r.Verdict), Success: r.Succeeded(), Cancelled: r.Cause == cause.Cancelled, MayHaveDoubts: len(r.Doubts) > 0,
		Pages: r.Pages, Extracted: r.Extracted, Rejected: r.Rejected, Loaded: r.Loaded,
	})
}
