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
		shot, err := run[*struct {
			URL, HTML    string
			Loaded, Busy bool
		}](ctx, t, frame, "snapshot")
		if err != nil {
			return nil, err
		}
		if shot != nil {
			pages = append(pages, Page{shot.URL, shot.HTML, frame, shot.Loaded, shot.Busy})
		}
	}
	return pages, nil
}

// ErrNeverShown is returned by [Tab.Await] when the page has come to rest without what was awaited.
var ErrNeverShown = errors.New("the page never showed what was awaited")

const (
	quietStart   = 3500 * time.Millisecond // a page that does nothing for this long has come to rest
	slowResource = 3 * time.Second         // what a page that already shows its list may take to finish loading
	longestStart = 30 * time.Second
	betweenLooks = 30 * time.Millisecond
)

// Await looks at the tab whenever it changes, until found returns true and the page has finished starting.
// It closes consent dialogs on the way. It does not wait for a quiet network, which many pages never have.
func (t *Tab) Await(ctx context.Context, found func([]Page) bool) error {
	start := time.Now()
	active, scrolled := start, false
	var foundAt time.Time
	firstCall := map[string]int{} // by endpoint: a repeated call is polling, and no sign of progress
	for {
		pending := slices.DeleteFunc(t.recorder.Pending(), func(call netcapture.Call) bool {
			if firstCall[endpoint(call)] == 0 {
				firstCall[endpoint(call)] = call.Number
			}
			return firstCall[endpoint(call)] != call.Number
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
		if loading || closed || busy && time.Since(start) < longestStart/2 {
			active = looked
		}
		switch {
		case found(pages):
			if foundAt.IsZero() {
				foundAt = looked
			}
			if !loading && !closed || time.Since(foundAt) > slowResource {
				return nil
			}
		case time.Since(active) > quietStart || time.Since(start) > longestStart:
			return ErrNeverShown
		case !scrolled && time.Since(active) > quietStart/3: // a list below the fold may wait to be seen
			scrolled = true
			if _, err := run[bool](ctx, t, pages[0].frame, "scrollOn"); err != nil {
				return err
			}
		}
		if err := t.wait(ctx, time.Now().Add(quietStart/10)); err != nil {
			return err
		}
		time.Sleep(time.Until(looked.Add(betweenLooks))) // a page that never stops changing must get time to work
	}
}
