package browser

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/cdp"
)

// A page is at rest when nothing could make it change by itself: it has no open request or socket, no worker, no
// animation, and no timer or other work that falls due. To wait for such a page is the same as not to wait.
// Whatever cannot be told for sure counts as work, and then a wait takes its whole time.

// firstRestPause is the pause after a first check that finds work. It doubles with each further check.
const firstRestPause = 25 * time.Millisecond

// waitOrRest is like [Tab.wait], but also returns, with true, if the page is at rest and has no work due before the horizon.
func (t *Tab) waitOrRest(ctx context.Context, frame cdp.FrameID, deadline, horizon time.Time) (atRest bool, _ error) {
	for pause := firstRestPause; time.Now().Before(deadline); pause = min(2*pause, maxLookInterval) {
		if atRest, err := t.isAtRest(ctx, frame, horizon); atRest || err != nil {
			return atRest, err
		}
		if changed, err := t.waitForChange(ctx, time.Now().Add(min(pause, time.Until(deadline)))); changed || err != nil {
			return false, err
		}
	}
	return false, nil
}

// isAtRest reports whether the tab has no work before the horizon, and starts none when the given frame gets
// the events that are on their way.
func (t *Tab) isAtRest(ctx context.Context, frame cdp.FrameID, horizon time.Time) (bool, error) {
	isQuiet, eventsBefore := t.traffic.state()
	if !isQuiet || len(t.changed) > 0 || len(t.recorder.Pending()) > 0 {
		return false, nil
	}
	frames, err := t.frames(ctx)
	if err != nil || len(frames) == 0 || len(frames) == maxFrames {
		return false, err
	}
	holdsInAll := func(function string, frames ...cdp.FrameID) bool {
		for _, frame := range frames {
			var holds bool
			if holds, err = run[bool](ctx, t, frame, function, time.Until(horizon).Milliseconds()); !holds {
				return false
			}
		}
		return true
	}
	hasNoWork := holdsInAll("beginRestCheck", frames...) && holdsInAll("deliverEvents", frame) && holdsInAll("endRestCheck", frames...)
	_, events := t.traffic.state()
	hasChanged := events != eventsBefore || len(t.changed) > 0
	return hasNoWork && !hasChanged, err
}
