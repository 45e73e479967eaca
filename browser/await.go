package browser

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"

	"github.com/pagedrain/pagedrain/netcapture"
)

// Page is what one frame shows at one moment.
type Page struct {
	URL  string
	HTML string

	frame        cdp.FrameID
	loaded, busy bool
}

// Pages returns what the tab shows: the main frame, and then each frame that can be seen.
func (t *Tab) Pages(ctx context.Context) ([]Page, error) {
	frames, err := t.frames(ctx)
	if err != nil {
		return nil, err
	}
	var pages []Page
	for _, frame := range frames {
		snapshot, err := run[*struct {
			URL, HTML    string
			Loaded, Busy bool
		}](ctx, t, frame, "snapshot")
		if err != nil {
			return nil, err
		}
		if snapshot != nil {
			pages = append(pages, Page{snapshot.URL, snapshot.HTML, frame, snapshot.Loaded, snapshot.Busy})
		}
	}
	return pages, nil
}

// ErrNeverShown is returned by [Tab.Await] when the page has come to rest without what was awaited.
var ErrNeverShown = errors.New("the page never showed what was awaited")

const (
	// restTime is how long a page that still has timers or sockets must do nothing before it is given up. It
	// outlasts a splash screen of three seconds.
	restTime = 3500 * time.Millisecond
	// scrollAfter is how long a page may do nothing before it is scrolled: a list below the fold may wait to be seen.
	scrollAfter = restTime / 3
	// loadGrace is how long a page that already shows what is awaited gets to finish loading.
	loadGrace = 3 * time.Second
	// streamGrace takes its place while events are streaming in. The page may sort each into the cards that it shows,
	// and state its total only after the last.
	streamGrace = 10 * time.Second
	// settleTimeout bounds the wait for a page that never comes to rest.
	settleTimeout = 30 * time.Second
	// spinnerTimeout is how long a spinner counts as progress. Some pages show one for ever.
	spinnerTimeout = settleTimeout / 2
	// The tab is looked at when it changes, but not so often that the page gets no time to work.
	// It is also looked at when nothing is reported, as after a change of style.
	minLookInterval, maxLookInterval = 30 * time.Millisecond, 350 * time.Millisecond
)

// Await looks at the tab whenever it changes, until found returns true and the page has finished starting.
// It closes consent dialogs on the way. It does not wait for a quiet network, which many pages never have.
func (t *Tab) Await(ctx context.Context, found func([]Page) bool) error {
	start := time.Now()
	lastActive, scrolled, atRest := start, false, false
	var foundAt time.Time
	firstCall := map[string]int{} // by endpoint: a repeated call is polling, and no sign of progress
	for {
		pending := slices.DeleteFunc(t.recorder.Pending(), func(call netcapture.Call) bool {
			if firstCall[endpointOf(call)] == 0 {
				firstCall[endpointOf(call)] = call.Number
			}
			return firstCall[endpointOf(call)] != call.Number
		})
		pages, err := t.Pages(ctx)
		if err != nil {
			return err
		}
		looked := time.Now()
		loading := len(pages) == 0 || len(pending) > 0 || slices.ContainsFunc(pages, func(p Page) bool { return !p.loaded })
		busy := slices.ContainsFunc(pages, func(p Page) bool { return p.busy })
		closed, err := t.closeConsent(ctx)
		if err != nil {
			return err
		}
		if loading || closed || busy && time.Since(start) < spinnerTimeout {
			lastActive, atRest = looked, false
		}
		switch {
		case found(pages):
			if foundAt.IsZero() {
				foundAt = looked
			}
			if !loading && !closed || time.Since(foundAt) > graceFor(pending) {
				return nil
			}
		case atRest && scrolled || time.Since(lastActive) > restTime || time.Since(start) > settleTimeout:
			return ErrNeverShown
		case !scrolled && (atRest || time.Since(lastActive) > scrollAfter):
			scrolled, atRest = true, false
			if _, err := run[bool](ctx, t, pages[0].frame, "scrollOn"); err != nil {
				return err
			}
		}
		if nextLook := time.Now().Add(maxLookInterval); loading || time.Since(lastActive) < drawTime {
			err = t.wait(ctx, nextLook)
		} else {
			atRest, err = t.waitOrRest(ctx, pages[0].frame, nextLook, time.Now().Add(restTime))
		}
		if err != nil {
			return err
		}
		time.Sleep(time.Until(looked.Add(minLookInterval)))
	}
}

// graceFor returns how long a page that shows what is awaited gets to finish, given its pending calls.
func graceFor(pending []netcapture.Call) time.Duration {
	if slices.ContainsFunc(pending, func(call netcapture.Call) bool { return isEventStream(call) && len(call.Body) > 0 }) {
		return streamGrace
	}
	return loadGrace
}
