package browser_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/pagedrain/pagedrain/browser"
)

// On a busy machine a call is open in the page for a while before and after it is on the network.
// A service worker that answers by itself makes that while long on any machine.
func TestAPageIsNotSettledUntilItHasBeenHandedItsAnswer(t *testing.T) {
	t.Parallel()
	const page = `<!doctype html><p></p><script type="module">
		await navigator.serviceWorker.register('/worker.js');
		if (!navigator.serviceWorker.controller) await new Promise((done) => { navigator.serviceWorker.oncontrollerchange = done });
		const answer = fetch('/list'), shown = document.querySelector('p');
		shown.textContent = 'Cards: 0';
		await answer;
		shown.textContent = 'Cards: 12';
	</script>`
	const worker = `onactivate = () => clients.claim();
		onfetch = (event) => event.respondWith(new Promise((done) => setTimeout(done, 2000, new Response())));`
	tab := openSite(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/worker.js" {
			_, _ = io.WriteString(w, page)
			return
		}
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = io.WriteString(w, worker)
	})

	var html string
	err := tab.AwaitSettled(t.Context(), func(pages []browser.Page) bool {
		if len(pages) > 0 {
			html = pages[0].HTML
		}
		return strings.Contains(html, "<p>Cards: ")
	})
	if err != nil || !strings.Contains(html, "<p>Cards: 12") {
		t.Errorf("got %v, with %s", err, html)
	}
}

func TestAStepWaitsForTheCallOfAPageThatWasBusy(t *testing.T) {
	t.Parallel()
	const page = `<!doctype html><p></p><button id="search">Search</button><button id="show">Show</button><script>
		let state = 'too early';
		document.querySelector('#search').onclick = () => setTimeout(() => {
			for (const end = Date.now() + 900; Date.now() < end;);
			fetch('/slow').then(() => { state = 'answered' });
		});
		document.querySelector('#show').onclick = () => { document.querySelector('p').textContent = state };
	</script>`
	tab := openSite(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/slow" {
			time.Sleep(time.Second)
		}
		_, _ = io.WriteString(w, page)
	})
	steps := []browser.Step{{Action: browser.Click, Target: "#search"}, {Action: browser.Click, Target: "#show"}}
	if _, err := tab.Perform(t.Context(), steps, nil); err != nil {
		t.Fatal(err)
	}
	if pages, err := tab.Pages(t.Context()); len(pages) == 0 || !strings.Contains(pages[0].HTML, "<p>answered") {
		t.Errorf("got %v and %v", pages, err)
	}
}

// openSite serves a site, and opens its first page in a Chrome of its own.
func openSite(t *testing.T, site http.HandlerFunc) *browser.Tab {
	s := httptest.NewServer(site)
	t.Cleanup(s.Close)
	chrome, err := browser.Start(t.Context(), browser.Options{NoSandbox: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(chrome.Close)
	tab, err := chrome.Open(t.Context(), s.URL, browser.TabOptions{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(tab.Close)
	return tab
}
