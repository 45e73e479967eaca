// Package chrome shares one browser between the lists and sites of a process.
// Start with a [Pool], and take a [Seat] for each site. What happens inside a tab is package browser's business.
package chrome

import (
	"context"
	"errors"
	"regexp"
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

// Pool starts a browser when a tab is first wanted, and replaces it after a crash or after many tabs.
// It stops a browser that has had no tab for a while.
type Pool struct {
	Options browser.Options
	Seats   *semaphore.Weighted // how many sites may have tabs at once; nil for any number

	running, waiting atomic.Int32
	mu               sync.Mutex
	current          *instance // where new tabs are opened
	idleTimer        *time.Timer
}

// An instance is one running browser.
type instance struct {
	*browser.Browser
	openTabs, totalTabs int
}

const (
	maxTabsPerBrowser = 100              // a browser's memory grows with every tab that it has had
	idleTimeout       = 30 * time.Second // a list that is replayed may go on for hours without a browser
)

// Running is how many browsers there are.
func (p *Pool) Running() int { return int(p.running.Load()) }

// Waiting is how many sites wait for a seat.
func (p *Pool) Waiting() int { return int(p.waiting.Load()) }

// ErrUnavailable is wrapped by errors that mean that this machine cannot start a browser.
var ErrUnavailable = errors.New("this list needs a browser")

// ErrNoScreen is wrapped by the error for a browser that could not open its window.
var ErrNoScreen = errors.New("there is no screen to open Chrome's window on")

var lacksScreen = regexp.MustCompile(`(?i)needs a display|missing X server|open display|connect to Wayland|platform failed to initialize`)

// acquire returns the browser to open one tab in, and starts it if need be.
func (p *Pool) acquire(ctx context.Context) (*instance, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.current == nil {
		started, err := browser.Start(ctx, p.Options)
		if err != nil && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil && p.Options.Headed && lacksScreen.MatchString(err.Error()) {
			err = ErrNoScreen // in place of a text about chromedp's options, or Chrome's log
		}
		if err != nil {
			return nil, hint.Wrap(cause.Browser.Errorf("%w: %w", ErrUnavailable, err), p.adviceFor(err))
		}
		p.current = &instance{Browser: started}
		p.running.Add(1)
	}
	p.current.openTabs++
	p.current.totalTabs++
	return p.current, nil
}

// adviceFor returns the hint for a browser that did not start.
func (p *Pool) adviceFor(err error) string {
	switch {
	case errors.Is(err, browser.ErrNotFound):
		return "install Chromium (apt install chromium-headless-shell, or " + hint.Brew + "), or name one with " + hint.Browser
	case strings.Contains(p.Options.Path, "://"):
		return "check that " + hint.DebuggingPort + " is running at the address of " + hint.Browser
	case errors.Is(err, ErrNoScreen):
		return hint.Headed + " needs a screen; without one, leave it out"
	case p.Options.Headed:
		return "Chrome's window needs a screen; if there is one, try " + hint.NoSandbox + ", or name another browser with " + hint.Browser
	}
	return "in a container, or where Chrome says that it has no usable sandbox, try " + hint.NoSandbox + "; else name another browser with " + hint.Browser
}

// release notes that a tab was closed. A browser that has crashed or has had maxTabsPerBrowser gets no new tabs,
// and is stopped when its last tab closes.
func (p *Pool) release(used *instance, crashed bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if used == p.current && (crashed || used.totalTabs >= maxTabsPerBrowser) {
		p.current = nil
	}
	used.openTabs--
	switch {
	case used.openTabs > 0:
	case used != p.current:
		p.stop(used)
	case p.idleTimer == nil:
		p.idleTimer = time.AfterFunc(idleTimeout, p.stopIfIdle)
	default:
		p.idleTimer.Reset(idleTimeout)
	}
}

func (p *Pool) stopIfIdle() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.current != nil && p.current.openTabs == 0 {
		p.stop(p.current)
		p.current = nil
	}
}

func (p *Pool) stop(idle *instance) {
	idle.Close()
	p.running.Add(-1)
}

// Close stops the browser, and removes the folders that killed runs have left. All tabs must have been released.
func (p *Pool) Close() {
	if p.idleTimer != nil {
		p.idleTimer.Stop()
	}
	p.stopIfIdle()
	process.Sweep()
}
