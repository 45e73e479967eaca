package e2e

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"
)

// A market is a shop whose list is filtered by its address: q for a word of the title, min and max for the price.
// It comes server-rendered or with an API. A guest sees only the products with even ids.
type market struct {
	*shop
	state sync.Mutex
	marketState
}

type marketState struct {
	stock   []product
	size    int  // of a batch
	window  int  // the most results that it shows, or 0
	totals  bool // it states them
	members bool // it has a login
	session string
}

const searchForm = `<form action="/list"><input id="q" name="q"><select id="sort" name="sort"><option value="">Any</option>` +
	`<option value="desc">Newest</option></select><button class="search">Search</button></form>`

// The form searches without leaving the page. A member's token is in local storage.
const marketScript = `let query = new URLSearchParams(location.search), searches = 0;
	const headers = localStorage.token ? {Authorization: 'Bearer ' + localStorage.token} : {};
	function search() {
		const mine = ++searches;
		list.replaceChildren();
		onScroll(async function* () {
			for (let offset = 0; mine === searches; ) {
				const filter = {word: query.get('q') ?? '', order: query.get('sort') ?? '', price: (query.get('min') ?? '') + ' TO ' + (query.get('max') ?? '')};
				const {items, more} = await get('/search?' + new URLSearchParams({filter: JSON.stringify(filter), offset, limit: SIZE}), {headers});
				if (mine !== searches) return;
				if (!more) return items;
				offset += items.length;
				yield items;
			}
		});
	}
	document.forms[0].onsubmit = (event) => { event.preventDefault(); query = new URLSearchParams(new FormData(event.target)); search() };
	search();
	get('/me', {headers}).then((member) => member && document.body.insertAdjacentHTML('afterbegin', '<a class="account" href="/me">Ann</a>'));`

// inBothKinds runs a test on a server-rendered market, and on one with an API.
func inBothKinds(t *testing.T, state marketState, test func(u *user, m *market, mode string)) {
	t.Parallel()
	for _, mode := range []string{"http", "api"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			test(newUser(t), newMarket(t, mode, state), mode)
		})
	}
}

func newMarket(t testing.TB, mode string, state marketState) *market {
	m := &market{shop: newShop(t), marketState: state}
	m.HandleFunc("/login", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: state.session, HttpOnly: true})
		write(w, "text/html", `<script>localStorage.token = '`+state.session+`'; fetch('/logged-in')</script>`)
	})
	if mode == "http" {
		m.HandleFunc("/list", m.servePage)
		return m
	}
	m.serve("/list", "text/html", strings.Replace(page("", strings.Replace(marketScript, "SIZE", strconv.Itoa(state.size), 1)), "<nav>", searchForm+"<nav>", 1))
	m.HandleFunc("/me", func(w http.ResponseWriter, r *http.Request) { send(w, m.now().knows(r)) })
	m.HandleFunc("/search", func(w http.ResponseWriter, r *http.Request) {
		filter, state := gjson.Parse(r.FormValue("filter")), m.now()
		low, high, _ := strings.Cut(filter.Get("price").Str, " TO ")
		found := state.find(r, url.Values{"q": {filter.Get("word").Str}, "sort": {filter.Get("order").Str}, "min": {low}, "max": {high}})
		items, more := state.cut(found, number(r, "offset"), min(number(r, "limit"), 10*state.size))
		answer := object{"items": items, "more": more}
		if state.totals {
			answer["total"] = len(found)
		}
		send(w, answer)
	})
	return m
}

func (m *market) servePage(w http.ResponseWriter, r *http.Request) {
	state, query, n := m.now(), r.URL.Query(), max(number(r, "page"), 1)
	found := state.find(r, query)
	items, more := state.cut(found, (n-1)*state.size, state.size)
	above, below := searchForm, ""
	if state.members && state.knows(r) {
		above += `<a class="account" href="/me">Ann</a>`
	}
	if state.totals {
		above += fmt.Sprintf("<p>%d results</p>", len(found))
	}
	if query.Set("page", strconv.Itoa(n+1)); more {
		below = `<a href="?` + html.EscapeString(query.Encode()) + `">Next</a>`
	}
	write(w, "text/html", strings.NewReplacer("<nav>", above+"<nav>", `<div id="end">`, `<div id="end">`+below).Replace(page(cardsOf(items), "")))
}

func (m *market) now() marketState {
	m.state.Lock()
	defer m.state.Unlock()
	return m.marketState
}

func (m *market) change(edit func(*marketState)) {
	m.state.Lock()
	defer m.state.Unlock()
	edit(&m.marketState)
}

// knows reports whether a request is a member's: a call by its token, a page by its cookie.
func (s marketState) knows(r *http.Request) bool {
	if cookie, err := r.Cookie("sid"); r.URL.Path == "/list" {
		return err == nil && cookie.Value == s.session
	}
	return r.Header.Get("Authorization") == "Bearer "+s.session
}

func (s marketState) find(r *http.Request, query url.Values) (found []product) {
	low, _ := strconv.ParseFloat(query.Get("min"), 64)
	high, highErr := strconv.ParseFloat(query.Get("max"), 64)
	word, guest := query.Get("q"), s.members && !s.knows(r)
	for _, p := range s.stock {
		price, _ := strconv.ParseFloat(p.Price, 64)
		if price >= low && (price <= high || highErr != nil) && strings.Contains(p.Title, word) && (!guest || p.ID%2 == 0) {
			found = append(found, p)
		}
	}
	if query.Get("sort") == "desc" {
		slices.Reverse(found)
	}
	return found
}

func (s marketState) cut(found []product, offset, count int) (items []product, more bool) {
	if s.window > 0 {
		found = found[:min(len(found), s.window)]
	}
	return append([]product{}, found[min(offset, len(found)):min(offset+count, len(found))]...), offset+count < len(found)
}

// goods makes products with the numbers from first on. price is in pence.
func goods(first, count int, price func(n int) int) (list []product) {
	for n := first; n < first+count; n++ {
		list = append(list, product{100_000 + 3*n, fmt.Sprintf("%s %s no. %d", colours[n%len(colours)], things[n%len(things)], n), fmt.Sprintf("%d.%02d", price(n)/100, price(n)%100)})
	}
	return list
}

func scattered(below int) func(int) int { return func(n int) int { return 1 + n*7919%(100*below-1) } }

// givesAll is gives for a list that comes in another order.
func (c *command) givesAll(want []product) *command {
	c.Helper()
	var titles []string
	for _, p := range want {
		titles = append(titles, p.Title)
	}
	if got := c.column("title"); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(titles))) {
		c.Errorf("got %d records, want %d:\n%s", len(got), len(want), &c.stderr)
	}
	return c
}

// countChromes has the user's commands start Chrome through a script that counts.
func (u *user) countChromes() (starts func() int) {
	chrome := os.Getenv("PAGEDRAIN_BROWSER")
	for _, name := range []string{"chromium-headless-shell", "chrome-headless-shell", "chromium", "google-chrome"} {
		if path, err := exec.LookPath(name); chrome == "" && err == nil {
			chrome = path
		}
	}
	script, log := filepath.Join(u.folder, "headless-shell"), u.write("starts", "")
	// A process that another test forks meanwhile would hold the script open for writing, and then it cannot be run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err := os.WriteFile(script, fmt.Appendf(nil, "#!/bin/sh\necho >> '%s'\nexec '%s' \"$@\"\n", filepath.Join(u.folder, log), chrome), 0o700); err != nil {
		u.Fatal(err)
	}
	u.env = append(u.env, "PAGEDRAIN_BROWSER="+script)
	return func() int { return len(u.read(log)) }
}
