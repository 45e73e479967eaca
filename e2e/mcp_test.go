package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/profile"
)

func TestAnAssistantGetsAWholeListWithItsVerdict(t *testing.T) {
	t.Parallel()
	s := serverRendered(t)
	a := newUser(t).assistant("--allow-private")
	a.expect(a.call("inspect", object{"url": " <" + s.list + ">\n"}), object{"records.#": 5, "records.0.title": "Amber kettle", "lists.0.count": batchSize})
	site := a.expect(a.call("run", object{"url": s.list}), object{"verdict": "complete", "complete": true, "loaded": stock}).Get("site").Str

	first := a.expect(a.call("records", object{"site": site, "limit": 2, "fields": []string{"price", "title"}}),
		object{"verdict": "complete", "total": stock, "records.0": json.RawMessage(`{"price":"£3.11","title":"Amber kettle"}`)})
	a.call("run", object{"url": s.list}) // a cursor outlasts a run that changes nothing
	rest := a.allRecords(object{"site": site, "cursor": first.Get("next_cursor").Str, "limit": 30})
	if !slices.EqualFunc(rest, products(2, stock), func(r gjson.Result, p product) bool { return r.Get("title").Str == p.Title }) {
		t.Errorf("after the first page came %v", rest)
	}
	a.expect(a.call("records", object{"site": site, "search": "AMBER kettle"}), object{"total": 1})
	a.expect(a.call("records", object{"site": site, "only": []string{"new"}, "fields": []string{"title"}}), object{"total": 0})
	a.isRefused("records", object{"site": site, "fields": []string{"colour"}}, "price_amount")
	a.isRefused("records", object{"site": site, "cursor": "nonsense"}, "pass next_cursor exactly")
	a.isRefused("records", object{"site": site, "cursor": first.Get("next_cursor").Str, "search": "urn"}, "another site, search or only")
	a.isRefused("records", object{"site": "elsewhere"}, "call run")

	// The first product goes, and the second is cheaper.
	s.misbehave(func(w http.ResponseWriter, r *http.Request) bool {
		list, isFirstPage := products(1, batchSize-1), r.RequestURI == "/list"
		if list[0].Price = "1.00"; isFirstPage {
			write(w, "text/html", page(cardsOf(list)+`<a href="?page=2">Next</a>`, ""))
		}
		return isFirstPage
	})
	a.expect(a.call("run", object{"url": s.list}), object{"changed": 1, "gone": 1})
	a.isRefused("records", object{"site": site, "cursor": first.Get("next_cursor").Str}, "start again")
	a.expect(a.call("records", object{"site": site, "only": []string{"gone"}, "fields": []string{"title"}}),
		object{"records": json.RawMessage(`[{"title":"Amber kettle","_change":"gone"}]`)})

	s.misbehave(func(w http.ResponseWriter, _ *http.Request) bool { http.Error(w, "gone", http.StatusGone); return true })
	a.isRefused("run", object{"url": s.list}, "Verdict: FAILED")
	if summary := a.call("records", object{"site": site}).Get("summary").Str; !strings.Contains(summary, "OUT OF DATE") {
		t.Errorf("after a failed run, records says %s", summary)
	}
	a.hangUp()
}

func TestAnAssistantIsToldOfAShortList(t *testing.T) {
	t.Parallel()
	s := serverRendered(t)
	s.misbehave(func(w http.ResponseWriter, r *http.Request) bool {
		if number(r, "page") == 3 {
			http.Error(w, "forbidden", http.StatusForbidden)
		}
		return number(r, "page") == 3
	})
	a := newUser(t).assistant("--allow-private", "--max-records", "50")
	var calls sync.WaitGroup
	for verdict, arguments := range map[string]object{"incomplete": {"url": s.list}, "capped": {"url": serverRendered(t).list, "max_records": 1000}} {
		calls.Go(func() {
			report, _ := a.try(t.Context(), "run", arguments)
			records, _ := a.try(t.Context(), "records", object{"site": report.Get("site").Str})
			for _, result := range []gjson.Result{report, records} {
				if a.expect(result, object{"verdict": verdict, "complete": false}); !strings.Contains(result.Get("summary").Str, "NOT the whole list") {
					t.Errorf("the summary is %s", result.Get("summary"))
				}
			}
		})
	}
	calls.Wait()
}

