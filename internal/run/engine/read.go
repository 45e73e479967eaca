package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/run/crawl"
	"github.com/pagedrain/pagedrain/internal/run/details"
	"github.com/pagedrain/pagedrain/internal/run/publish"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/run/split"
	"github.com/pagedrain/pagedrain/internal/scrape"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
)

// readSite reads the lists, the detail pages and the files. The login is checked before and after, because a login that
// holds at both times has held in between. Once the login has failed, the remaining steps do nothing.
func (s *siteRun) readSite(ctx context.Context) error {
	steps := []func(context.Context) error{s.checkLogin, s.readLists, s.readDetails, s.downloadFiles, s.checkLogin}
	if !s.job.opened.IsZero() {
		steps = steps[1:] // Open has made the first check
	}
	for _, step := range steps {
		if err := step(ctx); err != nil || s.loginFailure.Load() != nil {
			return err
		}
	}
	return nil
}

// withTimeLimit returns the context for requests. At --max-time it ends while ctx goes on, so that what has been read
// can still be committed.
func (s *siteRun) withTimeLimit(ctx context.Context) (context.Context, context.CancelFunc) {
	if s.deadline.IsZero() {
		return context.WithCancel(ctx)
	}
	return context.WithDeadlineCause(ctx, s.deadline, cause.Limit.Errorf("stopped at %s %s", hint.MaxTime, s.job.MaxTime))
}

// checkLogin looks whether the site still shows what the profile's logged_in names, and notes a failure in the run.
func (s *siteRun) checkLogin(ctx context.Context) error {
	if s.job.Site.LoggedIn == "" {
		return nil
	}
	finder, err := s.site.Finder(0)
	if err != nil {
		return err
	}
	defer finder.Visit.Close()
	_, err = source.Retry(ctx, func() (struct{}, error) { return struct{}{}, finder.Visit.CheckLogin(ctx, s.job.Mode != source.HTTP) })
	if ctx.Err() != nil || cause.Of(err) == cause.Machine {
		return cmp.Or(context.Cause(ctx), err)
	}
	if err != nil {
		hasBatches := s.run.Resumed || slices.ContainsFunc(s.lists, func(list publish.List) bool { return list.Report.Records > 0 })
		s.loginFailure.Store(&publish.LoginFailure{Err: err, Resumable: hasBatches && !errors.Is(err, visit.ErrGuest)})
		s.evidence.ofLogin = finder.Visit.Evidence()
	}
	return nil
}

func (s *siteRun) readLists(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(s.job.concurrency())
	for number := range s.lists {
		group.Go(func() (err error) {
			if s.loginFailure.Load() == nil {
				s.lists[number], _, err = s.readList(ctx, number)
			}
			return err
		})
	}
	return group.Wait()
}

// readList reads one list to its end. foundPages says that later lists have turned out to be pages of this one.
func (s *siteRun) readList(ctx context.Context, number int) (_ publish.List, foundPages bool, _ error) {
	address, concurrency := s.storedAddresses[number], max(s.job.Concurrency/len(s.lists), 1)
	options := split.Options{
		Concurrency: concurrency, List: number, Lists: len(s.lists), Staged: s.staged(),
		ReadPart: func(ctx context.Context, p split.Part) (drain.Result, error) {
			part := scrape.Part{List: number, Narrowed: p.Narrowed, Card: p.Card, Concurrency: 1}
			if s.site.Whole != nil {
				part.Range = &p.Range
			}
			return s.readPart(ctx, p.Number, part, p.Stops, p.VerifyLogin)
		},
	}
	var result split.Result
	var err error
	if s.site.Whole != nil {
		options.Range, options.Cap = *s.site.Whole, s.job.Site.Split.Cap
		result, err = split.Read(ctx, options)
	} else if result.Merged, err = s.readPart(ctx, number, scrape.Part{List: number, Concurrency: concurrency}, s.stopsOf(number), true); err == nil {
		result, err = split.ReadDivided(ctx, options, result.Merged)
	}
	list := listToPublish(address, result.Merged, result.Parts)
	list.Report.Parts = result.Leaves
	return list, len(result.Merged.LedTo) > 0, err
}

