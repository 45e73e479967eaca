package e2e

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"
	"github.com/chromedp/cdproto/cdp"
	cdplog "github.com/chromedp/cdproto/log"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/system/keyboard"
)

//go:embed testdata/reader.js
var readerScript string

// A reader uses the daemon's pages in Chrome, with a real pointer and keyboard. A script's error, or anything that the
// content security policy refuses, fails the test.
type reader struct {
	*testing.T
	tab     context.Context
	loading *atomic.Bool
}

func newReader(t *testing.T, address string) reader {
	t.Helper()
	// Chrome's own certificate check is off so that a test can put a TLS proxy in front of the daemon.
	flags := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.NoSandbox, chromedp.DisableGPU, chromedp.IgnoreCertErrors, chromedp.Flag("no-proxy-server", true))
	if shell, err := exec.LookPath("chromium-headless-shell"); err == nil { // it starts faster than the Chrome that chromedp finds
		flags = append(flags, chromedp.ExecPath(shell))
	}
	allocator, release := chromedp.NewExecAllocator(context.Background(), flags...)
	t.Cleanup(release)
	tab, closeTab := chromedp.NewContext(allocator, chromedp.WithErrorf(func(string, ...any) {}))
	t.Cleanup(closeTab)
	if err := chromedp.Do(tab); err != nil {
		t.Fatal(err)
	}
	r := reader{t, tab, new(atomic.Bool)}
	r.listen()
	r.usesLaptop()
	r.opens(address)
	return r
}

func (r reader) listen() {
	var (
		mu     sync.Mutex
		faults []string
	)
	mainFrame := cdp.FrameID(chromedp.FromContext(r.tab).Target.TargetID)
	err := chromedp.Listen(r.tab, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch e := event.(type) {
		case *cdppage.EventFrameRequestedNavigation, *cdppage.EventFrameStartedLoading:
			r.loading.Store(true)
		case *cdppage.EventFrameStoppedLoading:
			r.loading.Store(e.FrameID != mainFrame)
		case *cdppage.EventNavigatedWithinDocument:
			r.loading.Store(false)
		case *runtime.EventExceptionThrown:
			text, _ := json.Marshal(e.ExceptionDetails)
			faults = append(faults, string(text))
		case *cdplog.EventEntryAdded:
			if e.Entry.Level == "error" && e.Entry.Source != "network" { // a status such as 401 is often what a test is after
				faults = append(faults, e.Entry.Text)
			}
		}
	})
	if err != nil {
		r.Fatal(err)
	}
	r.Cleanup(func() {
		mu.Lock()
		defer mu.Unlock()
		for _, fault := range faults {
			r.Errorf("Chrome's console says: %s", fault)
		}
	})
}

func (r reader) tries(method string, params object, result any) error {
	ctx, cancel := context.WithTimeout(r.tab, time.Minute)
	defer cancel()
	return chromedp.FromContext(r.tab).Target.Call(ctx, method, params, result)
}

// sends sends a command of the DevTools protocol.
func (r reader) sends(method string, params object) {
	r.Helper()
	if err := r.tries(method, params, nil); err != nil {
		r.Fatalf("%s: %v", method, err)
	}
}

// evaluates stores an expression's value in result. It reports false if there is none, as between two pages.
func (r reader) evaluates(expression string, result any) bool {
	var answer struct {
		Result struct {
			Value any `json:"value"`
		} `json:"result"`
	}
	err := r.tries("Runtime.evaluate", object{"expression": expression, "returnByValue": true, "awaitPromise": true}, &answer)
	value, _ := json.Marshal(answer.Result.Value)
	return err == nil && answer.Result.Value != nil && json.Unmarshal(value, result) == nil
}

// calls is evaluates for a function of reader.js.
func (r reader) calls(result any, function string, arguments ...any) bool {
	list, _ := json.Marshal(append([]any{}, arguments...))
	return r.evaluates(fmt.Sprintf("%s.%s(...%s)", strings.TrimRight(readerScript, ";\r\n"), function, list), result)
}

// holds waits for a function of reader.js to return true.
func (r reader) holds(function string, arguments ...any) {
	r.Helper()
	eventually(r, fmt.Sprint(function, arguments), func() (is bool) { return r.calls(&is, function, arguments...) && is })
}

// settles waits for the page that the last action has led to, if any.
func (r reader) settles() {
	r.Helper()
	r.calls(new(any), "pause")
	eventually(r, "the page has loaded", func() bool { return !r.loading.Load() })
}

func (r reader) opens(address string) {
	r.Helper()
	r.sends("Page.navigate", object{"url": address})
	r.settles()
}

func (r reader) resizes(width, height int) {
	r.Helper()
	r.sends("Emulation.setDeviceMetricsOverride", object{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false})
}

func (r reader) usesLaptop() { r.Helper(); r.resizes(1280, 900) }

func (r reader) usesPhone() { r.Helper(); r.resizes(360, 740) }