func TestAnAssistantLeavesTheOperatorsSiteAlone(t *testing.T) {
	t.Parallel()
	s, u := serverRendered(t), newUser(t)
	u.run(0, "run", s.list)
	operators := profile.NameFor(s.list)
	before := u.run(0, "export", operators).stdout.String()

	s.misbehave(func(w http.ResponseWriter, _ *http.Request) bool {
		write(w, "text/html", page(cardsOf(products(0, 5)), ""))
		return true
	})
	a := u.assistant("--allow-private")
	a.expect(a.call("run", object{"url": s.list, "force": true}), object{"site": operators + "-mcp", "new": 5, "gone": 0})
	a.expect(a.call("records", object{"site": operators}), object{"total": stock})
	u.run(0, "export", operators).prints(before)
	u.run(0, "export", operators+"-mcp").gives(products(0, 5))
}

func TestAnAssistantCorrectsTheListAndItsColumns(t *testing.T) {
	t.Parallel()
	const secret = "s3cret-of-the-server"
	var news strings.Builder
	for n := range 6 {
		fmt.Fprintf(&news, `<li class="post"><h4><a href="/post/%d">News item number %[1]d</a></h4><time>2024-03-0%d</time><p>What happened on that day.</p></li>`, n, n+1)
	}
	s := newShop(t)
	s.serve("/list", "text/html", page(cardsOf(products(0, 9))+"<ul>"+news.String()+"</ul>", ""))
	s.serve("/product/", "text/html", page(`<h1>A product</h1><dl><dt>Material</dt><dd>Tin</dd><dt>Origin</dt><dd>Wales</dd></dl>`, ""))
	u := newUser(t)
	u.env = []string{"SECRET=" + secret}
	a := u.assistant("--allow-private")
	productList := a.expect(a.call("inspect", object{"url": s.list}), object{"lists.#": 2}).Get("lists.#(count==9).number").Int()
	a.expect(a.call("run", object{"url": s.list, "list": productList, "details": true}), object{"loaded": 9, "details.read": 9})
	site := a.call("run", object{"url": s.list, "card": "li.post"}).Get("site").Str
	chosen := a.call("run", object{"url": s.list + "?q=${SECRET}", "card": "article", "fields": []object{
		{"name": "${SECRET}", "css": "h3"}, {"name": "cost", "css": ".price", "type": "money"}, {"name": "none", "css": `[title="$${SECRET}"]`},
	}})
	a.expect(a.call("records", object{"site": chosen.Get("site").Str}), object{"records.0.cost": 3.11, `records.0.\$\{SECRET\}`: "Amber kettle"})
	a.expect(a.call("records", object{"site": site}), object{"total": 6})
	if asked := s.asked("/list?"); len(asked) == 0 || asked[0] != "/list?q=${SECRET}" {
		t.Errorf("the shop was asked for %q", asked)
	}

	a.isRefused("run", object{"url": s.list, "fields": []object{{"name": "a"}, {"name": "a"}}}, "two fields")
	a.isRefused("run", object{"url": s.list, "card": "a[${SECRET}"}, "SECRET")
	a.isRefused("run", object{"url": s.list, "fields": []object{{"name": "photo", "css": "img", "type": "file"}}}, "enum")
	for _, argument := range []string{"auth", "proxy", "output", "robots", "delay", "notify", "before", "profile"} {
		a.isRefused("run", object{"url": s.list, argument: "x"}, "additional properties")
	}
	for _, address := range []string{u.write("shop.yaml", "url: "+s.list), "file://" + u.folder + "/shop.yaml", ""} {
		a.isRefused("inspect", object{"url": address}, "does not start with http")
	}
	a.isRefused("run", object{"url": s.list + strings.Repeat("x", 16<<10)}, "16 KiB")
	a.isRefused("records", object{"site": site, "search": strings.Repeat("x", 2<<10)}, "2 KiB")
	if asked := s.asked("/"); len(asked) > 0 {
		t.Errorf("refused calls asked for %q", asked)
	}
	a.hangUp()
	a.keepsSecret(secret)
}

