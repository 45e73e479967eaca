package e2e

import (
	"net/http"
	"strings"
	"testing"
)

// Each screen is the script of a page whose calls cannot be replayed.
var screens = map[string]string{
	"a box of its own, under a consent dialog": `
		box.style = 'height: 500px; overflow: auto';
		document.body.insertAdjacentHTML('beforeend', '<div id="ask" style="position: fixed; inset: 0; background: white">We use cookies.' +
			'<button onclick="fetch(\'/forbidden\')">Accept all</button><button>Reject all</button></div>');
		ask.lastChild.onclick = () => { ask.remove(); onScroll(signed) };`,
	"sideways": `
		box.style = 'display: flex; overflow-x: auto'; list.style = 'display: grid; grid-auto-flow: column; grid-auto-columns: 300px';
		end.style = 'flex: 0 0 10px';
		onScroll(unreadable)`,
	"a chat that grows upward": `
		box.style = 'height: 500px; overflow: auto; display: flex; flex-direction: column-reverse';
		list.style = 'display: flex; flex-direction: column-reverse'; end.style = 'flex: none';
		onScroll(signed)`,
	"a list below the fold, which loads when it is seen": `
		box.style = 'margin-top: 2500px';
		onScroll(unreadable)`,
	"a page that opens scrolled to the end of a tall footer": `
		box.style = 'margin-bottom: 3000px';
		const load = loader(unreadable);
		await load();
		scrollTo(0, 1e5);
		new IntersectionObserver((entries) => entries.at(-1).isIntersecting && load()).observe(end)`,
	"a span in Japanese, beside a button that buys, after an alert": `
		alert('Welcome');
		onbeforeunload = (event) => event.preventDefault();
		onClick('<button onclick="fetch(\'/forbidden\')">Add to cart</button><span style="cursor: pointer">もっと見る</span>', unreadable)`,
	"a pager that replaces the list": `
		onClick('<button>Next ›</button>', unreadable, (items) => { list.innerHTML = items.map(card).join('') })`,
	"rows that are recycled, and move only by the wheel": `
		const all = [];
		for (const load = loader(unreadable, (items) => all.push(...items)); await load(););
		let top = 0;
		const draw = () => { list.innerHTML = all.slice(top, top + 5).map(card).join('') };
		list.addEventListener('wheel', (event) => {
			event.preventDefault();
			top = Math.max(0, Math.min(top + Math.round(event.deltaY / 100), all.length - 5));
			draw();
		}, {passive: false});
		draw();`,
	"a closed shadow root": `
		const root = list.attachShadow({mode: 'closed'});
		root.innerHTML = '<style>article { height: 150px }</style><section></section>';
		onScroll(unreadable, (items) => root.lastChild.insertAdjacentHTML('beforeend', items.map(card).join('')))`,
}

func TestScreens(t *testing.T) {
	t.Parallel()
	for name, script := range screens {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := scripted(t, "const {box, list, end} = window;"+script)
			newUser(t).drain(0, s.list).completes("browser")
			if s.asked("/forbidden") != nil {
				t.Error("a control that does not move the list was clicked")
			}
		})
	}
}

func TestAListThatDiscoveryHasReadToItsEndIsNotLoadedAgain(t *testing.T) {
	t.Parallel()
	s := scripted(t, `await fetch('/loaded', {method: 'POST'});
		const all = [];
		for (const load = loader(unreadable, (items) => all.push(...items)); await load(););
		const show = () => window.list.insertAdjacentHTML('beforeend', all.splice(0, 12).map(card).join(''));
		window.end.innerHTML = '<button>Load more</button>';
		window.end.onclick = () => { show(); if (!all.length) window.end.remove() };
		show()`)
	s.serve("/loaded", "text/plain", "")
	newUser(t).drain(0, s.list).completes("browser")
	if loads := len(s.asked("/loaded")); loads != 1 {
		t.Errorf("the page was loaded %d times in Chrome", loads)
	}
}

func TestCallsOfAServiceWorker(t *testing.T) {
	t.Parallel()
	s := scripted(t, `
		await navigator.serviceWorker.register('/worker.js');
		if (!navigator.serviceWorker.controller) await new Promise((done) => { navigator.serviceWorker.oncontrollerchange = done });`+
		strings.ReplaceAll(byPageNumber, "/pages", "/local"))
	s.serve("/worker.js", "text/javascript", `
		onactivate = (event) => event.waitUntil(clients.claim());
		onfetch = (event) => event.respondWith(fetch(event.request.url.replace('/local', '/pages')));`)
	newUser(t).drain(0, s.list).completes("api")
}

func TestListInAFrameOfAnotherSite(t *testing.T) {
	t.Parallel()
	inner, outer := scripted(t, byPageNumber), newShop(t)
	outer.serve("/list", "text/html", page(`<iframe width="900" height="600" src="`+strings.Replace(inner.list, "127.0.0.1", "localhost", 1)+`"></iframe>`, ""))
	newUser(t).drain(0, outer.list).completes("api")
}

func TestSessionIsRenewedAsOftenAsNeeded(t *testing.T) {
	t.Parallel()
	s, u := newShop(t), newUser(t)
	tokens := newTokens(5)
	s.HandleFunc("/list", func(w http.ResponseWriter, _ *http.Request) {
		write(w, "text/html", page("", `onScroll(async function* () {
			const headers = {Authorization: 'Bearer `+tokens.issue()+`'};
			for (let at = 0; ; at += 6) { const items = await get('/api?at=' + at, {headers}); if (!items.length) return; yield items }
		})`))
	})
	s.HandleFunc("/api", func(w http.ResponseWriter, r *http.Request) {
		if !tokens.spend(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")) {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		send(w, products(number(r, "at"), 6))
	})
	u.drain(0, s.list).completes("api").keepsSecret(tokenPrefix)
	if passes := u.report().Lists[0].Passes; passes != 1 {
		t.Errorf("the position was lost: %d passes", passes)
	}
}
