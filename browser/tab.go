package browser

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/pagedrain/pagedrain/netcapture"
)

// ErrLost is wrapped by errors that mean that Chrome or the tab has crashed or hangs. Start another.
var ErrLost = errors.New("the browser crashed or does not answer")

// TabOptions says how a tab reaches the network.
type TabOptions struct {
	// Proxy is an HTTP proxy for all of the tab's traffic, loopback included.
	Proxy *url.URL
	// Allow is asked before a page or frame is loaded. An error stops it, and fails [Browser.Open] if it is the first.
	Allow func(ctx context.Context, address string) error
	// AllowCall is asked before any other request is sent, which it can hold back or refuse. It is called from
	// several goroutines at once.
	AllowCall func(netcapture.Call) bool
	// Media loads images, fonts, sound and video, which are otherwise skipped.
	Media bool
	// Storage is what the tab starts with, such as a login.
	Storage Storage
	// Headers returns the headers to add to a request for an address. They are not recorded.
	Headers func(address string) map[string]string
}

// Tab is one page, with cookies and storage that no other tab shares. It is not safe for concurrent use.
type Tab struct {
	ctx      context.Context // ends when the tab is closed or lost
	close    func()
	target   *chromedp.Target
	recorder *netcapture.Recorder
	traffic  *traffic
	worlds   map[cdp.FrameID]runtime.ExecutionContextID // where our scripts run in each frame
	sessions map[cdp.FrameID]*chromedp.Target           // the session through which each frame is reached
	isolated isolatedSessions
	changed  chan struct{} // receives a value when the document has changed

	pinned  atomic.Bool           // while it is set, no page or frame may be loaded
	refusal atomic.Pointer[error] // the latest error of [TabOptions.Allow]
	guard   clickGuard

	consentAnswers int
	origins        []Origin // the local storage that has been read so far
}

const (
	// The viewport is a common laptop's width, at which sites show their desktop layout.
	viewportWidth, viewportHeight = 1366, 900

	// commandTimeout is how long Chrome may take to answer before the tab counts as hanging.
	commandTimeout = 30 * time.Second
	// loadTimeout is longer, because it includes the wait for the site's answer.
	loadTimeout = time.Minute
	// screenshotTimeout is short, because a screenshot is often wanted of a tab that hangs.
	screenshotTimeout = 5 * time.Second
)

