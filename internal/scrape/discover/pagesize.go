package discover

import (
	"cmp"
	"context"
	"slices"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
)

// pageSizes are those that are tried, largest first. At a request a second, larger batches are the largest gain
// there is, for the site too. Sizes above these are seldom allowed.
var pageSizes = []int{200, 100, 50}

// maxSizeLeaves is how many of the leaves that may be the page size are tried, at up to three requests each.
const maxSizeLeaves = 2

// enlarge returns the recipe with the largest page size that the server heeds, and how many records its first batch has.
func (t *trial) enlarge(ctx context.Context, s start) (_ recipe.Recipe, firstBatch int, err error) {
	// A leaf that the first request keeps as the page sent it could not show whether a size works.
	leaves := slices.DeleteFunc(slices.Clone(t.feed.Sizes), s.recipe.FixedAtFirst)
	leaves = leaves[:min(len(leaves), maxSizeLeaves)]
	if slices.ContainsFunc(s.recipe.Counters, func(c recipe.Counter) bool { return c.By == recipe.ByEnd }) {
		leaves = []string{cmp.Or(leaves...)} // the end of a range sets the size, so there need be no leaf for it
	}
	for _, leaf := range leaves {
		if r, firstBatch, err := t.enlargeAt(ctx, s, leaf); err != nil || firstBatch > 0 {
			return r, firstBatch, err
		}
	}
	return s.recipe, len(s.first), nil
}

// enlargeAt tries the page sizes in one leaf. firstBatch is 0 if none of them brings more records.
func (t *trial) enlargeAt(ctx context.Context, s start, leaf string) (r recipe.Recipe, firstBatch int, err error) {
	usual := s.recipe.Size.Value
	extra := max(0, len(s.first)-usual) // such as an advertisement in every batch
	for _, size := range pageSizes {
		if size <= usual {
			break
		}
		r = s.recipe.Clone()
		r.Size = recipe.Size{At: leaf, Value: size}
		got, err := t.send(ctx, r, recipe.Position{})
		if turnedDown(err) {
			continue
		} else if err != nil {
			return r, 0, err
		}
		count := len(got.Records)
		if t.compare(got.Records[:min(count, len(s.first))], s.first) == otherRecords {
			break // the leaf is something else, such as a category
		}
		if count <= len(s.first) {
			continue // above its limit, a server may fall back on its default
		}
		// A server that caps the size may still count pages by the size asked for, and so skip records. Ask for what comes.
		r.Size.Value = min(size, count-extra)
		if r.Size.Value == size || got.Claim == recipe.NoMore {
			t.keep(r, got)
		}
		t.note("asking for %d records a call in place of %d", r.Size.Value, usual)
		return r, count, nil
	}
	return r, 0, nil
}
