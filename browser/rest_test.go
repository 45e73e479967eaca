package browser_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/browser"
)

// growingList has the card "first", far above the bottom of the page. Its function more adds the card "last".
const growingList = `<style>li { height: 2000px }</style><div style="height: 1000px"></div><ul><li>first</li></ul><script>
	const ul = document.querySelector('ul');
	const more = () => { if (ul.children.length < 2) ul.insertAdjacentHTML('beforeend', '<li>last') };
	const onFirstScroll = (handle) => addEventListener('scroll', handle, {once: true});`

// moveToLast moves a list on until it shows the card "last". It returns the move that brought that card.
func moveToLast(ctx context.Context, chrome *browser.Browser, address string) (move string, _ error) {
	tab, err := chrome.Open(ctx, address, browser.TabOptions{})
	if err != nil {
		return "", err
	}
	defer tab.Close()
	var pages []browser.Page
	if err = tab.Await(ctx, func(shown []browser.Page) bool { pages = shown; return len(shown) > 0 }); err != nil {
		return "", err
	}
	isLast := func(card browser.Card) bool { return strings.Contains(card.HTML, "last") }
	list, found := tab.List(pages[0], browser.ListOptions{Card: "li"}), false
	for err == nil && !found {
		err = list.Next(ctx, func(update browser.Update) bool {
			move, found = update.Move, slices.ContainsFunc(update.Cards, isLast)
			return found
		})
	}
	return move, err
}

func TestWaits(t *testing.T) {
	chrome, err := browser.Start(t.Context(), browser.Options{NoSandbox: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(chrome.Close)
	run := func(name, script, wantMove string) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := serve(growingList + script + "</script>")
			defer s.Close()
			if move, err := moveToLast(t.Context(), chrome, s.URL); err != nil || !strings.Contains(move, wantMove) {
				t.Errorf("got %q and %v, want the last card by %q", move, err, wantMove)
			}
		})
	}

	// Each of these pages is silent for longer than all the moves take on a page at rest.
	run("a chain of timers", `const after = (n) => n ? setTimeout(after, 300, n - 1) : more(); onFirstScroll(() => after(5))`, "")
	run("an animation", `onFirstScroll(() => { ul.animate({opacity: 0.5}, 1500).onfinish = more })`, "")
	run("a worker", `const worker = new Worker(URL.createObjectURL(new Blob(['onmessage = ({data: due}) => setTimeout(postMessage, due - Date.now(), 0)'])));
		worker.onmessage = more; onFirstScroll((event) => worker.postMessage(performance.timeOrigin + event.timeStamp + 1500))`, "")
	run("a timer in another frame", `const frame = document.body.appendChild(document.createElement('iframe'));
		onFirstScroll(() => frame.contentWindow.setTimeout(more, 1500))`, "")
	run("a signal that times out", `onFirstScroll(() => { (window.signal = AbortSignal.timeout(1500)).onabort = more })`, "")
	run("a button with a long throttle", `let first; document.body.appendChild(document.createElement('button')).append('Load more');
		document.querySelector('button').onclick = () => { if (Date.now() - (first ??= Date.now()) > 3000) more() }`, "Load more")
	run("a throttle that looks at the clock", `let first; onscroll = () => { if (new Date() - (first ??= new Date()) > 1400) more() }`, "")

	run("a debounced scroll is waited for", `let timer; onscroll = () => { clearTimeout(timer); timer = setTimeout(more, 800) }`, "to the last card")
	// A view transition holds back frames, and with them the scroll event, as a busy machine does.
	run("a frame that is overdue is waited for", `document.startViewTransition(() => new Promise((done) => setTimeout(done, 900)));
		let timer; onscroll = () => { clearTimeout(timer); timer = setTimeout(more, 300) }`, "to the last card")
	run("the wheel is turned for as long as the cards follow", `document.documentElement.style = 'overflow: clip; height: 100%';
		ul.style = 'position: fixed; top: 0; width: 100%';
		let offset = 0;
		const follow = (event) => { ul.style.translate = '0 -' + (offset += event.deltaY) + 'px'; if (offset > 1400) more() };
		addEventListener('wheel', follow, {passive: false})`, "wheel")
	run("the page's functions seem untouched", `const isNative = (f) => String(f).includes('[native code]');
		clearTimeout(setTimeout(() => ul.remove()));
		new Response('no JSON').json().catch((error) => error instanceof SyntaxError && setTimeout(function (a, b) {
			if (this === window && a + b === 3 && isNative(setTimeout) && setTimeout.name === 'setTimeout' && isNative(Date.now)) more();
		}, 0, 1, 2))`, "")

	t.Run("an event stream that is cut and resumed", func(t *testing.T) {
		t.Parallel()
		s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/events" {
				_, _ = fmt.Fprint(w, "<!doctype html>"+growingList+`new EventSource('/events').onmessage = ({data}) => data && more()</script>`)
				return
			}
			w.Header().Set("Content-Type", "text/event-stream")
			_, _ = fmt.Fprintf(w, "retry: 4500\nid: 1\ndata: %s\n\n", r.Header.Get("Last-Event-ID"))
		}))
		defer s.Close()
		if _, err := moveToLast(t.Context(), chrome, s.URL); err != nil {
			t.Errorf("got %v, want the last card", err)
		}
	})
	t.Run("a page that does nothing has ended", func(t *testing.T) {
		t.Parallel()
		s := serve(growingList + "</script>")
		defer s.Close()
		if _, err := moveToLast(t.Context(), chrome, s.URL); !errors.Is(err, io.EOF) {
			t.Errorf("got %v", err)
		}
	})
}
