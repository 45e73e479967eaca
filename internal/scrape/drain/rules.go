package drain

import (
	"fmt"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
)

// This file holds the rules by which a batch ends a pass. No single sign is trusted. At most one rule applies to
// a batch, so each can be read alone and their order does not matter. If none applies, the pass goes on.

// An endRule is one way in which a batch ends a pass.
type endRule struct {
	applies func(signs) bool
	ending  Ending
	// failure is set if the rule ends the pass short of the list's end.
	failure func(signs) error
}

var endRules = []endRule{
	{signs.isEmptyList, EndedEmpty, nil},
	{signs.isLastPage, EndedLastPage, nil},
	{signs.claimsMoreWithNoWay, EndedStuck, noWayError},
	{signs.loopsAtEnd, EndedLoop, nil},
	{signs.loopsBeforeEnd, EndedStuck, loopError},
	{signs.reachedTotal, EndedTotal, nil},
	{signs.repeatsAtEnd, EndedNothingNew, nil},
	{signs.repeatsBeforeEnd, EndedStuck, repeatError},
	{signs.ranDry, EndedNothingNew, nil},
	{signs.ranDryBeforeEnd, EndedStuck, dryError},
}

// signs are all that the end rules know of a batch, and of the pass with that batch in it.
type signs struct {
	claim      recipe.Claim
	hasNext    bool // the batch gives a position to ask for next
	leadsBack  bool // the pass has been given the same cursor or address before
	hasRecords bool
	// turnsToButton is set if a chain of pages has a "load more" button where its links end.
	turnsToButton bool
	buttonWent    bool // see [progress.ButtonWent]

	batchesWithoutNew int  // in a row, up to and including this one
	repeatsRecords    bool // it repeats more records than every batch does
	sameBatchAgain    bool

	listHasRecords, matchesTotal, shortOfTotal, lastBatchShort bool
	endedShort                                                 bool // like lastBatchShort, but also if that was the only batch
}

const (
	// One batch with nothing new proves nothing: its records may have been filtered out, or pushed back by new ones.
	minBatchesWithoutNew = 2
	// A site that sends the same batch so many times in a row will not move on.
	maxSameBatches = 3
)

// maxBatchesWithoutNew is how many batches in a row may bring nothing new. The more firmly the site claims that
// there is more, the longer it is believed.
var maxBatchesWithoutNew = map[recipe.Claim]int{recipe.Unsaid: 3, recipe.Linked: 15, recipe.Cursor: 50, recipe.More: 50}

// The rules for a batch with no way on.

func (s signs) isEmptyList() bool { return s.saysLast() && !s.listHasRecords }

func (s signs) isLastPage() bool { return s.saysLast() && s.listHasRecords }

func (s signs) claimsMoreWithNoWay() bool { return !s.hasNext && s.insistsOnMore() }

func (s signs) saysLast() bool { return s.claim == recipe.NoMore || !s.hasNext && !s.insistsOnMore() }

// The rules for a batch whose way on leads back.

func (s signs) loopsAtEnd() bool { return s.hasWayOn() && s.leadsBack && !s.loopHidesMore() }

func (s signs) loopsBeforeEnd() bool { return s.hasWayOn() && s.leadsBack && s.loopHidesMore() }

func (s signs) loopHidesMore() bool { return s.insistsOnMore() || s.hasRecords && s.mayHaveMore() }

// The rules for a batch that leads on, and has nothing new.

// reachedTotal takes the total as the second sign of the end. A site that still says "more" gets one more batch.
func (s signs) reachedTotal() bool {
	if s.claim == recipe.More {
		return s.matchesTotal && s.nothingNewIn(minBatchesWithoutNew)
	}
	return s.matchesTotal && s.nothingNewIn(1)
}

// repeatsAtEnd is for a site that answers any page past its last with the last one.
func (s signs) repeatsAtEnd() bool {
	return s.repeatsBatch() && !s.promisesMore() && s.nothingNewIn(minBatchesWithoutNew)
}

func (s signs) repeatsBeforeEnd() bool {
	return s.repeatsBatch() && s.promisesMore() && s.nothingNewIn(maxSameBatches)
}

// ranDry is for a site that makes no firm claim, and whose batches have stopped bringing records.
func (s signs) ranDry() bool {
	plainlyEmpty := !s.repeatsRecords && s.claim == recipe.Unsaid && !s.shortOfTotal
	if plainlyEmpty {
		return !s.matchesTotal && s.nothingNewIn(minBatchesWithoutNew)
	}
	return !s.isDryPromise() && s.outOfPatience()
}

func (s signs) ranDryBeforeEnd() bool { return s.isDryPromise() && s.outOfPatience() }

// isDryPromise reports whether the site still promises more after batches with nothing new. A cursor that follows
// a short batch, and has led only to empty ones since, is a token for asking again later.
func (s signs) isDryPromise() bool {
	isSyncToken := s.claim == recipe.Cursor && s.endedShort && !s.hasRecords && !s.shortOfTotal
	return s.claim >= recipe.Cursor && !isSyncToken
}

// The terms that the rules share.

func (s signs) hasWayOn() bool { return s.hasNext && s.claim != recipe.NoMore }

// insistsOnMore reports whether the site says outright that there is more, and its total does not contradict that.
// A button that is new on the last page outranks the total, which the records may match by chance.
func (s signs) insistsOnMore() bool {
	return s.claim == recipe.More && (!s.matchesTotal || s.turnsToButton)
}

// mayHaveMore reports whether nothing suggests the end: the total, a short batch, or a button that has gone.
// The button is needed where each answer holds the whole list so far, since no such batch is ever short.
func (s signs) mayHaveMore() bool { return !s.matchesTotal && !s.lastBatchShort && !s.buttonWent }

// promisesMore also counts a cursor, unless the list looks ended: many sites hand out cursors for ever.
func (s signs) promisesMore() bool {
	return s.insistsOnMore() || s.claim == recipe.Cursor && s.mayHaveMore()
}

func (s signs) nothingNewIn(batches int) bool {
	return s.hasWayOn() && !s.leadsBack && s.batchesWithoutNew >= batches
}

// repeatsBatch reports whether a whole batch has come again, in a pass that does not match a total.
func (s signs) repeatsBatch() bool { return s.sameBatchAgain && s.repeatsRecords && !s.matchesTotal }

func (s signs) outOfPatience() bool {
	return !s.matchesTotal && !s.repeatsBatch() && s.nothingNewIn(maxBatchesWithoutNew[s.claim])
}

// SplitHint is the advice for a site that shows only so many results.
const SplitHint = "the site may show only so many results; to read them in parts, put a filter with {from} and {to} into a profile's url, " +
	"as in ?min={from}&max={to}, and add split: {range: [0, 5000], cap: 1000}"

func noWayError(signs) error {
	return stuckError("gives no way to it", "open the list in a browser, and name the control that moves it on with more in a profile; "+
		"if the run had no Chrome, try "+hint.ModeBrowser+", which can press a button; or "+SplitHint)
}

func loopError(signs) error {
	return stuckError("leads back to a batch that was read before", SplitHint)
}

func repeatError(signs) error { return stuckError("sends the same batch again and again", SplitHint) }

func dryError(s signs) error {
	return stuckError(fmt.Sprintf("sent %d batches with nothing new", s.batchesWithoutNew), SplitHint)
}

func stuckError(instead, advice string) error {
	return hint.Wrap(cause.Stuck.Errorf("the site says that there is more, and %s", instead), advice)
}
