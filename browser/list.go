package browser

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/chromedp/cdproto/cdp"

	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/netcapture"
)

// ListOptions says what a list's cards are. All else is optional.
type ListOptions struct {
	Card       string // a CSS selector
	Click      string // a selector for the one control to click; by default it is found by what it says
	ScrollOnly bool   // click nothing
	CallsOnly  bool   // the records are taken from the calls, so the cards need not be drawn in full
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
}

// Update is what has happened in a list since the last update.
type Update struct {
	URL   string // what the cards' links are relative to
	Cards []Card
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
	return fmt.Sprintf("the page's call to %s failed: %s", message.Public(e.Call.URL), problem)
}

// ErrListGone is returned by [List.Next] when a move led to a page without the list.
var ErrListGone = errors.New("the next page does not show the list")

// List is a list in a tab.
type List struct {
	tab     *Tab
	frame   cdp.FrameID
	address string
	options ListOptions
	feed    *feed
	take    func(Update) bool

	worked   *way // the way that last brought cards
	moved    bool
	lastMove string        // see [Update.Move]
	stalled  bool          // that way has once brought none
	page     int           // how many pages were turned to, from 1
	slowest  time.Duration // that cards took to come after a move, with no call to wait for
}

// List returns the list that the page shows.
func (t *Tab) List(page Page, options ListOptions) *List {
	return &List{tab: t, frame: page.frame, address: page.URL, options: options, feed: newFeed(options.Feeds, page.URL), page: 1}
}

const (
	leastPatience = 1500 * time.Millisecond // for cards, after all has been tried
	busyPatience  = 12 * time.Second        // while the page shows a sign of loading
	retryTime     = 15 * time.Second        // after a call has failed
	mostEmpty     = 12                      // batches in a row that bring no card
)

// Next moves the list on until it grows. It hands each change to take, which says whether that was growth:
// only the caller can tell a new card from one that was drawn again. The first call hands over the cards that
// are already there.
//
// Next returns [io.EOF] when every way of moving on has been tried and nothing is pending.
func (l *List) Next(ctx context.Context, take func(Update) (grew bool)) error {
	l.take = take
	if grew, err := l.collect(ctx, false); grew || err != nil {
		return err
	}
	var failingSince time.Time
	for round, empty := 0, 0; ; round++ {
		news := l.feed.news
		if grew, err := l.tryAll(ctx, round); grew || err != nil {
			return err
		}
		failed, failing := l.feed.failure()
		switch {
		case failing && failingSince.IsZero():
			failingSince = time.Now()
		case failing && time.Since(failingSince) > retryTime:
			return &CallError{failed}
		case failing:
		case l.feed.news > news && empty < mostEmpty: // a batch came and was empty; the next may not be
			empty++
			continue
		case round > 0:
			return l.end(ctx)
		}
		if grew, err := l.linger(ctx); grew || err != nil {
			return err
		}
	}
}

// Idle reports whether none of the list's calls is pending, and none has failed without being made good.
// Only then can an answer that says that it is the last be taken for the end.
func (l *List) Idle() bool {
	_, failing := l.feed.failure()
	return !failing && !l.feed.awaits(l.tab.recorder.Pending(), time.Now())
}

func (l *List) end(ctx context.Context) error {
	if !l.feed.leftFor {
		return io.EOF
	}
	count, err := run[int](ctx, l.tab, l.frame, "countCards")
	switch {
	case err != nil:
		return err
	case count == 0:
		return ErrListGone
	}
	return io.EOF
}

// linger waits for a page that takes its time without a call that we could wait for.
func (l *List) linger(ctx context.Context) (bool, error) {
	if _, err := l.tab.closeConsent(ctx); err != nil {
		return false, err
	}
	l.lastMove = "waiting"
	for start := time.Now(); ; {
		if grew, err := l.await(ctx, l.patience()); grew || err != nil {
			l.slowest = max(l.slowest, time.Since(start))
			return grew, err
		}
		busy, err := run[bool](ctx, l.tab, l.frame, "looksBusy")
		if err != nil {
			return false, err
		}
		if !busy || time.Since(start) > busyPatience {
			return l.collect(ctx, true)
		}
	}
}

func (l *List) patience() time.Duration { return max(leastPatience, min(3*l.slowest, busyPatience)) }

// drawTime is what a page gets to show an answer that has come.
const drawTime = 250 * time.Millisecond

// await waits for growth: for as long as given, and beyond that for the calls that had started by then.
func (l *List) await(ctx context.Context, atLeast time.Duration) (bool, error) {
	given := time.Now().Add(atLeast)
	deadline := given
	for {
		pending := l.feed.awaits(l.tab.recorder.Pending(), given)
		news := l.feed.news
		if grew, err := l.collect(ctx, false); grew || err != nil {
			return grew, err
		}
		if drawn := time.Now().Add(drawTime); (pending || l.feed.news > news && time.Since(given) < slowestCall) && drawn.After(deadline) {
			deadline = drawn
		}
		if time.Now().After(deadline) {
			return false, nil
		}
		if err := l.tab.wait(ctx, deadline); err != nil {
			return false, err
		}
	}
}

// collect hands over what has changed. Cards are taken first, so that each comes with or after the call that brought it.
func (l *List) collect(ctx context.Context, everywhere bool) (bool, error) {
	update, err := run[Update](ctx, l.tab, l.frame, "takeCards", l.options.Card, everywhere)
	if err != nil {
		return false, err
	}
	update.Calls, update.Move = l.tab.recorder.Take(), l.lastMove
	for _, call := range update.Calls {
		l.feed.note(call, l.moved)
	}
	grew := len(update.Cards)+len(update.Calls) > 0 && l.take(update)
	if grew {
		l.feed.grew(l.moved)
	}
	return grew, nil
}
