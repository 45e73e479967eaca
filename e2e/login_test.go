package e2e

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"
)

const session = tokenPrefix + "5f4dcc3b5aa765d6"

func board() marketState {
	return marketState{stock: goods(0, 700, scattered(90)), size: 12, members: true, session: session}
}

// logIn writes a login for a market into a folder of its own, so that the user's holds no secret.
func logIn(t testing.TB, m *market, token string) string {
	path := filepath.Join(t.TempDir(), "login.json")
	text := fmt.Sprintf(`{"cookies":[{"name":"sid","value":%q,"domain":"127.0.0.1","path":"/","expires":-1,"httpOnly":true,"secure":false,"sameSite":"Lax"}],
		"origins":[{"origin":%q,"localStorage":[{"name":"token","value":%[1]q}]}]}`, token, m.url)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

const searchSteps = `logged_in: a.account
before:
  - {fill: '#q', value: '${WORD}'}
  - {select: '#sort', value: Newest}
  - click: button.search
  - wait: article.product
`

func kettles(m *market) []product {
	found := slices.DeleteFunc(slices.Clone(m.stock), func(p product) bool { return !strings.Contains(p.Title, "kettle") })
	slices.Reverse(found)
	return found
}

func TestASearchBehindALogin(t *testing.T) {
	inBothKinds(t, board(), func(u *user, m *market, mode string) {
		u.env = []string{"WORD=kettle"}
		u.profile(m.shop, searchSteps+"auth: "+logIn(u, m, session))
		u.drain(0, "shop.yaml").concludes("complete", "").says("mode=" + mode).gives(kettles(m)).keepsSecret(session)
		u.drain(0, "shop.yaml").concludes("complete", "").says("as in the last run").gives(kettles(m))
		m.change(func(s *marketState) { s.session = "another" })
		u.drain(1, "shop.yaml").concludes("failed", "auth").endedBy("error").says("pagedrain auth").gives(nil).keepsSecret(session)
		u.run(0, "export", "shop").gives(kettles(m))
	})
}

func TestALoginThatExpiresInMidRunPublishesNothing(t *testing.T) {
	inBothKinds(t, board(), func(u *user, m *market, _ string) {
		u.profile(m.shop, "logged_in: a.account\n")
		u.drain(0, "shop.yaml", "--auth", logIn(u, m, session)).gives(m.stock)
		m.misbehave(func(_ http.ResponseWriter, r *http.Request) bool {
			if number(r, "page") > 40 || number(r, "offset") > 400 {
				m.change(func(s *marketState) { s.session = "another" })
			}
			return false
		})
		u.drain(1, "shop.yaml", "--auth", logIn(u, m, session), "--force").concludes("failed", "auth")
		u.run(1, "reprocess", "shop.yaml").says("guest's list")
		u.run(0, "export", "shop").gives(m.stock)
	})
}

func TestATokenThatLapsesWhileThePageGetsNewOnesIsCaught(t *testing.T) {
	t.Parallel()
	state := board()
	for i := range 300 {
		state.stock[i].ID *= 2 // so that a guest's list begins as a member's does
	}
	u, m := newUser(t), newMarket(t, "api", state)
	m.misbehave(func(w http.ResponseWriter, r *http.Request) bool {
		if number(r, "offset") > 400 {
			m.change(func(s *marketState) { s.session = session + "2" })
		}
		if r.URL.Path == "/list" {
			_, _ = fmt.Fprintf(w, "<!doctype html><script>localStorage.token = '%s'</script>", m.now().session)
		}
		return false
	})
	u.drain(1, u.profile(m.shop, "logged_in: a.account")).concludes("failed", "auth").says("new session")
}

func TestARunWhoseSessionCannotBeComparedIsNotResumed(t *testing.T) {
	t.Parallel()
	u, m := newUser(t), newMarket(t, "api", board())
	var late atomic.Bool
	m.misbehave(func(w http.ResponseWriter, r *http.Request) bool {
		if number(r, "offset") > 400 {
			late.Store(true)
		}
		if r.URL.Path == "/list" && late.Load() {
			http.Error(w, "down", http.StatusBadGateway)
			return true
		} else if r.URL.Path == "/list" {
			_, _ = fmt.Fprintf(w, "<!doctype html><script>localStorage.token = '%s'</script>", session)
		}
		return false
	})
	if u.drain(1, u.profile(m.shop, "logged_in: a.account")).says("could not be compared"); u.report().Resumable {
		t.Error("the next run would publish the list unchecked")
	}
}

func TestALoginServesEveryModeAndNetcapture(t *testing.T) {
	t.Parallel()
	state := board()
	state.stock = state.stock[:40]
	u, m := newUser(t), newMarket(t, "http", state)
	u.write("cookies.txt", "# Netscape HTTP Cookie File\r\n#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\t"+session+"\r\n")
	for _, mode := range []string{"http", "browser"} {
		u.drain(0, m.list, "--auth", "cookies.txt", "--mode", mode).gives(m.stock)
	}
	u.env = []string{asProgram + "=netcapture"}
	if script := u.run(0, m.list, "--auth", "cookies.txt", "--curl", "--secrets").stdout.String(); !strings.Contains(script, "sid="+session) {
		t.Errorf("the command lacks the login:\n%s", script)
	}
	if text := u.run(0, m.list, "--auth", "cookies.txt", "--har", "-").stdout.String(); strings.Contains(text, session) || !strings.Contains(text, "account") {
		t.Errorf("the calls are not a member's, or hold the login")
	}
}

func TestAStepThatFailsNamesItselfAndLeavesAScreenshot(t *testing.T) {
	t.Parallel()
	u, m := newUser(t), newMarket(t, "http", board())
	u.profile(m.shop, "before:\n  - {fill: '#q', value: kettle}\n  - {select: '#sort', value: oldest}")
	u.drain(1, "shop.yaml").concludes("failed", "step").says("step 2 (select: #sort) failed: it has no such option, only , desc", "status shop --dump")
	if u.run(0, "status", "shop", "--dump", "seen"); !strings.HasPrefix(u.read("seen/screenshot.png"), "\x89PNG") {
		t.Error("there is no screenshot")
	}
}

func TestAFormThatPostsAndKeepsTheSearchInTheSession(t *testing.T) {
	t.Parallel()
	state := board()
	state.members = false
	u, m := newUser(t), newMarket(t, "http", state)
	var forgot atomic.Bool
	m.serve("/start", "text/html", `<form method="post" action="/find"><input id="q" name="q" value="old"></form>`)
	m.HandleFunc("/find", func(w http.ResponseWriter, r *http.Request) {
		word := r.PostFormValue("q")
		if cookie, err := r.Cookie("search"); word == "" && err == nil {
			word = cookie.Value
		}
		http.SetCookie(w, &http.Cookie{Name: "search", Value: word})
		n, next := max(number(r, "page"), 1), ""
		items, more := state.cut(state.find(r, map[string][]string{"q": {word}, "sort": {"desc"}}), (n-1)*state.size, state.size)
		if more {
			next = fmt.Sprintf(`<a href="/find?page=%d">Next</a>`, n+1)
		}
		write(w, "text/html", page(cardsOf(items)+next, ""))
	})
	u.write("shop.yaml", "url: "+m.url+"/start\nbefore:\n  - {fill: '#q', value: kettle}\n  - press: Enter")
	u.drain(0, "shop.yaml").says("mode=http").gives(kettles(m))
	m.misbehave(func(w http.ResponseWriter, r *http.Request) bool {
		if r.FormValue("page") == "4" && forgot.CompareAndSwap(false, true) {
			http.SetCookie(w, &http.Cookie{Name: "search", Value: "e"})
			r.URL.Path = "/forgetful"
			write(w, "text/html", page(cardsOf(m.stock[36:48])+`<a href="/find?page=5">Next</a>`, ""))
		}
		return r.URL.Path == "/forgetful"
	})
	u.drain(1, "shop.yaml").concludes("failed", "auth").says("as in the last run", "new session")
}

func TestStepsThatLogInServeTheDetailPagesToo(t *testing.T) {
	t.Parallel()
	state := board()
	state.stock = state.stock[:5]
	u, m := newUser(t), newMarket(t, "http", state)
	m.serve("/door", "text/html", `<form action="/enter" method="post"><input name="password" type="password"></form>`)
	m.HandleFunc("/enter", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: r.PostFormValue("password")})
		http.Redirect(w, r, "/list", http.StatusSeeOther)
	})
	m.HandleFunc("/product/{id}", func(w http.ResponseWriter, r *http.Request) {
		_, guest := r.Cookie("sid")
		write(w, "text/html", "<p>"+map[bool]string{true: "All about " + r.PathValue("id"), false: "Members only"}[guest == nil])
	})
	u.env = []string{"PASSWORD=" + session}
	u.write("shop.yaml", "url: "+m.url+"/door\nbefore: [{fill: input, value: '${PASSWORD}'}, {press: Enter}]\ndetail: {follow: url, fields: {about: p}}")
	u.drain(0, "shop.yaml").has("about", m.stock, about).keepsSecret(session)
}

