package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"

	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/netcapture"
)

// ListOptions says what a list's cards are, and how to move the list on. Only Card is required.
type ListOptions struct {
	Card       string   // a CSS selector
	Click      string   // a selector for the one control to click; by default it is found by what it says
	Link       string   // a selector for the link to the next page; where it finds none, that is found by what it says
	ScrollOnly bool     // click nothing
	Tabs       bool     // at the end of the list, go on in the tabs above it; see [List.InParts]
	CallsOnly  bool     // the records are taken from the calls, so the cards need not be drawn in full
	Siblings   bool     // also hand over the elements among the cards that Card does not match; see [Card.IsSibling]
	Beside     bool     // also hand over the nodes between each card and its neighbours; see [CardContext]
	Above      []string // selectors whose nearest match before each card is handed over too
	// Feeds tells whether a call is one that brings the list's cards, and if it has ended, whether its answer is broken.
	// By default that is guessed from what comes before new cards.
	Feeds func(netcapture.Call) (feeds, broken bool)
	// Pace is called before a move that may make the page call its server again.
	Pace func(context.Context) error
}

// Card is one card that is new or has changed.
type Card struct {
	Element int64 // the same as long as the page uses the same element
	HTML    string
	// IsSibling is set for an element that is not known to be a card: it stands among the cards, and is a heading
	// or has their tag. See [ListOptions.Siblings].
	IsSibling bool
	Context   *CardContext // never nil in an [Update]
}

// CardContext is what stands around a card, and may be part of its record.
type CardContext struct {
	// Before and After are the markup between the card and the cards on either side, if [ListOptions.Beside] is set.
	Before, After string
	// Above holds the markup of the nearest match before the card, for each of [ListOptions.Above] that has one.
	Above map[string]string
	// Spanning holds the markup of the cells that reach down into a table row from rows above, by their first column.
	Spanning map[int]string
}

// Update is what has happened in a list since the last update.
type Update struct {
	URL   string // what the cards' links are relative to
	Cards []Card
	Gone  []int64 // the [Card.Element] of each card that has left the document
	Calls []netcapture.Call
	// Move says what was last done to the page, such as `scrolling to the last card` or `clicking "Load more"`.
	// It is for people, and its wording may change. It is empty until the first move.
	Move string
}

// CallError is returned by [List.Next] when a list stops because one of its calls failed.
type CallError struct{ Call netcapture.Call }

func (e *CallError) Error() string {
	problem := e.Call.Failure
	if problem == "" {
		problem = fmt.Sprintf("status %d", e.Call.Status)
	}
	return fmt.Sprintf("the page's call to %s failed: %s", message.PublicPage(e.Call.URL), problem)
}

// ErrListGone is returned by [List.Next] when a move led to a page without the list.
var ErrListGone = errors.New("the next page does not show the list")

// List moves one list in a tab on, and hands over its cards.
type List struct {
	tab     *Tab
	frame   cdp.FrameID
	address string
	options ListOptions
	feed    *feed
	take    func(Update) bool

	lastWay       *way   // the way that last brought cards
	lastMove      string // see [Update.Move]
	hasMoved      bool
	movedAt       time.Time // when the last move began
	hasStalled    bool      // a way that had brought cards has once brought none
	answersBefore int       // how many answers the feed had had when the list last grew
	pageNumber    int       // 1 plus the pages that were turned
	// longestDelay is the longest that cards took to come after a move, with no call to wait for.
	longestDelay time.Duration
	// cardsSinceHiding counts the cards that were handed over since [List.hideReadCards] last hid any.
	cardsSinceHiding int
	batchSizes       batchSizes

	debounceHelped, debounceFailed bool // see [List.awaitDebounce]

	// These start afresh when the list grows.
	hasMovedSinceGrowth bool
	// heedsTime is set once the page has looked at a clock or made a call after a move. Until then, the page
	// would react to a later move just as it does to an immediate one.
	heedsTime bool
	// timeCut is how much shorter the waits were because the page was at rest. See [List.awaitLateCards].
	timeCut time.Duration

	wheelOffset *float64 // where the last card was before the latest turn of the wheel, in the current try
	clicks      clickState
	tabs        tabState
	trial       *trial // the latest click, if that was a trial and has brought no cards
	hasLeft     bool   // a trial has taken the page away from the list
	inParts     bool   // see [List.InParts]
	unfollowed  string // see [List.Unfollowed]
}

// List returns the list that the page shows.
func (t *Tab) List(page Page, options ListOptions) *List {
	return &List{
		tab: t, frame: page.frame, address: page.URL, options: options,
		feed: newFeed(options.Feeds, page.URL), pageNumber: 1, clicks: newClickState(),
	}
}

