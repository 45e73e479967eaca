package split

import (
	"cmp"
	"context"
	"hash/maphash"
	"slices"

	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
)

// maxLeakRechecks bounds the requests that are spent on a list whose records keep leaving it during the run.
const maxLeakRechecks = 8

// merge makes one list of the parts, and finds those that hide records.
func (t *tree) merge(ctx context.Context) (list Result, err error) {
	leaves := t.root.leaves()
	halved := slices.DeleteFunc(slices.Clone(t.nodes), func(n *node) bool { return n.isLeaf() })
	slices.Reverse(halved) // so that each comes after its halves
	for _, n := range slices.Concat(leaves, halved) {
		if err := t.mergeKeys(ctx, n); err != nil {
			return list, err
		}
		list.add(n)
	}
	merged := &list.Merged
	list.Leaves, merged.Records = len(leaves), len(t.keys)
	merged.Ended, merged.Total = t.root.result.Ended, t.root.result.Total
	if !t.root.isLeaf() {
		merged.Ended = drain.EndedSplit
	}
	if !t.fitsInOnePart() {
		merged.Total, err = t.statedTotal(ctx)
	}
	merged.Outcome = t.judge(merged.Total)
	return list, err
}

func (t *tree) fitsInOnePart() bool { return t.root.isLeaf() && len(t.tooFull) == 0 }

func (list *Result) add(n *node) {
	merged, part := &list.Merged, n.result
	list.Parts = append(list.Parts, n.part.Number)
	merged.Pages += part.Pages
	merged.Passes = max(merged.Passes, part.Passes)
	merged.Resumable = merged.Resumable || part.Resumable
	merged.Story = drain.ExtendStory(merged.Story, part.Story...)
	// A slot is a place in a request that takes an end of the range. The plan with the most can be reused for the
	// most ranges, and so serves the next run best.
	if part.Records > 0 && (merged.Plan == nil || len(part.Plan.Slots) > len(merged.Plan.Slots)) {
		merged.Plan, merged.Mode = part.Plan, part.Mode
	}
}

// mergeKeys adds a part's keys to those of the list, and notes whether the part is too full or leaks.
// The part's halves must have been merged.
func (t *tree) mergeKeys(ctx context.Context, n *node) error {
	keys, err := t.keysOf(ctx, n)
	if err != nil {
		return err
	}
	notInHalves := slices.DeleteFunc(keys, func(key uint64) bool { return t.keys[key] })
	for _, key := range notInHalves {
		t.keys[key] = true
	}
	if t.isTooFull(n, len(notInHalves)) {
		t.tooFull = append(t.tooFull, n)
		return nil
	}
	if n.isLeaf() || len(t.tooFull)+len(t.leaking) > 0 { // one fault is enough, and looking for a leak costs a request
		return nil
	}
	leaks, err := t.leaks(ctx, n, notInHalves)
	if leaks {
		t.leaking = append(t.leaking, n)
	}
	return err
}

// keysOf returns the hashes of the keys of a part's records.
func (t *tree) keysOf(ctx context.Context, n *node) (keys []uint64, _ error) {
	for batch, err := range drain.DecodeBatches(t.options.Staged.Batches(ctx, n.part.Number)) {
		if err != nil {
			return nil, err
		}
		for _, r := range batch.Records {
			keys = append(keys, maphash.String(t.seed, r.Key))
		}
	}
	return keys, nil
}

// isTooFull reports whether a part hides records that no halving gets at.
// notInHalves is how many of the part's own records its halves lack.
func (t *tree) isTooFull(n *node, notInHalves int) bool {
	if n.isLeaf() {
		// If the site states a total above the cap for the whole list, a part's total at the cap is a true one.
		totalIsMet := t.root.result.Total > t.options.Cap && n.result.Total == n.result.Records
		return n.part.Range.Point() && t.isFull(n) && !totalIsMet
	}
	// The halves of a tight range, such as 4 to 5, are its two ends. A value between them, such as 4.50, is in neither.
	isWhole := func(half *node) bool { return half.result.Verdict == verdict.Complete && !t.isFull(half) }
	low, high := n.children[0], n.children[1]
	halvesFallShort := notInHalves > 0 || low.result.Records+high.result.Records < n.result.Total
	return n.part.Range.Tight() && isWhole(low) && isWhole(high) && halvesFallShort
}

// leaks reports whether a part has records that neither of its halves has. Such records may just have left the list
// since the part was read, so they count only if the part still shows them.
func (t *tree) leaks(ctx context.Context, n *node, notInHalves []uint64) (bool, error) {
	mayLackRecords := func(leaf *node) bool { return leaf.isUnfinished() || t.isFull(leaf) }
	if len(notInHalves) == 0 || t.rechecks >= maxLeakRechecks || slices.ContainsFunc(n.leaves(), mayLackRecords) {
		return false, nil
	}
	t.rechecks++
	again, err := t.rereadFirstBatch(ctx, n)
	if err != nil {
		return false, err
	}
	keys, err := t.keysOf(ctx, again)
	return slices.ContainsFunc(keys, func(key uint64) bool { return slices.Contains(notInHalves, key) }), err
}

// statedTotal returns the site's total for the whole range, or 0 if the site counts no further than the cap.
// If the parts fall short of the total, it is asked for again, because records may have left the list meanwhile.
func (t *tree) statedTotal(ctx context.Context) (int, error) {
	total := t.root.result.Total
	countIsCapped := total <= t.options.Cap || drain.IsCommonCap(total) && len(t.keys) > total
	if countIsCapped {
		return 0, nil
	}
	if len(t.keys) >= total || slices.ContainsFunc(t.root.leaves(), (*node).isUnfinished) {
		return total, nil
	}
	again, err := t.rereadFirstBatch(ctx, t.root)
	return min(total, cmp.Or(again.result.Total, total)), err
}

// rereadFirstBatch reads the start of a part's range once more, as a new part that is not published.
func (t *tree) rereadFirstBatch(ctx context.Context, n *node) (*node, error) {
	again := t.newNode(n.part.Range, n)
	again.part.Narrowed, again.part.Stops.FirstBatchOnly = n.part.Narrowed, true
	return again, t.read(ctx, again)
}
