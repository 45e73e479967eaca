// Package browser drives Chrome through a list: it scrolls or clicks until no new card comes.
//
// [Start] starts Chrome, [Browser.Open] opens a page in a tab of its own, [Tab.Await] waits until the page shows
// what the caller looks for, and [List.Next] moves the list on. The package hands over HTML, with shadow roots
// flattened and hidden parts marked by the hidden attribute, and the calls that the page made. It does not know
// which blocks are the cards, or what they say.
package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/remote"

	"github.com/pagedrain/pagedrain/internal/system/process"
)

// Options says which browser to start, and how.
type Options struct {
	// Path is the program, or the ws:// address of a browser that is already running.
	// If it is empty, the headless shell, Chromium, Chrome and Edge are looked for, in that order.
	Path      string
	Headed    bool
	NoSandbox bool // implied for root, because Chrome does not start as root with its sandbox
	UserAgent string
}

// Browser is one Chrome. It dies with the process that started it.
type Browser struct {
	ctx       context.Context
	stop      func()
	folder    string // holds all that Chrome writes; empty for a browser that was already running
	userAgent string
}

const (
	// startTimeout allows for a first start on a busy machine.
	startTimeout = time.Minute
	// closeTimeout is how long Chrome gets to exit by itself, and again how long its folder gets to become removable.
	closeTimeout        = 5 * time.Second
	removeRetryInterval = 20 * time.Millisecond
)

// Start starts Chrome, or connects to one. The context bounds only the start; call [Browser.Close] to end it.
func Start(ctx context.Context, options Options) (*Browser, error) {
	b := &Browser{userAgent: options.UserAgent}
	allocator, release, err := b.allocate(ctx, options)
	if err != nil {
		return nil, err
	}
	// chromedp logs each event that it cannot decode, which happens whenever Chrome is newer than the protocol's
	// Go types. We need none of those events.
	ignore := func(string, ...any) {}
	root, cancel := chromedp.NewContext(allocator, chromedp.WithErrorf(ignore), chromedp.WithLogf(ignore))
	cancel = sync.OnceFunc(cancel) // if Chrome never started, a second call would wait for ever
	b.ctx, b.stop = root, func() { cancel(); release() }
	if err := attach(ctx, cancel, func() error { return connect(root) }); err != nil {
		b.Close()
		return nil, fmt.Errorf("starting Chrome: %w", withoutToken(err))
	}
	return b, nil
}

// connect starts the browser of a new chromedp context, or connects to it. Unlike chromedp.Do, it does not wait for
// the blank tab that Chrome starts with, which is never used.
func connect(root context.Context) error {
	_, err := chromedp.Targets(root)
	return err
}

// attach runs the first action on a new chromedp context. chromedp ties the tab's life to that action's
// context, so the action cannot have a deadline. If time runs out, the whole tab is cancelled instead.
func attach(ctx context.Context, giveUp context.CancelFunc, action func() error) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	keep := context.AfterFunc(ctx, giveUp)
	err := action()
	if !keep() {
		return errors.Join(ctx.Err(), err)
	}
	return err
}

func (b *Browser) allocate(ctx context.Context, options Options) (context.Context, context.CancelFunc, error) {
	if strings.Contains(options.Path, "://") {
		socket, err := findSocket(ctx, options.Path)
		if err != nil {
			return nil, nil, fmt.Errorf("connecting to Chrome: %w", err)
		}
		allocator, release := remote.NewAllocator(context.Background(), socket, remote.NoModifyURL)
		return allocator, release, nil
	}
	path, err := findProgram(options.Path, options.Headed)
	if err != nil {
		return nil, nil, err
	}
	process.Sweep()
	if b.folder, err = process.Folder(); err != nil {
		return nil, nil, fmt.Errorf("making a folder for Chrome: %w", err)
	}
	flags := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.UserDataDir(b.folder), chromedp.Env("TMPDIR="+b.folder),
		chromedp.WindowSize(viewportWidth, viewportHeight), chromedp.DisableGPU,
		chromedp.Flag("disable-site-isolation-trials", true), // so that frames from other sites are part of the tab
		chromedp.Flag("disable-smooth-scrolling", true),
		// Saves a process to start, and a trip between processes at each step of an intercepted request.
		chromedp.Flag("enable-features", "NetworkServiceInProcess2"),
		// Load a lazy image only when it comes into view, and not several screens before: most are scrolled past.
		chromedp.Flag("blink-settings", "lazyLoadingImageMarginPx4G=0,lazyLoadingImageMarginPxUnknown=0"),
		// Chrome must send no traffic of its own, and none that bypasses the tab's proxy.
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-domain-reliability", true),
		chromedp.Flag("no-pings", true),
		chromedp.Flag("force-webrtc-ip-handling-policy", "disable_non_proxied_udp"),
		chromedp.Flag("webrtc-ip-handling-policy", "disable_non_proxied_udp"),
		chromedp.Flag("disable-features", "Translate,OptimizationHints,MediaRouter,AutofillServerCommunication,"+
			"NetworkTimeServiceQuerying,HttpsUpgrades,BackForwardCache,IsolateOrigins,site-per-process"),
	)
	if options.UserAgent != "" {
		flags = append(flags, chromedp.UserAgent(options.UserAgent)) // reaches service workers, as a tab's setting does not
	}
	if options.Headed {
		flags = append(flags, chromedp.VisibleWindow)
	}
	if options.NoSandbox {
		flags = append(flags, chromedp.NoSandbox)
	}
	allocator, release := chromedp.NewExecAllocator(context.Background(), flags...)
	return allocator, release, nil
}

// isRemote reports whether the browser was already running, with flags that we did not choose.
func (b *Browser) isRemote() bool { return b.folder == "" }

// Close ends Chrome with its tabs, and removes its folder. A browser that was already running keeps running.
func (b *Browser) Close() {
	if b.isRemote() {
		b.stop()
		return
	}
	killHanging := process.FindChrome(b.folder)
	// Ask Chrome to exit first: if it is killed, its child processes write to the folder for a moment longer.
	ctx, cancel := context.WithTimeout(b.ctx, closeTimeout)
	defer cancel()
	if chromedp.FromContext(ctx).Browser != nil {
		_ = chromedp.Cancel(ctx)
	}
	b.stop()
	killHanging()
	removeProfile(b.folder)
}

// removeProfile removes the folder of a Chrome that has ended, whose child processes may still be writing there.
func removeProfile(folder string) {
	for deadline := time.Now().Add(closeTimeout); os.RemoveAll(folder) != nil && time.Now().Before(deadline); {
		time.Sleep(removeRetryInterval)
	}
}
