package netcapture_test

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/netcapture"
)

const callingPage = `<body><script type="module">
	await fetch('/first', {method: 'POST', body: new Blob(['{"page":1}'])});
	await fetch('/unread', {cache: 'no-store'});
	await new Promise((done) => { const call = new XMLHttpRequest(); call.open('GET', '/latin'); call.onload = done; call.send() });
	await new Promise((done) => { new Worker('/worker.js').onmessage = done });
	await new Promise((done) => { window.done = done; document.head.append(Object.assign(document.createElement('script'), {src: '/jsonp?callback=done'})) });
	await new Promise((done) => { new SharedWorker('/shared.js').port.onmessage = done });
	for await (const piece of (await fetch('/chunked')).body);
	await (await fetch('/chunked?blob')).blob();
	await fetch('/chunked?unread');
	await (await fetch('/chunked?open')).body.getReader().read();
	{ const call = new XMLHttpRequest(); call.open('GET', '/chunked?sync', false); call.send() }
	await new Promise((done) => { const source = new EventSource('/events?open'); source.onmessage = () => done(source.close()) });
	await new Promise((done) => { const source = new EventSource('/events?cut'); source.onerror = () => done(source.close()) });
	await fetch('/dropped').catch(() => {});
	document.body.append('fini' + 'shed');
</script>`

func TestRecordsCallsInOrder(t *testing.T) {
	answers := map[string][2]string{
		"/":          {"text/html", callingPage},
		"/worker.js": {"text/javascript", "fetch('/of-worker').then(() => postMessage(1))"},
		"/shared.js": {"text/javascript", "onconnect = (e) => fetch('/of-shared').catch(() => e.ports[0].postMessage(1))"},
		"/chunked":   {"application/json", "[\"caf\xe9\"]"},
		"/events":    {"text/event-stream", "data: 1\n\n"},
		"/latin":     {"text/plain; charset=iso-8859-1", "caf\xe9"},
		"/jsonp":     {"text/javascript", `done({"a":1})`},
		"/first":     {"application/json", "[1]"}, "/unread": {"application/json", "[2]"}, "/of-worker": {"application/json", "[3]"},
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer, known := answers[r.URL.Path]
		if !known {
			panic(http.ErrAbortHandler)
		}
		http.SetCookie(w, &http.Cookie{Name: "session", Value: "abc", HttpOnly: true})
		w.Header().Set("Content-Type", answer[0])
		w.Header().Set("Cache-Control", "no-store")
		_, _ = io.WriteString(w, answer[1])
		if r.URL.Path == "/chunked" || r.URL.Path == "/events" {
			_ = http.NewResponseController(w).Flush()
		}
		switch r.URL.RawQuery {
		case "open":
			<-r.Context().Done()
		case "cut":
			panic(http.ErrAbortHandler)
		}
	}))
	defer site.Close()

	var got []string
	for _, call := range callsOf(t.Context(), t, site.URL) {
		if call.Took >= 10*time.Second {
			t.Errorf("%s was held back until the wait for its type timed out", call.URL)
		}
		if call.Kind != netcapture.Document && !strings.HasSuffix(call.URL, "favicon.ico") {
			got = append(got, fmt.Sprintf("%s %s %s %s <%s> %d <%s> %t", call.Kind, call.Method, strings.TrimPrefix(call.URL, site.URL),
				call.RequestHeader.Get("Cookie"), call.RequestBody, call.Status, call.Body, call.Failure != ""))
		}
	}
	want := []string{
		`xhr POST /first session=abc <{"page":1}> 200 <[1]> false`,
		`xhr GET /unread session=abc <> 200 <[2]> false`,
		"xhr GET /latin session=abc <> 200 <caf\xe9> false",
		`xhr GET /of-worker session=abc <> 200 <[3]> false`,
		`script GET /jsonp?callback=done session=abc <> 200 <done({"a":1})> false`,
		`xhr GET /of-shared session=abc <> 0 <> true`,
		"xhr GET /chunked session=abc <> 200 <[\"caf\xe9\"]> false",
		"xhr GET /chunked?blob session=abc <> 200 <[\"caf\xe9\"]> false",
		"xhr GET /chunked?unread session=abc <> 200 <[\"caf\xe9\"]> false",
		"xhr GET /chunked?sync session=abc <> 200 <[\"caf\xe9\"]> false",
		`xhr GET /events?open session=abc <> 200 <> false`,
		`xhr GET /events?cut session=abc <> 200 <> false`,
		`xhr GET /dropped session=abc <> 0 <> true`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func callsOf(ctx context.Context, t *testing.T, address string) []netcapture.Call {
	chrome, err := browser.Start(ctx, browser.Options{NoSandbox: true})
	if err != nil {
		t.Fatal(err)
	}
	defer chrome.Close()
	tab, err := chrome.Open(ctx, address, browser.TabOptions{})
	if err != nil {
		t.Fatal(err)
	}
	defer tab.Close()
	if err := tab.Await(ctx, func(frames []browser.Page) bool {
		return len(frames) > 0 && strings.Contains(frames[0].HTML, "finished")
	}); err != nil {
		t.Fatal(err)
	}
	// The rest of the page may outrun two calls: Chrome loads a body that the page ignores only after a delay,
	// and the recorder has to ask for a Blob.
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	calls := tab.Calls()
	hasEnded := func(path string) bool {
		return slices.ContainsFunc(calls, func(call netcapture.Call) bool { return strings.HasSuffix(call.URL, path) })
	}
	for !hasEnded("/chunked?unread") || !hasEnded("/chunked?blob") {
		later, err := tab.AwaitCalls(ctx)
		if err != nil {
			t.Fatalf("a call has not ended: %v", err)
		}
		calls = append(calls, later...)
	}
	slices.SortFunc(calls, func(a, b netcapture.Call) int { return cmp.Compare(a.Number, b.Number) })
	return calls
}