const (
	// retryTime is how long a page gets to repeat a failed call, which is enough for a few rounds of backoff.
	retryTime = 15 * time.Second
	// maxEmptyBatches is how many batches in a row may bring no card. A page may filter out all of a batch,
	// but some APIs answer any page number with an empty one.
	maxEmptyBatches = 12
	// maxFruitlessAnswers stops a page that asks for the same batch for ever, and draws its cards again each time.
	maxFruitlessAnswers = 50
)

// Next moves the list on until it grows. It hands each change to take, which says whether that was growth:
// only the caller can tell a new card from one that was drawn again. The first call hands over the cards that
// are already there.
//
// Next returns [io.EOF] when every way of moving on has been tried and nothing is pending.
func (l *List) Next(ctx context.Context, take func(Update) (grew bool)) error {
	l.take, l.answersBefore = take, l.feed.answers
	if grew, err := l.collect(ctx, false); grew || err != nil {
		return err
	}
	var failingSince time.Time
	hasWaited := false
	for round, emptyBatches := 0, 0; ; round++ {
		batches := l.feed.batches()
		if grew, err := l.tryWays(ctx, round > 0); grew || err != nil {
			return err
		}
		failed, failing := l.feed.failure()
		switch {
		case l.hasLeft, l.goesInCircles() && !failing:
			return io.EOF
		case failing && failingSince.IsZero():
			failingSince = time.Now()
		case failing && time.Since(failingSince) > retryTime:
			return &CallError{failed}
		case failing:
		case l.feed.batches() > batches && emptyBatches < maxEmptyBatches: // a batch came and was empty; the next may not be
			emptyBatches++
			continue
		case hasWaited:
			return l.end(ctx)
		}
		hasWaited = true
		if grew, err := l.awaitLateCards(ctx); grew || err != nil {
			return err
		}
	}
}

func (l *List) goesInCircles() bool { return l.feed.answers-l.answersBefore > maxFruitlessAnswers }

// Idle reports whether none of the list's calls is pending, and every failed one has been repeated with success.
// Only then does an answer that calls itself the last one mean the end of the list.
func (l *List) Idle() bool {
	_, failing := l.feed.failure()
	return !failing && !l.feed.awaits(l.tab.recorder.Pending(), time.Now())
}

// end returns the error for a list that no way moves on. If a move has loaded another document, and that
// has no cards, then the list was lost and did not end.
func (l *List) end(ctx context.Context) error {
	if l.feed.navigated {
		if count, err := run[int](ctx, l.tab, l.frame, "countCards"); count == 0 || err != nil {
			return cmp.Or(err, ErrListGone)
		}
	}
	if l.options.ScrollOnly {
		return cmp.Or(l.noteOfferAfterScrolling(ctx), io.EOF)
	} else if l.options.Click != "" {
		return cmp.Or(l.noteOfferIfControlIsMissing(ctx), io.EOF)
	}
	list, err := l.tab.listControls(ctx, l.frame, "")
	l.noteMarkedPage(list)
	l.noteOffer(list)
	return cmp.Or(err, io.EOF)
}

// changes returns what has happened since it was last called. The cards are read before the calls, so that each
// card comes with or after the call that brought it.
func (l *List) changes(ctx context.Context, wholeDocument bool) (Update, error) {
	if l.hasLeft {
		return Update{}, io.EOF
	}
	update, err := run[Update](ctx, l.tab, l.frame, "takeCards", l.options.Card, l.options.Siblings, wholeDocument, l.options.Beside, l.options.Above)
	if err != nil {
		return Update{}, err
	}
	l.cardsSinceHiding += len(update.Cards)
	update.Calls, update.Move = l.tab.recorder.Take(), l.lastMove
	for _, call := range update.Calls {
		l.feed.add(call, l.hasMoved)
		l.heedsTime = l.heedsTime || l.hasMovedSinceGrowth
	}
	if idle := &l.clicks.idle; idle.clicked() && (len(update.Cards) > 0 || slices.ContainsFunc(update.Calls, l.feed.includes)) {
		idle.answered = true
	}
	err = l.vet(ctx, &update)
	return update, err
}

// collect hands what has changed to the caller, and reports whether the list grew.
func (l *List) collect(ctx context.Context, wholeDocument bool) (bool, error) {
	update, err := l.changes(ctx, wholeDocument)
	if err != nil {
		return false, err
	}
	grew := len(update.Cards)+len(update.Gone)+len(update.Calls) > 0 && l.take(update)
	l.batchSizes.add(len(update.Cards), grew)
	if grew {
		l.feed.creditRecent(l.hasMoved)
		l.hasMovedSinceGrowth, l.heedsTime, l.timeCut = false, false, 0
		l.noteGrowth()
	}
	return grew, nil
}
