package engine

import (
	"cmp"
	"context"
	"time"

	"github.com/pagedrain/pagedrain/internal/profile/span"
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
	seen      checkpoint
	low, high *part // its halves
}

func (s *siteRun) readList(ctx, reading context.Context, number int) (listResult, error) {
	whole := &part{list: number, number: number, span: s.whole, last: true}
	if err := s.drainPart(ctx, reading, whole); err != nil || s.whole == nil {
		return whole.listResult, err
	}
	return s.drainSplit(ctx, reading, whole)
}

func (s *siteRun) drainPart(ctx, reading context.Context, p *part) error {
	address := s.addresses[p.list]
	lease, err := s.run.Lease(ctx, p.number, string(source.Start))
	if err != nil {
		return err
	}
	finder, err := s.finder(p.list, p.span)
	if err != nil {
		return err
	}
	defer finder.Visit.Close()
	finder.Card = cmp.Or(finder.Card, p.card)
	planner := &listPlanner{finder: finder, stored: s.stored[address], site: s, concurrency: max(s.Concurrency/len(s.lists), 1)}
	if p.span != nil {
		planner.concurrency = 1 // its parts are read at once instead
	}
	journal := &behind{Lease: lease}
	d := &drain{planner: planner, journal: journal, budget: s.budget, stops: s.stopsFor(p), pause: source.DefaultPause}
	d.told = func() { s.tell(p.number, d.milestone()) }
	d.tell = func(note string) { s.note(address, note) }
	planner.finder.Note = d.note
	if p.last {
		d.vouch = planner.finder.CheckSession
	}
	if err := d.resume(source.Position(lease.Position), lease.Plan, lease.Checkpoint, s.staged().Batches(ctx, p.number)); err != nil {
		return err
	}
	if d.plan != nil && !d.plan.Empty {
		planner.finder.Pinned = &d.plan.Scheme
	} else if planner.stored != nil {
		planner.finder.Pinned = &planner.stored.Scheme
	}
	if d.Pages > 0 && d.at != source.Nowhere {
		d.note("resuming an interrupted run")
	}
	d.told()
	if err := cmp.Or(d.run(ctx, reading), journal.wait()); err != nil {
		return err
	}
	d.told()
	p.seen, p.listResult = d.checkpoint, d.result(address, p.number)
	if !p.Verdict.Succeeded() && s.wantsEvidence() {
		p.evidence = s.evidence(reading, finder.Visit, d)
	}
	if d.Unvouched != nil {
		s.unvouched.CompareAndSwap(nil, &doubt{Outcome: *d.Unvouched})
	}
	return context.Cause(ctx)
}

func (d *drain) result(address string, number int) listResult {
	list := listResult{parts: []int{number}, plan: d.plan, resumable: d.resumable, ledOn: len(d.LedTo) > 0}
	list.ListReport = ListReport{URL: address, Outcome: *d.Outcome, Mode: d.milestone().Mode, Records: d.records(), Pages: d.Pages, Passes: d.Pass, Story: d.Story}
	if d.Total > 0 {
		list.Total = new(d.Total)
	}
	return list
}

// Of more lists that went wrong, the files would only say the same again.
const mostEvidence = 5

func (s *siteRun) wantsEvidence() bool { return s.evidenced.Add(1) <= mostEvidence }

// evidence returns what a list that went wrong last saw. One that was read without the browser gets a look at its page.
func (s *siteRun) evidence(ctx context.Context, visit *source.Visit, d *drain) map[string][]byte {
	files := visit.Evidence()
	if d.plan == nil || d.plan.Mode != source.API || s.Mode != source.Auto || d.resumable || files["screenshot.png"] != nil {
		return files
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	if screen, err := visit.Open(ctx, d.plan.Layout, source.Feed{}); err == nil {
		screen.Remember(ctx)
		screen.Close()
	}
	for name, content := range visit.Evidence() {
		if name == "screenshot.png" || name == "page.html" && files[name] == nil {
			files[name] = content
		}
	}
	return files
}
