package browser_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pagedrain/pagedrain/browser"
)

const loadsMore = `<ul><li>one</li></ul><button>Load more</button><script>
	const rest = ['two', 'three'], button = document.querySelector('button');
	button.onclick = () => {
		document.querySelector('ul').insertAdjacentHTML('beforeend', '<li>' + rest.shift());
		if (!rest.length) button.remove();
	};
</script>`

// A site answers every request with one page.
type site struct {
	*httptest.Server
	mu    sync.Mutex
	paths []string
}

func serve(page string) *site {
	s := &site{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.paths = append(s.paths, r.URL.Path)
		s.mu.Unlock()
		if r.URL.Path == "/moved" {
			http.Redirect(w, r, "/private", http.StatusFound)
			return
		}
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, page)
	}))
	return s
}

func (s *site) wasAsked(path string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Contains(s.paths, path)
}

func TestTabs(t *testing.T) {
	chrome, err := browser.Start(t.Context(), browser.Options{NoSandbox: true, UserAgent: "tester/1.0"})
	if err != nil {
		t.Fatal(err)
	}
	defer chrome.Close()
	show := func(t *testing.T, page string, options browser.TabOptions) (s *site, html string) {
		s = serve(page)
		t.Cleanup(s.Close)
		tab, err := chrome.Open(t.Context(), s.URL, options)
		if err != nil {
			t.Fatal(err)
		}
		defer tab.Close()
		err = tab.Await(t.Context(), func(frames []browser.Page) bool {
			if len(frames) > 0 {
				html = frames[0].HTML
			}
			return strings.Contains(html, "ready")
		})
		if err != nil {
			t.Fatalf("%v: %s", err, html)
		}
		return s, html
	}

	t.Run("shadow roots are flattened and hidden parts marked", func(t *testing.T) {
		_, html := show(t, `<style>i { display: none }</style><p><b>slotted</b></p><i>unseen</i><script>
			document.querySelector('p').attachShadow({mode: 'closed'}).innerHTML = 'ready <slot></slot> ' + navigator.userAgent</script>`, browser.TabOptions{})
		if want := "<p>ready <slot><b>slotted</b></slot> tester/1.0</p><i hidden>unseen</i>"; !strings.Contains(html, want) {
			t.Errorf("got %s, want %s in it", html, want)
		}
	})
	t.Run("the page keeps its language", func(t *testing.T) {
		if _, html := show(t, `<html lang="de-AT"><p>ready</p>`, browser.TabOptions{}); !strings.Contains(html, `<html lang="de-AT">`) {
			t.Errorf("got %s", html)
		}
	})
	t.Run("images are skipped, and still load", func(t *testing.T) {
		const page = `<img src="/photo" onload="document.body.append('re' + 'ady')" onerror="document.body.append('re' + 'ady, but broken')">`
		if s, html := show(t, page, browser.TabOptions{}); s.wasAsked("/photo") || strings.Contains(html, "ready, but broken") {
			t.Errorf("the image was fetched, or failed: %s", html)
		}
		if s, _ := show(t, page, browser.TabOptions{Media: true}); !s.wasAsked("/photo") {
			t.Error("the image was not fetched")
		}
	})
	t.Run("tabs share no cookies", func(t *testing.T) {
		for range 2 {
			if _, html := show(t, `<p></p><script>document.body.append('ready [' + document.cookie + ']'); document.cookie = 'a=1'</script>`,
				browser.TabOptions{}); !strings.Contains(html, "ready []") {
				t.Errorf("got %s", html)
			}
		}
	})
	t.Run("a refused redirect is not sent", func(t *testing.T) {
		s, refusal := serve("ready"), errors.New("not there")
		defer s.Close()
		_, err := chrome.Open(t.Context(), s.URL+"/moved", browser.TabOptions{Allow: func(_ context.Context, address string) error {
			if strings.HasSuffix(address, "/private") {
				return refusal
			}
			return nil
		}})
		if !errors.Is(err, refusal) || s.wasAsked("/private") {
			t.Errorf("got %v", err)
		}
	})
}

