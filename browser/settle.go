package browser

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"

	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/netcapture"
)

const (
	// reactionTime is how long a page gets to draw an answer, or to start the call that follows from what it has drawn.
	// It is counted until the page's scripts are idle, so a slow machine gets longer.
	reactionTime = 100 * time.Millisecond
	// maxCallChain is how many calls in a row are waited for, as for a script, a session, a list and its prices.
	maxCallChain = 5
	// slowCallTimeout is how long a call of the site itself may keep the page from settling.
	slowCallTimeout = 15 * time.Second
)

// AwaitSettled is [Tab.Await] for a caller who will choose among what the page shows, and so must not see it too early.
// It goes on until the page starts no further call and the site has answered, and then shows found the page again.
func (t *Tab) AwaitSettled(ctx context.Context, found func([]Page) bool) error {
	var before []Page
	if err := t.Await(ctx, func(pages []Page) bool { before = pages; return found(pages) }); err != nil || len(before) == 0 {
		return err
	}
	site := message.Site(before[0].URL)
	mayDraw := func(call netcapture.Call) bool {
		return message.Site(call.URL) == site || time.Since(call.Started) < loadGrace // another site's may be a tracker
	}
	if err := t.awaitQuiet(ctx, before[0].frame, 0, mayDraw, func() (bool, error) { return false, nil }); err != nil {
		return err
	}
	after, err := t.Pages(ctx)
	if err != nil || slices.Equal(before, after) || found(after) {
		return err
	}
	return t.Await(ctx, found)
}

// Settle waits for the cards to be filled in, and does not move the list. It hands each change to take, until take
// is done, or until the given time has passed and the calls since the last move have been answered and drawn.
// It may be called from the function that is given to [List.Next].
func (l *List) Settle(ctx context.Context, atLeast time.Duration, take func(Update) (done bool)) error {
	mayFill := func(call netcapture.Call) bool { return call.Started.After(l.movedAt) && l.feed.mayFillCards(call) }
	return l.tab.awaitQuiet(ctx, l.frame, atLeast, mayFill, func() (bool, error) {
		update, err := l.changes(ctx, false)
		return err == nil && (take(update) || l.hasLeft), err
	})
}

// noteMove is called just before the list is moved. A call that is long open by then is taken for long polling.
func (l *List) noteMove(ctx context.Context) (err error) {
	if !l.hasMovedSinceGrowth {
		_, err = run[any](ctx, l.tab, l.frame, "noteFirstMove")
	}
	l.hasMoved, l.hasMovedSinceGrowth, l.movedAt = true, true, time.Now()
	for _, call := range l.tab.recorder.Pending() {
		if time.Since(call.Started) > loadGrace {
			l.feed.outlastsMoves[endpointOf(call)] = true
		}
	}
	return err
}

// mayFillCards reports whether a call may bring values for cards that are drawn already. Such a call goes to the
// list's own site, or to the host that the cards come from.
func (f *feed) mayFillCards(call netcapture.Call) bool {
	if f.outlastsMoves[endpointOf(call)] {
		return false
	}
	for endpoint := range f.credit {
		if strings.Contains(endpoint, " "+hostOf(call.URL)+"/") {
			return true
		}
	}
	return len(f.credit) == 0 || message.Site(call.URL) == f.site
}

// awaitQuiet calls look at each change, until look is done or the page has had its time to react and has started no call
// that matters. Each such call is waited for, and the page then gets time to react to the answer.
func (t *Tab) awaitQuiet(ctx context.Context, frame cdp.FrameID, atLeast time.Duration, matters func(netcapture.Call) bool, look func() (done bool, _ error)) error {
	// The recorder and the page number their calls apart, so each has its own detector.
	isAwaitedOnNetwork, isAwaitedInPage := awaitedCalls(matters), awaitedCalls(matters)
	until, idle, wasPending := time.Now().Add(max(atLeast, reactionTime)), false, false
	for limit, chain := until.Add(2*slowCallTimeout), 0; chain < maxCallChain && time.Now().Before(limit); {
		onNetwork := slices.ContainsFunc(t.recorder.Pending(), isAwaitedOnNetwork)
		inPage := slices.ContainsFunc(t.traffic.unansweredCalls(), isAwaitedInPage)
		pending := onNetwork || inPage
		if done, err := look(); done || err != nil {
			return err
		}
		if wasPending && !pending {
			until, idle = time.Now().Add(max(reactionTime, time.Until(until))), false
			chain++
		}
		wasPending = pending

		var err error
		switch {
		case onNetwork:
			err = t.wait(ctx, time.Now().Add(maxLookInterval))
		case inPage: // Chrome is passing the call or its answer on, and nothing wakes us when it has
			err = t.wait(ctx, time.Now().Add(minLookInterval))
		case time.Now().Before(until):
			// A timer that falls due soon after this wait counts too, as the caller's next wait might have outlasted it.
			if idle, err = t.waitOrRest(ctx, frame, until, until.Add(minPatience)); idle {
				until = time.Now()
			}
		case idle:
			return nil
		default:
			_, err = run[any](ctx, t, frame, "scriptsIdle")
			idle = true
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// awaitedCalls returns a test for the open calls that are worth a wait. It remembers the calls that it is shown.
func awaitedCalls(matters func(netcapture.Call) bool) func(netcapture.Call) bool {
	polls := pollDetector{}
	return func(call netcapture.Call) bool {
		isRecent := time.Since(call.Started) < slowCallTimeout
		return isRecent && !polls.isRepeat(call) && matters(call) && isHalfAnswered(call)
	}
}

// A pollDetector holds the number of the first call for each request. The query and the body count, because one
// endpoint, as with GraphQL, may serve a whole page.
type pollDetector map[string]int

var timestamp = regexp.MustCompile(`\d{10,}`)

// isRepeat reports whether an earlier call has asked for the same, apart from a timestamp.
func (p pollDetector) isRepeat(call netcapture.Call) bool {
	request := timestamp.ReplaceAllString(call.Method+call.URL+string(call.RequestBody), "")
	if p[request] == 0 {
		p[request] = call.Number
	}
	return p[request] != call.Number
}
