package browser

import (
	"context"
	"slices"
	"time"
)

// A way is one thing that a person might do to see more of a list.
type way struct {
	move    func(l *List, ctx context.Context) (did string, err error) // did is "" if there was nothing to do
	clicks  bool                                                       // the page gets all our patience: a second click could skip a page
	repeats bool                                                       // it goes a little way each time, so it is done until nothing moves
	replace bool                                                       // it takes the cards away, so scrolling must have shown them all before
	late    bool                                                       // a guess, for when all else has failed
}

// In the order in which they are tried.
var ways = []*way{
	{move: (*List).turnAround, late: true},
	{move: byScript("scrollToLast", "scrolling to the last card"), repeats: true},
	{move: byScript("scrollToFirst", "scrolling up to the first card"), repeats: true},
	{move: clickOn(func(*List, []control) func(control) bool { return loadsMore }), clicks: true},
	{move: byScript("scrollOn", "scrolling past the last card"), repeats: true},
	{move: (*List).turnPage, clicks: true, replace: true},
	{move: byScript("scrollAgain", "scrolling away and back")},
	{move: (*List).turnWheel},
	{move: byScript("loadImages", "loading the lazy images")},
	{move: (*List).clickLoneButton, clicks: true, late: true},
}

const (
	scrollTime  = 120 * time.Millisecond // for a page to react to a scroll
	mostRepeats = 200
)

// tryAll tries each way until one brings cards, starting with the one that did last time.
func (l *List) tryAll(ctx context.Context, round int) (bool, error) {
	order := ways
	if l.worked != nil && !l.worked.replace {
		order = append([]*way{l.worked}, slices.DeleteFunc(slices.Clone(ways), func(w *way) bool { return w == l.worked })...)
	}
	for _, w := range order {
		if w.clicks && l.options.ScrollOnly || w.late && round == 0 && w != l.worked {
			continue
		}
		if grew, err := l.try(ctx, w); grew || err != nil {
			return grew, err
		}
		if w == l.worked {
			if err := l.skipImages(ctx, false); err != nil {
				return false, err
			}
			l.stalled = true
		}
	}
	return false, nil
}

// skipImages does without the cards' lazy images, where nobody reads the cards, until the list first stalls.
func (l *List) skipImages(ctx context.Context, skip bool) (err error) {
	if l.options.CallsOnly && !l.stalled {
		_, err = run[any](ctx, l.tab, l.frame, "skipImages", skip)
	}
	return err
}

func (l *List) try(ctx context.Context, w *way) (bool, error) {
	defer l.tab.pinned.Store(false)
	for range mostRepeats {
		if l.feed.spent && l.options.Pace != nil {
			l.feed.spent = false
			if err := l.options.Pace(ctx); err != nil {
				return false, err
			}
		}
		// What came in the meantime must be taken before a move takes it away.
		if grew, err := l.await(ctx, 0); grew || err != nil {
			return grew, err
		}
		l.moved = true
		did, err := w.move(l, ctx)
		if did == "" || err != nil {
			return false, err
		}
		l.lastMove = did
		wait := scrollTime
		if w.clicks {
			wait = l.patience()
		}
		grew, err := l.await(ctx, wait)
		if grew && l.worked == nil {
			err = l.skipImages(ctx, true)
		}
		if grew {
			l.worked = w
		}
		if grew && w.replace {
			l.page++
		}
		if grew || err != nil || !w.repeats {
			return grew, err
		}
	}
	return false, nil
}

func byScript(function, description string, arguments ...any) func(*List, context.Context) (string, error) {
	return func(l *List, ctx context.Context) (string, error) {
		if moved, err := run[bool](ctx, l.tab, l.frame, function, arguments...); !moved {
			return "", err
		}
		return description, nil
	}
}

// turnAround makes the ways that follow scroll in the other direction, unless the list has shown which one it grows in.
func (l *List) turnAround(ctx context.Context) (did string, err error) {
	if l.worked == nil {
		_, err = run[any](ctx, l.tab, l.frame, "turnAround")
	}
	return "", err
}

func clickOn(wanted func(*List, []control) func(control) bool) func(*List, context.Context) (string, error) {
	return func(l *List, ctx context.Context) (string, error) {
		controls, err := run[[]control](ctx, l.tab, l.frame, "listControls", l.options.Click, false)
		chosen, ok := choose(controls, l.address, wanted(l, controls))
		if !ok || err != nil {
			return "", err
		}
		return byScript("click", "clicking "+chosen.String(), chosen.Index)(l, ctx)
	}
}

func (l *List) turnPage(ctx context.Context) (string, error) {
	if l.options.Click != "" {
		return "", nil // that control has had its turn
	}
	return clickOn(func(l *List, controls []control) func(control) bool { return turnsPage(controls, l.page) })(l, ctx)
}

func (l *List) clickLoneButton(ctx context.Context) (string, error) {
	if l.options.Click != "" {
		return "", nil
	}
	l.tab.pinned.Store(true)
	return clickOn(func(_ *List, controls []control) func(control) bool { return standsAlone(controls) })(l, ctx)
}

// turnWheel sends a real wheel event, for lists that draw their own scrolling.
func (l *List) turnWheel(ctx context.Context) (string, error) {
	point, err := run[struct{ X, Y, Direction float64 }](ctx, l.tab, l.frame, "wheelPoint")
	if err != nil {
		return "", err
	}
	event := map[string]any{"type": "mouseWheel", "x": point.X, "y": point.Y, "deltaX": 0, "deltaY": 300 * point.Direction}
	return "turning the mouse wheel", l.tab.call(ctx, "Input.dispatchMouseEvent", event, nil)
}
