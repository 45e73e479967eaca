package drain

import (
	"context"
	"slices"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/system/waiting"
)

// errFailedRecords is why a batch with gaps is asked for again. If the gaps stay, its other records are kept.
var errFailedRecords = cause.Server.Errorf("some of the batch's records have failed")

// fetch asks for the batch at the current position until it comes, or until asking again is pointless.
func (l *Loop) fetch(ctx context.Context) (batch source.Batch, tries int, err error) {
	if l.plan == nil {
		if err := l.replan(ctx, FirstPlan); err != nil {
			return batch, 0, err
		}
	}
	l.openSource()
	patience, renewed := source.Patience{Pause: l.RetryPause}, false
	var unconfirmed []uint64 // fingerprints of batches with nothing new, which are believed once they have come twice
	for {
		batch, err = l.next(ctx)
		tries++
		if err == nil && batch.Hints.Failed > 0 && l.abilities.Retries && patience.Again(ctx, errFailedRecords) {
			continue
		}
		if err == nil {
			if !l.abilities.Retries || len(unconfirmed) == source.Tries-1 {
				return batch, tries, nil
			}
			n := l.keys.compare(batch.Records)
			if !l.needsConfirming(batch, n) || slices.Contains(unconfirmed, n.fingerprint) {
				return batch, tries, nil
			}
			unconfirmed = append(unconfirmed, n.fingerprint)
			continue
		}
		if !l.mayRetry(err, tries) {
			return batch, tries, err
		}
		if !renewed && sessionMayBeAtFault(cause.Of(err), tries) {
			renewed = true
			if l.renewSession(ctx) {
				continue
			}
		}
		if !patience.Again(ctx, err) {
			return batch, tries, err
		}
	}
}

func (l *Loop) next(ctx context.Context) (source.Batch, error) {
	endWait := waiting.For(ctx, "more of the list")
	batch, err := l.source.Next(ctx, l.at)
	endWait(err != nil)
	if err != nil {
		return source.Batch{}, err
	}
	return l.AnswerRules.Apply(l.at, l.withCountedAdverts(batch))
}

func (l *Loop) mayRetry(err error, tries int) bool {
	canAskAgain := l.abilities.Retries || l.at == source.Start // any source can start afresh
	endCameTwice := tries > 1 && l.mayBeEnd(err)
	return canAskAgain && !endCameTwice && !l.holes.retrying()
}

// sessionMayBeAtFault blames the session at once for a 401 or 403, and for other failures only on a later try.
func sessionMayBeAtFault(kind cause.Cause, tries int) bool {
	if kind == cause.Auth {
		return true
	}
	return tries > 1 && PlanMayBeAtFault(kind) && kind != cause.NotFound
}

// renewSession reports whether the source has a fresh session.
func (l *Loop) renewSession(ctx context.Context) bool {
	renewed, err := l.source.Renew(ctx)
	if err != nil {
		l.Note("a fresh session could not be had: " + err.Error())
	}
	return renewed && err == nil
}

func (l *Loop) openSource() {
	if l.source == nil {
		l.source = l.Planner.Open(*l.plan)
		l.abilities = l.source.Abilities()
		l.inBrowser = l.plan.Mode == source.Browser
	}
}

func (l *Loop) closeSource() {
	if l.source != nil {
		l.source.Close()
		l.source = nil
	}
}
