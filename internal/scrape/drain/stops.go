package drain

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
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

	// FoundCap is where the site has been seen to cut this list off, or the list that this one is a part of.
	FoundCap int
	// ExactBelow is set for a part of a divided list whose site states totals: one below this figure is the part's length.
	ExactBelow int
	// Prepaid is set for a part of a divided list. It reports whether another part has counted a record against
	// the [Budget], as parts overlap with the list and with each other.
	Prepaid func(key string) bool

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

// stopAfter returns the reason to leave the list after a batch of which so many records were kept, or nil.
// The batch has been added, and not yet measured.
func (l *Loop) stopAfter(batch source.Batch, kept int) *stop {
	if kept < len(batch.Records) {
		return &stop{EndedLimit, l.Budget.recordLimitError()}
	}
	if l.Stops.CanHalve && l.FirstBatchDigest == "" {
		l.FirstBatchDigest = digestOfKeys(batch.Records)
	}
	if l.Batches == 0 && l.Stops.StartsMidway != nil && l.Stops.StartsMidway() {
		l.stated.Midway = true
	}
	switch {
	case l.Stops.FirstBatchOnly, l.Stops.CanHalve && l.reachesCap(batch):
		return &stop{EndedSplit, errors.New("it is read in halves")}
	case batch.IsLast(), l.holes.retrying():
		return nil
	case l.reachedKnown(batch):
		return &stop{EndedKnown, cause.Known.Errorf("stopped after %d records in a row that an earlier run has had", l.KnownInARow)}
	case l.handsOver(batch.Mark):
		return &stop{EndedNextList, fmt.Errorf("the list goes on at %s, which is read as a list of its own", batch.Mark)}
	}
	return nil
}

// leave ends the list after a batch, for the reason that stopAfter gave.
func (l *Loop) leave(early stop) {
	switch early.ending {
	case EndedSplit:
		l.Halved = true
	case EndedNextList:
		l.stated.Total = 0 // it counts the later lists' records too
	default:
		l.holes.confirm()
	}
	l.stopEarly(early)
}

// countKnown counts the known records in a row, before their batch is added. A repeated record says nothing.
func (l *Loop) countKnown(records []record.Record) {
	if l.Stops.AfterKnown == 0 {
		return
	}
	for _, r := range records {
		if seen := l.keys.identify(&r); int(seen.pass) == l.Pass {
			continue
		}
		l.KnownInARow++
		if !l.Stops.Known[record.Digest(record.KeyWithoutSession(r.Key))] {
			l.KnownInARow = 0
		}
	}
}

// reachedKnown reports whether the rest of the list can be taken as known.
func (l *Loop) reachedKnown(batch source.Batch) bool {
	enoughKnown := l.Stops.AfterKnown > 0 && l.KnownInARow >= l.Stops.AfterKnown
	// The first batch may be all pinned records, which are known although new ones follow them.
	pastPinned := l.Batches > 0
	// Where a record has left the list during the pass, an unread one may have slid onto a page that was read.
	shrank := l.TotalFell || cmp.Or(batch.Extent.Records, l.stated.Total) < l.stated.Total
	mayHaveMissed := shrank || l.RereadReason != ""
	return enoughKnown && pastPinned && !mayHaveMissed
}

func (l *Loop) handsOver(next string) bool {
	if l.Stops.HandsOver == nil || l.plan.Mode != source.HTTP {
		return false
	}
	handOver, ledTo := l.Stops.HandsOver(next)
	l.LedTo = append(l.LedTo, ledTo...)
	return handOver
}

// A site's real cap may be a little lower than the profile says, so a part with no total is halved at this share of it.
const nearCapPercent = 90

// reachesCap reports whether a part of a split list is to be left for its halves, as far as a batch tells.
func (l *Loop) reachesCap(batch source.Batch) bool {
	limit, records := l.Stops.Cap, l.keys.inPass
	pageSize := max(l.LargestBatch, len(batch.Records), 1)
	isFull := IsFull(limit, batch.Extent.Records, records, pageSize)
	if l.Stops.ReadToCap {
		return isFull && (batch.IsLast() || records+pageSize > limit)
	}
	atLeast := max(batch.Extent.Records, (batch.Extent.Pages-1)*pageSize+1)
	// A site may refuse a batch that reaches past its cap, so that the last records under the cap cannot be had either.
	pages := (atLeast + pageSize - 1) / pageSize
	lastPageCrossesCap := pages > 1 && pages*pageSize > limit
	nearCap := batch.Extent.Records == 0 && 100*records >= nearCapPercent*limit
	return isFull || atLeast >= limit || lastPageCrossesCap || nearCap
}

// IsFull reports whether a part of a split list has as many records as the site shows: up to its limit, or,
// with no total, all the whole pages that fit under the limit.
func IsFull(limit, total, records, pageSize int) bool {
	wholePages := records > pageSize && records%pageSize == 0
	noPageFits := records+pageSize > limit
	return max(total, records) >= limit || total == 0 && wholePages && noPageFits
}

// digestOfKeys is stored in checkpoints and compared between them, so its encoding must not change.
func digestOfKeys(records []record.Record) string {
	var keys []string
	for _, r := range records {
		keys = append(keys, r.Key)
	}
	text, _ := json.Marshal([]any{keys}) // strings always encode
	return fmt.Sprintf("%.8x", sha256.Sum256(text))
}
