package browser

import (
	"context"
	"errors"
	"fmt"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/pagedrain/pagedrain/netcapture"
)

// setUp prepares a new tab for its first page, and starts to record its calls.
func (t *Tab) setUp(ctx context.Context, b *Browser, options TabOptions) (err error) {
	capture := netcapture.Options{SkipMedia: !options.Media, Headers: options.Headers, Allow: func(ctx context.Context, address string) (err error) {
		if t.pinned.Load() {
			return errors.New("the click would have left the list")
		}
		if options.Allow != nil {
			err = options.Allow(ctx, address)
		}
		if err != nil {
			t.refusal.Store(&err)
		}
		return err
	}}
	capture.AllowCall = func(call netcapture.Call) bool {
		return t.allowsCall(call) && (options.AllowCall == nil || options.AllowCall(call))
	}
	if options.Proxy != nil {
		capture.ProxyLogin = options.Proxy.User
	}
	if b.isRemote() {
		capture.OnFrame = func(frame context.Context) { t.addIsolatedFrame(frame, b.userAgent, options.Storage) }
	}
	if t.recorder, err = netcapture.Record(t.ctx, capture); err != nil {
		return fmt.Errorf("%w: %w", ErrLost, err)
	}
	if err := t.setUpSession(ctx, t.target, b.userAgent, options.Storage); err != nil {
		return err
	}
	commands := map[string]any{
		// chromedp enables these domains, whose events cost time on a long page.
		"DOM.disable": nil, "CSS.disable": nil, "Log.disable": nil,
		"Emulation.setDeviceMetricsOverride": map[string]any{
			"width": viewportWidth, "height": viewportHeight, "deviceScaleFactor": 1, "mobile": false,
		},
	}
	if err := t.callAll(ctx, t.target, commands); err != nil {
		return err
	}
	if err := t.restore(ctx, options.Storage); err != nil {
		return fmt.Errorf("restoring the storage: %w", err)
	}
	return t.command(ctx, commandTimeout, func(ctx context.Context) error {
		chrome := chromedp.FromContext(t.ctx)
		_, err := cdp.Call(ctx, chrome.Browser, cdpbrowser.SetDownloadBehavior,
			cdpbrowser.SetDownloadBehaviorParams{Behavior: "deny", BrowserContextID: chrome.BrowserContextID})
		return err
	})
}

// setUpSession prepares the session of the tab, or of an isolated frame, for the documents that it will load.
func (t *Tab) setUpSession(ctx context.Context, session *chromedp.Target, userAgent string, storage Storage) error {
	commands := map[string]any{
		"Page.enable":                           nil, // or the scripts for new documents would not run
		"Runtime.addBinding":                    runtime.AddBindingParams{Name: wakeBinding, ExecutionContextName: worldName},
		"Page.addScriptToEvaluateOnNewDocument": page.AddScriptToEvaluateOnNewDocumentParams{Source: openRootsScript + pendingWorkScript},
		"Emulation.setFocusEmulationEnabled":    map[string]any{"enabled": true},
	}
	if userAgent != "" {
		commands["Emulation.setUserAgentOverride"] = emulation.SetUserAgentOverrideParams{UserAgent: userAgent}
	}
	if err := t.callAll(ctx, session, commands); err != nil {
		return err
	}
	return t.restoreOrigins(ctx, session, storage)
}

// callAll runs commands in any order. They are given by their methods' names, with their parameters.
func (t *Tab) callAll(ctx context.Context, session *chromedp.Target, commands map[string]any) error {
	for method, params := range commands {
		if _, err := sendTo(ctx, t, session, cdp.Command[any, cdp.Empty]{Method: method}, params); err != nil {
			return fmt.Errorf("%s: %w", method, err)
		}
	}
	return nil
}
