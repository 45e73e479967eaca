package browser

import (
	"context"
	"slices"

	"github.com/pagedrain/pagedrain/internal/page/pager"
)

// Unfollowed returns the caption of a control that plainly offered more of the list and could not be followed, or "".
// It is known once [List.Next] has returned [io.EOF].
func (l *List) Unfollowed() string { return l.unfollowed }

// SkippedPages reports whether a click for the next page has led further than that, by the pager's own numbers.
func (l *List) SkippedPages() bool { return l.clicks.skippedPages }

// PagesRead returns how many pages the list has shown, one after the other. It returns 0 if the list has grown
// in another way than by turning pages, since a pager's numbers then do not tell what has been read.
func (l *List) PagesRead() int {
	if l.inParts || l.hasLeft || l.lastWay != nil && !l.lastWay.replacesCards {
		return 0
	}
	return l.pageNumber
}

// noteOffer looks for a control that plainly offers more, on a list that no way moves on. Many sites leave "Load more"
// enabled at the true end, so the control counts only if nothing else speaks for that end: neither a reaction to
// the click, such as an empty answer or a notice, nor a short last batch.
func (l *List) noteOffer(list controlList) {
	state := l.clicks
	offer, found := pager.FindOffer(list.shown(), l.address, l.pageNumber, state.provenKey)
	changedPage := slices.ContainsFunc(state.idle.elements, func(count int) bool { return count != list.Elements })
	wasIgnored := state.idle.clicked() && !state.idle.answered && !changedPage
	if found && (offer.Barred || wasIgnored) && endsOnFullBatch(append(slices.Clone(state.cardCounts), list.Cards)) {
		l.unfollowed = list.Controls[offer.Index].Caption()
	}
}

// noteOfferIfControlIsMissing is for a list whose control the user has named. If the page has never shown that control,
// and has another that plainly offers more, the selector no longer fits. The other is not ours to click.
func (l *List) noteOfferIfControlIsMissing(ctx context.Context) error {
	if l.clicks.latest.Key != "" {
		return nil
	}
	if named, err := l.tab.listControls(ctx, l.frame, l.options.Click); err != nil || len(named.Controls) > 0 {
		return err
	}
	return l.noteAnyOffer(ctx)
}

// noteOfferAfterScrolling is for a list on which the user allows no click. It may have come to need one. But a list that
// scrolling has brought to a short last batch has ended, whatever button it keeps for those who cannot scroll.
func (l *List) noteOfferAfterScrolling(ctx context.Context) error {
	if l.batchSizes.endShort() {
		return nil
	}
	return l.noteAnyOffer(ctx)
}

func (l *List) noteAnyOffer(ctx context.Context) error {
	list, err := l.tab.listControls(ctx, l.frame, "")
	if offer, found := pager.FindOffer(list.shown(), l.address, l.pageNumber, ""); found {
		l.unfollowed = list.Controls[offer.Index].Caption()
	}
	return err
}

// batchSizes counts the cards that have come each time that a list grew.
type batchSizes struct {
	batches      int
	last, before int
}

func (s *batchSizes) add(cards int, grew bool) {
	if grew && cards > 0 {
		*s = batchSizes{batches: s.batches + 1, last: cards, before: s.last}
	}
}

// endShort does not compare with the first batch, which often has a size of its own.
func (s *batchSizes) endShort() bool { return s.batches > 2 && s.last < s.before }

// endsOnFullBatch takes the number of cards that showed after each batch, and reports whether the last batch was as
// large as the one before. An only batch is full if it has a size that someone would choose.
func endsOnFullBatch(counts []int) bool {
	sizeOf := func(batch int) int {
		if batch > 0 && counts[batch] > counts[batch-1] {
			return counts[batch] - counts[batch-1]
		}
		return counts[batch] // the batch has replaced the one before
	}
	last := len(counts) - 1
	if last == 0 {
		return slices.Contains(usualPageSizes, counts[0])
	}
	return sizeOf(last) >= sizeOf(last-1)
}

var usualPageSizes = []int{10, 12, 15, 16, 18, 20, 24, 25, 30, 32, 36, 40, 48, 50, 60, 64, 96, 100}
