package source

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
)

// cursorState is what a [Replay] keeps in order to tell when a cursor is worth sending with another escaping.
type cursorState struct {
	firstMark string // of the list's first batch
	failures  int    // in a row
	accepted  []rune // the special characters of the cursors that have led on
}

// fetchWithAnyEscaping is [Replay.fetch], but does not give a cursor up before it has tried the other ways of escaping it.
func (r *Replay) fetchWithAnyEscaping(ctx context.Context, at recipe.Position) (Batch, error) {
	batch, _, err := r.fetch(ctx, at)
	if !r.cursors.mayBeMisread(at, batch, err) {
		return batch, err
	}
	own, request, response := r.recipe, r.latestRequest, r.latestResponse
	for _, other := range own.OtherEscapings(at) {
		r.recipe = other
		otherBatch, _, otherErr := r.fetch(ctx, at)
		if otherErr == nil && r.cursors.leadsOn(at, otherBatch) {
			if r.cursors.failures = 0; cause.Of(err) == cause.Server { // the server may just have recovered
				r.recipe = own
			}
			return otherBatch, nil
		}
		// A way that got no answer may be the right one, so the empty batch cannot pass for the end yet.
		if kind := cause.Of(otherErr); err == nil && (kind == cause.Network || kind == cause.RateLimit || ctx.Err() != nil) {
			batch, err = Batch{}, otherErr
		}
	}
	r.recipe, r.latestRequest, r.latestResponse = own, request, response
	return batch, err
}

// mayBeMisread notes what the request for a position has brought, and reports whether its cursor's escaping may be to blame.
func (s *cursorState) mayBeMisread(at recipe.Position, batch Batch, err error) bool {
	if err != nil {
		s.failures++
		return isLastTryOfCursor(cause.Of(err), s.failures)
	}
	s.failures = 0
	if at.Batch == 0 {
		s.firstMark = batch.Mark
		return false
	}
	untried := s.untriedCharacters(at)
	if !s.leadsOn(at, batch) {
		return len(untried) > 0
	}
	s.accepted = append(s.accepted, untried...)
	return false
}

// leadsOn reports whether a batch shows that the site has understood the position's cursor. A site that has not may
// find no records, or take the cursor for none or for an earlier one.
func (s *cursorState) leadsOn(at recipe.Position, batch Batch) bool {
	leadsBack := batch.Mark != "" && (batch.Mark == s.firstMark || batch.Mark == strings.Join(at.Carried, "\n"))
	return len(batch.Records) > 0 && !leadsBack
}

// untriedCharacters returns the special characters of a position's cursors that no earlier cursor has had.
func (s *cursorState) untriedCharacters(at recipe.Position) (untried []rune) {
	for _, c := range strings.Join(at.Carried, "") {
		isSpecial := !unicode.IsLetter(c) && !unicode.IsDigit(c)
		if isSpecial && !slices.Contains(s.accepted, c) && !slices.Contains(untried, c) {
			untried = append(untried, c)
		}
	}
	return untried
}

// isLastTryOfCursor reports whether a failure may be the cursor's fault, and [Patience] will allow no more tries.
func isLastTryOfCursor(kind cause.Cause, failures int) bool {
	switch kind {
	case cause.Refused, cause.NotFound:
		return failures == triesIfRefused
	case cause.Shape, cause.Server:
		return failures == Tries
	}
	return false
}
