package browser

import (
	"context"
	"slices"
	"time"

	"github.com/pagedrain/pagedrain/internal/page/pager"
)

// A move does one thing to the page. It returns what it did, in words for [Update.Move], or "" if there was
// nothing to do.
type move func(l *List, ctx context.Context) (description string, err error)

// A way is one thing that a person might try in order to see more of a list.
type way struct {
	move move
	// clicks gives the page all our patience after the move, since a second click could skip a page.
	clicks bool
	// slides says that the click only slides the cards along, so the next one need not wait for long.
	slides bool
	// repeats says that the move does a little each time, so it is repeated until it finds nothing to do.
	repeats bool
	// replacesCards says that the move takes the cards away, so scrolling must have shown them all before.
	replacesCards bool
	// lastResort marks a guess, which is tried only after a whole round of the other ways has failed.
	lastResort bool
}

// ways are in the order in which they are tried. The one that brings new cards is the way on.
var ways = []*way{
	{move: (*List).reverseDirection, lastResort: true},
	{move: byScript("scrolling to the last card", "scrollToLast"), repeats: true},
	{move: byScript("scrolling up to the first card", "scrollToFirst"), repeats: true},
	{move: byClick(pager.AddsCards), clicks: true},
	{move: byScript("scrolling past the last card", "scrollOn"), repeats: true},
	{move: byClick(pager.TurnsPage), clicks: true, replacesCards: true},
	{move: (*List).showNextSlide, clicks: true, repeats: true, slides: true},
	{move: byScript("scrolling away and back", "scrollAgain")},
	{move: (*List).turnWheel, repeats: true},
	{move: byScript("loading the lazy images", "loadImages")},
	{move: byClick(pager.Unknown), clicks: true, lastResort: true},
	{move: byTrial(pager.TurnsPage), clicks: true, repeats: true, replacesCards: true, lastResort: true},
	{move: byTrial(pager.AddsCards), clicks: true, repeats: true, lastResort: true},
	byTab,
}

var byTab = &way{move: (*List).openNextTab, clicks: true, repeats: true, lastResort: true}

const (
	// scrollReaction is how long a page gets to start a call or draw cards after a scroll: about seven frames.
	scrollReaction = 120 * time.Millisecond
	// slideTime is a little more than most carousels take to move, during which they ignore a click.
	slideTime = 600 * time.Millisecond
	// maxRepeats stops the scrolling of a page that grows for ever without new cards.
	maxRepeats = 200
	// wheelPixels is three notches of a mouse wheel.
	wheelPixels = 300
	// minWheelTravel tells cards that follow the wheel from those of a ticker, which creep along by themselves.
	minWheelTravel = wheelPixels / 10
)

// tryWays tries each way until one brings cards, starting with the one that did last time.
func (l *List) tryWays(ctx context.Context, withLastResorts bool) (grew bool, _ error) {
	delete(l.clicks.tried, l.clicks.provenKey) // like any way on, it gets another chance in each round
	order := ways
	if l.lastWay != nil && !l.lastWay.replacesCards {
		others := slices.DeleteFunc(slices.Clone(ways), func(w *way) bool { return w == l.lastWay })
		order = append([]*way{l.lastWay}, others...)
	}
	for _, w := range order {
		tooEarly := w.lastResort && !withLastResorts && w != l.lastWay
		unwanted := w.clicks && l.options.ScrollOnly || w == byTab && !l.options.Tabs
		if tooEarly || unwanted {
			continue
		}
		if grew, err := l.tryOnWholeList(ctx, w); grew || err != nil {
			return grew, err
		}
		if w == l.lastWay {
			if err := l.skipImages(ctx, false); err != nil {
				return false, err
			}
			l.hasStalled = true
		}
	}
	return false, nil
}

