package source

import (
	"context"
	"slices"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/records/record"
)

// Past its end, many a table has one row that says that there is nothing. A row that reports a failure has the
// same markup, and either may be in any words. Where batches are asked for by offset, two more requests tell them apart.

// A tail is the end of a short batch, which may be the end of the list.
type tail struct {
	next    Position // just after the batch
	lastKey string
}

// noteTail remembers the end of a batch of the list's records, if that batch is short.
func (r *Replay) noteTail(batch Batch) {
	if len(batch.Records) == 0 || batch.Answer.Keyless != nil {
		return
	}
	r.tail = tail{}
	if len(batch.Records) < r.recipe.Size.Value {
		r.tail = tail{batch.Next, batch.Records[len(batch.Records)-1].Key}
	}
}

// isEndNotice reports whether a batch is only the site's way of saying that the list has ended before a position.
// A request that fails here proves nothing, and leaves the batch a fault.
func (r *Replay) isEndNotice(ctx context.Context, at recipe.Position, batch Batch) bool {
	if !batch.isNotice() || batch.Claim != recipe.Unsaid || r.tail.next != encode(at) || !r.recipe.CountsOnlyRecords() {
		return false
	}
	// A batch that begins one record earlier covers the same stretch of the list. If that stretch has records or cannot
	// be read, the batch has those records or fails too.
	earlier := at
	earlier.Offset--
	overlap, _, err := r.fetch(ctx, earlier)
	if err != nil || len(overlap.Records) != 1 || overlap.Records[0].Key != r.tail.lastKey {
		return false
	}
	// A site may also cut a batch off at a record that it cannot show. A later batch then has records, or another notice.
	later, _ := r.recipe.Skip(at)
	beyond, _, err := r.fetch(ctx, later)
	return err == nil && slices.EqualFunc(beyond.Records, batch.Records, haveSameValues)
}

// isNotice reports whether the batch has one row, which is no record.
func (b Batch) isNotice() bool { return len(b.Records) == 1 && b.Answer.Keyless != nil }

func haveSameValues(a, b record.Record) bool {
	return a.Raw.Card == b.Raw.Card && a.Raw.JSON == b.Raw.JSON
}