// does takes a step, as a profile would. It waits for the target to be there.
func (r reader) does(action browser.Action, target string, value ...string) {
	r.Helper()
	switch text := strings.Join(value, ""); action {
	case browser.Click:
		at := r.pointsAt(target)
		r.mouse("mousePressed", at, 1)
		r.mouse("mouseReleased", at, 1)
	case browser.Fill:
		r.holds("selectContent", target)
		r.types(text)
	case browser.Select:
		r.holds("choose", target, text)
	case browser.Press:
		r.presses(target)
	case browser.Wait:
		r.sees(target, "")
	}
	r.settles()
}

type position struct{ X, Y float64 }

// pointsAt moves the pointer onto the first visible match of a selector.
func (r reader) pointsAt(selector string) (at position) {
	r.Helper()
	r.holds("isLoaded")
	eventually(r, selector+" can be clicked", func() bool { return r.calls(&at, "locate", selector) })
	r.sends("Input.dispatchMouseEvent", object{"type": "mouseMoved", "x": at.X, "y": at.Y})
	return at
}

func (r reader) mouse(event string, at position, clickCount int) {
	r.Helper()
	r.sends("Input.dispatchMouseEvent", object{"type": event, "x": at.X, "y": at.Y, "button": "left", "clickCount": clickCount})
}

// types types into the focused field, in place of what is selected there.
func (r reader) types(text string) {
	r.Helper()
	if text == "" {
		r.presses("Delete")
		return
	}
	r.sends("Input.insertText", object{"text": text})
}

func (r reader) presses(name string) {
	r.Helper()
	key := keyboard.Keys[name]
	for _, stroke := range []string{"keyDown", "keyUp"} {
		r.sends("Input.dispatchKeyEvent", object{"type": stroke, "key": strings.Replace(name, "Space", " ", 1), "code": name, "windowsVirtualKeyCode": key.Code, "text": key.Text})
	}
}

// tabsTo presses Tab until the focused control's label begins with a text, and returns the number of presses.
func (r reader) tabsTo(label string) int {
	r.Helper()
	const maxPresses = 200
	r.holds("isLoaded")
	var passed []string
	for len(passed) < maxPresses {
		r.presses("Tab")
		var focused string
		r.calls(&focused, "focusedLabel")
		if passed = append(passed, focused); strings.HasPrefix(focused, label) {
			return len(passed)
		}
	}
	r.Fatalf("the Tab key does not reach %q, only %q", label, passed)
	return 0
}

// activates tabs to a link or button, and presses Enter.
func (r reader) activates(label string) {
	r.Helper()
	r.tabsTo(label)
	r.does(browser.Press, "Enter")
}

// sees waits for the first match of a selector to hold a text, and returns the page.
func (r reader) sees(selector, text string) (page *goquery.Document) {
	r.Helper()
	var source, parsed string
	seen := false
	defer func() {
		if !seen && page != nil {
			r.Logf("the page says: %.2000s", strings.Join(strings.Fields(page.Find("body").Text()), " "))
		}
	}()
	eventually(r, selector+" shows "+text, func() bool {
		if r.calls(&source, "html") && source != parsed {
			parsed = source
			page, _ = goquery.NewDocumentFromReader(strings.NewReader(source))
			seen = page.Find(selector).Length() > 0 && strings.Contains(page.Find(selector).First().Text(), text)
		}
		return seen
	})
	return page
}

// fits checks that the page does not scroll sideways, and that no match of the selectors lies beyond its edges.
func (r reader) fits(selectors ...string) {
	r.Helper()
	r.holds("isLoaded")
	var overflow int
	if !r.calls(&overflow, "overflow") || overflow > 0 {
		r.Errorf("the page scrolls sideways by %d px", overflow)
	}
	for _, selector := range selectors {
		if inSight := false; !r.calls(&inSight, "isInSight", selector) || !inSight {
			r.Errorf("%s is out of sight", selector)
		}
	}
}

// shot saves a light and a dark picture of the whole page in the folder $PAGE_SHOTS, if that is set.
func (r reader) shot(name string) {
	r.Helper()
	folder := os.Getenv("PAGE_SHOTS")
	if folder == "" {
		return
	}
	for _, scheme := range []string{"dark", "light"} {
		r.sends("Emulation.setEmulatedMedia", object{"features": []object{{"name": "prefers-color-scheme", "value": scheme}}})
		picture, err := chromedp.Run(r.tab, chromedp.FullScreenshot(100))
		if err == nil {
			err = os.WriteFile(filepath.Join(folder, name+"-"+scheme+".png"), picture, 0o600)
		}
		if err != nil {
			r.Fatal(err)
		}
	}
}

// showsOnAnyScreen checks that the page fits a phone and a laptop, and takes a shot of each. It ends on the laptop.
func (r reader) showsOnAnyScreen(name string, selectors ...string) {
	r.Helper()
	r.usesPhone()
	r.fits(selectors...)
	r.shot(name + "-phone")
	r.usesLaptop()
	r.fits(selectors...)
	r.shot(name)
}