// Open opens the address in a new tab. It returns when the answer has begun to arrive, whatever its status.
func (b *Browser) Open(ctx context.Context, address string, options TabOptions) (*Tab, error) {
	t, err := b.newTab(ctx, options)
	if err != nil {
		return nil, err
	}
	loaded, err := sendWithin(ctx, t, loadTimeout, page.Navigate, page.NavigateParams{URL: address})
	switch {
	case err != nil:
	case loaded.ErrorText != "" && t.refusal.Load() != nil:
		err = *t.refusal.Load()
	case loaded.IsDownload:
		err = errors.New("the address is a download, not a page")
	case loaded.ErrorText != "" && loaded.ErrorText != "net::ERR_HTTP_RESPONSE_CODE_FAILURE":
		err = fmt.Errorf("the page did not load in Chrome: %s", loaded.ErrorText)
	}
	if err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

func (b *Browser) newTab(ctx context.Context, options TabOptions) (*Tab, error) {
	tab, cancel := chromedp.NewContext(b.ctx, chromedp.WithNewBrowserContext(func(p *target.CreateBrowserContextParams) {
		if options.Proxy != nil {
			p.ProxyServer, p.ProxyBypassList = options.Proxy.Scheme+"://"+options.Proxy.Host, "<-loopback>"
		}
	}))
	if err := attach(ctx, cancel, func() error { return chromedp.Do(tab) }); err != nil {
		cancel()
		return nil, errors.Join(ctx.Err(), fmt.Errorf("%w: opening a tab: %w", ErrLost, err))
	}
	alive, markLost := context.WithCancel(tab)
	t := &Tab{
		ctx: alive, target: chromedp.FromContext(tab).Target,
		worlds: map[cdp.FrameID]runtime.ExecutionContextID{}, sessions: map[cdp.FrameID]*chromedp.Target{},
		changed: make(chan struct{}, 1), traffic: newTraffic(),
	}
	var answering sync.WaitGroup
	dialogs := make(chan page.DialogType, 1)
	answering.Go(func() { t.answerDialogs(dialogs) })
	t.close = func() {
		markLost()
		if t.recorder != nil {
			t.recorder.Close()
		}
		answering.Wait()
		cancel()
	}
	err := chromedp.Listen(alive, func(event any) {
		t.noteChange(event)
		t.traffic.note(event)
		switch e := event.(type) {
		case *page.EventJavascriptDialogOpening:
			sendIfRoom(dialogs, e.Type)
		case *inspector.EventTargetCrashed, *inspector.EventDetached:
			markLost()
		}
	})
	if err == nil {
		err = t.setUp(ctx, b, options)
	}
	if err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// noteChange wakes [Tab.wait] if an event means that a document has changed.
func (t *Tab) noteChange(event any) {
	switch event.(type) {
	case *runtime.EventBindingCalled, *page.EventFrameNavigated, *page.EventLoadEventFired, *page.EventDomContentEventFired:
		sendIfRoom(t.changed, struct{}{})
	}
}

func sendIfRoom[T any](to chan T, value T) {
	select {
	case to <- value:
	default:
	}
}

// answerDialogs closes dialogs, which would stop the page. It agrees to nothing but leaving the page.
func (t *Tab) answerDialogs(dialogs <-chan page.DialogType) {
	for {
		select {
		case <-t.ctx.Done():
			return
		case kind := <-dialogs:
			// If this fails, the dialog blocks the page, and the next command reports that.
			_ = t.call(t.ctx, "Page.handleJavaScriptDialog", map[string]any{"accept": kind == "beforeunload"}, nil)
		}
	}
}

// Close closes the tab.
func (t *Tab) Close() { t.close() }

// Calls returns the calls that have ended and were not yet handed over, here or by [List.Next].
func (t *Tab) Calls() []netcapture.Call { return t.recorder.Take() }

// Cookies returns the names and values of the cookies that the tab would now send to an address.
func (t *Tab) Cookies(ctx context.Context, address string) ([]*http.Cookie, error) {
	var jar struct {
		Cookies []struct {
			Name  string `json:"name"`
			Value string `json:"value"`
		} `json:"cookies"`
	}
	err := t.call(ctx, "Network.getCookies", map[string]any{"urls": []string{address}}, &jar)
	var cookies []*http.Cookie
	for _, cookie := range jar.Cookies {
		cookies = append(cookies, &http.Cookie{Name: cookie.Name, Value: cookie.Value})
	}
	return cookies, err
}

// Screenshot returns what the tab shows, as a PNG.
func (t *Tab) Screenshot(ctx context.Context) ([]byte, error) {
	shot, err := sendWithin(ctx, t, screenshotTimeout, page.CaptureScreenshot, page.CaptureScreenshotParams{})
	return shot.Data, err
}

// command runs one exchange with Chrome, and tells a lost tab from a command that merely failed.
func (t *Tab) command(ctx context.Context, timeout time.Duration, exchange func(context.Context) error) error {
	bounded, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	defer context.AfterFunc(t.ctx, cancel)()
	err := exchange(bounded)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case bounded.Err() != nil || t.ctx.Err() != nil || !isCommandError(err):
		return ErrLost
	}
	return err
}

// call is like [sendWithin], for a command that has no Go type, or whose type would omit a zero value that matters.
func (t *Tab) call(ctx context.Context, method string, params, result any) error {
	return t.command(ctx, commandTimeout, func(ctx context.Context) error { return t.target.Call(ctx, method, params, result) })
}

// sendWithin runs a command of the DevTools protocol in the tab.
func sendWithin[P, R any](ctx context.Context, t *Tab, timeout time.Duration, command cdp.Command[P, R], params P) (result R, err error) {
	err = t.command(ctx, timeout, func(ctx context.Context) (err error) {
		result, err = cdp.Call(ctx, t.target, command, params)
		return err
	})
	return result, err
}

// wait returns when the document or the calls have changed, or at the deadline.
func (t *Tab) wait(ctx context.Context, deadline time.Time) error {
	_, err := t.waitForChange(ctx, deadline)
	return err
}

// waitForChange is [Tab.wait] that tells a change from the deadline.
func (t *Tab) waitForChange(ctx context.Context, deadline time.Time) (changed bool, _ error) {
	timer := time.NewTimer(time.Until(deadline))
	defer timer.Stop()
	select {
	case <-ctx.Done():
		return false, ctx.Err()
	case <-t.ctx.Done():
		return false, ErrLost
	case <-timer.C:
		return false, nil
	case <-t.changed:
	case <-t.recorder.Changed():
	}
	return true, nil
}
