package split_test

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/profile/span"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/run/split"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/store/database"
	"github.com/pagedrain/pagedrain/queue"
)

const resultCap = 10

// A shop has a record for each of its prices. It states how many match a range, and shows at most resultCap of them.
type shop struct {
	prices  []int
	matches func(price, from, to int) bool
	failsAt string // a range that cannot be read
}

func inclusive(price, from, to int) bool { return from <= price && price <= to }

// pricesUpTo returns the prices from 1 to last.
func pricesUpTo(last int) (prices []int) {
	for price := range last {
		prices = append(prices, price+1)
	}
	return prices
}

// show returns what the drain loop would make of a part.
func (s shop) show(part split.Part) (result drain.Result, batch drain.StagedBatch) {
	result.Plan, result.Verdict = &source.Plan{}, verdict.Complete
	if part.Range.String() == s.failsAt {
		result.Outcome = verdict.Because(verdict.Failed, cause.Server.Errorf("the site answered 500"))
		return result, batch
	}
	from, _ := strconv.Atoi(part.Range.Fill(span.From))
	to, _ := strconv.Atoi(part.Range.Fill(span.To))
	for id, price := range s.prices {
		if !s.matches(price, from, to) {
			continue
		}
		if result.Total++; result.Total <= resultCap {
			batch.Records = append(batch.Records, record.Record{Key: strconv.Itoa(id), Fields: "{}"})
			result.FirstBatchDigest += strconv.Itoa(id) + " "
		}
	}
	result.Records, result.Halved = len(batch.Records), part.Stops.CanHalve && result.Total >= resultCap
	return result, batch
}

// read reads the prices from 0 to 31.
func (s shop) read(t *testing.T) split.Result {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	db, err := database.Open(t.Context(), database.Memory)
	must(err)
	defer func() { _ = db.Close() }()
	q, err := queue.Open(t.Context(), db)
	must(err)
	run, err := q.Begin(t.Context(), queue.Work{Site: "shop"})
	must(err)
	whole, err := span.Parse("0", "31", time.Now())
	must(err)
	result, err := split.Read(t.Context(), split.Options{
		Range: whole, Cap: resultCap, Concurrency: 2, Lists: 1, Staged: q.Staged(run.ID),
		ReadPart: func(ctx context.Context, part split.Part) (drain.Result, error) {
			lease, err := run.Lease(ctx, part.Number, "start")
			if err != nil {
				return drain.Result{}, err
			}
			result, batch := s.show(part)
			return result, lease.Commit(ctx, queue.Result{State: queue.Done, Batch: batch.Encode()})
		},
	})
	must(err)
	return result
}

func TestHalvingGetsEveryRecord(t *testing.T) {
	result := shop{prices: pricesUpTo(30), matches: inclusive}.read(t)
	if list := result.Merged; list.Verdict != verdict.Complete || list.Records != 30 || list.Total != 30 || list.Ended != drain.EndedSplit {
		t.Errorf("got %+v; want all 30 records", list)
	}
	// The leaves come first and from low to high, so that the records are published in the order of their prices.
	if want := []int{3, 4, 5, 6, 2, 1, 0}; !slices.Equal(result.Parts, want) || result.Leaves != 4 {
		t.Errorf("got the parts %v with %d leaves; want %v with 4", result.Parts, result.Leaves, want)
	}
}

func TestAListThatHalvingCannotCoverIsIncomplete(t *testing.T) {
	for reason, c := range map[string]struct {
		shop
		cause cause.Cause
	}{
		"begin with the same records":        {shop{prices: pricesUpTo(30), matches: func(_, _, _ int) bool { return true }}, cause.Cap},
		"not to be halved any further: 0..0": {shop{prices: slices.Repeat([]int{0}, 12), matches: inclusive}, cause.Cap},
		"that neither of its halves has": {
			shop{prices: pricesUpTo(30), matches: func(price, from, to int) bool { return from < price && price < to }}, cause.Cap,
		},
		"has 31 records, and its 4 parts gave 30": { // the last record has no price, and only the whole range shows it
			shop{prices: append(pricesUpTo(30), -1), matches: func(price, from, to int) bool { return inclusive(price, from, to) || to-from == 31 }}, cause.Total,
		},
		"1 of 3 parts could not be read": {shop{prices: pricesUpTo(30), matches: inclusive, failsAt: "15..31"}, cause.Server},
	} {
		if list := c.read(t).Merged; list.Verdict != verdict.Incomplete || list.Cause != c.cause || !strings.Contains(list.Reason, reason) {
			t.Errorf("got %+v; want incomplete, the cause %q and a reason with %q", list.Outcome, c.cause, reason)
		}
	}
}
