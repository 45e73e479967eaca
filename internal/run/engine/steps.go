package engine

import (
	"context"
	"database/sql"
	"time"

	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/store/migrate"
	"github.com/pagedrain/pagedrain/queue"
)

// This file is a run as steps that different processes may take: Open, Drain for each list, and Finish.
// Finish is a whole run that is resumed, and finds its lists read. So no step hands another more than a Ticket.

// Ticket is the right to work on a run that is open. It holds nothing that a site or a profile has said.
// Temporal's histories store it as JSON, so the tags must not change.
type Ticket struct {
	Run     int64     `json:"Run"`
	Fence   int64     `json:"Fence"`
	Resumed bool      `json:"Resumed"`
	Opened  time.Time `json:"Opened"`  // which says what today is
	Lessons int       `json:"Lessons"` // how many of its lists have had something to teach the others
	Lists   int       `json:"Lists"`   // that may be drained one by one
	AtOnce  int       `json:"AtOnce"`  // how many of them
	Keyed   bool      `json:"Keyed"`   // the site has its keys. Until it has, two lists at once might choose different ones.
	Browser bool      `json:"Browser"` // its lists are likely to need Chrome throughout
	Long    bool      `json:"Long"`    // Finish has more to do than to publish
}

// Open begins a run. If that is already the end of it, it returns its report too.
func (e *Engine) Open(ctx context.Context, job Job) (Ticket, *Report, error) {
	job.opened = time.Now()
	s, err := e.begin(ctx, job)
	if err != nil {
		return Ticket{}, nil, err
	}
	defer s.Close()
	ticket := Ticket{Run: s.run.ID, Fence: s.run.Fence, Resumed: s.run.Resumed, Opened: job.opened,
		AtOnce: max(s.Concurrency, 1), Keyed: s.site.HasKeys(), Browser: s.Mode == source.Browser}
	for _, plan := range s.stored {
		ticket.Browser = ticket.Browser || s.Mode == source.Auto && plan.Mode == source.Browser
	}
	limited := s.MaxPages+s.MaxRecords > 0 || s.MaxTime > 0 // for the whole site, which only one process can count
	ticket.Long = limited || s.Site.Detail != nil
	if !limited {
		ticket.Lists = len(s.lists)
	}
	report, err := s.step(ctx, s.checkLogin)
	if err != nil {
		s.release(ctx)
	}
	return ticket, report, err
}

// A Lesson is what the reading of one list means for the others. Like a [Ticket], it is stored in histories.
type Lesson struct {
	Keyed bool `json:"Keyed"` // the site has its keys by now
	LedOn bool `json:"LedOn"` // later lists are pages of this one
}

// Learn has the ticket tell those who use it from now on to look at what other processes have committed.
func (t *Ticket) Learn(l Lesson) {
	if l.LedOn || l.Keyed && !t.Keyed {
		t.Lessons++
	}
	t.Keyed = t.Keyed || l.Keyed
}

// Drain reads one list to its end. If the run cannot go on, it ends that and returns its report.
func (e *Engine) Drain(ctx context.Context, job Job, ticket Ticket, list int) (lesson Lesson, report *Report, err error) {
	s, leave, err := e.joined.enter(ticket, func() (*siteRun, error) { return e.join(ctx, job, ticket) })
	if err != nil {
		return lesson, nil, err
	}
	defer func() { leave(err == nil && report == nil) }()
	report, err = s.step(ctx, func(ctx context.Context) error {
		if err := s.catchUp(ctx, ticket.Lessons); err != nil {
			return err
		}
		result, err := s.readList(ctx, ctx, list)
		lesson = (Lesson{Keyed: result.Records > 0, LedOn: result.ledOn})
		if err != nil || len(result.evidence) == 0 {
			return err
		}
		return migrate.Transact(ctx, e.db, func(tx *sql.Tx) error {
			return dataset.SaveEvidence(ctx, tx, s.Site.Name, s.run.ID, s.toKeep(result.evidence, list+1))
		})
	})
	return lesson, report, err
}

func (s *siteRun) catchUp(ctx context.Context, lessons int) error {
	if s.lessons.Load() >= int64(lessons) {
		return nil
	}
	s.catchingUp.Lock()
	defer s.catchingUp.Unlock()
	err := s.recallRun(ctx)
	if err == nil {
		s.lessons.Store(int64(lessons))
	}
	return err
}

// Finish does all that is left of a run.
func (e *Engine) Finish(ctx context.Context, job Job, ticket Ticket) (Report, error) {
	s, err := e.join(ctx, job, ticket)
	if err != nil {
		return Report{}, err
	}
	defer s.Close()
	return s.finish(ctx)
}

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
		s.lessons.Store(int64(ticket.Lessons))
		err = s.recallRun(ctx)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// step does some work while it holds the run, and closes that if the login has not held.
func (s *siteRun) step(ctx context.Context, work func(context.Context) error) (*Report, error) {
	if err := s.holding(ctx, work); err != nil || s.unvouched.Load() == nil {
		return nil, err
	}
	report, err := s.close(ctx)
	if err != nil {
		return nil, err
	}
	return &report, nil
}
