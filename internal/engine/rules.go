package engine

import (
	"fmt"
	"slices"

	"github.com/pagedrain/pagedrain/internal/cause"
	"github.com/pagedrain/pagedrain/internal/hint"
	"github.com/pagedrain/pagedrain/internal/recipe"
	"github.com/pagedrain/pagedrain/internal/source"
)

// This file holds the rules for when a list has ended. No single signal is trusted, and an error is never the end.
// Each rule returns the position to read next; at [source.Nowhere] the tally has its outcome.

const (
	mostHolesInARow = 3
	mostPages       = 100_000
)

// How many batches in a row may bring nothing new, by what the site claims.
var mostBarren = map[recipe.Claim]int{recipe.Unsaid: 3, recipe.Linked: 15, recipe.Cursor: 50, recipe.More: 50}

// doubts reports whether a batch would end the list on its own word, and so should be asked for once more.
func (t *tally) doubts(batch source.Batch) bool {
	n := t.weigh(batch.Records)
	return n.fresh == 0 && !t.met() && t.Barren == 0 && (batch.Claim == recipe.Unsaid || n.repeated || len(batch.Records) == 0 && batch.Claim == recipe.NoMore)
}

// strays reports whether a batch is from another list: past its last page, a site may drop the filter.
func (t *tally) strays(batch source.Batch) bool {
	return t.Total > 0 && t.inPass == t.Total && t.Claim < recipe.Cursor && 2*batch.Extent.Records > 3*t.Total
}

// afterBatch decides what follows a batch that has been added.
func (t *tally) afterBatch(batch source.Batch, n novelty) source.Position {
	t.measure(batch)
	if t.Filling > 0 {
		t.Holes = slices.Delete(t.Holes, t.Filling-1, t.Filling)
		t.Filling--
		return t.fill()
	}
	t.Claim, t.InARow = batch.Claim, 0
	if t.Barren++; n.fresh > 0 {
		t.Barren = 0
		for i := range t.Holes {
			t.Holes[i].PastEnd = false
		}
	}
	looped := batch.Mark != "" && t.marks[batch.Mark]
	t.marks[batch.Mark] = true
	insists := batch.Claim == recipe.More && !t.met()

	switch {
	case batch.Claim == recipe.NoMore:
	case batch.Next == source.Nowhere && insists:
		return t.stuck("the site says that there is more, and gives no way to it")
	case batch.Next == source.Nowhere:
	case looped && (insists || len(batch.Records) > 0 && !t.met() && !t.tailed()):
		return t.stuck("the site says that there is more, and leads back to a batch that was read before")
	case looped:
	case n.fresh > 0:
		return batch.Next
	case t.met() && (batch.Claim != recipe.More || t.Barren > 1):
	case n.repeated && len(batch.Records) > 1 && batch.Claim != recipe.More:
	case batch.Claim == recipe.Unsaid && len(batch.Records) == 0 && !t.unmet():
	case n.repeated && len(batch.Records) > 1 && t.Barren >= mostBarren[recipe.Unsaid]:
		return t.stuck("the site says that there is more, and sends the same batch again and again")
	case t.Barren < mostBarren[batch.Claim]:
		return batch.Next
	case batch.Claim >= recipe.Cursor:
		return t.stuck(fmt.Sprintf("the site says that there is more, and sent %d batches with nothing new", t.Barren))
	}
	return t.fill()
}

func (t *tally) stuck(reason string) source.Position {
	return t.giveUp(hint.Wrap(cause.Stuck.Errorf("%s", reason), narrowHint))
}

const narrowHint = "the site may show only so many results: read the list in parts, with a filter in each address"

// pastEnd reports whether an error is how the site answers for a batch after its last.
func (t *tally) pastEnd(err error) bool {
	kind := cause.Of(err)
	if t.Batches == 0 || t.Filling > 0 || t.Claim == recipe.More {
		return false
	}
	// A total at a round cap may only say where the site stops showing results.
	if t.met() && (kind == cause.NotFound || !commonCap(t.Total) && (kind == cause.Refused || kind == cause.Shape || kind == cause.Server)) {
		return true
	}
	return kind == cause.NotFound && !t.unmet() && t.Claim != recipe.Cursor && t.tailed()
}