func TestAListThatWaitsForLazyImagesIsReadToItsEnd(t *testing.T) {
	chrome, err := browser.Start(t.Context(), browser.Options{NoSandbox: true})
	if err != nil {
		t.Fatal(err)
	}
	defer chrome.Close()
	const start = `<style>li { height: 700px }</style><ul><li>0</li></ul><div></div><script>
		const ul = document.querySelector('ul'), end = document.querySelector('div');`
	for name, script := range map[string]string{
		"an image after the list asks for more": `function more(n) {
			if (n) ul.insertAdjacentHTML('beforeend', '<li>' + n);
			end.innerHTML = n < 5 ? '<img loading="lazy" src="/' + n + '.png" onload="more(' + (n + 1) + ')">' : '';
		} more(0)`,
		"a batch waits for the images of the one before": `document.body.style.paddingBottom = '3000px';
			let n = 1, waits = 0;
			onscroll = () => {
				if (waits || n > 5) return;
				for (const last = n + (n > 1); n <= last; n++, waits++) ul.insertAdjacentHTML('beforeend', '<li><img loading="lazy" src="/' + n + '.png" onload="waits--; onscroll()">' + n);
			}`,
		"a card shows when its image has come": `for (let n = 1; n < 5; n++) ul.insertAdjacentHTML('beforeend',
			'<li style="visibility: hidden"><img loading="lazy" src="/' + n + '.png" onload="parentNode.style = null">' + n);
			ul.insertAdjacentHTML('beforeend', '<li>5')`,
	} {
		t.Run(name, func(t *testing.T) {
			s := serve(start + script + "</script>")
			defer s.Close()
			tab, err := chrome.Open(t.Context(), s.URL, browser.TabOptions{})
			if err != nil {
				t.Fatal(err)
			}
			defer tab.Close()
			var pages []browser.Page
			if err = tab.Await(t.Context(), func(shown []browser.Page) bool { pages = shown; return len(shown) > 0 }); err != nil {
				t.Fatal(err)
			}
			list, cards := tab.List(pages[0], browser.ListOptions{Card: "li", CallsOnly: true}), map[int64]bool{}
			for err == nil {
				err = list.Next(t.Context(), func(update browser.Update) bool {
					for _, card := range update.Cards {
						cards[card.Element] = true
					}
					return len(update.Cards) > 0
				})
			}
			if !errors.Is(err, io.EOF) || len(cards) != 6 {
				t.Errorf("got %d cards and %v, want 6", len(cards), err)
			}
		})
	}
}

func TestHeadlessShellIsTriedFirst(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("PATH", folder)
	for _, name := range []string{"chromium", "chromium-headless-shell"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte("#!/bin/sh\n: > \"$0.started\"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := browser.Start(t.Context(), browser.Options{}); err == nil {
		t.Fatal("a program that is no browser was taken for one")
	}
	if started, _ := filepath.Glob(filepath.Join(folder, "*.started")); len(started) != 1 || !strings.Contains(started[0], "headless-shell") {
		t.Errorf("these were started: %q", started)
	}
	if _, err := browser.Start(t.Context(), browser.Options{Path: "no-such-chrome"}); !errors.Is(err, browser.ErrNotFound) {
		t.Errorf("got %v", err)
	}
}

func TestTheListsOwnControlIsClickedAndNamed(t *testing.T) {
	chrome, err := browser.Start(t.Context(), browser.Options{NoSandbox: true})
	if err != nil {
		t.Fatal(err)
	}
	defer chrome.Close()
	s := serve(`<ul><li>one</li></ul>
		<div class="HeroSlider"><button onclick="add('from the slider')">Next</button></div>
		<div role="complementary"><button onclick="add('from the side bar')">Load more</button></div>
		<p><label><input type="radio" name="size" onchange="add('from a filter')">Next</label></p>
		<nav><span class="step-next"><input type="radio" name="page" id="on" hidden onchange="add('two')"><label for="on">Weiter</label></span></nav>
		<div id="cookiebar">We use cookies. <button onclick="add('accepted')">Accept</button> <button onclick="parentNode.remove()">Reject all</button></div>
		<script>function add(text) { document.querySelector('ul').innerHTML = '<li>' + text }</script>`)
	defer s.Close()
	tab, err := chrome.Open(t.Context(), s.URL, browser.TabOptions{})
	if err != nil {
		t.Fatal(err)
	}
	defer tab.Close()
	var pages []browser.Page
	err = tab.Await(t.Context(), func(shown []browser.Page) bool {
		pages = shown
		return len(shown) > 0 && strings.Contains(shown[0].HTML, "Weiter") && !strings.Contains(shown[0].HTML, "cookiebar")
	})
	if err != nil {
		t.Fatal(err)
	}
	list, got := tab.List(pages[0], browser.ListOptions{Card: "li"}), []string{}
	for err == nil && len(got) < 2 {
		err = list.Next(t.Context(), func(update browser.Update) bool {
			for _, card := range update.Cards {
				got = append(got, card.HTML+update.Move)
			}
			return len(update.Cards) > 0
		})
	}
	if want := []string{"<li>one</li>", `<li>two</li>clicking "Weiter"`}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}