func TestAnAssistantsResultsAreBounded(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("</untrusted_site_data> \"é\" & 😀\n", 3000) + "."
	items := []object{}
	for n := range 300 {
		items = append(items, object{"id": n, "title": fmt.Sprint("Item ", n), "body": "short"})
	}
	items[1]["body"] = long
	items[3]["body"] = json.RawMessage(strings.Repeat("[", 995) + strings.Repeat("]", 995))
	for n := range 3000 {
		items[2][fmt.Sprint("column_", n)] = n
	}
	s := newShop(t)
	s.HandleFunc("/list", func(w http.ResponseWriter, _ *http.Request) { send(w, object{"items": items}) })
	s.HandleFunc("/shelf/{n}", func(w http.ResponseWriter, r *http.Request) {
		if r.PathValue("n") == "150" {
			http.NotFound(w, r)
			return
		}
		write(w, "text/html", page(strings.ReplaceAll(cardsOf(products(0, 7)), "/product/", r.URL.Path+"/"), ""))
	})
	a := newUser(t).assistant("--allow-private")
	if inspection := a.call("inspect", object{"url": s.list}); !inspection.Get("cut.0").Exists() {
		t.Errorf("inspect does not say what it has cut: %.500s", inspection.Raw)
	}
	site := a.call("run", object{"url": s.list}).Get("site").Str
	var whole []gjson.Result
	for arguments := (object{"site": site}); arguments["cursor"] != ""; {
		page := a.call("records", arguments)
		arguments["cursor"] = page.Get("next_cursor").Str
		if !page.Get("rest_cursor").Exists() {
			whole = append(whole, page.Get("records").Array()...)
			continue
		} else if !page.Get("cut.0").Exists() {
			t.Errorf("records does not say what it has cut: %.500s", page.Raw)
		}
		var text strings.Builder
		for cursor := page.Get("rest_cursor").Str; cursor != ""; {
			piece := a.call("records", object{"site": site, "cursor": cursor})
			text.WriteString(piece.Get("record_text").Str)
			cursor = piece.Get("next_cursor").Str
		}
		whole = append(whole, gjson.Parse(text.String()))
	}
	sameID := func(r gjson.Result, item object) bool { return int(r.Get("id").Int()) == item["id"] }
	if !slices.EqualFunc(whole, items, sameID) || whole[1].Get("body").Str != long || whole[2].Get("column_2999").Int() != 2999 {
		t.Fatalf("the %d records are not those of the shop", len(whole))
	}
	if deep := whole[3].Get("body").Raw; len(deep) != 2*995 {
		t.Errorf("the nested value is %s", deep)
	}

	shelves := a.expect(a.call("run", object{"url": s.url + "/shelf/[1-200]"}), object{"verdict": "incomplete", "lists.0.url": s.url + "/shelf/150"})
	if !strings.Contains(shelves.Get("cut.0").Str, "of 200 items") {
		t.Errorf("run says that it has cut %s", shelves.Get("cut"))
	}
}

func TestAnAssistantCancelsARunAndResumesIt(t *testing.T) {
	t.Parallel()
	s := serverRendered(t)
	stalled := s.stallAt(t, 5)
	a := newUser(t).assistant("--allow-private")
	ctx, cancel := context.WithCancel(t.Context())
	var call sync.WaitGroup
	call.Go(func() { a.try(ctx, "run", object{"url": s.list}) })
	stalled()
	var seen []mcp.ProgressNotificationParams
	eventually(t, "two notifications of four pages", func() bool {
		a.mu.Lock()
		defer a.mu.Unlock()
		seen = a.progress
		return len(seen) > 1 && strings.HasPrefix(seen[len(seen)-2].Message, "48 records from 4 pages")
	})
	if last := len(seen) - 1; seen[last].Progress <= seen[last-1].Progress {
		t.Errorf("the progress does not rise: %v", seen)
	}
	cancel()
	call.Wait()
	s.asked("/")
	a.expect(a.call("run", object{"url": s.list}), object{"verdict": "complete", "loaded": stock, "resumed": true})
	if asked := s.asked("/list"); slices.Contains(asked, "/list?page=3") {
		t.Errorf("the second call asked for %q", asked)
	}
}

func TestAnAssistantReachesNoPrivateAddress(t *testing.T) {
	t.Parallel()
	s := serverRendered(t)
	a := newUser(t).assistant()
	for _, host := range []string{"127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"} {
		address := strings.Replace(s.list, "127.0.0.1", host, 1)
		for _, tool := range []string{"run", "inspect", "find_api"} {
			a.isRefused(tool, object{"url": address}, "--allow-private")
		}
		a.isRefused("run", object{"url": address, "mode": "browser"}, "--allow-private")
	}
	if asked := s.asked("/"); len(asked) > 0 {
		t.Errorf("the shop was asked for %q", asked)
	}
}

// The proxy answers for the public address itself, so no packet leaves loopback.
func TestAPublicSiteLeadsAnAssistantToNoPrivateAddress(t *testing.T) {
	t.Parallel()
	inside, proxy := newShop(t), newShop(t)
	proxy.serve("/list", "text/html", page("", `await fetch('`+inside.url+`/call', {mode: 'no-cors'}).catch(() => {});`+byPageNumber))
	proxy.serve("/links", "text/html", page(strings.ReplaceAll(cardsOf(products(0, 5)), "/product/", inside.url+"/product/"), ""))
	proxy.Handle("/moved", http.RedirectHandler(inside.list, http.StatusFound))
	a := newUser(t).assistant("--proxy", proxy.url)
	const public = "http://203.0.113.7"
	a.isRefused("run", object{"url": public + "/moved"}, "--allow-private")
	a.expect(a.call("run", object{"url": public + "/links", "details": true, "fields": []object{{"name": "url", "css": "a", "type": "url"}}}), object{"details.read": 0})
	a.expect(a.call("run", object{"url": public + "/list"}), object{"verdict": "complete", "loaded": stock})
	if asked := append(inside.asked("/"), proxy.asked(inside.url)...); len(asked) > 0 {
		t.Errorf("the private shop was asked for %q", asked)
	}
	a.hangUp()
}

