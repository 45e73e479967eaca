package engine

import (
	"cmp"
	"context"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
)

// keysOf returns the keys of a part's records.
func (sp *splitting) keysOf(ctx context.Context, p *part) (keys []uint64, _ error) {
	for batch, err := range drain.DecodeBatches(sp.staged().Batches(ctx, p.number)) {
		if err != nil {
			return nil, err
		}
		for _, r := range batch.Records {
			keys = append(keys, maphash.String(sp.seed, r.Key))
		}
	}
	return keys, nil
}

// glance reads the first batch of a part once more.
func (sp *splitting) glance(ctx, reading context.Context, p *part) (*part, error) {
	again := sp.newPart(p)
	again.glance = true
	return again, sp.drainPart(ctx, reading, again)
}

// leaks reports whether a part has records that none of its halves has. They may as well have left the list since it
// was read, so it is looked at again.
func (sp *splitting) leaks(ctx, reading context.Context, p *part, lacked []uint64) (bool, error) {
	const mostGlances = 8
	if len(lacked) == 0 || sp.glances >= mostGlances || slices.ContainsFunc(p.leaves(), func(leaf *part) bool {
		return leaf.Verdict != verdict.Complete || leaf.seen.Halved || leaf.isFull(sp.Site.Split.Cap)
	}) {
		return false, nil
	}
	sp.glances++
	again, err := sp.glance(ctx, reading, p)
	if err != nil {
		return false, err
	}
	keys, err := sp.keysOf(ctx, again)
	return slices.ContainsFunc(keys, func(key uint64) bool { return slices.Contains(lacked, key) }), err
}

// merge makes one list of the parts.
func (sp *splitting) merge(ctx, reading context.Context) (listResult, error) {
	leaves := sp.whole.leaves()
	list := listResult{ListReport: ListReport{URL: sp.whole.URL, Total: sp.whole.Total, Parts: len(leaves)}}
	var tooFull []*part
	halved := slices.DeleteFunc(slices.Clone(sp.made), func(p *part) bool { return p.low == nil })
	slices.Reverse(halved) // each after its halves
	for _, p := range slices.Concat(leaves, halved) {
		keys, err := sp.keysOf(ctx, p)
		if err != nil {
			return list, err
		}
		lacked := slices.DeleteFunc(keys, func(key uint64) bool { return sp.keys[key] })
		for _, key := range lacked {
			sp.keys[key] = true
		}
		list.absorb(p)
		if sp.isTooFull(p, len(lacked)) {
			tooFull = append(tooFull, p)
		} else if p.low != nil && len(tooFull)+len(sp.leaking) == 0 {
			if leaks, err := sp.leaks(ctx, reading, p, lacked); err != nil {
				return list, err
			} else if leaks {
				sp.leaking = append(sp.leaking, p)
			}
		}
	}
	list.Records = len(sp.keys)
	if sp.whole.low == nil && len(tooFull) == 0 {
		list.Outcome = sp.whole.Outcome
		return list, nil
	}
	total, err := sp.total(ctx, reading)
	list.Total = nil
	if total > 0 {
		list.Total = &total
	}
	list.Outcome = sp.outcome(leaves, tooFull, total)
	return list, err
}

func (list *listResult) absorb(p *part) {
	list.parts, list.Pages, list.Passes = append(list.parts, p.number), list.Pages+p.Pages, max(list.Passes, p.Passes)
	list.resumable = list.resumable || p.resumable
	if list.evidence == nil {
		list.evidence = p.evidence
	}
	if p.Records > 0 && (list.plan == nil || len(p.plan.Slots) > len(list.plan.Slots)) { // the one that serves most parts next time
		list.plan, list.Mode = p.plan, p.Mode
	}
	list.Story = drain.ExtendStory(list.Story, p.Story...)
}

// isTooFull reports whether a part hides records that no halving gets at. lacked is how many of its own its halves lack.
func (sp *splitting) isTooFull(p *part, lacked int) bool {
	limit, total := sp.Site.Split.Cap, p.seen.Total
	switch {
	case p.low != nil: // what lies between two ends that are one step apart is in neither
		settled := p.low.Verdict == verdict.Complete && p.high.Verdict == verdict.Complete
		return p.span.Tight() && settled && !p.low.isFull(limit) && !p.high.isFull(limit) && (lacked > 0 || p.low.Records+p.high.Records < total)
	case !p.span.Point():
		return false
	}
	statesMore := sp.whole.seen.Total > limit // so that a total at the cap is a true one
	return p.isFull(limit) && (!statesMore || total != p.Records)
}

