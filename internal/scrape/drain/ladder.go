package drain

import (
	"context"
	"errors"
	"slices"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/scrape/chrome"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// A Rung is a step on the ladder of fallbacks for a plan that has stopped working. Each rung brings a new plan and
// begins a new pass. Its number is stored in checkpoints.
type Rung int

// The rungs.
const (
	FirstPlan  Rung = iota
	Rediscover      // look at the page again
	UseBrowser      // let the page make its own requests
	UseCards        // trust none of the page's answers, and read the cards that it shows
	SendInPage      // replay the call from inside the page
)

// ladder has the rungs in the order in which they are tried, from the cheapest.
var ladder = []Rung{FirstPlan, Rediscover, SendInPage, UseBrowser, UseCards}

var rungNotes = map[Rung]string{
	Rediscover: "looking at the page again",
	SendInPage: "sending the call from inside the page",
	UseBrowser: "going on in the browser",
	UseCards:   "reading the cards in the browser",
}

// PlanMayBeAtFault reports whether another way of reading might avoid a failure of this kind.
// A server that is down, or that asks us to slow down, is so for the browser too.
func PlanMayBeAtFault(kind cause.Cause) bool {
	switch kind {
	case cause.Auth, cause.Refused, cause.Shape, cause.NotFound, cause.Challenge, cause.Robots, cause.NoList, cause.Browser, cause.Field:
		return true
	}
	return false
}

// tryOtherPlans climbs the ladder after a failure that the pass cannot get past, until a rung gives a plan.
// Its error is only one that interrupts the run.
func (l *Loop) tryOtherPlans(ctx context.Context, failure error) (replanned bool, _ error) {
	for l.climb(failure) {
		err := l.replan(ctx, l.Rung)
		if err == nil {
			if cause.Of(failure) == cause.Field {
				l.plan.Forced = failure.Error()
			}
			return true, nil
		}
		if InterruptsRun(ctx, err) {
			return false, err
		}
		l.Note("that did not work: " + err.Error())
	}
	return false, nil
}

// climb moves to the next rung that may get past a failure. It reports false if there is none.
func (l *Loop) climb(failure error) bool {
	if l.records() > l.RecordsAtClimb { // the plan has worked for a while, so the cheap rungs are worth another try
		l.Rung, l.RecordsAtClimb = FirstPlan, l.records()
	}
	kind := cause.Of(failure)
	// A browser that followed the same next link would get the same page. It would post a form of its own, though.
	linkIsBroken := l.plan.Mode == source.HTTP && !l.abilities.Forgets && l.Batches > 0 && kind != cause.Field
	if !PlanMayBeAtFault(kind) || linkIsBroken || errors.Is(failure, chrome.ErrUnavailable) {
		return false
	}
	for _, l.Rung = range ladder[slices.Index(ladder, l.Rung)+1:] {
		if l.Planner.Offers(l.Rung, *l.plan, failure) {
			l.Note(failure.Error() + "; " + rungNotes[l.Rung])
			return true
		}
	}
	return false
}

// replan gets the plan for a rung, and begins a pass with it.
func (l *Loop) replan(ctx context.Context, r Rung) error {
	l.closeSource()
	plan, err := l.Planner.Plan(ctx, r)
	if err != nil {
		return err
	}
	l.usePlan(plan)
	return nil
}

// usePlan begins a pass with a plan, in place of any pass under way.
func (l *Loop) usePlan(plan source.Plan) {
	if l.plan != nil {
		if !plan.Scheme.SameKeys(l.plan.Scheme) { // records with no common key cannot be merged
			l.Budget.spend(0, -l.keys.paid)
			l.keys.forgetAll()
			l.discardStaged = true
		}
		// A page may silently take the same failure for the end of its list, so the next pass must get further than
		// this one. That holds only if this pass failed at a real position: a source that cannot seek has none.
		if l.abilities.Seeks && l.seemsToGoOn() {
			l.MinRecords = max(l.MinRecords, l.keys.inPass+1)
		}
		l.abandonPass()
	}
	l.plan, l.planSaved = &plan, false
	l.GuessedOffset = plan.GuessesOffset()
	l.Unproved, l.FromCards, l.AnswerRules = plan.Unproved, plan.ReadsCards(), AnswerRules{}
	l.Note(string(plan.Mode) + " mode: " + plan.Why)
}
