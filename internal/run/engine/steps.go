package engine

import (
	"context"
	"database/sql"
	"time"

	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/store/migrate"
	"github.com/pagedrain/pagedrain/queue"
)

// This file offers a run as steps that different processes may take: Open, then Drain for each list, then Finish.
// Finish resumes the run as [Engine.Run] would, and finds its lists already read. So all state goes through the
// database, and the steps share nothing but a Ticket.

// Ticket is the right to work on a run that is open. It holds no text from a site or a profile, and so no secret.
// Temporal's histories store it as JSON, so the tags must not change.
type Ticket struct {
	Run         int64     `json:"Run"`
	Fence       int64     `json:"Fence"`
	Resumed     bool      `json:"Resumed"`
	Opened      time.Time `json:"Opened"`  // gives every process the same "today"
	Revision    int       `json:"Lessons"` // goes up when a list commits something that matters to the other lists
	Lists       int       `json:"Lists"`   // how many lists to call Drain for; 0 if Finish reads them
	Concurrency int       `json:"AtOnce"`  // how many lists may be drained at once
	HasKeys     bool      `json:"Keyed"`   // the site has its keys. Until it has, two lists at once might choose different ones.
	Browser     bool      `json:"Browser"` // its lists are likely to need Chrome throughout
	SlowFinish  bool      `json:"Long"`    // Finish also reads lists, detail pages or files, and so belongs on a queue for lists
}

// Open begins a run. If the login fails, the run ends at once, and its report is returned too.
func (e *Engine) Open(ctx context.Context, job Job) (Ticket, *report.Report, error) {
	job.opened = time.Now()
	s, err := e.begin(ctx, job)
	if err != nil {
		return Ticket{}, nil, err
	}
	defer s.site.Close()
	ticket := Ticket{Run: s.run.ID, Fence: s.run.Fence, Resumed: s.run.Resumed, Opened: job.opened,
		Concurrency: job.concurrency(), HasKeys: s.site.HasKeys(), Browser: job.Mode == source.Browser}
	for _, plan := range s.history.Plans {
		ticket.Browser = ticket.Browser || job.Mode == source.Auto && plan.Mode == source.Browser
	}
	ticket.SlowFinish = job.hasLimit() || job.Site.Detail != nil || s.folder != nil
	if !job.hasLimit() { // a limit is for the whole site, so one process must read all the lists
		ticket.Lists = len(s.lists)
	}
	ended, err := s.runStep(ctx, s.checkLogin)
	if err != nil {
		s.release(ctx)
	}
	return ticket, ended, err
}

// A DrainResult is what the reading of one list means for the others. Like a [Ticket], it is stored by Temporal.
type DrainResult struct {
	HasKeys    bool `json:"Keyed"` // the site has its keys by now
	FoundPages bool `json:"LedOn"` // some of the site's later lists have turned out to be pages of this one
}

// Update notes a list's result in the ticket. If that raises the revision, a process that is then handed the ticket
// reloads what the others have committed.
func (t *Ticket) Update(drained DrainResult) {
	if drained.FoundPages || drained.HasKeys && !t.HasKeys {
		t.Revision++
	}
	t.HasKeys = t.HasKeys || drained.HasKeys
}

// Drain reads one list to its end. If the run cannot go on, it closes the run and returns the report.
func (e *Engine) Drain(ctx context.Context, job Job, ticket Ticket, list int) (drained DrainResult, ended *report.Report, err error) {
	s, leave, err := e.joined.enter(ticket, func() (*siteRun, error) { return e.join(ctx, job, ticket) })
	if err != nil {
		return drained, nil, err
	}
	defer func() { leave(err == nil && ended == nil) }()
	ended, err = s.runStep(ctx, func(ctx context.Context) error {
		if err := s.catchUp(ctx, ticket.Revision); err != nil {
			return err
		}
		read, foundPages, err := s.readList(ctx, list)
		drained = DrainResult{HasKeys: read.Report.Records > 0, FoundPages: foundPages}
		files := s.evidence.ofList(list, read.Parts)
		if err != nil || len(files) == 0 {
			return err
		}
		return migrate.Transact(ctx, e.db, func(tx *sql.Tx) error {
			return dataset.SaveEvidence(ctx, tx, job.Site.Name, s.run.ID, files)
		})
	})
	return drained, ended, err
}

// catchUp loads what other processes have committed, if the ticket's revision is newer than this process has seen.
func (s *siteRun) catchUp(ctx context.Context, revision int) error {
	if s.revision.Load() >= int64(revision) {
		return nil
	}
	err := s.loadCommitted(ctx)
	if err == nil {
		s.revision.Store(int64(revision))
	}
	return err
}

// Finish does all that is left of a run.
func (e *Engine) Finish(ctx context.Context, job Job, ticket Ticket) (report.Report, error) {
	s, err := e.join(ctx, job, ticket)
	if err != nil {
		return report.Report{}, err
	}
	defer s.site.Close()
	return s.finish(ctx)
}

// join takes part in a run that Open has begun. The caller must close the result's site.
func (e *Engine) join(ctx context.Context, job Job, ticket Ticket) (*siteRun, error) {
	job.opened = ticket.Opened
	s, err := e.prepare(ctx, job)
	if err != nil {
		return nil, err
	}
	run, err := e.queue.Find(ctx, ticket.Run)
	if err == nil {
		s.run, err = e.queue.Join(ctx, queue.Work{Site: job.Site.Name, Signature: s.signatures.Run, Run: ticket.Run}, ticket.Fence)
	}
	if err == nil {
		s.run.Resumed, s.started = ticket.Resumed, run.StartedAt
		s.revision.Store(int64(ticket.Revision))
		err = s.loadCommitted(ctx)
	}
	if err != nil {
		s.site.Close()
		return nil, err
	}
	return s, nil
}

// runStep does the work of Open or Drain while it holds the run. If the login has failed, it closes the run and
// returns the report.
func (s *siteRun) runStep(ctx context.Context, work func(context.Context) error) (*report.Report, error) {
	if err := s.whileHolding(ctx, work); err != nil || s.loginFailure.Load() == nil {
		return nil, err
	}
	r, err := s.close(ctx)
	if err != nil {
		return nil, err
	}
	return &r, nil
}
