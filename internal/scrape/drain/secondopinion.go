package drain

import (
	"cmp"
	"context"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
)

// maxRecordsToReread bounds a second opinion. The browser must get through all that has been read before it can
// bring anything new, at about twenty records a second.
const maxRecordsToReread = 2000

// wantsSecondOpinion reports whether a list that has just been judged has ended short of what the site claims,
// in a way that may be the fault of replaying: the page may page in a way that discovery has not seen.
func (l *Loop) wantsSecondOpinion() bool {
	if l.Outcome.Verdict != verdict.Incomplete || l.AskedBrowser || l.plan == nil || !l.abilities.Seeks {
		return false
	}
	shortOfSteadyTotal := l.Outcome.Cause == cause.Total && l.shortOfTotal() && !l.stated.TotalChanged
	// A cursor that leads back would lead the page back too, and an infinite scroll would follow it for ever.
	hasNoWayOn := l.Outcome.Cause == cause.Stuck && !l.Unproved && !l.CursorLedBack
	isCapped := l.Stops.Cap > 0 || l.Division != nil || IsCommonCap(l.records()) // the browser would meet the same cap
	return (shortOfSteadyTotal || hasNoWayOn) && !isCapped && l.records() <= maxRecordsToReread
}

// askBrowser begins one more pass in the browser, if that is allowed and its records can be merged with those
// at hand. Otherwise the list keeps its verdict. An error is only one that interrupts the run.
func (l *Loop) askBrowser(ctx context.Context) (begun bool, _ error) {
	shortfall := l.Outcome.Cause.Errorf("%s", l.Outcome.Reason)
	if !l.Planner.Offers(UseBrowser, *l.plan, shortfall) {
		return false, nil
	}
	l.AskedBrowser = true
	l.Note(shortfall.Error() + "; trying the browser")
	plan, err := l.Planner.Plan(ctx, UseBrowser)
	switch {
	case cause.Of(err) == cause.Machine && ctx.Err() == nil:
		return false, err
	case err != nil:
		l.Note("that did not work: " + err.Error())
		return false, nil
	case !plan.Scheme.SameKeys(l.plan.Scheme):
		l.Note("that did not work: the cards cannot be matched with the records that were read")
		return false, nil
	}
	l.closeSource()
	// The page may take the same dead end for the end of its list, so it must get further than the replay has.
	l.CursorInDoubt = l.Claim == recipe.Cursor && l.BatchesWithoutNew >= maxBatchesWithoutNew[l.Claim] && l.MinRecords <= l.keys.inPass
	l.MinRecords = max(l.MinRecords, l.keys.inPass+1)
	l.Outcome, l.Rung = nil, UseBrowser
	l.RereadReason = cmp.Or(l.RereadReason, shortfall.Error()) // this pass is the list's second reading
	l.usePlan(plan)
	return true, nil
}
