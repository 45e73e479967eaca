package drain

import (
	"context"
	"fmt"
	"slices"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/queue"
)

// This file tells when a site may have cut a list off at a cap, so that it is worth asking [Options.Divide] for parts.

// A Cutoff is what is known of a list that the site may have cut off.
type Cutoff struct {
	Plan     source.Plan
	Cap      int // the most records that the site gives of it
	Shown    int // how many it has given so far
	Total    int // as the site states it, which may be only the cap; or 0
	FacetSum int // see [recipe.Facet]
	// HasOtherWay is set if the loop can still read on, or try the browser. Parts that lack records are then of no use.
	HasOtherWay bool
	// LooksWhole is set if nothing speaks against the list's end, except that it is at a round number.
	LooksWhole bool
	// Has reports whether the list has brought a record.
	Has func(record.Record) bool
}

// divideIfCutOff looks for parts after a step: if the list has ended at what may be a cap, or if its first batch
// shows that it will. A list that is divided at its first batch ends there.
func (l *Loop) divideIfCutOff(ctx context.Context, step *queue.Result) (err error) {
	if !l.mayDivide() {
		return nil
	}
	if source.Position(step.Next) == source.Nowhere {
		if l.endedAtCap() {
			err = l.divideAtEnd(ctx, Cutoff{LooksWhole: l.Outcome.Verdict == verdict.Complete && !l.isPart()})
		}
		return err
	}
	willBeCutOff := l.Stops.FoundCap > 0 && l.stated.Total > l.Stops.FoundCap
	if !willBeCutOff || l.Pages != 1 || step.State != queue.Done {
		return nil
	}
	if err = l.divide(ctx, Cutoff{Cap: l.Stops.FoundCap, HasOtherWay: true}); l.Division != nil {
		l.stopEarly(stop{EndedSplit, fmt.Errorf("it is read in parts by %s", l.Division.Name)})
		step.Next = string(source.Nowhere)
	}
	return err
}

// divideIfRefused looks for parts if a failure that the pass cannot get past may be the site's answer to a request
// beyond its cap. The browser would most likely get the same answer, so this comes before the ladder. A divided list ends here.
func (l *Loop) divideIfRefused(ctx context.Context, failure error) (divided bool, err error) {
	if !l.mayDivide() || !mayBeRefusalAtCap(cause.Of(failure)) || !l.stoppedLikeCap() {
		return false, nil
	}
	hasLadder := PlanMayBeAtFault(cause.Of(failure)) && l.plan.Mode == source.API && l.Planner.Offers(UseBrowser, *l.plan, failure)
	if err = l.divideAtEnd(ctx, Cutoff{HasOtherWay: hasLadder}); l.Division == nil {
		return false, err
	}
	l.Failure = new(missingBecause(failure))
	l.stopEarly(stop{EndedError, failure})
	return true, nil
}

// completesPart reports whether a batch brings a part of a divided list to its total. The part then ends without a
// look past its end, which the site may refuse for reaching beyond the cap. The list's own count is the second sign.
func (l *Loop) completesPart(batch source.Batch) bool {
	total := batch.Extent.Records
	isSteady := l.stated.Total == 0 || l.stated.Total == total
	return total > 0 && total < l.Stops.ExactBelow && total == l.keys.inPass && isSteady && batch.Claim != recipe.More
}

// isPart reports whether the loop reads a part of a divided list.
func (l *Loop) isPart() bool { return l.Stops.Prepaid != nil }

func mayBeRefusalAtCap(kind cause.Cause) bool {
	return slices.Contains([]cause.Cause{cause.Refused, cause.NotFound, cause.Server, cause.Shape}, kind)
}

// mayDivide reports whether the list is read from its start by requests, which a filter can be added to.
func (l *Loop) mayDivide() bool {
	if l.Divide == nil || l.plan == nil || l.SoughtDivisionAt == l.keys.inPass || l.Division != nil {
		return false
	}
	fromStart := !l.stated.Midway && len(l.plan.Head) == 0 && !l.plan.SideList
	return l.abilities.Seeks && fromStart && l.keys.inPass > 0
}

// endedAtCap reports whether a list that has its verdict may have records beyond those that the site has given.
func (l *Loop) endedAtCap() bool {
	outcome, records := l.Outcome, l.keys.inPass
	switch {
	case outcome.Verdict == verdict.Complete && l.isPart():
		return records >= l.Stops.FoundCap
	case outcome.Verdict == verdict.Complete:
		return records%roundNumber == 0 && l.Ended != EndedNextList
	case outcome.Verdict != verdict.Incomplete || l.Failure == nil && len(l.holes.confirmed()) > 0 && l.Ended != EndedPastEnd:
		return false // a list that goes on after a failed batch has no cap there
	}
	mayBeCap := outcome.Cause == cause.Total || outcome.Cause == cause.Stuck || mayBeRefusalAtCap(outcome.Cause)
	return mayBeCap && l.stoppedLikeCap()
}

// stoppedLikeCap reports whether a pass that falls short has stopped where a cap would stop it.
func (l *Loop) stoppedLikeCap() bool {
	// A list that lacks a smaller share of its total more likely has some hidden records.
	const minMissingPercent = 10
	// Hidden or repeated records may keep a part a little below the cap that its list has met.
	const minPercentOfCap = 90
	records := l.keys.inPass
	if l.isPart() && 100*records < minPercentOfCap*l.Stops.FoundCap {
		return false // the part's total is wrong, and those of its own parts would be too
	}
	isRound := records%(roundNumber/2) == 0
	// A served page that stops after one batch more likely goes on in a way that only the browser finds.
	hasPaged := l.PageSize != 0 || l.plan.Mode == source.API
	isFarShort := 100*(l.stated.Total-records) > minMissingPercent*l.stated.Total
	return isRound || records == l.Stops.FoundCap || hasPaged && (l.lastBatchFull() || isFarShort)
}

func (l *Loop) divideAtEnd(ctx context.Context, cutoff Cutoff) error {
	l.SoughtDivisionAt, cutoff.Cap = l.keys.inPass, l.keys.inPass
	return l.divide(ctx, cutoff)
}

func (l *Loop) divide(ctx context.Context, cutoff Cutoff) (err error) {
	cutoff.Plan, cutoff.Shown, cutoff.Total, cutoff.FacetSum = *l.plan, l.keys.inPass, l.stated.Total, l.FacetSum
	cutoff.Has = func(r record.Record) bool { return l.keys.identify(&r).pass > 0 }
	l.Division, err = l.Divide(ctx, cutoff)
	return err
}
