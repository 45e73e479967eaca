package drain

import (
	"cmp"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/page/pager"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// stated is the length that the site has stated for the list during a pass. A figure of 0 has not been stated.
type stated struct {
	Total        int  `json:"total,omitempty"` // in records
	TotalChanged bool `json:"total_changed,omitempty"`
	// FirstCount is a total in the first batch that is no greater than that batch. It may count only the batch.
	FirstCount  int  `json:"count,omitempty"`
	StatedPages int  `json:"stated_pages,omitempty"`
	ShownPages  int  `json:"shown_pages,omitempty"` // the highest number in the latest pager; more pages may follow
	Midway      bool `json:"midway,omitempty"`      // the list was started after its first page, so no total applies
}

// credible returns as much of the length that a batch states as can be believed. p already counts the batch.
func (l *stated) credible(batch source.Batch, n novelty, p progress) pager.Extent {
	extent := batch.Extent
	statesNothing := extent.Records == 0 && batch.Claim == recipe.Unsaid
	isOnlyBatch := p.Batches == 1 && batch.Next == source.Nowhere
	switch {
	case l.Midway:
		extent.Records = 0
	case statesNothing && l.Total == 0 && n.newToPass > 0:
		// A site that counts each batch would have counted this one, so the first batch's count was a total.
		extent.Records = l.FirstCount
	case extent.Records > len(batch.Records), extent.Records == l.Total, isOnlyBatch:
		// The figure is a total.
	case p.Batches == 1:
		l.FirstCount, extent.Records = extent.Records, 0
	default:
		extent.Records = 0 // the figure counts only the batch's own records
	}
	if n.newToPass == 0 && extent.Pages == 1 && p.LastListPage > 1 {
		extent.Pages = 0 // a page past the end may call itself "1 of 1"
	}
	return extent
}

// update notes a stated length. It reports whether a list with no total has lost pages, which moves its records.
func (l *stated) update(extent pager.Extent, linked bool) (shrank bool) {
	pagesChanged := extent.Pages > 0 && l.StatedPages > 0 && extent.Pages != l.StatedPages
	if pagesChanged && l.Total == 0 {
		shrank = extent.Pages < l.StatedPages
		// A row of page links may grow as it is followed, although the list has not changed.
		l.TotalChanged = l.TotalChanged || !linked
	}
	if extent.Records > 0 && l.Total > 0 && extent.Records != l.Total {
		l.TotalChanged = true
	}
	l.Total = cmp.Or(extent.Records, l.Total)
	l.StatedPages = cmp.Or(extent.Pages, l.StatedPages)
	l.ShownPages = cmp.Or(extent.Shown, l.ShownPages)
	return shrank
}

func (l *stated) minPages() int { return cmp.Or(l.StatedPages, l.ShownPages) }

// A lengthChange compares two stated lengths, in records or else in pages. The zero value is no change.
type lengthChange struct {
	before, after int
	covered       int // how much of the list the pass has gone over at most, in the same unit
}

// changeIn compares the length that a batch states with the one stated so far.
func (l *stated) changeIn(batch source.Batch, p progress) lengthChange {
	switch total := cmp.Or(l.Total, l.FirstCount); {
	case total > 0 && batch.Extent.Records > len(batch.Records):
		return lengthChange{before: total, after: batch.Extent.Records, covered: p.Page * p.LargestBatch}
	case total == 0 && !p.Linked:
		return lengthChange{before: l.StatedPages, after: batch.Extent.Pages, covered: p.Page}
	}
	return lengthChange{}
}

func (c lengthChange) grew() bool { return c.before > 0 && c.after > c.before }

// leapt reports whether the length grew by more than half, which is more than new records explain.
func (c lengthChange) leapt() bool { return 2*c.after > 3*c.before }

// totalHistory is how the site's total has moved, over all passes.
type totalHistory struct {
	LatestTotal int  `json:"last_total,omitempty"`
	MaxTotal    int  `json:"max_total,omitempty"`
	TotalRose   bool `json:"rose,omitempty"`
	TotalFell   bool `json:"fell,omitempty"`
}

func (h *totalHistory) update(total int) {
	if total <= 0 {
		return
	}
	h.TotalRose = h.TotalRose || h.LatestTotal != 0 && total > h.LatestTotal
	h.TotalFell = h.TotalFell || total < h.LatestTotal
	h.LatestTotal, h.MaxTotal = total, max(h.MaxTotal, total)
}

// IsCommonCap reports whether search engines are known to stop at so many results.
func IsCommonCap(records int) bool { return records == 1000 || records == 10_000 }
