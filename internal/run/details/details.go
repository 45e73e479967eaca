// Package details reads the detail pages that are due in a run, and commits each as a step of the queue.
// Start with [Read]. Package publish says which pages are due, and package detailpage how one page is read.
package details

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/net/pace"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/run/publish"
	"github.com/pagedrain/pagedrain/internal/scrape"
	"github.com/pagedrain/pagedrain/internal/scrape/detailpage"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/queue"
)

const (
	// A site that fails this many pages in a row is taken to be down, and is left alone.
	maxFailuresInARow = 10
	// This many pages are compared to find the placeholders that the site serves before a script fills them in.
	placeholderSamples = 3
	// The queue wants a position for each step. Detail pages need none, since what is due follows from what is staged.
	anyPosition = "next"
)

// Options say which pages to read, and where to commit them.
type Options struct {
	Site        *scrape.Site
	DB          *sql.DB
	Run         *queue.Run
	Due         [][]publish.DuePage // for each of the site's lists
	AlreadyRead int                 // how many pages were read before the run was resumed
	MayBrowse   bool
	Concurrency int

	OnProgress func(drain.Milestone)
	OnNote     func(address, note string)
}

// A crawl is one call of [Read].
type crawl struct {
	options           Options
	reader            *detailpage.Reader
	knowsPlaceholders bool

	mu             sync.Mutex // guards the fields below while pages are read
	lease          *queue.Lease
	progress       drain.Milestone
	failuresInARow int
	result         publish.DetailResult
}

// errStop ends the reading of pages, but not the run.
var errStop = errors.New("no more pages are to be read")

// Read reads the pages that are due. Requests are made under reading, which a time limit may end before ctx.
// A page that cannot be read is part of the result. An error is an interruption, or trouble with this machine.
func Read(ctx, reading context.Context, options Options) (_ publish.DetailResult, err error) {
	site := options.Site
	c := &crawl{options: options, progress: drain.Milestone{Details: options.AlreadyRead, DetailsDue: options.AlreadyRead}}
	c.reader = detailpage.NewReader(site.Rules, options.MayBrowse, func(note string) { options.OnNote(site.Addresses[0], note) })
	if c.lease, err = options.Run.Lease(ctx, publish.DetailList, anyPosition); err != nil {
		return c.result, err
	}
	for _, pages := range options.Due {
		c.progress.DetailsDue += len(pages)
	}
	options.OnProgress(c.progress)
	for list, pages := range options.Due {
		if err := c.readList(ctx, reading, list, pages); errors.Is(err, errStop) {
			break
		} else if err != nil {
			return c.result, err
		}
	}
	return c.result, nil
}

// readList reads the pages that one list links to, in a session of that list.
func (c *crawl) readList(ctx, reading context.Context, list int, pages []publish.DuePage) error {
	if len(pages) == 0 {
		return nil
	}
	finder, err := c.options.Site.Finder(list)
	if err != nil {
		return err
	}
	defer finder.Visit.Close()
	session, err := source.Retry(reading, func() (*visit.Session, error) { return finder.Visit.AfterSteps(reading) })
	if err != nil {
		return c.giveUp(ctx, reading, err)
	}
	if !c.knowsPlaceholders {
		var addresses []string
		for _, page := range pages[:min(len(pages), placeholderSamples)] {
			addresses = append(addresses, page.Address)
		}
		c.reader.FindPlaceholders(reading, session, addresses)
		c.knowsPlaceholders = true
	}
	group, reading := errgroup.WithContext(reading)
	group.SetLimit(c.options.Concurrency)
	for _, page := range pages {
		group.Go(func() error { return c.readPage(ctx, reading, session, page) })
		if reading.Err() != nil {
			break
		}
	}
	return group.Wait()
}

func (c *crawl) readPage(ctx, reading context.Context, session *visit.Session, page publish.DuePage) error {
	stored, err := dataset.Lookup(ctx, c.options.DB, c.options.Site.Profile.Name, page.StoredKey)
	if err != nil {
		return err
	}
	tries := 0
	read, err := source.Retry(reading, func() (record.Record, error) {
		tries++
		return c.reader.Read(reading, session, detailpage.Subject{Address: page.Address, Title: page.Title, Stored: stored.Fields})
	})
	c.mu.Lock()
	defer c.mu.Unlock()
	batch := drain.StagedBatch{Mark: page.Address, Fetched: time.Now()}
	step := queue.Result{State: queue.Done, Tries: tries, Next: anyPosition}
	switch {
	case err == nil:
		batch.Records, c.failuresInARow = []record.Record{read}, 0
	case drain.InterruptsRun(reading, err):
		return c.giveUp(ctx, reading, err)
	default:
		c.result.Failure = cmp.Or(c.result.Failure, err)
		step.State, step.Problem = queue.Failed, err.Error()
		if siteMayBeDown(err) {
			c.failuresInARow++
		}
	}
	c.progress.Details++
	step.Batch = drain.Compress(batch.Encode())
	step.Checkpoint, _ = json.Marshal(c.progress) // plain data always encodes
	if err := c.lease.Commit(ctx, step); err != nil {
		return err
	}
	c.options.OnProgress(c.progress)
	if c.failuresInARow >= maxFailuresInARow {
		c.options.OnNote(session.Visit.Address, fmt.Sprintf("%d detail pages in a row have failed; leaving the others", c.failuresInARow))
		return errStop
	}
	return nil
}

// siteMayBeDown reports whether a page's failure may be that of the whole site, and not just of its address.
func siteMayBeDown(err error) bool {
	return !slices.Contains([]cause.Cause{cause.NotFound, cause.Robots, cause.Unsafe}, cause.Of(err))
}

// giveUp handles an error that concerns more than one page. It returns errStop, unless the run must end with the error.
func (c *crawl) giveUp(ctx, reading context.Context, err error) error {
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case cause.Of(context.Cause(reading)) == cause.Limit:
		c.result.Limit = context.Cause(reading)
	case reading.Err() != nil: // the reading of another page has given up, and has noted why
	case cause.Of(err) == cause.Machine:
		return err
	default:
		c.result.Failure = cmp.Or(c.result.Failure, err)
		c.result.Resumable = errors.Is(err, pace.ErrTooLong)
	}
	return errStop
}
