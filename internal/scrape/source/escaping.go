package source

import (
	"context"
	"strings"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
)

// cursorState is what a [Replay] keeps in order to tell when a cursor is worth sending with another escaping.
type cursorState struct {
	firstMark string // of the list's first batch
	failures  int    // in a row
}

// fetchWithAnyEscaping is [Replay.fetch], but does not give a cursor up before it has tried the other ways of escaping it.
func (r *Replay) fetchWithAnyEscaping(ctx context.Context, at recipe.Position) (Batch, error) {
	batch, _, err := r.fetch(ctx, at)
	if err == nil {
		if r.cursors.failures = 0; at.Batch == 0 {
			r.cursors.firstMark = batch.Mark
		}
		return batch, nil
	}
	r.cursors.failures++
	if !isLastTryOfCursor(cause.Of(err), r.cursors.failures) {
		return Batch{}, err
	}
	own := r.recipe
	for _, other := range own.OtherEscapings(at) {
		r.recipe = other
		batch, _, otherErr := r.fetch(ctx, at)
		// A site may take a cursor that it cannot read for none, or for an earlier one.
		leadsBack := batch.Mark != "" && (batch.Mark == r.cursors.firstMark || batch.Mark == strings.Join(at.Carried, "\n"))
		if otherErr == nil && len(batch.Records) > 0 && !leadsBack {
			if r.cursors.failures = 0; cause.Of(err) == cause.Server { // the server may just have recovered
				r.recipe = own
			}
			return batch, nil
		}
	}
	r.recipe = own
	return Batch{}, err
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