// stopsOf returns the reasons to leave a list that the profile does not split.
func (s *siteRun) stopsOf(list int) drain.Stops {
	address, stops := s.storedAddresses[list], s.chain.stops(list)
	stops.AfterKnown, stops.Known = s.job.Site.StopAfterKnown, s.history.KnownKeys(address, s.signatures.Frontier)
	// Who reads only the start of a list wants the records that the site puts first, and so no parts before the cap is met.
	wantsAll := !s.job.hasLimit() && stops.AfterKnown == 0
	if stored := s.history.Plans[address]; stored != nil && wantsAll && !s.job.Rediscover {
		stops.FoundCap = stored.Split.Cap
	}
	return stops
}

// readPart runs the drain loop on a list, or on a range of a split one. number identifies the part in the queue.
func (s *siteRun) readPart(ctx context.Context, number int, part scrape.Part, stops drain.Stops, verifyLogin bool) (result drain.Result, _ error) {
	address := s.site.Addresses[part.List]
	lease, err := s.run.Lease(ctx, number, string(source.Start))
	if err != nil {
		return result, err
	}
	part.Signature = s.signatures.Plan
	part.ReadsToEnd = s.job.MaxPages == 0 && s.job.MaxRecords == 0 && stops.AfterKnown == 0 && stops.Cap == 0
	if part.Stored, err = s.storedPlan(part.List); err != nil {
		return result, err
	}
	planner, err := s.site.Planner(part)
	if err != nil {
		return result, err
	}
	defer planner.Close()
	journal := &asyncCommitter{lease: lease, mask: s.site.Mask}
	loop := drain.New(drain.Options{
		Planner: planner, Journal: journal, Budget: s.budget, Stops: stops, RetryPause: source.DefaultPause,
		OnProgress: func(reached drain.Milestone) { s.observer.progress(number, reached) },
		OnNote:     func(note string) { s.observer.note(address, note) },
	})
	if part.Range == nil && !stops.FirstBatchOnly {
		loop.Divide = planner.Divide
	}
	if verifyLogin {
		loop.VerifyLogin = planner.VerifyLogin
	}
	saved := drain.Saved{Position: source.Position(lease.Position), Plan: lease.Plan, Checkpoint: lease.Checkpoint, Batches: s.staged().Batches(ctx, number), Mask: s.site.Mask}
	if err := loop.Restore(saved); err != nil {
		return result, err
	}
	planner.Attach(loop.Note, loop.Plan())
	reading, cancel := s.withTimeLimit(ctx)
	defer cancel()
	result, err = loop.Run(ctx, reading)
	if err := cmp.Or(err, journal.wait()); err != nil {
		return drain.Result{}, err
	}
	if !result.Verdict.Succeeded() && result.Division == nil { // a divided list fails only if its parts do
		s.evidence.collect(number, func() files { return planner.Evidence(reading, result) })
	}
	if result.LoginFailure != nil {
		s.loginFailure.CompareAndSwap(nil, &publish.LoginFailure{Err: result.LoginFailure.Err()})
	}
	return result, context.Cause(ctx)
}

func listToPublish(address string, r drain.Result, parts []int) publish.List {
	list := report.List{URL: address, Outcome: r.Outcome, Ended: r.Ended, Mode: r.Mode, Records: r.Records, Pages: r.Pages, Passes: r.Passes, Story: r.Story}
	if r.Total > 0 {
		list.Total = new(r.Total)
	}
	return publish.List{Report: list, Parts: parts, Plan: r.Plan, Resumable: r.Resumable}
}

func (s *siteRun) readDetails(ctx context.Context) error {
	if s.job.Site.Detail == nil {
		return nil
	}
	run := s.toPublish()
	due, alreadyRead, err := run.DuePages(ctx, s.engine.db, s.staged())
	if err != nil {
		return err
	}
	reading, cancel := s.withTimeLimit(ctx)
	defer cancel()
	s.detailResult, err = details.Read(ctx, reading, details.Options{
		Options: s.crawlOptions(publish.DetailList), DB: s.engine.db, Due: due, AlreadyRead: alreadyRead,
		Known: run.Learned, MayBrowse: s.job.Mode != source.HTTP,
	})
	return err
}

func (s *siteRun) crawlOptions(queueList int) crawl.Options {
	return crawl.Options{
		Site: s.site, Run: s.run, Concurrency: s.job.concurrency(),
		OnProgress: func(reached drain.Milestone) { s.observer.progress(queueList, reached) }, OnNote: s.observer.note,
	}
}
