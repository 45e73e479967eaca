package drain

import (
	"cmp"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/page/pager"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// This file takes a pass from batch to batch. The methods that return a position say what to read next.

// needsConfirming reports whether a batch brings nothing where it may have had records, and so should be asked
// for again.
func (s *listState) needsConfirming(batch source.Batch, n novelty) bool {
	return n.newToPass == 0 && (!s.matchesTotal() || batch.Claim == recipe.More)
}

// afterBatch decides what follows a batch that has been added and measured.
func (s *listState) afterBatch(batch source.Batch, n novelty) source.Position {
	if s.holes.retrying() {
		return s.afterRetry(batch, n)
	}
	s.Claim, s.holes.HolesInARow = batch.Claim, 0
	s.BatchesWithoutNew++
	if n.newToPass > 0 {
		s.BatchesWithoutNew = 0
		s.holes.noteNewRecords()
	}
	seen := s.signsOf(batch, n)
	s.marks[batch.Mark], s.CursorLedBack = true, seen.leadsBack && !s.Linked
	for _, rule := range endRules {
		if !rule.applies(seen) {
			continue
		}
		if rule.failure != nil {
			return s.giveUp(rule.ending, rule.failure(seen))
		}
		return s.endPass(rule.ending)
	}
	return batch.Next
}

func (s *listState) signsOf(batch source.Batch, n novelty) signs {
	return signs{
		claim:             batch.Claim,
		hasNext:           batch.Next != source.Nowhere,
		leadsBack:         batch.Mark != "" && s.marks[batch.Mark],
		turnsToButton:     s.turnsToButton(batch.Answer, batch.Next != source.Nowhere),
		buttonWent:        s.ButtonWent,
		hasRecords:        len(batch.Records) > 0,
		batchesWithoutNew: s.BatchesWithoutNew,
		repeatsRecords:    s.repeats.exceedsUsual(n),
		sameBatchAgain:    n.sameBatchAgain,
		listHasRecords:    s.records() > 0,
		matchesTotal:      s.matchesTotal(),
		shortOfTotal:      s.shortOfTotal(),
		lastBatchShort:    s.lastBatchShort(),
		endedShort:        s.lastBatchShort() || s.PageSize == 0 && s.LatestFinal,
	}
}

// looksLikeOtherList reports whether a batch may be from another list: past its last page, a site may drop the filter.
// Such a batch states a greater length just where the list should have ended, or a far greater one.
func (s *listState) looksLikeOtherList(batch source.Batch) bool {
	change, wasPromised := s.stated.changeIn(batch, s.progress), s.Claim >= recipe.Cursor
	return !wasPromised && change.grew() && (change.covered >= change.before || change.leapt())
}

// afterOtherList ends the pass at a batch that was set aside. Unless the list had plainly ended, it may just as
// well have grown. That is noted as a changed total, so that a second pass will tell.
func (s *listState) afterOtherList(batch source.Batch) source.Position {
	s.Pages++
	s.noteLength(pager.Extent{Records: cmp.Or(s.stated.Total, s.stated.FirstCount)})
	leaptOnRereading := s.RereadReason != "" && s.stated.changeIn(batch, s.progress).leapt()
	plainlyEnded := s.matchesTotal() && (s.lastBatchShort() || leaptOnRereading)
	if !plainlyEnded {
		s.stated.TotalChanged = true
		s.totalHistory.update(batch.Extent.Records)
	}
	return s.endPass(EndedOtherList)
}

// giveUp ends a pass that could not reach the end of the list.
func (s *listState) giveUp(ending Ending, err error) source.Position {
	s.Failure = new(missingBecause(err))
	s.holes.dropLatest()
	return s.endPass(ending)
}

// endPass is for a pass that has gone as far as it can. Its holes are tried once more before it is concluded.
func (s *listState) endPass(ending Ending) source.Position {
	if !s.holes.retrying() { // else the pass has ended already
		s.Ended = ending
	}
	return s.nextHole()
}

func (s *listState) nextHole() source.Position {
	if h := s.holes.retryNext(); h != nil {
		return h.Position
	}
	return s.conclude()
}

// afterRetry decides what follows a batch that came for a hole.
func (s *listState) afterRetry(batch source.Batch, n novelty) source.Position {
	h := s.holes.current()
	// An offset was skipped by the size of a full batch, so a short batch fills only part of its hole.
	fillsPart := batch.Mark == "" && batch.Next != h.Until
	// The pass may have taken the batches after its last hole for the end, where this batch tells of more.
	undoesEnd := h.IsLast && batch.Claim != recipe.Unsaid
	seen := s.signsOf(batch, n)
	if n.newToPass > 0 && seen.hasWayOn() && (fillsPart || undoesEnd) {
		h.Position = batch.Next
		return h.Position
	}
	isOtherBatch := seen.sameBatchAgain && seen.repeatsRecords
	restUnreached := h.IsLast && seen.insistsOnMore()
	if !isOtherBatch && !restUnreached {
		s.holes.markFilled()
	}
	return s.nextHole()
}

// conclude is for a pass that is over, holes and all. It begins a second pass if that may find missing records,
// and otherwise ends the list.
func (s *listState) conclude() source.Position {
	mayReread := s.RereadReason == "" && s.Failure == nil && len(s.holes.Holes) == 0
	if shortfall := s.shortfall(); mayReread && shortfall != nil {
		s.RereadReason, s.TotalCountsAdverts = shortfall.Error(), s.advertsMakeUpTotal()
		s.beginPass()
		return source.Start
	}
	s.Outcome = new(s.judge(nil))
	return source.Nowhere
}

// stopEarly ends the list before its pass is over.
func (s *listState) stopEarly(early stop) {
	if s.Failure == nil { // else the pass had already ended at that failure
		s.Ended = early.ending
	}
	s.Outcome = new(s.judge(&early))
}
