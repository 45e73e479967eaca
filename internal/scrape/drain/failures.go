package drain

import (
	"context"
	"errors"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/net/pace"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// This file says what a failed batch means for its pass. An error alone is never the end of a list.

// After so many failed batches in a row, the site is down and the pass gives up.
const maxHolesInARow = 3

// afterFailure decides what follows a batch that failed every try. skip is the position after it, if that is known.
// It returns false if the pass cannot go on.
func (s *listState) afterFailure(at source.Position, err error, skip source.Position) (source.Position, bool) {
	if s.holes.retrying() {
		return s.nextHole(), true
	}
	// A failure that may be the end needs a second sign. Without one, the batch after it is asked for if it can be.
	mayBeEnd, canSkip := s.mayBeEnd(err), skip != source.Nowhere
	if mayBeEnd && (s.hasSecondSignOfEnd() || !canSkip) {
		return s.endPass(EndedPastEnd), true
	}
	if s.Batches == 0 || !canSkip || !mayAffectOneBatch(cause.Of(err)) {
		return source.Nowhere, false
	}
	s.progress.skip()
	if !mayBeEnd {
		s.holes.confirm()
		s.LastListPage = s.Page
	}
	s.holes.add(hole{Position: at, Until: skip, Failure: missingBecause(err), MayBeEnd: mayBeEnd, IsLast: true})
	return skip, mayBeEnd || s.holes.HolesInARow < maxHolesInARow
}

// mayBeEnd reports whether an error may be how the site answers for a batch after its last.
func (s *listState) mayBeEnd(err error) bool {
	moreIsDue := s.Claim == recipe.More || s.shortOfTotal()
	batchExists := moreIsDue || errors.Is(err, source.ErrLookup)
	if s.Batches == 0 || s.holes.retrying() || batchExists {
		return false
	}
	totalAgrees := s.matchesTotal() || s.stated.Total > 0 && s.lastBatchShort()
	// A total at a common cap may only say where the site stops showing results.
	totalShowsEnd := totalAgrees && !IsCommonCap(s.stated.Total)
	if errors.Is(err, source.ErrVacant) {
		return totalShowsEnd || s.Claim == recipe.Unsaid || s.lastBatchShort()
	}
	switch cause.Of(err) {
	case cause.NotFound:
		linkAfterShortPage := s.Claim == recipe.Linked && s.lastBatchShort()
		return s.matchesTotal() || s.Claim == recipe.Unsaid || linkAfterShortPage
	case cause.Refused:
		return totalShowsEnd || s.Claim == recipe.Unsaid && s.BatchesWithoutNew > 0
	case cause.Shape, cause.Server:
		return totalShowsEnd
	}
	return false
}

func (s *listState) hasSecondSignOfEnd() bool {
	looksComplete := s.matchesTotal() && s.lastBatchShort()
	return looksComplete || s.BatchesWithoutNew > 0 || s.holes.justSawPossibleEnd()
}

// mayAffectOneBatch reports whether the batches after a failure of this kind may still be had.
func mayAffectOneBatch(kind cause.Cause) bool {
	switch kind {
	case cause.Server, cause.Network, cause.Shape, cause.NotFound, cause.Refused, cause.TooLarge:
		return true
	}
	return false
}

// positionExpired reports whether the answer for a position that an earlier process stored shows that the site no
// longer takes it. A site may refuse an old cursor, but also go back to its first batch or say that nothing follows.
func (s *listState) positionExpired(batch source.Batch, err error) bool {
	if s.Batches == 0 || s.holes.retrying() {
		return false
	}
	siteGavePosition := s.Claim != recipe.Unsaid || s.Linked
	recordsDue := siteGavePosition && !s.matchesTotal()
	if err != nil {
		return recordsDue || !s.mayBeEnd(err)
	}
	repeatsOrEnds := len(batch.Records) > 0 || batch.Claim == recipe.NoMore
	return recordsDue && repeatsOrEnds && s.keys.compare(batch.Records).newToPass == 0
}

// InterruptsRun reports whether an error is no fault of what is being read: the run was stopped, this machine is in
// trouble, or the site has asked for a longer wait than we make. Such an error must leave the run resumable.
func InterruptsRun(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || cause.Of(err) == cause.Machine || errors.Is(err, pace.ErrTooLong))
}

// Interruption returns the error of an optional request if it [InterruptsRun], and else nil.
func Interruption(ctx context.Context, err error) error {
	if InterruptsRun(ctx, err) {
		return err
	}
	return nil
}
