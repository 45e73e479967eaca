package source

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/cause"
	"github.com/pagedrain/pagedrain/internal/hint"
	"github.com/pagedrain/pagedrain/internal/process"
)

// Chrome starts a browser when a tab is first wanted, and another when that one is lost or worn.
// It ends a browser that has had no tab for a while.
type Chrome struct {
	Options browser.Options

	mu      sync.Mutex
	current *instance
	idle    *time.Timer
}

type instance struct {
	*browser.Browser
	open, opened int // tabs
}

const (
	tabsPerBrowser = 100              // a browser's memory grows with the tabs that it has had
	longestIdle    = 30 * time.Second // a list that is replayed may go on for hours without it
)

// open opens a tab. Its release closes it, and is told whether the browser was lost on the way.
func (c *Chrome) open(ctx context.Context, address string, options browser.TabOptions) (tab *browser.Tab, release func(lost bool), err error) {
	in, err := c.acquire(ctx)
	if err != nil {
		return nil, nil, err
	}
	if tab, err = in.Open(ctx, address, options); err != nil {
		c.release(in, errors.Is(err, browser.ErrLost))
		return nil, nil, err
	}
	return tab, func(lost bool) { tab.Close(); c.release(in, lost) }, nil
}

// ErrNoChrome is wrapped by errors that mean that this machine cannot start a browser.
var ErrNoChrome = errors.New("this list needs a browser")

func (c *Chrome) acquire(ctx context.Context) (*instance, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.current == nil {
		started, err := browser.Start(ctx, c.Options)
		switch {
		case ctx.Err() != nil && err != nil:
			return nil, ctx.Err()
		case errors.Is(err, browser.ErrNotFound):
			return nil, hint.Wrap(cause.Browser.Errorf("%w: %w", ErrNoChrome, err),
				"install Chromium (apt install chromium-headless-shell, or brew install --cask google-chrome), or name one with --browser")
		case err != nil && strings.Contains(c.Options.Path, "://"):
			return nil, hint.Wrap(cause.Browser.Errorf("%w: %w", ErrNoChrome, err),
				"check that a Chrome with --remote-debugging-port is running at the address of --browser")
		case err != nil && c.Options.Headed:
			return nil, hint.Wrap(cause.Browser.Errorf("%w: %w", ErrNoChrome, err), "--headed needs a screen; without one, leave it out")
		case err != nil:
			return nil, hint.Wrap(cause.Browser.Errorf("%w: %w", ErrNoChrome, err),
				"in a container, or where Chrome says that it has no usable sandbox, try --no-sandbox; else name another browser with --browser")
		}
		c.current = &instance{Browser: started}
	}
	c.current.open++
	c.current.opened++
	return c.current, nil
}

func (c *Chrome) release(in *instance, lost bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if in == c.current && (lost || in.opened >= tabsPerBrowser) {
		c.current = nil
	}
	switch in.open--; {
	case in.open > 0:
	case in != c.current:
		in.Close()
	case c.idle == nil:
		c.idle = time.AfterFunc(longestIdle, c.endIfIdle)
	default:
		c.idle.Reset(longestIdle)
	}
}

func (c *Chrome) endIfIdle() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.current != nil && c.current.open == 0 {
		c.current.Close()
		c.current = nil
	}
}

// Close ends the browser, and removes what killed runs have left. Its tabs must have been released.
func (c *Chrome) Close() {
	if c.idle != nil {
		c.idle.Stop()
	}
	c.endIfIdle()
	process.Sweep()
}
