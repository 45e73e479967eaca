package drain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/page/pager"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// This file holds the rules for when a list has ended. No single signal is trusted, and an error is never the end.
// Each rule returns the position to read next; at [source.Nowhere] the tally has its outcome.

const (
	mostHolesInARow = 3
	mostPages       = 100_000
)

// How many batches in a row may bring nothing new, by what the site claims.
var mostBarren = map[recipe.Claim]int{recipe.Unsaid: 3, recipe.Linked: 15, recipe.Cursor: 50, recipe.More: 50}

// doubts reports whether a batch brings nothing where it may have had records, and so should be asked for again.
func (t *tally) doubts(batch source.Batch, n novelty) bool {
	return n.fresh == 0 && (!t.met() || batch.Claim == recipe.More)
}

// lapsed reports whether the answer to a stored position shows that the site no longer takes it. A site may
// refuse it, but also go back to its first batch or say that nothing follows.
func (t *tally) lapsed(batch source.Batch, err error) bool {
	handedOut := (t.Claim != recipe.Unsaid || t.Linked) && !t.met()
	switch {
	case t.Batches == 0 || t.Filling > 0:
		return false
	case err != nil:
		return handedOut || !t.mayEnd(err)
	}
	return handedOut && t.weigh(batch.Records).fresh == 0 && (len(batch.Records) > 0 || batch.Claim == recipe.NoMore)
}

// strays reports whether a batch may be from another list: past its last page, a site may drop the filter.
// Such a batch states a greater length just where the list should have ended, or a far greater one.
func (t *tally) strays(batch source.Batch) bool {
	was, is, gone := t.lengths(batch)
	return was > 0 && is > was && t.Claim < recipe.Cursor && (gone >= was || leaps(was, is))
}

func leaps(was, is int) bool { return 2*is > 3*was }

// afterStray decides what follows a batch that was set aside. Unless the list had plainly ended, it may as well
// have grown, and a second pass will tell.
func (t *tally) afterStray(batch source.Batch) source.Position {
	t.Pages++
	t.state(pager.Extent{Records: cmp.Or(t.Total, t.Count)})
	if was, is, _ := t.lengths(batch); !t.met() || !t.tailed() && (t.Reread == "" || !leaps(was, is)) {
		t.TotalChanged = true
		t.follow(batch.Extent.Records)
	}
	return t.fill()
}

// afterBatch decides what follows a batch that has been added.
func (t *tally) afterBatch(batch source.Batch, n novelty) source.Position {
	t.measure(batch, n)
	if t.Filling > 0 {
		return t.afterFilling(batch, n)
	}
	t.Claim, t.InARow = batch.Claim, 0
	t.Barren++
	if n.fresh > 0 {
		t.Barren = 0
		t.confirmHoles()
		for i := range t.Holes {
			t.Holes[i].Last = false
		}
	}
	looped := batch.Mark != "" && t.marks[batch.Mark]
	t.marks[batch.Mark] = true
	insists := batch.Claim == recipe.More && !t.met()
	// Many sites give a way on for ever, so after a short batch it counts for nothing.
	leadsOn := insists || !t.met() && !t.tailed() && (looped || batch.Claim == recipe.Cursor)
	empty := n.stale <= t.Echo

	switch {
	case batch.Claim == recipe.NoMore:
	case batch.Next == source.Nowhere && insists:
		return t.giveUp(hint.Wrap(cause.Stuck.Errorf("the site says that there is more, and gives no way to it"),
			"try --mode browser, which can press a button; or "+SplitHint))
	case batch.Next == source.Nowhere:
	case looped && (insists || len(batch.Records) > 0 && leadsOn):
		return t.stuck("the site says that there is more, and leads back to a batch that was read before")
	case looped:
	case n.fresh > 0:
		return batch.Next
	case t.met() && batch.Claim != recipe.More:
	case t.Barren == 1: // it may have been filtered out, or pushed back by new records
		return batch.Next
	case t.met(), n.repeated && !empty && !leadsOn, empty && batch.Claim == recipe.Unsaid && !t.unmet():
	case n.repeated && !empty && t.Barren >= mostBarren[recipe.Unsaid]:
		return t.stuck("the site says that there is more, and sends the same batch again and again")
	case t.Barren < mostBarren[batch.Claim]:
		return batch.Next
	case batch.Claim >= recipe.Cursor:
		return t.stuck(fmt.Sprintf("the site says that there is more, and sent %d batches with nothing new", t.Barren))
	}
	return t.fill()
}