func TestASearchWithinThePage(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), newShop(t)
	s.HandleFunc("/all", func(w http.ResponseWriter, _ *http.Request) { send(w, object{"items": products(0, stock)}) })
	s.serve("/list", "text/html", strings.Replace(page("", `const {items} = await get('/all'); show(items);
		q.oninput = () => setTimeout(() => { list.replaceChildren(); show(items.filter(p => p.title.includes(q.value))) }, 1200)`), "<nav>", `<input id="q"><nav>`, 1))
	u.drain(0, u.profile(s, "before: [{wait: .product}, {fill: '#q', value: Amber}, {wait: .product}]")).
		gives(slices.DeleteFunc(products(0, stock), func(p product) bool { return !strings.Contains(p.Title, "Amber") }))
}

func TestHeadersGoOnlyToTheSite(t *testing.T) {
	t.Parallel()
	const key = "sesame-opens"
	other := newShop(t)
	var leaked, visited atomic.Int32
	other.misbehave(func(w http.ResponseWriter, r *http.Request) bool {
		if visited.Add(1); r.Header.Get("X-Key") != "" {
			leaked.Add(1)
		}
		return true
	})
	s := scripted(t, `fetch('`+other.url+`/direct', {mode: 'no-cors'}); fetch('/away', {mode: 'no-cors'});`+byPageNumber)
	s.Handle("/away", http.RedirectHandler(other.url+"/redirected", http.StatusFound))
	s.misbehave(func(w http.ResponseWriter, r *http.Request) bool {
		cookie, _ := r.Cookie("plan")
		refused := r.URL.Path != "/robots.txt" && (r.Header.Get("X-Key") != key || cookie == nil)
		if refused {
			w.WriteHeader(http.StatusForbidden)
		}
		return refused
	})
	u := newUser(t)
	u.env = []string{"KEY=" + key}
	u.drain(0, u.profile(s, "headers: {x-key: '${KEY}', Cookie: plan=gold}")).completes("api").keepsSecret(key)
	u.drain(0, "shop.yaml", "--browser", "/no/chrome").completes("api")
	if leaked.Load() > 0 || visited.Load() < 2 {
		t.Errorf("the header was in %d of %d requests to another origin", leaked.Load(), visited.Load())
	}
}

