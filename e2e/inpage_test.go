package e2e

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
)

// nonceMark is in every nonce that a test's wrapper makes.
const nonceMark = "n0nce"

// signedByWrapper returns a shop whose API takes a call only with one nonce that is new, and that names its page.
func signedByWrapper(t testing.TB, script string, noncesOf func(*http.Request) []string) *shop {
	s := scripted(t, `const nonceFor = (page) => page + '-n0' + 'nce' + Math.random().toString(36).slice(2, 10);`+script)
	var used sync.Map
	s.HandleFunc("/wrapped", func(w http.ResponseWriter, r *http.Request) {
		nonces := noncesOf(r)
		_, isUsed := used.LoadOrStore(strings.Join(nonces, ""), true)
		if len(nonces) != 1 || isUsed || !strings.HasPrefix(nonces[0], r.FormValue("page")+"-") {
			http.Error(w, "bad signature", http.StatusForbidden)
			return
		}
		send(w, numbered(number(r, "page")))
	})
	return s
}

func TestWrappedFetchIsReplayedAndResumed(t *testing.T) {
	t.Parallel()
	// The wrapper appends to the query, so it must not be handed an old nonce. It takes only a whole URL.
	script := `const plain = fetch;
		window.fetch = (address) => plain(address + '&n=' + nonceFor(new URL(address).searchParams.get('page')));` +
		strings.Replace(byPageNumber, "'/pages", "origin + '/wrapped", 1)
	s, u := signedByWrapper(t, script, func(r *http.Request) []string { return r.URL.Query()["n"] }), newUser(t)
	await := s.stallAt(t, 5)
	first := u.startDrain(s.list)
	await()
	u.awaitStored(4)
	_ = first.Process.Kill()
	first.ends(-1)
	s.asked("")

	u.drain(0, s.list).completes("api").keepsSecret(nonceMark)
	if asked := s.asked("/wrapped?page=4"); !u.report().Resumed || len(asked) > 0 {
		t.Errorf("the run did not go on from its position, and asked for %q", asked)
	}
	u.drain(0, s.list).completes("api").says("as in the last run", "only from inside the page, whose fetch adds query.n")

	// A run that is not complete stores the page's latest calls as evidence.
	s.misbehave(func(w http.ResponseWriter, r *http.Request) bool {
		if number(r, "page") == 4 {
			w.WriteHeader(http.StatusInternalServerError)
		}
		return number(r, "page") == 4
	})
	u.drain(3, s.list).concludes("incomplete", "server").keepsSecret(nonceMark)
}

func TestPatchedXHRKeepsToRobotsInARedirect(t *testing.T) {
	t.Parallel()
	const script = `const open = XMLHttpRequest.prototype.open;
		XMLHttpRequest.prototype.open = function (method, address) {
			open.call(this, method, address);
			this.setRequestHeader('X-Proof', nonceFor(address.split('=')[1]));
		};
		window.get = (address) => new Promise((resolve) => {
			const xhr = new XMLHttpRequest();
			xhr.open('GET', address);
			xhr.onload = () => resolve(JSON.parse(xhr.responseText));
			xhr.send();
		});`
	s := signedByWrapper(t, script+strings.Replace(byPageNumber, "/pages", "/wrapped", 1),
		func(r *http.Request) []string { return strings.Split(r.Header.Get("X-Proof"), ", ") })
	s.serve("/robots.txt", "text/plain", "User-agent: *\nDisallow: /pages")
	var once sync.Once
	s.misbehave(func(w http.ResponseWriter, r *http.Request) (answered bool) {
		if r.RequestURI == "/wrapped?page=6" {
			once.Do(func() { answered = true; http.Redirect(w, r, "/pages?page=6", http.StatusFound) })
		}
		return answered
	})
	newUser(t).drain(0, s.list).completes("api").keepsSecret(nonceMark).
		says("whose XMLHttpRequest adds header.X-Proof", "robots.txt forbids "+s.url+"/pages")
	if asked := s.asked(""); slices.Contains(asked, "/pages?page=6") {
		t.Errorf("Chrome followed the redirect: %q", asked)
	}
}

func TestRefusedReplayStepsUpToThePage(t *testing.T) {
	t.Parallel()
	s := scripted(t, byPageNumber)
	s.misbehave(func(w http.ResponseWriter, r *http.Request) bool {
		refused := number(r, "page") > 5 && r.Header.Get("Sec-Fetch-Mode") == ""
		if refused {
			http.Error(w, "browsers only", http.StatusForbidden)
		}
		return refused
	})
	newUser(t).drain(0, s.list).completes("api").says("sending the call from inside the page")
}
