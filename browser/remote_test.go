package browser

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/remote"

	"github.com/pagedrain/pagedrain/netcapture"
)

func TestAnAddressThatIsNotChromesIsAnError(t *testing.T) {
	for _, answer := range []string{`{}`, `null`, `[]`, `{"webSocketDebuggerUrl": 7}`, `<h1>Hello</h1>`, ``} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, answer) }))
		_, err := Start(t.Context(), Options{Path: strings.Replace(server.URL, "http", "ws", 1) + "?token=hush"})
		server.Close()
		if err == nil || !strings.Contains(err.Error(), "/json/version: the answer (200 OK) is not Chrome's") || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: got %v", answer, err)
		}
	}
}

func TestAFailedDialQuotesNoToken(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	socket := server.Listener.Addr().String() + "/devtools/browser/1"
	for _, address := range []string{"ws://" + socket + "?token=hush", "ws://me:hush@" + socket, "ws://" + socket + `?launch={"a":1}&key=hush`} {
		_, err := Start(t.Context(), Options{Path: address})
		if err == nil || !strings.Contains(err.Error(), "ws://"+socket) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: got %v", address, err)
		}
	}
}

func TestAnAddressNeedsNoPort(t *testing.T) {
	for _, address := range []string{"ws://127.0.0.1/devtools/browser/1", "ws://[::1]/devtools/browser/1", "wss://chrome.invalid/devtools/browser/1?token=a"} {
		if got, err := findSocket(t.Context(), address); got != address || err != nil {
			t.Errorf("%s: got %s, %v", address, got, err)
		}
	}
}

// startIsolatingChrome starts a Chrome that isolates sites, as a user's own does, and returns its address.
func startIsolatingChrome(t *testing.T) string {
	path, err := findProgram("", false)
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	t.Cleanup(func() { removeProfile(folder) })
	allocator, release := chromedp.NewExecAllocator(t.Context(), chromedp.ExecPath(path), chromedp.UserDataDir(folder), remote.WebSocket,
		chromedp.Headless, chromedp.NoSandbox, chromedp.Flag("site-per-process", true), chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("host-resolver-rules", "MAP * 127.0.0.1"))
	t.Cleanup(release)
	ctx, cancel := chromedp.NewContext(context.WithoutCancel(allocator))
	t.Cleanup(func() { _ = chromedp.Cancel(ctx); cancel() })
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
	portAndPath, err := os.ReadFile(filepath.Join(folder, "DevToolsActivePort"))
	if err != nil {
		t.Fatal(err)
	}
	return "ws://127.0.0.1:" + strings.Fields(string(portAndPath))[0]
}

func TestARunningChromeShowsAndRecordsTheFramesOfOtherSites(t *testing.T) {
	const frameOf = `<iframe width="%d" height="400" src="http://%s.test:%s/%[2]s"></iframe>`
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, port, _ := strings.Cut(r.Host, ":")
		w.Header().Set("Content-Type", "text/html")
		if r.URL.Path == "/worker" {
			w.Header().Set("Content-Type", "text/javascript")
		}
		_, _ = io.WriteString(w, map[string]string{
			"/":       fmt.Sprintf(frameOf, 900, "middle", port),
			"/middle": fmt.Sprintf(frameOf, 800, "inner", port),
			"/inner": `<p></p><script>
				const fromWorker = new Promise(done => new Worker('/worker').onmessage = done);
				Promise.all([fetch('/first').then(r => r.text()), fromWorker]).then(([text]) => {
				document.querySelector('p').attachShadow({mode: 'closed'}).innerHTML = [text, localStorage.login, navigator.userAgent].join(' ') })</script>`,
			"/worker": `postMessage('runs')`,
			"/first":  "ready " + r.Header.Get("X-Key"),
		}[r.URL.Path])
	}))
	defer server.Close()
	chrome, err := Start(t.Context(), Options{Path: startIsolatingChrome(t), UserAgent: "tester/1.0"})
	if err != nil {
		t.Fatal(err)
	}
	defer chrome.Close()
	inner := strings.Replace(server.URL, "127.0.0.1", "inner.test", 1)
	tab, err := chrome.Open(t.Context(), server.URL, TabOptions{
		Headers: func(string) map[string]string { return map[string]string{"X-Key": "key"} },
		Storage: Storage{Origins: []Origin{{Origin: inner, LocalStorage: []Item{{Name: "login", Value: "member"}}}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer tab.Close()
	var shown []Page
	err = tab.Await(t.Context(), func(frames []Page) bool {
		shown = frames
		return len(frames) == 3 && strings.Contains(frames[2].HTML, "<p>ready key member tester/1.0</p>")
	})
	if err != nil || len(tab.isolated.all()) != 2 {
		t.Errorf("%v; with %d isolated frames, the tab shows %v", err, len(tab.isolated.all()), shown)
	}
	isFirstCall := func(call netcapture.Call) bool { return call.URL == inner+"/first" && string(call.Body) == "ready key" }
	if calls := tab.Calls(); !slices.ContainsFunc(calls, isFirstCall) {
		t.Errorf("the inner frame's first call is not among the %d calls", len(calls))
	}
}
