package drain

import (
	"cmp"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/page/pager"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// measure notes what a batch says about the size of the list, and about its order.
func (t *tally) measure(batch source.Batch, n novelty) {
	t.hear(n)
	t.Midway = t.Midway || t.Batches == 0 && batch.Extent.Page > 1
	t.Linked = t.Linked || batch.Claim == recipe.Linked
	t.Batches++
	t.Pages++
	t.state(t.credit(batch, n))
	if t.Filling == 0 { // a hole has been counted
		t.advance(batch, n)
	}
}

// credit returns as much of the length that a batch states as can be believed.
func (t *tally) credit(batch source.Batch, n novelty) pager.Extent {
	extent := batch.Extent
	switch {
	case t.Midway:
		extent.Records = 0
	case extent.Records == 0 && t.Total == 0 && n.fresh > 0 && batch.Claim == recipe.Unsaid:
		extent.Records = t.Count // a site that counts each batch would have counted this one
	case extent.Records > len(batch.Records), extent.Records == t.Total, t.Batches == 1 && batch.Next == source.Nowhere:
	case t.Batches == 1:
		extent.Records, t.Count = 0, extent.Records
	default:
		extent.Records = 0 // a count of the batch's own records is no total
	}
	if n.fresh == 0 && extent.Pages == 1 && t.Reached > 1 {
		extent.Pages = 0 // a page past the end may count only itself
	}
	return extent
}

// advance notes how far a batch has taken the pass.
func (t *tally) advance(batch source.Batch, n novelty) {
	t.Page++
	if !n.repeated {
		t.Served += len(batch.Records)
	}
	if n.fresh > 0 {
		switch {
		case t.Full == 0:
			t.Full = t.Last
		case t.Last != t.Full:
			t.Full = -1
		}
		t.Last, t.Widest, t.Page = len(batch.Records), max(t.Widest, len(batch.Records)), max(t.Page, batch.Extent.Page)
	}
	// A repeated page is not one more, and nor is an empty one that the site does not vouch for.
	if n.fresh > 0 || len(batch.Records) == 0 && batch.Claim != recipe.Unsaid && batch.Extent.Pages+batch.Extent.Shown > 0 {
		t.Reached = t.Page
	}
}

// hear notes the records that a batch repeats. The same number each time is the site's manner, such as a sponsored
// record or an overlap. Any other means that records have moved, and where one came twice another may not have come.
func (t *tally) hear(n novelty) {
	t.Recovered = t.Recovered || t.Batches > 0 && n.unseen > 0
	switch {
	case t.Last == 0 || n.fresh+n.stale == 0:
	case n.repeated:
		t.Replayed = t.Replayed || n.stale > t.Echo
	case t.Echoes == 0:
		t.Echo, t.Echoes, t.Shifted = n.stale, 1, t.Shifted || t.Replayed
	default:
		t.Echo, t.Echoes, t.Shifted = min(t.Echo, n.stale), t.Echoes+1, t.Shifted || t.Replayed || n.stale != t.Echo
	}
}

// shifted reports whether records seem to have moved during the pass.
func (t *tally) shifted() bool {
	const manner = 4 // so many like repeats are no accident
	return t.Shifted || t.Echo > 0 && t.Echoes < manner
}

// state notes the length that the site states.
func (t *tally) state(extent pager.Extent) {
	if pages := extent.Pages; pages > 0 && t.StatedPages > 0 && pages != t.StatedPages && t.Total == 0 {
		// A row of links may grow as it is followed, so there a number of pages is only a hint.
		t.Shifted, t.TotalChanged = t.Shifted || pages < t.StatedPages, t.TotalChanged || !t.Linked
	}
	t.StatedPages = cmp.Or(extent.Pages, t.StatedPages)
	t.ShownPages = cmp.Or(extent.Shown, t.ShownPages)
	if total := extent.Records; total > 0 {
		t.TotalChanged = t.TotalChanged || t.Total != 0 && t.Total != total
		t.Total = total
		t.follow(total)
	}
}

// follow notes how the site's total moves from pass to pass.
func (t *tally) follow(total int) {
	if total > 0 {
		t.Rose, t.Fell = t.Rose || t.LastTotal != 0 && total > t.LastTotal, t.Fell || total < t.LastTotal
		t.LastTotal, t.MaxTotal = total, max(t.MaxTotal, total)
	}
}

// lengths returns the length that the site has stated so far, the one that a batch states, and how far the pass
// has gone at most: in records, or else in pages.
func (t *tally) lengths(batch source.Batch) (was, is, gone int) {
	switch total := cmp.Or(t.Total, t.Count); {
	case total > 0 && batch.Extent.Records > len(batch.Records):
		return total, batch.Extent.Records, t.Page * t.Widest
	case total == 0 && !t.Linked:
		return t.StatedPages, batch.Extent.Pages, t.Page
	}
	return 0, 0, 0
}

// met reports whether the pass has just what the site says there is. A total that it has gone past vouches for nothing.
func (t *tally) met() bool {
	if t.Total > 0 {
		return t.inPass >= t.Total && t.inPass <= t.Total+t.Echo
	}
	return t.StatedPages > 0 && t.Reached == t.StatedPages
}

// unmet reports whether the site says that there is more than the pass has.
func (t *tally) unmet() bool {
	return t.inPass < t.Total || t.Total == 0 && t.Reached < t.leastPages()
}

func (t *tally) leastPages() int { return cmp.Or(t.StatedPages, t.ShownPages) }

// tailed reports whether the last batch was the first to be short, as a list's last is.
func (t *tally) tailed() bool { return t.Full > 0 && t.Last < t.Full }

// neverMoved reports whether the pass had no way past its first batch, or got that one again.
func (t *tally) neverMoved() bool { return t.Full == 0 && (t.Batches == 1 || t.Replayed) }

// goesOn reports whether the list seems to go on past what the pass has.
func (t *tally) goesOn() bool {
	return t.unmet() || !t.met() && (t.Claim >= recipe.Cursor || t.Full > 0 && t.Last == t.Full)
}
