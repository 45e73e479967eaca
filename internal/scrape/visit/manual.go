package visit

import (
	"context"
	"errors"
	"time"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/netcapture"
)

// This file opens a page for a person to use.

// RecordCalls opens the page, and returns the calls that it has made by the time that done is closed.
func (v *Visit) RecordCalls(ctx context.Context, done <-chan struct{}) ([]netcapture.Call, error) {
	tab, err := v.NewSession().Open(ctx, v.Address, LoadImages)
	if err != nil {
		return nil, err
	}
	defer tab.Close()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-done:
		return tab.chrome.Calls(), nil
	}
}

// storagePoll is how often a login is read while the person is at it. It cannot be read later from a window
// that has been closed, or from a page that has been left.
const storagePoll = 200 * time.Millisecond

// RecordLogin opens the page, and returns what the site has left in the browser by the time that done is closed or
// the window is. robots.txt is not asked, because it is the person who browses.
func (v *Visit) RecordLogin(ctx context.Context, done <-chan struct{}) (storage browser.Storage, _ error) {
	proxy, err := v.proxy.address(ctx)
	if err != nil {
		return storage, err
	}
	tab := &Tab{visit: v}
	tab.chrome, tab.release, err = v.seat.Open(ctx, v.Address, browser.TabOptions{Proxy: proxy, Media: true, Storage: v.Login}, func() error { return nil })
	if err != nil {
		return storage, tab.Explain(err)
	}
	defer tab.Close()
	poll := time.NewTicker(storagePoll)
	defer poll.Stop()
	for finished := false; !finished; {
		select {
		case <-ctx.Done():
			return storage, ctx.Err()
		case <-poll.C:
		case <-done:
			finished = true
			// Let a login that is under way finish. If the tab has gone, reading the storage will say so.
			_, _ = tab.chrome.Perform(ctx, nil, nil)
		}
		tab.chrome.Calls() // nobody wants them, and they would pile up
		latest, err := tab.chrome.Storage(ctx)
		if errors.Is(err, browser.ErrLost) { // the person has closed the window
			tab.crashed = true
			break
		} else if err != nil {
			return storage, err
		}
		storage = latest
	}
	return storage, nil
}
