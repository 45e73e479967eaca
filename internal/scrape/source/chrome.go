package source

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/system/process"
)

// Chrome starts a browser when a tab is first wanted, and another when that one is lost or worn.
// It ends a browser that has had no tab for a while.
type Chrome struct {
	Options browser.Options
	Seats   *semaphore.Weighted // how many sites may have tabs at once; nil for any number

	running, waiting atomic.Int32
	mu               sync.Mutex
	current          *instance
	idle             *time.Timer
}

type instance struct {
	*browser.Browser
	open, opened int // tabs
}

const (
	tabsPerBrowser = 100              // a browser's memory grows with the tabs that it has had
	longestIdle    = 30 * time.Second // a list that is replayed may go on for hours without it
)

// Running is how many browsers there are.
func (c *Chrome) Running() int { return int(c.running.Load()) }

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
		c.running.Add(1)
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
	in.open--
	switch {
	case in.open > 0:
	case in != c.current:
		c.end(in)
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
		c.end(c.current)
		c.current = nil
	}
}

func (c *Chrome) end(in *instance) {
	in.Close()
	c.running.Add(-1)
}

// Close ends the browser, and removes what killed runs have left. Its tabs must have been released.
func (c *Chrome) Close() {
	if c.idle != nil {
		c.idle.Stop()
	}
	c.endIfIdle()
	process.Sweep()
}
