package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/explain/doubt"
)

func TestAnExpiredLoginIsADoubt(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), serverRendered(t)
	u.write("cookies.json", `[{"name": "sid", "value": "a", "domain": "127.0.0.1", "hostOnly": true, "expirationDate": 1000000000.5}]`)
	u.profile(s, "mode: http\nauth: cookies.json")
	doubts := u.drain(0, "shop.yaml").completes("http").says("cookie sid expired on 2001-09-09").report().Doubts
	if len(doubts) != 1 || doubts[0].Cause != doubt.Login {
		t.Errorf("the doubts are %v, want one about the login", doubts)
	}
}

func TestRobotsBehindALoginAreObeyed(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), serverRendered(t)
	s.misbehave(func(w http.ResponseWriter, r *http.Request) bool {
		if r.Header.Get("Cookie") != "sid=a" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		write(w, "text/plain", "User-agent: *\nDisallow: /list")
		return true
	})
	u.drain(5, s.list, "--auth", u.write("cookies.txt", "127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\ta\n"))
}

// forMembers gives a guest only the first batch of /pages, as if that were the whole list.
func (s *shop) forMembers(isMember func(*http.Request) bool) {
	s.misbehave(func(w http.ResponseWriter, r *http.Request) bool {
		w.Header().Set("Access-Control-Allow-Origin", r.Header.Get("Origin"))
		w.Header().Set("Access-Control-Allow-Credentials", "true")
		if r.URL.Path != "/pages" || isMember(r) {
			return false
		}
		send(w, object{"items": products(0, batchSize), "more": false})
		return true
	})
}

// pagesWith returns a script that draws /pages. call is an expression for the response to the page of that number.
func pagesWith(call string) string {
	return `onScroll(async function* () {
		for (let page = 1; ; page++) { const {items, more} = await (await ` + call + `).json(); if (!more) return items; yield items }
	})`
}

func TestALoginInIndexedDB(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), scripted(t, `
		const done = (request) => new Promise((resolve) => request.onsuccess = () => resolve(request.result));
		const users = (await done(indexedDB.open('auth', 2))).transaction('users').objectStore('users');
		const [plain, dated] = await done(users.getAll());
		const token = plain.token + dated.since.getUTCFullYear();`+pagesWith(`fetch('/pages?page=' + page, {headers: {Authorization: token}})`))
	s.forMembers(func(r *http.Request) bool { return r.Header.Get("Authorization") == "sesame2020" })
	u.write("login.json", fmt.Sprintf(`{"cookies": [], "origins": [{"origin": %q, "localStorage": [], "indexedDB": [{"name": "auth", "version": 2,
		"stores": [{"name": "users", "autoIncrement": false, "keyPath": "id", "indexes": [{"name": "t", "keyPath": "token", "unique": false, "multiEntry": false}],
		"records": [{"value": {"id": 1, "token": "sesame"}},
			{"valueEncoded": {"o": [{"k": "id", "v": 2}, {"k": "since", "v": {"d": "2020-05-01T00:00:00.000Z"}}], "id": 1}}]}]}]}]}`, s.url))
	u.drain(0, s.list, "--auth", "login.json").gives(products(0, stock))
}

func TestCookiesForAnotherSitesAPI(t *testing.T) {
	t.Parallel()
	u, api := newUser(t), newShop(t)
	api.forMembers(func(r *http.Request) bool { return r.Header.Get("Cookie") == "sid=a" })
	s := scripted(t, pagesWith(`fetch('`+api.url+`/pages?page=' + page, {credentials: 'include'})`))
	u.write("cookies.txt", "127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\ta\n")
	c := u.drain(0, strings.Replace(s.list, "127.0.0.1", "localhost", 1), "--auth", "cookies.txt").gives(products(0, stock))
	if doubts := c.report().Doubts; len(doubts) > 0 {
		t.Errorf("the doubts are %v, want none", doubts)
	}
}

func TestHeadersGoToAnInternationalHost(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), scripted(t, byPageNumber)
	s.forMembers(func(r *http.Request) bool { return r.Header.Get("X-Key") == "sesame" })
	// The shop is its own proxy, so that the name need not resolve.
	u.write("shop.yaml", "url: http://bücher.test/list\nheaders: {X-Key: sesame}\nproxy: "+s.url)
	u.drain(0, "shop.yaml").completes("api")
}

func TestAuthWithNoScreenSaysWhatElseToDo(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), newShop(t)
	u.env = []string{"DISPLAY=", "WAYLAND_DISPLAY=", "PAGEDRAIN_BROWSER="}
	c := u.run(1, "auth", s.list, "login.json").says("pagedrain: there is no screen", "copy the file here")
	if strings.Contains(c.stderr.String(), "--headed") {
		t.Errorf("auth blames a flag that was not given:\n%s", &c.stderr)
	}
}
