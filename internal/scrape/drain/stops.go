package drain

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// Stops are the reasons that a profile gives for leaving a list before its end. The zero value has none.
type Stops struct {
	// Cap is the number of results at which the site cuts off a part of a split list.
	Cap int
	// CanHalve has a part left as soon as it shows that it is full, so that its halves can be read instead.
	CanHalve bool
	// ReadToCap has a full part read up to the cap before it is left, so that its halves can be checked against it.
	ReadToCap bool
	// FirstBatchOnly has a part left after its first batch.
	FirstBatchOnly bool

	// AfterKnown is the profile's stop_after_known: the list is left after so many records in a row whose key,
	// as a [record.Digest], is in Known.
	AfterKnown int
	Known      map[string]bool

	// Addresses such as ?page=[1-40] are pages of one chain, and each would read all the pages that follow it.
	// HandsOver is given the address of each next page. It reports whether to stop, because a later list of the site
	// starts there, and returns the numbers of the lists that it has just learned to be pages of this one.
	HandsOver func(next string) (handOver bool, ledTo []int)
	// StartsMidway reports whether an earlier list has led to this one.
	StartsMidway func() bool
}

func (d *Loop) handsOver(next string) bool {
	handOver, ledTo := d.Stops.HandsOver(next)
	d.LedTo = append(d.LedTo, ledTo...)
	return handOver
}

// digest is stored in checkpoints, and must not change.
func digest(keys []string) string {
	text, _ := json.Marshal([]any{keys}) // strings always encode
	return fmt.Sprintf("%.8x", sha256.Sum256(text))
}

// countKnown counts the known records in a row, before a batch is added. One that the pass has had says nothing.
func (d *Loop) countKnown(records []record.Record) {
	if d.Stops.AfterKnown == 0 {
		return
	}
	for _, r := range records {
		if _, seen := d.identify(&r); int(seen.pass) == d.Pass {
			continue
		}
		d.Streak++
		if !d.Stops.Known[record.Digest(r.Key)] {
			d.Streak = 0
		}
	}
}

// stopsEarly reports whether the list is left after a batch that has been added. If so, it has its outcome.
func (d *Loop) stopsEarly(batch source.Batch, n novelty) bool {
	if d.Stops.CanHalve && d.Opening == "" {
		var keys []string
		for _, r := range batch.Records {
			keys = append(keys, r.Key)
		}
		d.Opening = digest(keys)
	}
	d.Midway = d.Midway || d.Batches == 0 && d.Stops.StartsMidway != nil && d.Stops.StartsMidway()
	goesOn := batch.Next != source.Nowhere && batch.Claim != recipe.NoMore && d.Filling == 0
	switch {
	case d.Stops.FirstBatchOnly || d.Stops.CanHalve && d.overflows(batch):
		d.measure(batch, n)
		d.Halved, d.Outcome = true, &verdict.Outcome{Verdict: verdict.Complete, Reason: "it is read in halves"}
	// Pinned records are known too, so it takes a second batch, and the row must reach that one's end.
	// And where a record has left the list meanwhile, another may have slid past.
	case goesOn && d.Stops.AfterKnown > 0 && d.Streak >= d.Stops.AfterKnown && d.Batches > 0 && d.Reread == "" && !d.Fell && cmp.Or(batch.Extent.Records, d.Total) >= d.Total:
		d.measure(batch, n)
		d.confirmHoles()
		d.stopAt(verdict.Because(verdict.Capped, cause.Known.Errorf("stopped after %d records in a row that an earlier run has had", d.Streak)))
	case goesOn && d.Stops.HandsOver != nil && d.plan.Mode == source.HTTP && d.handsOver(batch.Mark):
		d.measure(batch, n)
		d.Total = 0 // it is about all the pages
		d.stopAt(verdict.Outcome{Verdict: verdict.Complete, Reason: fmt.Sprintf("the list goes on at %s, which is read as a list of its own", batch.Mark)})
	default:
		return false
	}
	return true
}

// overflows reports whether a part reaches the cap, as far as a batch tells.
func (d *Loop) overflows(batch source.Batch) bool {
	size := max(d.Widest, len(batch.Records), 1)
	stated := max(batch.Extent.Records, (batch.Extent.Pages-1)*size+1)
	// A site may refuse a batch that reaches past its cap, so that the last records under it cannot be had either.
	straddles := stated > size && (stated+size-1)/size*size > d.Stops.Cap
	last := batch.Next == source.Nowhere || batch.Claim == recipe.NoMore
	isFull := IsFull(d.Stops.Cap, batch.Extent.Records, d.inPass, size)
	if d.Stops.ReadToCap {
		return isFull && (last || d.inPass+size > d.Stops.Cap)
	}
	// With no total to go by, a part near the cap is halved as well: the cap may be a little lower than it is said to be.
	return isFull || straddles || stated >= d.Stops.Cap || batch.Extent.Records == 0 && 10*d.inPass >= 9*d.Stops.Cap
}

// IsFull reports whether a part has as many records as the site shows: the cap, or all the whole batches under it.
func IsFull(limit, total, records, size int) bool {
	return max(total, records) >= limit || total == 0 && records > size && records%size == 0 && records+size > limit
}
