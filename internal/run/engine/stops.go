package engine

import (
	"cmp"
	"fmt"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// stops are the reasons that a profile gives for leaving a list before its end. The zero value has none.
type stops struct {
	// A part of a split list is left as soon as it shows that it is full, if it is to be halved.
	cap           int
	halved, probe bool // with probe it is read up to the cap first, to check its halves by
	glance        bool

	known  map[string]bool // see [frontier]
	enough int             // of them in a row

	// Addresses such as ?page=[1-40] are pages of one chain, and each would read all that follow it.
	handsOver func(next string, ledTo *[]int) bool // to a later list of the site
	midway    func() bool                          // reports whether an earlier list has led to this one
}

func (s *siteRun) stopsFor(p *part) stops {
	if p.span != nil {
		return stops{cap: s.Site.Split.Cap, halved: !p.span.Point(), probe: p.span.Tight(), glance: p.glance}
	}
	stop := stops{enough: s.Site.StopAfterKnown, known: map[string]bool{}}
	if known := s.former[s.addresses[p.list]].known; known.For == s.frontierSignature {
		for _, key := range known.Keys {
			stop.known[key] = true
		}
	}
	stop.handsOver = func(next string, ledTo *[]int) bool {
		later := s.numbers[next] > p.list
		if later {
			if _, known := s.ledTo.Swap(next, true); !known {
				*ledTo = append(*ledTo, s.numbers[next])
			}
		}
		return later && p.list > 0 // the first reads on, as only a reading from the start can be checked against a total
	}
	stop.midway = func() bool { _, led := s.ledTo.Load(s.addresses[p.list]); return led }
	return stop
}

// countKnown counts the known records in a row, before a batch is added. One that the pass has had says nothing.
func (d *drain) countKnown(records []record.Record) {
	if d.stops.enough == 0 {
		return
	}
	for _, r := range records {
		if _, seen := d.identify(&r); int(seen.pass) == d.Pass {
			continue
		}
		d.Streak++
		if !d.stops.known[record.Digest(r.Key)] {
			d.Streak = 0
		}
	}
}

// stopsEarly reports whether the list is left after a batch that has been added. If so, it has its outcome.
func (d *drain) stopsEarly(batch source.Batch, n novelty) bool {
	if d.stops.halved && d.Opening == "" {
		var keys []string
		for _, r := range batch.Records {
			keys = append(keys, r.Key)
		}
		d.Opening = digest(keys)
	}
	d.Midway = d.Midway || d.Batches == 0 && d.stops.midway != nil && d.stops.midway()
	goesOn := batch.Next != source.Nowhere && batch.Claim != recipe.NoMore && d.Filling == 0
	switch {
	case d.stops.glance || d.stops.halved && d.overflows(batch):
		d.measure(batch, n)
		d.Halved, d.Outcome = true, &Outcome{Verdict: Complete, Reason: "it is read in halves"}
	// Pinned records are known too, so it takes a second batch, and the row must reach that one's end.
	// And where a record has left the list meanwhile, another may have slid past.
	case goesOn && d.stops.enough > 0 && d.Streak >= d.stops.enough && d.Batches > 0 && d.Reread == "" && !d.Fell && cmp.Or(batch.Extent.Records, d.Total) >= d.Total:
		d.measure(batch, n)
		d.confirmHoles()
		d.stopAt(because(Capped, cause.Known.Errorf("stopped after %d records in a row that an earlier run has had", d.Streak)))
	case goesOn && d.stops.handsOver != nil && d.plan.Mode == source.HTTP && d.stops.handsOver(batch.Mark, &d.LedTo):
		d.measure(batch, n)
		d.Total = 0 // it is about all the pages
		d.stopAt(Outcome{Verdict: Complete, Reason: fmt.Sprintf("the list goes on at %s, which is read as a list of its own", batch.Mark)})
	default:
		return false
	}
	return true
}

// overflows reports whether a part reaches the cap, as far as a batch tells.
func (d *drain) overflows(batch source.Batch) bool {
	size := max(d.Widest, len(batch.Records), 1)
	stated := max(batch.Extent.Records, (batch.Extent.Pages-1)*size+1)
	// A site may refuse a batch that reaches past its cap, so that the last records under it cannot be had either.
	straddles := stated > size && (stated+size-1)/size*size > d.stops.cap
	last := batch.Next == source.Nowhere || batch.Claim == recipe.NoMore
	isFull := full(d.stops.cap, batch.Extent.Records, d.inPass, size)
	if d.stops.probe {
		return isFull && (last || d.inPass+size > d.stops.cap)
	}
	// With no total to go by, a part near the cap is halved as well: the cap may be a little lower than it is said to be.
	return isFull || straddles || stated >= d.stops.cap || batch.Extent.Records == 0 && 10*d.inPass >= 9*d.stops.cap
}

// full reports whether a part has as many records as the site shows: the cap, or all the whole batches under it.
func full(limit, total, records, size int) bool {
	return max(total, records) >= limit || total == 0 && records > size && records%size == 0 && records+size > limit
}