func (t *tally) stuck(reason string) source.Position {
	return t.giveUp(hint.Wrap(cause.Stuck.Errorf("%s", reason), SplitHint))
}

// SplitHint is the advice for a site that shows only so many results.
const SplitHint = "the site may show only so many results; to read them in parts, put a filter with {from} and {to} into a profile's url, " +
	"as in ?min={from}&max={to}, and add split: {range: [0, 5000], cap: 1000}"

// mayEnd reports whether an error may be how the site answers for a batch after its last.
func (t *tally) mayEnd(err error) bool {
	if t.Batches == 0 || t.Filling > 0 || t.Claim == recipe.More || t.unmet() {
		return false
	}
	// A total at a round cap may only say where the site stops showing results.
	counted := (t.met() || t.Total > 0 && t.tailed()) && !IsCommonCap(t.Total)
	switch cause.Of(err) {
	case cause.NotFound:
		return t.met() || t.Claim == recipe.Unsaid || t.Claim == recipe.Linked && t.tailed()
	case cause.Refused:
		return counted || t.Claim == recipe.Unsaid && t.Barren > 0
	case cause.Shape, cause.Server:
		return counted
	}
	return false
}

// afterFailure decides what follows a batch that failed every try. skip is the position after it, if that is known.
// It returns false if the pass cannot go on.
func (t *tally) afterFailure(at source.Position, err error, skip source.Position) (source.Position, bool) {
	// What may be the end needs a second sign. Failing that, the batch after it is asked for.
	mayEnd := t.mayEnd(err)
	seconded := t.met() && t.tailed() || t.Barren > 0 || t.InARow > 0 && t.Holes[len(t.Holes)-1].PastEnd
	switch {
	case t.Filling > 0, mayEnd && (seconded || skip == source.Nowhere):
		return t.fill(), true
	case t.Batches == 0, skip == source.Nowhere, !leavesHole(cause.Of(err)):
		return source.Nowhere, false
	case !mayEnd:
		t.confirmHoles()
		t.Reached = t.Page + 1
	}
	t.Holes, t.InARow = append(t.Holes, hole{Position: at, Until: skip, Outcome: verdict.Because(verdict.Incomplete, err), PastEnd: mayEnd, Last: true}), t.InARow+1
	t.Page, t.Served = t.Page+1, t.Served+t.Widest
	// What the last batch claimed was about the one that failed.
	t.Claim = recipe.Unsaid
	return skip, mayEnd || t.InARow < mostHolesInARow
}

// leavesHole reports whether a failure of this kind may be that of one batch alone.
func leavesHole(kind cause.Cause) bool {
	return slices.Contains([]cause.Cause{cause.Server, cause.Network, cause.Shape, cause.NotFound, cause.Refused, cause.TooLarge}, kind)
}

// confirmHoles is for a list that has gone on past what seemed to be its end.
func (t *tally) confirmHoles() {
	for i := range t.Holes {
		t.Holes[i].PastEnd = false
	}
}

// giveUp ends a pass that could not reach the end of the list.
func (t *tally) giveUp(err error) source.Position {
	t.Unfinished = new(t.unfinished(err))
	t.Holes = t.Holes[:len(t.Holes)-min(t.InARow, len(t.Holes))] // these have only just failed
	return t.fill()
}

// fill is for a pass that has gone as far as it can. It tries each hole once more, and then concludes.
func (t *tally) fill() source.Position {
	t.Holes = slices.DeleteFunc(t.Holes, func(h hole) bool { return h.PastEnd })
	if t.Filling < len(t.Holes) {
		t.Filling++
		return t.Holes[t.Filling-1].Position
	}
	return t.conclude()
}

// afterFilling decides what follows a batch that came for a hole.
func (t *tally) afterFilling(batch source.Batch, n novelty) source.Position {
	h := &t.Holes[t.Filling-1]
	// An offset was skipped by a full batch, so a short one leaves part of the hole. And the pass may have taken
	// for the end what this batch says is none.
	partial := batch.Mark == "" && batch.Next != h.Until || h.Last && batch.Claim != recipe.Unsaid
	switch {
	case n.fresh > 0 && partial && batch.Claim != recipe.NoMore && batch.Next != source.Nowhere:
		h.Position = batch.Next
		return h.Position
	case n.repeated && n.stale > t.Echo: // another batch in its place
	case h.Last && batch.Claim == recipe.More && !t.met(): // and still no way to the rest
	default:
		t.Holes = slices.Delete(t.Holes, t.Filling-1, t.Filling)
		t.Filling--
	}
	return t.fill()
}
