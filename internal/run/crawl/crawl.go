// Package crawl fetches the addresses that a run's records lead to, and commits each as a step of the queue.
// Start with [Job.Run]. What is made of an address is the caller's business: see the packages details and download.
package crawl

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/net/pace"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/run/publish"
	"github.com/pagedrain/pagedrain/internal/scrape"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/queue"
)

const (
	// MaxFailuresInARow is how often an origin may fail in a row before it is taken to be down, and is left alone.
	MaxFailuresInARow = 10
	// The queue wants a position for each step. A crawl needs none, since what is due follows from what is done.
	anyPosition = "next"
)

// Options are what a run gives to any crawl.
type Options struct {
	Site        *scrape.Site
	Run         *queue.Run
	Concurrency int

	OnProgress func(drain.Milestone)
	OnNote     func(address, note string)
}

// A Job says what to fetch, and how. T describes one thing that is due.
type Job[T any] struct {
	Options
	QueueList int    // the queue's list that gets the steps
	Plural    string // what the things are called in a note, such as "detail pages"
	Due       [][]T  // for each of the site's lists

	Address func(T) string // as the records have it, with any credential masked
	// Prepare, if set, is called for each list before anything of that list is fetched.
	Prepare func(context.Context, *visit.Session, []T)
	// Plan, if set, returns what Prepare has learned. It is committed with the first step.
	Plan func() []byte
	// Fetch makes one try, and returns the record to stage.
	Fetch func(context.Context, *visit.Session, T) (record.Record, error)
	// SuggestsOutage reports whether a failure may be that of a whole server, and not just of one address.
	SuggestsOutage func(error) bool
	// Milestone returns the run's progress once this call has tried some of all that is due.
	Milestone func(tried, due int) drain.Milestone
}

// A crawler is one call of [Job.Run].
type crawler[T any] struct {
	Job[T]

	mu             sync.Mutex // guards the fields below
	lease          *queue.Lease
	tried, due     int
	failuresInARow map[string]int // by origin
	result         publish.CrawlResult
}

// errStop ends the crawl, but not the run.
var errStop = errors.New("nothing more is to be fetched")

// Run fetches all that is due. Requests are made under reading, which a time limit may end before ctx.
// An address that fails is part of the result. An error is an interruption, or trouble with this machine.
func (job Job[T]) Run(ctx, reading context.Context) (_ publish.CrawlResult, err error) {
	c := &crawler[T]{Job: job, failuresInARow: map[string]int{}}
	if c.lease, err = job.Options.Run.Lease(ctx, job.QueueList, anyPosition); err != nil {
		return c.result, err
	}
	for _, items := range job.Due {
		c.due += len(items)
	}
	job.OnProgress(job.Milestone(0, c.due))
	for list, items := range job.Due {
		if err := c.fetchList(ctx, reading, list, items); errors.Is(err, errStop) {
			break
		} else if err != nil {
			return c.result, err
		}
	}
	return c.result, nil
}

// fetchList fetches what one list links to, in a session of that list.
func (c *crawler[T]) fetchList(ctx, reading context.Context, list int, items []T) error {
	if len(items) == 0 {
		return nil
	}
	finder, err := c.Site.Finder(list)
	if err != nil {
		return err
	}
	defer finder.Visit.Close()
	session, err := source.Retry(reading, func() (*visit.Session, error) { return finder.Visit.AfterSteps(reading) })
	if err != nil {
		return c.giveUp(ctx, reading, err)
	}
	if c.Prepare != nil {
		c.Prepare(reading, session, items)
	}
	group, reading := errgroup.WithContext(reading)
	group.SetLimit(c.Concurrency)
	for _, item := range items {
		group.Go(func() error { return c.fetchOne(ctx, reading, session, item) })
		if reading.Err() != nil {
			break
		}
	}
	return group.Wait()
}

func (c *crawler[T]) fetchOne(ctx, reading context.Context, session *visit.Session, item T) error {
	address := c.Address(item)
	origin := message.Origin(address)
	if c.isDown(origin) {
		return nil
	}
	tries := 0
	fetched, err := source.Retry(reading, func() (record.Record, error) {
		tries++
		return c.Fetch(reading, session, item)
	})
	c.mu.Lock()
	defer c.mu.Unlock()
	batch := drain.StagedBatch{Mark: address, Fetched: time.Now()}
	step := queue.Result{State: queue.Done, Tries: tries, Next: anyPosition}
	switch {
	case err == nil:
		batch.Records, c.failuresInARow[origin] = []record.Record{fetched}, 0
	case drain.InterruptsRun(reading, err):
		return c.giveUp(ctx, reading, err)
	default:
		c.result.AddFailure(err)
		step.State, step.Problem = queue.Failed, err.Error()
		if c.SuggestsOutage(err) {
			c.failuresInARow[origin]++
		}
	}
	if c.tried == 0 && c.Plan != nil {
		step.Plan = c.Plan()
	}
	c.tried++
	progress := c.Milestone(c.tried, c.due)
	step.Batch = batch.Encode()
	step.Checkpoint, _ = json.Marshal(progress) // plain data always encodes
	if step, err = drain.ForQueue(step, c.Site.Mask); err != nil {
		return err
	}
	if err := c.lease.Commit(ctx, step); err != nil {
		return err
	}
	c.OnProgress(progress)
	if c.failuresInARow[origin] == MaxFailuresInARow {
		c.OnNote(session.Visit.Address, fmt.Sprintf("%d %s in a row have failed; leaving the others of %s", MaxFailuresInARow, c.Plural, origin))
	}
	return nil
}

func (c *crawler[T]) isDown(origin string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.failuresInARow[origin] >= MaxFailuresInARow
}

// giveUp handles an error that concerns more than one address. It returns errStop, unless the run must end with the error.
func (c *crawler[T]) giveUp(ctx, reading context.Context, err error) error {
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case cause.Of(context.Cause(reading)) == cause.Limit:
		c.result.Limit = context.Cause(reading)
	case reading.Err() != nil: // the fetching of another address has given up, and has noted why
	case cause.Of(err) == cause.Machine:
		return err
	default:
		c.result.AddFailure(err)
		c.result.Resumable = errors.Is(err, pace.ErrTooLong)
	}
	return errStop
}
