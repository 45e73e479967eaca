package engine

import (
	"cmp"
	"context"

	"github.com/pagedrain/pagedrain/internal/profile/span"
	"github.com/pagedrain/pagedrain/internal/scrape"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// listResult is how the reading of a list has ended.
type listResult struct {
	ListReport
	parts     []int // the queue's lists that hold its batches, in the order in which they are published
	plan      *source.Plan
	resumable bool
	ledOn     bool // later lists are pages of it
	evidence  map[string][]byte
}

// A part is what one drain reads: a list, or a range of one that is split.
type part struct {
	list, number int         // of the site, and in the queue
	span         *span.Range // nil unless the list is split
	card         string      // as an earlier part has shown it
	glance       bool        // only its first batch is wanted
	last         bool        // of those that are read together

	listResult
	seen      drain.Result
	low, high *part // its halves
}

func (s *siteRun) readList(ctx, reading context.Context, number int) (listResult, error) {
	whole := &part{list: number, number: number, span: s.site.Whole, last: true}
	if err := s.drainPart(ctx, reading, whole); err != nil || s.site.Whole == nil {
		return whole.listResult, err
	}
	return s.drainSplit(ctx, reading, whole)
}

func (s *siteRun) drainPart(ctx, reading context.Context, p *part) error {
	address := s.site.Addresses[p.list]
	lease, err := s.run.Lease(ctx, p.number, string(source.Start))
	if err != nil {
		return err
	}
	concurrency := max(s.Concurrency/len(s.lists), 1)
	if p.span != nil {
		concurrency = 1 // its parts are read at once instead
	}
	planner, err := s.site.Planner(scrape.Part{List: p.list, Range: p.span, Card: p.card, Concurrency: concurrency, Stored: s.stored[address], Signature: s.signatures.Plan})
	if err != nil {
		return err
	}
	defer planner.Close()
	journal := &behind{Lease: lease}
	loop := drain.New(drain.Options{
		Planner: planner, Journal: journal, Budget: s.budget, Stops: s.stopsFor(p), RetryPause: source.DefaultPause,
		OnProgress: func(reached drain.Milestone) { s.tell(p.number, reached) },
		OnNote:     func(note string) { s.note(address, note) },
	})
	if p.last {
		loop.VerifyLogin = planner.VerifyLogin
	}
	saved := drain.Saved{Position: source.Position(lease.Position), Plan: lease.Plan, Checkpoint: lease.Checkpoint, Batches: s.staged().Batches(ctx, p.number)}
	if err := loop.Restore(saved); err != nil {
		return err
	}
	planner.Attach(loop.Note, loop.Plan())
	result, err := loop.Run(ctx, reading)
	if err := cmp.Or(err, journal.wait()); err != nil {
		return err
	}
	p.seen, p.listResult = result, newListResult(result, address, p.number)
	if !p.Verdict.Succeeded() && s.wantsEvidence() {
		p.evidence = planner.Evidence(reading, result)
	}
	if result.LoginFailure != nil {
		s.unvouched.CompareAndSwap(nil, &loginFailure{Outcome: *result.LoginFailure})
	}
	return context.Cause(ctx)
}

func (s *siteRun) stopsFor(p *part) drain.Stops {
	if p.span != nil {
		return drain.Stops{Cap: s.Site.Split.Cap, CanHalve: !p.span.Point(), ReadToCap: p.span.Tight(), FirstBatchOnly: p.glance}
	}
	stop := drain.Stops{AfterKnown: s.Site.StopAfterKnown, Known: map[string]bool{}}
	if known := s.former[s.site.Addresses[p.list]].known; known.For == s.signatures.Frontier {
		for _, key := range known.Keys {
			stop.Known[key] = true
		}
	}
	stop.HandsOver = func(next string) (handOver bool, ledTo []int) {
		later := s.numbers[next] > p.list
		if later {
			if _, known := s.ledTo.Swap(next, true); !known {
				ledTo = []int{s.numbers[next]}
			}
		}
		return later && p.list > 0, ledTo // the first reads on, as only a reading from the start can be checked against a total
	}
	stop.StartsMidway = func() bool { _, led := s.ledTo.Load(s.site.Addresses[p.list]); return led }
	return stop
}

func newListResult(r drain.Result, address string, number int) listResult {
	list := listResult{parts: []int{number}, plan: r.Plan, resumable: r.Resumable, ledOn: len(r.LedTo) > 0}
	list.ListReport = ListReport{URL: address, Outcome: r.Outcome, Ended: r.Ended, Mode: r.Mode, Records: r.Records, Pages: r.Pages, Passes: r.Passes, Story: r.Story}
	if r.Total > 0 {
		list.Total = new(r.Total)
	}
	return list
}

// Of more lists that went wrong, the files would only say the same again.
const mostEvidence = 5

func (s *siteRun) wantsEvidence() bool { return s.evidenced.Add(1) <= mostEvidence }
