package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestAServedPageThatLoadsTheRestOfItsCards(t *testing.T) {
	t.Parallel()
	const perPage = 2 * batchSize
	s := newShop(t)
	s.HandleFunc("/list", func(w http.ResponseWriter, r *http.Request) {
		n, next := max(number(r, "page"), 1), ""
		if n*perPage < stock {
			next = fmt.Sprintf(`<a href="?page=%d">Next</a>`, n+1)
		}
		script := fmt.Sprintf(`onScroll(async function* () { return (await get('/pages?page=%d')).items })`, 2*n)
		write(w, "text/html", strings.Replace(page(cardsOf(products((n-1)*perPage, batchSize)), script), `<div id="end"></div>`, `<div id="end"></div>`+next, 1))
	})
	newUser(t).drain(0, s.list).completes("browser").says("which its next link skips")
}

func TestAServedPageThatScrollsOnIntoItsNextPage(t *testing.T) {
	t.Parallel()
	s, u := newShop(t), newUser(t)
	s.HandleFunc("/list", func(w http.ResponseWriter, r *http.Request) {
		n, next := max(number(r, "page"), 1), ""
		if n*batchSize < stock {
			next = fmt.Sprintf(`<a href="?page=%d">Next</a>`, n+1)
		}
		write(w, "text/html", page(cardsOf(products((n-1)*batchSize, batchSize))+next, strings.Replace(byPageNumber, "page = 1", "page = 2", 1)))
	})
	u.drain(0, s.list).completes("http")
	s.asked("")
	if u.drain(0, s.list).completes("http"); s.asked("/kit.js") != nil {
		t.Error("the second run started Chrome")
	}
	newUser(t).drain(0, s.list, "--browser", "/no/such/chrome").completes("http")
}

func TestAnAddressInTheMiddleOfItsListIsADoubt(t *testing.T) {
	t.Parallel()
	numbers := paged(t, func(n int, list []product, next string) string {
		return cardsOf(list) + fmt.Sprintf(`<p>Page %d of 6</p>`, n) + next
	})
	byAPI := scripted(t, strings.Replace(byPageNumber, "page = 1", "page = +new URLSearchParams(location.search).get('page')", 1))
	for name, s := range map[string]*shop{"served": numbers, "api": byAPI} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			u.drain(0, s.list+"?page=3").gives(products(2*batchSize, stock)).says("doubt (start)")
			if u.drain(0, s.list+"?page=1").gives(products(0, stock)); u.report().Doubts != nil {
				t.Errorf("the first page has the doubts %v", u.report().Doubts)
			}
		})
	}
	u := newUser(t)
	if u.drain(0, u.write("counted.yaml", "url: "+numbers.list+"?page=[3-6]")); u.report().Doubts != nil {
		t.Errorf("a profile that counts through the pages has the doubts %v", u.report().Doubts)
	}
}

func TestAStripThatIsDrawnFirstDoesNotWin(t *testing.T) {
	t.Parallel()
	strip := strings.NewReplacer("article", "div", `"product"`, `"pick"`, "/product/", "/pick/").Replace(cardsOf(products(40, 4)))
	s := newShop(t)
	s.serve("/list", "text/html", strings.Replace(page("", "setTimeout(() => {"+byPageNumber+"}, 700)"), "</nav>", "</nav><section>"+strip+"</section>", 1))
	newUser(t).drain(0, s.list).completes("api")
}

func TestTheFeedsFailureIsNamed(t *testing.T) {
	t.Parallel()
	s := scripted(t, byPageNumber)
	s.misbehave(func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/pages" {
			w.WriteHeader(http.StatusForbidden)
		}
		return r.URL.Path == "/pages"
	})
	newUser(t).drain(1, s.list).concludes("failed", "no_list").says("a call of the page failed", "/pages", "403")
}

// The links end after two pages, and a button that the first page lacks goes on from there.
func TestAShortfallTriesTheBrowser(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.HandleFunc("/list", func(w http.ResponseWriter, r *http.Request) {
		body, script := cardsOf(products(0, batchSize))+`<a href="?page=2">Next</a>`, ""
		if number(r, "page") == 2 {
			script = `onClick('<button>Load more</button>', async function* () {
				for (let page = 2; ; page++) { const {items, more} = await getSigned(page); if (!more) return items; yield items }
			}, (items) => { if (items[0].id !== ` + idOf(products(batchSize, 1)[0]) + `) show(items) })`
			body = cardsOf(products(batchSize, batchSize))
		}
		write(w, "text/html", strings.Replace(page(body, script), "</nav>", fmt.Sprintf("</nav><p>%d products</p>", stock), 1))
	})
	u := newUser(t)
	u.drain(0, s.list).completes("browser").says("trying the browser")
	u.drain(3, u.write("plain.yaml", "mode: http\nurl: "+s.list)).concludes("incomplete", "total")
	if hint := u.report().Hint; strings.Contains(hint, "split") {
		t.Errorf("the hint is %q", hint)
	}
}

func TestAProfileSaysWhatTheTotalIs(t *testing.T) {
	t.Parallel()
	s := paged(t, func(_ int, list []product, next string) string {
		return `<p>900 products</p><p class="count">Shelf holds 70 in all</p>` + cardsOf(list) + next
	})
	u := newUser(t)
	u.drain(3, u.write("named.yaml", "mode: http\ntotal: p.count\nurl: "+s.list)).concludes("incomplete", "total").says("it has 70 records")
	u.drain(0, u.write("ignored.yaml", "total: false\nurl: "+s.list)).completes("http")
	u.run(2, "check", u.write("broken.yaml", "total: 'p..count'\nmode: fast\nurl: "+s.list)).says("broken.yaml:1:", "broken.yaml:2:")
}

func TestAFeedWhoseCardsAreDrawnBeforeItsCallEnds(t *testing.T) {
	t.Parallel()
	const size = 8
	first, _ := json.Marshal(products(0, size))
	s := scripted(t, `onClick('<button>Load more</button>', async function* () {
		yield `+string(first)+`;
		for (let page = 2; ; page++) {
			const reader = (await fetch('/lingering?page=' + page)).body.getReader();
			const {items, more} = JSON.parse(new TextDecoder().decode((await reader.read()).value));
			void reader.read();
			if (!more) return items;
			yield items;
		}
	})`)
	var requests atomic.Int32
	s.HandleFunc("/lingering", func(w http.ResponseWriter, r *http.Request) {
		page, own := number(r, "page"), requests.Add(1)
		send(w, map[string]any{"items": products((page-1)*size, size), "more": page*size < stock})
		w.(http.Flusher).Flush()
		// The answer stays open until the page asks for the next, or has plainly stopped asking.
		for start := time.Now(); r.Header.Get("Sec-Fetch-Mode") != "" && requests.Load() == own && time.Since(start) < time.Second; {
			time.Sleep(5 * time.Millisecond)
		}
	})
	newUser(t).drain(0, s.list).completes("api")
}