// screen starts a screen for a visible Chrome, and returns the variables that lead to it.
func screen(t *testing.T) []string {
	if runtime.GOOS != "linux" {
		return nil
	}
	server := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp")
	said, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatalf("%v; scripts/need window installs it", err)
	}
	t.Cleanup(func() { _ = server.Process.Signal(os.Interrupt); _ = server.Wait() })
	display, err := bufio.NewReader(said).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	return []string{"DISPLAY=:" + strings.TrimSpace(display), "PAGEDRAIN_BROWSER="}
}

func TestAuthSavesALoginFromAVisibleChrome(t *testing.T) {
	t.Parallel()
	u, m := newUser(t), newMarket(t, "api", board())
	keyboard, keys := io.Pipe()
	u.env, u.stdin = screen(t), keyboard
	path := filepath.Join(u.folder, u.write("login.json", "old"))
	if err := os.Chmod(path, 0o644); err != nil {
		t.Fatal(err)
	}
	auth := u.start("auth", m.url+"/login", "login.json")
	eventually(t, "the user has logged in", func() bool { return len(m.asked("/logged-in")) > 0 })
	_, _ = io.WriteString(keys, "\n")
	_ = keys.Close()
	auth.ends(0)
	want := fmt.Sprintf(`["sid",%q,"127.0.0.1",true,"Lax",-1,%q,%[1]q]`, session, m.url)
	got := gjson.Get(u.read("login.json"), "[cookies.0.name,cookies.0.value,cookies.0.domain,cookies.0.httpOnly,cookies.0.sameSite,cookies.0.expires,origins.0.origin,origins.0.localStorage.0.value]")
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 || got.Raw != want {
		t.Errorf("the file has %s, with %v (%v)", got.Raw, info.Mode(), err)
	}
	u.env, u.stdin = nil, nil
	u.drain(0, u.profile(m.shop, "auth: login.json\nlogged_in: a.account")).gives(m.stock)
}