// afterFailure decides what follows a batch that failed every try. skip is the position after it, if that is known.
// It returns false if the pass cannot go on.
func (t *tally) afterFailure(at source.Position, err error, skip source.Position) (source.Position, bool) {
	kind := cause.Of(err)
	// With nothing said, a 404 is the end, unless the batch after it turns out to be there.
	pastEnd := kind == cause.NotFound && t.Claim == recipe.Unsaid && !t.unmet()
	switch {
	case t.Filling > 0, t.pastEnd(err):
		return t.fill(), true
	case t.Batches == 0:
		return source.Nowhere, false
	case pastEnd && (skip == source.Nowhere || t.InARow > 0 && t.Holes[len(t.Holes)-1].PastEnd):
		return t.fill(), true
	case skip == source.Nowhere, !slices.Contains([]cause.Cause{cause.Server, cause.Network, cause.Shape, cause.NotFound, cause.Refused, cause.TooLarge}, kind):
		return source.Nowhere, false
	case kind == cause.NotFound && t.InARow > 0 && t.Page >= t.StatedPages && t.StatedPages > 0:
		return t.fill(), true // the hole before was the last page
	}
	t.Holes, t.InARow, t.Page = append(t.Holes, hole{at, because(Incomplete, err), pastEnd}), t.InARow+1, t.Page+1
	// What the last batch claimed was about the one that failed.
	t.Claim = recipe.Unsaid
	return skip, t.InARow < mostHolesInARow
}

// giveUp ends a pass that could not reach the end of the list.
func (t *tally) giveUp(err error) source.Position {
	verdict := Incomplete
	switch {
	case t.records() > 0:
	case cause.Of(err) == cause.Robots:
		verdict = Disallowed
	default:
		verdict = Failed
	}
	t.Unfinished = new(because(verdict, err))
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

// conclude checks the pass against the site's own total.
func (t *tally) conclude() source.Position {
	// Records that came or went have shifted the others, so that some may have slipped past.
	short := t.unmet() || t.TotalChanged
	if t.Reread && t.Total > 0 && t.records() >= t.MaxTotal {
		short = false // between them, the passes have as many as there ever were
	}
	switch {
	case t.Unfinished != nil:
		t.Outcome = t.Unfinished
		t.Outcome.Reason += t.sofar()
	case len(t.Holes) > 0:
		t.Outcome = &t.Holes[0].Outcome
		t.Outcome.Reason = fmt.Sprintf("%d of the list's batches could not be had: %s%s", len(t.Holes), t.Outcome.Reason, t.sofar())
	case short && !t.Reread:
		t.Story = append(t.Story, t.shortfall()+"; reading the list once more")
		t.Reread = true
		t.beginPass()
		return source.Start
	case short:
		t.Outcome = new(because(Incomplete, hint.Wrap(cause.Total.Errorf("%s, also on a second reading", t.shortfall()), narrowHint)))
	case t.Total > 0 && t.inPass > t.Total+t.Total/10+5:
		t.Outcome = new(because(Incomplete, hint.Wrap(cause.Total.Errorf("the site says that it has %d records, and gave %d", t.Total, t.inPass),
			"check the last records: the site's total may be capped, or it may have gone on into another list")))
	case t.Total > 0:
		t.Outcome = &Outcome{Verdict: Complete, Reason: fmt.Sprintf("the list ended, and its records add up to the site's total of %d", t.Total)}
	default:
		t.Outcome = &Outcome{Verdict: Complete, Reason: "the list ended, and nothing says that there is more"}
	}
	return source.Nowhere
}

func (t *tally) shortfall() string {
	switch {
	case t.TotalChanged:
		return fmt.Sprintf("the site's total changed while the list was read (it is now %d, and %d records came)", t.Total, t.records())
	case t.Total > 0:
		return fmt.Sprintf("the site says that it has %d records, and gave %d", t.Total, t.inPass)
	}
	return fmt.Sprintf("the site says that it has %d pages, and gave %d", t.StatedPages, t.Page)
}

func (t *tally) sofar() string {
	switch {
	case t.records() == 0:
		return ""
	case t.Total > 0:
		return fmt.Sprintf(" (%d of %d records came)", t.records(), t.Total)
	}
	return fmt.Sprintf(" (%d records came)", t.records())
}

// commonCap reports whether search engines are known to stop at so many results.
func commonCap(records int) bool { return records == 1000 || records == 10_000 }
