package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/net/pace"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/detail"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/queue"
)

// A site that fails so many pages in a row is down, and is left alone.
const mostFailedInARow = 10

// A detailRun reads the pages that are due.
type detailRun struct {
	*stage
	reader *detail.Reader
	probed bool

	mu         sync.Mutex
	lease      *queue.Lease
	inARow     int
	tried, due int
}

type owedPage struct {
	key string
	detail.Subject
}

// errEnough ends the reading of pages, but not the run.
var errEnough = errors.New("no more pages are to be read")

// drainDetails reads the records' own pages. Why some were not read is left in s.unread.
func (s *siteRun) drainDetails(ctx, reading context.Context) (err error) {
	d := &detailRun{stage: &stage{siteRun: s, Staged: s.staged()}}
	d.lookup = func(ctx context.Context, key string) (dataset.Stored, error) {
		return dataset.Lookup(ctx, s.engine.db, s.Site.Name, key)
	}
	d.reader = detail.NewReader(s.site.Rules, s.Mode != source.HTTP, func(note string) { s.note(s.site.Addresses[0], note) })
	if d.lease, err = s.run.Lease(ctx, detailList, "next"); err != nil {
		return err
	}
	if err := d.indexPages(ctx); err != nil {
		return err
	}
	owed := make([][]owedPage, len(s.lists))
	known := map[string]bool{}
	for number := range s.lists {
		for r, err := range d.rows(ctx, number) {
			if err != nil {
				return err
			}
			if r.owed != "" && !known[r.owed] {
				known[r.owed], owed[number] = true, append(owed[number], owedPage{strings.Clone(r.storedKey), detail.Subject{Address: r.owed, Title: transform.Title(r.Fields)}})
			}
		}
	}
	d.tried, d.due = len(d.pages), len(d.pages)+len(known)
	s.tell(detailList, d.milestone())
	for number := 0; number < len(owed) && err == nil; number++ {
		err = d.drainList(ctx, reading, number, owed[number])
	}
	if errors.Is(err, errEnough) {
		return nil
	}
	return err
}

func (d *detailRun) drainList(ctx, reading context.Context, number int, owed []owedPage) error {
	if len(owed) == 0 {
		return nil
	}
	finder, err := d.site.Finder(number)
	if err != nil {
		return err
	}
	defer finder.Visit.Close()
	session, err := source.Retry(reading, func() (*visit.Session, error) { return finder.Visit.AfterSteps(reading) })
	if err != nil {
		return d.giveUp(ctx, reading, err)
	}
	if !d.probed {
		const enough = 3
		var addresses []string
		for _, page := range owed[:min(len(owed), enough)] {
			addresses = append(addresses, page.Address)
		}
		d.reader.FindPlaceholders(reading, session, addresses)
		d.probed = true
	}
	pages, reading := errgroup.WithContext(reading)
	pages.SetLimit(max(d.Concurrency, 1))
	for _, page := range owed {
		pages.Go(func() error { return d.read(ctx, reading, session, page) })
		if reading.Err() != nil {
			break
		}
	}
	return pages.Wait()
}

func (d *detailRun) read(ctx, reading context.Context, session *visit.Session, page owedPage) error {
	stored, err := d.lookup(ctx, page.key)
	page.Stored = stored.Fields
	if err != nil {
		return err
	}
	tries := 0
	read, err := source.Retry(reading, func() (record.Record, error) {
		tries++
		return d.reader.Read(reading, session, page.Subject)
	})
	d.mu.Lock()
	defer d.mu.Unlock()
	batch, result := drain.StagedBatch{Mark: page.Address, Fetched: time.Now()}, queue.Result{State: queue.Done, Tries: tries, Next: "next"}
	switch kind := cause.Of(err); {
	case err == nil:
		batch.Records, d.inARow = []record.Record{read}, 0
	case drain.InterruptsRun(reading, err):
		return d.giveUp(ctx, reading, err)
	default:
		d.noteUnread(verdict.Because(verdict.Incomplete, err))
		result.State, result.Problem = queue.Failed, err.Error()
		if kind != cause.NotFound && kind != cause.Robots && kind != cause.Unsafe {
			d.inARow++
		}
	}
	d.tried++
	result.Batch = drain.Compress(batch.Encode())
	result.Checkpoint, _ = json.Marshal(d.milestone()) // plain data always encodes
	if err := d.lease.Commit(ctx, result); err != nil {
		return err
	}
	d.tell(detailList, d.milestone())
	if d.inARow >= mostFailedInARow {
		d.note(session.Visit.Address, fmt.Sprintf("%d detail pages in a row have failed; leaving the others", d.inARow))
		return errEnough
	}
	return nil
}

func (d *detailRun) milestone() drain.Milestone {
	return drain.Milestone{Details: d.tried, DetailsDue: d.due}
}

// giveUp is for an error that is not that of one page. It returns errEnough unless the run must end with it.
func (d *detailRun) giveUp(ctx, reading context.Context, err error) error {
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case cause.Of(context.Cause(reading)) == cause.Limit:
		d.noteUnread(verdict.Because(verdict.Capped, context.Cause(reading)))
	case reading.Err() != nil: // another page has given up
	case cause.Of(err) == cause.Machine:
		return err
	default:
		d.noteUnread(verdict.Because(verdict.Incomplete, err))
		d.pausedDetails = errors.Is(err, pace.ErrTooLong)
	}
	return errEnough
}

// noteUnread keeps the first of the worst reasons for a page that was not read.
func (s *siteRun) noteUnread(why verdict.Outcome) {
	if s.unread == nil || why.Verdict.WorseThan(s.unread.Verdict) {
		s.unread = &why
	}
}

// owing is the outcome for a run that lacks so many pages.
func (s *siteRun) owing(pages int) verdict.Outcome {
	outcome := verdict.Outcome{Verdict: verdict.Incomplete, Cause: cause.Detail, Reason: "the run did not stage them", Hint: "pagedrain run reads them"}
	if s.unread != nil {
		outcome = *s.unread
	}
	outcome.Reason = fmt.Sprintf("%d of the detail pages could not be had: %s", pages, outcome.Reason)
	return outcome
}
