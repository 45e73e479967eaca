package browser

import "context"

// cardsBetweenHidings is how many cards come before those that were read are hidden again. Each hiding costs a layout,
// and shortens the page, which its script may take for a scroll upward.
const cardsBetweenHidings = 200

// hideReadCards takes the cards that were read out of the page's layout, if enough have come since it last did.
// js/long-lists.js says why, and which cards.
func (l *List) hideReadCards(ctx context.Context, movedBy *way) error {
	if l.cardsSinceHiding < cardsBetweenHidings {
		return nil
	}
	l.cardsSinceHiding = 0
	_, err := run[any](ctx, l.tab, l.frame, "hideReadCards", l.options.Above, !movedBy.clicks)
	return err
}

// tryOnWholeList is [List.try], but a way has not failed until it has failed with all the cards shown.
// So hiding cards can cost time, but cannot end a list.
func (l *List) tryOnWholeList(ctx context.Context, w *way) (grew bool, err error) {
	if grew, err = l.try(ctx, w); grew || err != nil {
		return grew, err
	}
	if hadHidden, err := run[bool](ctx, l.tab, l.frame, "showReadCards"); !hadHidden || err != nil {
		return false, err
	}
	// The page may still be working on the first click, and a second one could then skip a batch.
	if w.clicks && l.clicks.idle.clicked() {
		if grew, err := l.awaitLateCards(ctx); grew || err != nil {
			return grew, err
		}
	}
	// The list's own button gets its second click now, before a link to another page takes the cards away.
	delete(l.clicks.tried, l.clicks.provenKey)
	return l.try(ctx, w)
}
