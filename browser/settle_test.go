package browser_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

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
	s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/worker.js" {
			_, _ = io.WriteString(w, page)
			return
		}
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = io.WriteString(w, worker)
	}))
	defer s.Close()
	chrome, err := browser.Start(t.Context(), browser.Options{NoSandbox: true})
	if err != nil {
		t.Fatal(err)
	}
	defer chrome.Close()
	tab, err := chrome.Open(t.Context(), s.URL, browser.TabOptions{})
	if err != nil {
		t.Fatal(err)
	}
	defer tab.Close()

	var html string
	err = tab.AwaitSettled(t.Context(), func(pages []browser.Page) bool {
		if len(pages) > 0 {
			html = pages[0].HTML
		}
		return strings.Contains(html, "<p>Cards: ")
	})
	if err != nil || !strings.Contains(html, "<p>Cards: 12") {
		t.Errorf("got %v, with %s", err, html)
	}
}
