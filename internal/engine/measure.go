package engine

import (
	"cmp"

	"github.com/pagedrain/pagedrain/internal/pager"
	"github.com/pagedrain/pagedrain/internal/recipe"
	"github.com/pagedrain/pagedrain/internal/source"
)

// measure notes what a batch says about the size of the list, and about its order.
func (t *tally) measure(batch source.Batch, n novelty) {
	t.hear(n)
	t.Midway = t.Midway || t.Batches == 0 && batch.Extent.Page > 1
	t.Batches++
	t.Pages++
	if t.Filling == 0 { // a hole has been counted
		t.advance(batch, n)
	}
	extent := batch.Extent
	// A count of the batch's own records is no total.
	if extent.Records <= len(batch.Records) && extent.Records != t.Total && (batch.Next != source.Nowhere || t.Batches > 1) {
		if t.Batches == 1 {
			t.Count = extent.Records
		}
		extent.Records = 0
	}
	if t.Midway {
		extent.Records, t.Count = 0, 0
	}
	t.Shifted = t.Shifted || n.fresh > 0 && extent.Pages > 0 && extent.Pages < t.StatedPages
	t.state(extent)
}

// advance notes how far a batch has taken the pass.
func (t *tally) advance(batch source.Batch, n novelty) {
	t.Page++
	if !n.repeated {
		t.Served += max(len(batch.Records)-t.Echo, 0)
	}
	if n.fresh > 0 {
		switch {
		case t.Full == 0:
			t.Full = t.Last
		case t.Last != t.Full:
			t.Full = -1
		}
		t.Last, t.Page = len(batch.Records), max(t.Page, batch.Extent.Page)
	}
	// A repeated page is not one more, and nor is an empty one that the site does not vouch for.
	if n.fresh > 0 || len(batch.Records) == 0 && batch.Claim != recipe.Unsaid {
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
	t.StatedPages = cmp.Or(extent.Pages, t.StatedPages)
	if total := extent.Records; total > 0 {
		t.TotalChanged = t.TotalChanged || t.Total != 0 && t.Total != total
		t.Rose, t.Fell = t.Rose || t.LastTotal != 0 && total > t.LastTotal, t.Fell || total < t.LastTotal
		t.Total, t.LastTotal, t.MaxTotal = total, total, max(t.MaxTotal, total)
	}
}

// lengths returns the length that the site has stated so far and the one that a batch states: in records, or else in pages.
func (t *tally) lengths(batch source.Batch) (was, is int) {
	if total := cmp.Or(t.Total, t.Count); total > 0 {
		return total, batch.Extent.Records
	}
	return t.StatedPages, batch.Extent.Pages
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
	return t.inPass < t.Total || t.Total == 0 && t.Reached < t.StatedPages
}

// tailed reports whether the last batch was the first to be short, as a list's last is.
func (t *tally) tailed() bool { return t.Full > 0 && t.Last < t.Full }

// goesOn reports whether the list seems to go on past what the pass has.
func (t *tally) goesOn() bool {
	return t.unmet() || !t.met() && (t.Claim >= recipe.Cursor || t.Full > 0 && t.Last == t.Full)
}
