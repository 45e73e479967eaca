package discover

import (
	"context"
	"slices"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/records/record"
)

// closeGaps checks a recipe that counts pages in steps of more than one. A site may number its pages so, but the
// control that was pressed in Chrome may also have jumped over pages. If the number after the first brings records
// that Chrome never saw, the recipe that is returned counts by one.
func (t *trial) closeGaps(ctx context.Context, r recipe.Recipe, first []string) (recipe.Recipe, error) {
	at := slices.IndexFunc(r.Counters, func(c recipe.Counter) bool { return c.By == recipe.ByPage && c.Step > 1 })
	if at < 0 {
		return r, nil
	}
	byOne := r.Clone()
	byOne.Counters[at].Step = 0
	fromSecond := byOne.Clone()
	fromSecond.Counters[at].Start++
	between, err := t.send(ctx, fromSecond, recipe.Position{})
	if turnedDown(err) {
		return r, nil
	} else if err != nil {
		return r, err
	}
	got, _ := t.identify(between.Records)
	seen, _ := t.identify(slices.Concat(first, t.feed.Records()))
	if len(got) == 0 || slices.ContainsFunc(got, func(id record.Identity) bool { return slices.Contains(seen, id) }) {
		return r, nil
	}
	t.note("the page moved on by %d pages at a time; asking for those between too", r.Counters[at].Step)
	return byOne, nil
}
