package engine

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/run/publish"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/run/signature"
	"github.com/pagedrain/pagedrain/internal/scrape"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/store/database"
	"github.com/pagedrain/pagedrain/internal/store/filestore"
	"github.com/pagedrain/pagedrain/internal/system/waiting"
	"github.com/pagedrain/pagedrain/queue"
)

const (
	maxOutages     = 5 // how often one run is resumed after losing its database
	releaseTimeout = 5 * time.Second
)

// Run reads a site, or goes on with its interrupted run. A list that cannot be read gives a verdict, not an error.
// An error is an interruption or trouble with this machine, and leaves the run resumable.
func (e *Engine) Run(ctx context.Context, job Job) (report.Report, error) {
	for outages := 0; ; outages++ {
		s, err := e.begin(ctx, job)
		var r report.Report
		if err == nil {
			if r, err = s.finish(ctx); err != nil {
				s.release(ctx)
			}
			s.site.Close()
			job.Run, job.Restart = s.run.ID, false
		}
		if outages > 0 && errors.Is(err, queue.ErrFenced) {
			return e.storedReport(ctx, job.Run, err) // the run may have been closed just as the connection was lost
		}
		// After a restart of the database, the run is resumed as it would be after a kill.
		mayResume := ctx.Err() == nil && outages < maxOutages && database.IsTransient(err)
		if !mayResume || e.db.PingContext(ctx) != nil {
			return r, err
		}
		if s != nil {
			s.observer.note(s.site.Addresses[0], "the connection to the database was lost, and is back")
			s.release(ctx)
		}
	}
}

// storedReport returns the report of a run that has ended. For any other run it returns the error notEnded.
func (e *Engine) storedReport(ctx context.Context, id int64, notEnded error) (report.Report, error) {
	run, err := e.queue.Find(ctx, id)
	if err != nil || run.State != queue.Ended {
		return report.Report{}, notEnded
	}
	status, err := report.StatusOf(ctx, e.queue, run, 0)
	return status.Report, err
}

// A siteRun is a job in progress.
type siteRun struct {
	engine          *Engine
	job             Job
	site            *scrape.Site
	storedAddresses []string // of the site's lists; see [profile.Profile.StoredLists]
	signatures      signature.Set
	history         publish.History
	run             *queue.Run
	folder          *filestore.Folder // nil unless the site's files are downloaded
	started         time.Time
	deadline        time.Time // of --max-time, or zero
	budget          *drain.Budget
	chain           *pageChain
	observer        *observer
	evidence        *evidence

	// These are what the steps have found.
	lists        []publish.List
	detailResult publish.CrawlResult
	fileResult   publish.CrawlResult
	loginFailure atomic.Pointer[publish.LoginFailure]

	revision atomic.Int64 // the [Ticket.Revision] that this process has caught up with
}

// prepare readies a job, without touching the queue. The caller must close the result's site.
func (e *Engine) prepare(ctx context.Context, job Job) (*siteRun, error) {
	site, err := job.newSite(e.pacer, e.chrome)
	if err != nil {
		return nil, err
	}
	storedAddresses := job.Site.StoredLists()
	history, err := publish.LoadHistory(ctx, e.db, job.Site.Name, storedAddresses)
	if err != nil {
		site.Close()
		return nil, err
	}
	site.PinKeys(history.Keys)
	s := &siteRun{
		engine: e, job: job, site: site, storedAddresses: storedAddresses, signatures: job.signatures(site), history: history, started: time.Now(),
		budget: &drain.Budget{MaxPages: job.MaxPages, MaxRecords: job.MaxRecords}, chain: newPageChain(site.Addresses),
		observer: newObserver(job, len(site.Addresses)), evidence: &evidence{scrubber: job.Site.Scrubber(), lists: len(site.Addresses)},
	}
	if err := s.openFolder(); err != nil {
		site.Close()
		return nil, err
	}
	for _, address := range storedAddresses { // the report of a list that a failed login keeps from being read
		s.lists = append(s.lists, publish.List{Report: report.List{URL: address, Ended: drain.EndedError}})
	}
	return s, nil
}

// begin starts or resumes a job's run. The caller must close the result's site.
func (e *Engine) begin(ctx context.Context, job Job) (*siteRun, error) {
	if err := e.maskStoredCredentials(ctx, job); err != nil {
		return nil, explainBusy(err)
	}
	s, err := e.prepare(ctx, job)
	if err != nil {
		return nil, err
	}
	if s.run, err = e.queue.Begin(ctx, queue.Work{Site: job.Site.Name, Signature: s.signatures.Run, Restart: job.Restart, Run: job.Run}); err == nil {
		err = s.loadCommitted(ctx)
	}
	if err != nil {
		s.release(ctx)
		s.site.Close()
		return nil, explainBusy(err)
	}
	s.noteLoginDoubts()
	s.noteWrittenCredentials()
	return s, nil
}

func explainBusy(err error) error {
	if errors.Is(err, queue.ErrBusy) {
		return hint.Wrap(cause.Busy.Errorf("%w", err), "wait for it to end, "+hint.SeeStatus)
	}
	return err
}

func (s *siteRun) staged() queue.Staged { return s.engine.queue.Staged(s.run.ID) }

// loadCommitted takes in what was read of this run before a kill, or by another process, as far as it matters to the
// other lists: which of them are pages of an earlier list, and which keys the records have.
func (s *siteRun) loadCommitted(ctx context.Context) error {
	reached, err := report.Milestones(ctx, s.staged())
	if err != nil {
		return err
	}
	for _, part := range slices.Sorted(maps.Keys(reached)) {
		for _, list := range reached[part].LedTo {
			s.chain.markPage(list)
		}
		if s.site.HasKeys() || reached[part].Records == 0 {
			continue
		}
		if plan, err := publish.StagedPlan(ctx, s.staged(), part); err != nil {
			return err
		} else if plan != nil {
			s.site.PinKeys(&plan.Scheme)
		}
	}
	return nil
}

// finish reads all that is left to read, and closes the run.
func (s *siteRun) finish(ctx context.Context) (report.Report, error) {
	if s.job.MaxTime > 0 {
		s.deadline = time.Now().Add(s.job.MaxTime)
	}
	if err := s.whileHolding(ctx, s.readSite); err != nil {
		return report.Report{}, err
	}
	return s.close(ctx)
}

// whileHolding renews the hold on the run while work is done, and cancels the work if another process takes the run over.
// Meanwhile it reports what the work is waiting for.
func (s *siteRun) whileHolding(ctx context.Context, work func(context.Context) error) error {
	group, ctx := errgroup.WithContext(ctx)
	keeping, stop := context.WithCancel(ctx)
	var waits waiting.Tracker
	group.Go(func() error { return s.run.Keep(keeping) })
	group.Go(func() error { s.reportWaits(keeping, &waits); return nil })
	group.Go(func() error { defer stop(); return work(waits.Track(ctx)) })
	return group.Wait()
}

// release lets go of the run, if it has been begun. A failure does no harm: the next run finds that this process is gone.
func (s *siteRun) release(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), releaseTimeout)
	defer cancel()
	if s.run != nil {
		_ = s.run.Release(ctx)
	}
}