func (p *part) isFull(limit int) bool {
	return drain.IsFull(limit, p.seen.Total, p.Records, max(p.seen.LargestBatch, 1))
}

// total is what the site says that the whole range has, or 0 if it counts no further than the cap. If the parts fall
// short of it, it is asked for again: records may have left the list meanwhile.
func (sp *splitting) total(ctx, reading context.Context) (int, error) {
	total := sp.whole.seen.Total
	if total <= sp.Site.Split.Cap || drain.IsCommonCap(total) && len(sp.keys) > total {
		return 0, nil
	}
	if len(sp.keys) >= total || slices.ContainsFunc(sp.whole.leaves(), func(p *part) bool { return p.Verdict != verdict.Complete || p.seen.Halved }) {
		return total, nil
	}
	again, err := sp.glance(ctx, reading, sp.whole)
	return min(total, cmp.Or(again.seen.Total, total)), err
}

func (sp *splitting) outcome(leaves, tooFull []*part, total int) verdict.Outcome {
	limit, met := sp.Site.Split.Cap, total > 0 && len(sp.keys) >= total
	worst, failed := leaves[0], 0
	for _, p := range leaves {
		switch {
		case slices.Contains(tooFull, p) && (p.Cause == cause.Total || p.Cause == cause.Stuck || p.Cause == cause.Refused):
			p.Outcome = verdict.Outcome{Verdict: verdict.Complete} // that is the cap, which is told of below
		case met && p.Cause == cause.NoList: // the total shows that it is empty
			p.Outcome = verdict.Outcome{Verdict: verdict.Complete}
		case p.Verdict.WorseThan(verdict.Capped):
			failed++
		}
		if p.Verdict.WorseThan(worst.Verdict) {
			worst = p
		}
	}
	switch {
	case failed > 0:
		outcome := worst.Outcome
		outcome.Verdict, outcome.Reason = verdict.Incomplete, fmt.Sprintf("%d of %d parts could not be read to their ends; %s: %s", failed, len(leaves), worst.span, worst.Reason)
		return outcome
	case len(sp.alike) > 0:
		return verdict.Because(verdict.Incomplete, hint.Wrap(cause.Cap.Errorf("the parts %s are full, and begin with the same records", named(sp.alike)),
			"check in a browser that the site heeds the values in the place of {from} and {to}"))
	case len(tooFull) > 0:
		return verdict.Because(verdict.Incomplete, hint.Wrap(cause.Cap.Errorf("at the cap of %d records, and not to be halved any further: %s", limit, named(tooFull)),
			"write the range with decimals, as in [0, 5000.00], or with times; or give an address for each value of another filter"))
	case len(sp.leaking) > 0:
		return verdict.Because(verdict.Incomplete, hint.Wrap(cause.Cap.Errorf("the part %s has records that neither of its halves has", named(sp.leaking)),
			"the site may leave out both ends of a range; look for a filter that keeps one, such as gte in place of gt"))
	case worst.Verdict != verdict.Complete:
		return worst.Outcome
	case slices.ContainsFunc(leaves, func(p *part) bool { return p.seen.Halved }):
		return verdict.Because(verdict.Incomplete, cause.Cap.Errorf("some parts have yet to be halved"))
	case len(sp.keys) < total:
		return verdict.Because(verdict.Incomplete, hint.Wrap(cause.Total.Errorf("the site says that %s has %d records, and its %d parts gave %d", sp.whole.span, total, len(leaves), len(sp.keys)),
			"records with no value for the filter may be in no part; else the list has changed while it was read"))
	}
	return verdict.Outcome{Verdict: verdict.Complete, Reason: fmt.Sprintf("all %d parts ended under the cap of %d", len(leaves), limit)}
}

func named(parts []*part) string {
	const most = 10
	var names []string
	for _, p := range parts[:min(len(parts), most)] {
		names = append(names, p.span.String())
	}
	if len(parts) > most {
		names = append(names, fmt.Sprintf("and %d more", len(parts)-most))
	}
	return strings.Join(names, ", ")
}
