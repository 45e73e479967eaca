package drain

import (
	"context"
	"errors"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// A Rung is how far a list has had to go from its first plan. Below the ladder is renewing the session,
// which keeps the position; each rung begins a pass. Progress resets the ladder.
type Rung int

const (
	FirstPlan  Rung = iota
	Rediscover      // look at the page again
	UseBrowser      // replay nothing
	UseCards        // trust no answer, and read what the page shows
)

var rungs = map[Rung]string{Rediscover: "looking at the page again", UseBrowser: "going on in the browser", UseCards: "reading the cards in the browser"}

// PlanMayBeAtFault reports whether another way of reading might not meet a failure of this kind.
// A server that is down, or that asks us to slow down, is so for the browser too.
func PlanMayBeAtFault(kind cause.Cause) bool {
	switch kind {
	case cause.Auth, cause.Refused, cause.Shape, cause.NotFound, cause.Challenge, cause.Robots, cause.NoList, cause.Browser, cause.Field:
		return true
	}
	return false
}

// climb moves to the next rung after a failure that the pass cannot get past. It reports false at the top.
func (d *Loop) climb(err error) bool {
	if d.records() > d.Climbed {
		d.Rung, d.Climbed = FirstPlan, d.records()
	}
	// The next page of a chain is the same page to a browser.
	deadEnd := d.plan.Mode == source.HTTP && d.Batches > 0 && cause.Of(err) != cause.Field
	if !PlanMayBeAtFault(cause.Of(err)) || deadEnd || errors.Is(err, source.ErrNoChrome) {
		return false
	}
	for d.Rung < UseCards {
		d.Rung++
		if d.Planner.Offers(d.Rung, *d.plan, err) {
			d.Note(err.Error() + "; " + rungs[d.Rung])
			return true
		}
	}
	return false
}

// replan gets the plan for a rung, and begins a pass with it.
func (d *Loop) replan(ctx context.Context, r Rung) error {
	d.closeSource()
	plan, err := d.Planner.Plan(ctx, r)
	if err != nil {
		return err
	}
	if d.plan != nil {
		if !plan.Scheme.SameKeys(d.plan.Scheme) { // rows with no common key cannot be merged
			d.Budget.spend(0, -d.records())
			clear(d.keys)
			d.discard = true
		}
		// A page may take the same failure for its end without a word, so the next pass must get past it.
		if d.plan.Mode != source.Browser && d.goesOn() {
			d.Least = max(d.Least, d.inPass+1)
		}
		d.leavePass()
	}
	d.plan, d.planSaved, d.Unproved = &plan, false, plan.Unproved
	d.Note(string(plan.Mode) + " mode: " + plan.Why)
	return nil
}
