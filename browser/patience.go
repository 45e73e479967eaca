package browser

import (
	"context"
	"time"
)

const (
	// minPatience is how long a page that makes no call gets to show new cards, as after a timer or an animation.
	minPatience = 1500 * time.Millisecond
	// maxPatience also bounds the wait for a spinner, which some pages show for ever.
	maxPatience = 12 * time.Second
	// patienceFactor is the margin over the longest delay that the page has shown so far.
	patienceFactor = 3
	// drawTime is how long a page gets to draw the cards of an answer that has come.
	drawTime = 250 * time.Millisecond
	// firstReaction is a little more than a frame, within which most pages react to a move. To check for rest takes
	// two frames, and would only hold such a page up.
	firstReaction = 25 * time.Millisecond
	// maxDebounce is the longest that a page is expected to put off its reaction to a scroll.
	maxDebounce = time.Second
)

// A waitTime says how long to wait for cards while no call is pending.
type waitTime struct {
	// limit ends the wait for a page that never comes to rest.
	limit time.Duration
	// cooldown is waited even for a page at rest, if the page may heed the time: a throttle or a server that has turned
	// one move down may accept the next only after a while. See [List.heedsTime].
	cooldown time.Duration
}

// patience is how long to wait for cards when no call is pending.
func (l *List) patience() time.Duration {
	return max(minPatience, min(patienceFactor*l.longestDelay, maxPatience))
}

// awaitLateCards waits for a page that is slow without a pending call to show it. A consent dialog may be
// what holds the page up. A page that heeds the time also gets back the time that was cut from the earlier waits,
// so a throttle has as long to expire as if no wait had ended early.
func (l *List) awaitLateCards(ctx context.Context) (bool, error) {
	if _, err := l.tab.closeConsent(ctx); err != nil {
		return false, err
	}
	l.lastMove = "waiting"
	for start := time.Now(); ; {
		wait := l.patience() + min(l.timeCut, maxPatience)
		l.timeCut = 0
		if grew, err := l.await(ctx, waitTime{limit: wait, cooldown: wait}); grew || err != nil {
			l.longestDelay = max(l.longestDelay, time.Since(start))
			return grew, err
		}
		expectsMore, err := run[bool](ctx, l.tab, l.frame, "expectsMore")
		if err != nil {
			return false, err
		}
		loading := expectsMore && time.Since(start) < maxPatience
		streaming := l.feed.isStreaming(l.tab.recorder.Pending()) && time.Since(start) < callTimeout // some send only heartbeats
		if !loading && !streaming {
			return l.collect(ctx, true)
		}
		l.heedsTime = true
	}
}

// awaitDebounce waits for the timers that the page's scroll handlers have set. A debounced handler starts its timer
// anew at each scroll, so further moves would put the cards off, and the last of them would get the credit.
// The wait is given up for good if it has failed and never helped, as the timer may be a tracker's.
func (l *List) awaitDebounce(ctx context.Context) (grew bool, _ error) {
	if l.debounceFailed && !l.debounceHelped {
		return false, nil
	}
	for start := time.Now(); time.Since(start) < maxDebounce; {
		isPending, err := run[bool](ctx, l.tab, l.frame, "hasScrollTimer", maxDebounce.Milliseconds())
		if !isPending {
			return false, err
		}
		grew, err = l.await(ctx, waitTime{limit: scrollReaction})
		l.debounceHelped, l.debounceFailed = l.debounceHelped || grew, !grew
		if grew || err != nil {
			return grew, err
		}
	}
	return false, nil
}

// await waits for the list to grow, until the page is at rest or the time is up. Beyond that time it waits for
// the calls that had started by then. When the time is up the page gets to catch up with it: on a busy machine
// the frame or the timer that would have brought cards may be overdue.
func (l *List) await(ctx context.Context, wait waitTime) (bool, error) {
	given, cooledDown := time.Now().Add(wait.limit), time.Now().Add(wait.cooldown)
	deadline, startedBy := given, given
	atRest, mustCatchUp := false, wait.limit > 0
	for {
		pending := l.feed.awaits(l.tab.openCalls(), startedBy)
		batches := l.feed.batches()
		if grew, err := l.collect(ctx, false); grew || err != nil {
			return grew, err
		}
		// A batch that has just come gets time to be drawn, but a stream of empty batches must not hold us for ever.
		justAnswered := l.feed.batches() > batches && time.Since(given) < callTimeout
		if drawn := time.Now().Add(drawTime); (pending || justAnswered) && drawn.After(deadline) {
			deadline = drawn
		}
		isCoolingDown := l.heedsTime && time.Now().Before(cooledDown)
		isTimeUp := time.Now().After(deadline)
		var err error
		switch {
		case isTimeUp && mustCatchUp && !atRest:
			_, err = run[any](ctx, l.tab, l.frame, "catchUp")
			mustCatchUp = false
			// Once a call has been waited for, a later one may be just the next round of a long poll.
			if wasExtended := deadline.After(given); !wasExtended {
				startedBy = time.Now()
			}
		case isTimeUp || atRest && !isCoolingDown:
			l.timeCut += max(0, time.Until(deadline))
			return false, nil
		case isCoolingDown:
			atRest, err = false, l.tab.wait(ctx, cooledDown)
		default:
			atRest, err = l.waitOrRest(ctx, deadline)
		}
		if err != nil {
			return false, err
		}
	}
}

// waitOrRest is [Tab.waitOrRest] for the list's frame. It also finds out whether the page heeds the time.
func (l *List) waitOrRest(ctx context.Context, deadline time.Time) (atRest bool, err error) {
	if changed, err := l.tab.waitForChange(ctx, time.Now().Add(firstReaction)); changed || err != nil {
		return false, err
	}
	// A timer that falls due after this wait counts too, because several waits in a row might have outlasted it.
	atRest, err = l.tab.waitOrRest(ctx, l.frame, deadline, time.Now().Add(maxPatience))
	if !atRest || l.heedsTime {
		return atRest, err
	}
	ignoresClock, err := run[bool](ctx, l.tab, l.frame, "ignoresClock")
	l.heedsTime = !ignoresClock && l.hasMovedSinceGrowth
	return true, err
}