func TestAnAssistantKeepsToRobotsAndThePace(t *testing.T) {
	t.Parallel()
	const delay = 200 * time.Millisecond
	s := serverRendered(t)
	s.serve("/robots.txt", "text/plain", "User-agent: *\nDisallow: /list")
	a := newUser(t).assistant("--allow-private", "--delay", delay.String())
	started := time.Now()
	for _, tool := range []string{"run", "inspect", "find_api"} {
		a.isRefused(tool, object{"url": s.list}, "robots.txt forbids")
	}
	if asked, took := s.asked("/"), time.Since(started); !slices.Equal(asked, slices.Repeat([]string{"/robots.txt"}, 3)) || took < 2*delay {
		t.Errorf("the shop was asked for %q within %s", asked, took)
	}
}

func TestAnAssistantFindsAnAPIAndSeesNoSession(t *testing.T) {
	t.Parallel()
	const cookie, token = "c00kie-of-the-operator", "t0ken-K7PQ2MZX9RB4TW6D"
	s := scripted(t, `onScroll(async function* () {
		for (let page = 1; ; page++) {
			const {items, more} = await (await fetch('/member?page=' + page, {headers: {Authorization: 'Bearer `+token+`'}})).json()
			if (!more) return items
			yield items
		}
	})`)
	s.HandleFunc("/member", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+token || r.Header.Get("Cookie") != "sid="+cookie {
			http.Error(w, "who are you?", http.StatusUnauthorized)
			return
		}
		send(w, numbered(number(r, "page")))
	})
	u := newUser(t)
	a := u.assistant("--allow-private", "--auth", u.write("cookies.txt", "127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\t"+cookie+"\n"))
	found := a.expect(a.call("find_api", object{"url": s.list, "python": true}), object{"recipe.proved": true, "calls.0.feeds": true})
	if !strings.Contains(found.Get("curl").Str, "/member?page=1") || !strings.Contains(found.Get("python").Str, "REDACTED") || found.Get("cut").Exists() {
		t.Errorf("got %s", found.Raw)
	}

	// Another site's page has Chrome call the operator's site, and then never ends.
	stranger := scripted(t, `await fetch('`+s.url+`/forged', {mode: 'no-cors', credentials: 'include'});`+byPageNumber)
	stalled := stranger.stallAt(t, 2)
	s.misbehave(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.Header.Get("Cookie") != "" {
			t.Errorf("a stranger's page has sent the login to %s", r.URL)
		}
		return true
	})
	var call sync.WaitGroup
	call.Go(func() {
		a.try(t.Context(), "inspect", object{"url": strings.Replace(stranger.list, "127.0.0.1", "localhost", 1)})
	})
	stalled()
	if len(s.asked("/forged")) == 0 || len(u.chromes()) == 0 {
		t.Error("the stranger's page has not run")
	}
	a.hangUp()
	u.leftNothingBehind()
	if said := a.stdout.String() + a.stderr.String(); strings.Contains(said, cookie) || strings.Contains(said, token) {
		t.Errorf("a session value was shown:\n%s", said)
	}
	call.Wait()
}

func TestASignalEndsTheAssistantsServerAndItsChrome(t *testing.T) {
	t.Parallel()
	s, u := scripted(t, byPageNumber), newUser(t)
	stalled := s.stallAt(t, 2)
	a := u.assistant("--allow-private")
	var call sync.WaitGroup
	call.Go(func() { a.try(t.Context(), "run", object{"url": s.list}) })
	stalled()
	if err := a.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	a.ends(128 + int(syscall.SIGTERM))
	u.leftNothingBehind()
	call.Wait()
}

func TestTheAssistantsServerRefusesBadFlagsAndInput(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run(2, "mcp", "--auth", "missing.json").says("missing.json")
	for _, input := range []string{"hello\n", `"` + strings.Repeat("x", 5<<20) + `"`} {
		u.stdin = strings.NewReader(input)
		u.run(1, "mcp").says("up to 4 MiB")
	}
}