// skipImages stops or resumes the loading of the cards' lazy images. They are skipped only if nobody reads
// the cards, and only until the list first stalls, because the list may be waiting for them.
func (l *List) skipImages(ctx context.Context, skip bool) (err error) {
	if l.options.CallsOnly && !l.hasStalled {
		_, err = run[any](ctx, l.tab, l.frame, "skipImages", skip)
	}
	return err
}

// try makes a way's move, and waits to see whether the list grows.
func (l *List) try(ctx context.Context, w *way) (grew bool, _ error) {
	defer l.tab.pinned.Store(false)
	l.wheelOffset = nil
	for range maxRepeats {
		if l.feed.calledSincePace && l.options.Pace != nil {
			l.feed.calledSincePace = false
			if err := l.options.Pace(ctx); err != nil {
				return false, err
			}
		}
		// Cards that came in the meantime must be collected before a move takes them away.
		if grew, err := l.await(ctx, waitTime{}); grew || err != nil {
			return grew, err
		}
		if err := l.noteMove(ctx); err != nil {
			return false, err
		}
		description, err := w.move(l, ctx)
		if description == "" || err != nil {
			return false, err
		}
		l.lastMove = description
		grew, err := l.await(ctx, l.waitAfter(w))
		if !grew && err == nil && !w.clicks {
			grew, err = l.awaitDebounce(ctx)
		}
		if grew {
			return true, l.noteSuccess(ctx, w)
		}
		if err != nil || !w.repeats || l.goesInCircles() {
			return false, err
		}
	}
	return false, nil
}

// waitAfter returns how long to wait for cards after a way's move.
func (l *List) waitAfter(w *way) waitTime {
	switch {
	case w.slides:
		return waitTime{limit: slideTime, cooldown: slideTime}
	case w.clicks:
		return waitTime{limit: l.patience(), cooldown: drawTime}
	}
	return waitTime{limit: scrollReaction, cooldown: scrollReaction}
}

func (l *List) noteSuccess(ctx context.Context, w *way) error {
	isFirst := l.lastWay == nil
	l.lastWay = w
	if w.clicks {
		l.clicks.noteSuccess()
	}
	if w.replacesCards {
		l.pageNumber++
	}
	if w == byTab { // each tab is moved on in ways of its own
		l.lastWay, l.pageNumber, l.clicks = nil, 1, newClickState()
	}
	if isFirst {
		return l.skipImages(ctx, true)
	}
	return l.hideReadCards(ctx, w)
}

// byScript makes a move of a function of our scripts that reports whether it did anything.
func byScript(description, function string, arguments ...any) move {
	return func(l *List, ctx context.Context) (string, error) {
		if moved, err := run[bool](ctx, l.tab, l.frame, function, arguments...); !moved {
			return "", err
		}
		return description, nil
	}
}

// reverseDirection makes the later ways scroll in the other direction, unless the list has already shown
// in which direction it grows. It moves nothing itself.
func (l *List) reverseDirection(ctx context.Context) (description string, err error) {
	if l.lastWay == nil {
		_, err = run[any](ctx, l.tab, l.frame, "reverseDirection")
	}
	return "", err
}

// turnWheel sends a real wheel event, for lists that implement their own scrolling. It has nothing to do if
// the turn before has not moved the cards, other than by the scrolling that the other ways do better.
func (l *List) turnWheel(ctx context.Context) (string, error) {
	point, err := run[struct{ X, Y, Direction, Offset float64 }](ctx, l.tab, l.frame, "wheelPoint")
	if err != nil {
		return "", err
	}
	if before := l.wheelOffset; before != nil && (*before-point.Offset)*point.Direction < minWheelTravel {
		return "", nil
	}
	l.wheelOffset = &point.Offset
	event := map[string]any{"type": "mouseWheel", "x": point.X, "y": point.Y, "deltaX": 0, "deltaY": wheelPixels * point.Direction}
	return "turning the mouse wheel", l.tab.call(ctx, "Input.dispatchMouseEvent", event, nil)
}
