package e2e

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pagedrain/pagedrain/internal/store/database"
)

func (s *shop) typedProfile(more ...string) string {
	return "url: " + s.list + "\n" + typedFields + strings.Join(more, "\n")
}

func TestARunIsRequestedReadAndCancelled(t *testing.T) {
	t.Parallel()
	s, u := serverRendered(t), newUser(t)
	u.addSite("shop", s.typedProfile("name: my shop/ü", "output: out/shop-{run}.csv"))
	const site = "my%20shop%2F%C3%BC"
	d := u.serve()
	run := d.runs(site)
	d.has(run, "[verdict,loaded,lists.0.records]", `["complete",67,67]`)
	if file := d.api("/sites/" + site + "/export?format=parquet").text; !strings.HasPrefix(file, "PAR1") || !strings.HasSuffix(file, "PAR1") {
		t.Errorf("the Parquet export is %.100q", file)
	}
	if csv := d.api("/sites/" + site + "/export?format=csv"); csv.text != u.read("out/shop-1.csv") || strings.Count(csv.text, "\n") != stock+1 {
		t.Errorf("the export and the output differ, or are short:\n%s", csv.text)
	}

	await := s.stallAt(t, 3)
	id := d.request(site)
	await()
	d.until("/runs/"+id, "[state,pages,progress.records]", `["running",2,24]`)
	if again := d.request(site); again != id {
		t.Errorf("run %s was started beside run %s", again, id)
	}
	d.has(d.ask(200, "DELETE /api/v1/runs/"+id), "[state,verdict,cause,loaded]", `["done","failed","cancelled",0]`)
	d.ask(409, "DELETE /api/v1/runs/"+id)
	d.has(d.runs(site), "[verdict,resumed]", `["complete"]`)
	d.has(d.api("/sites/"+site+"/runs"), "#.id", "[3,2,1]")
	d.has(d.api("/sites"), "0.[records,verdict]", `[67,"complete"]`)
	for series, want := range map[string]float64{
		`pagedrain_runs_total{site="my shop/ü",verdict="complete"}`: 2, `pagedrain_runs_total{site="my shop/ü",verdict="failed"}`: 1,
		`pagedrain_last_run_loaded{site="my shop/ü"}`: stock, `pagedrain_requests_total{site="my shop/ü",status="200"}`: 14, `pagedrain_open_browsers`: 0,
	} {
		if got := d.metric(series); got != want {
			t.Errorf("%s is %v, want %v", series, got, want)
		}
	}
	for request, status := range map[string]int{
		"GET /api/v1/runs/99": 404, "GET /api/v1/runs/x": 404, "POST /api/v1/sites/other/runs": 404, "GET /api/v2": 404, "PUT /api/v1/sites": 405,
		"GET /api/v1/sites/" + site + "/export?format=pdf": 400, "GET /api/v1/sites/" + site + "/records?limit=0": 400, "GET /api/v1/openapi.json": 200,
	} {
		d.ask(status, request)
	}
	d.stop()
	d.says(`"msg":"run ended","site":"my shop/ü","run":3`)
}

func TestPagesOfRecordsHoldStillWhileTheSiteChanges(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s, edit := editable(t)
	u.addSite("shop", s.typedProfile())
	d := u.serve()
	d.runs("shop")
	for _, query := range []string{"limit=10", "limit=30&only=changed"} {
		edit("£", "£1")
		d.runs("shop")
		var keys []string
		for next := "/api/v1/sites/shop/records?" + query; next != ""; {
			page := d.ask(200, "GET "+next)
			for _, key := range page.Get("#._key").Array() {
				keys = append(keys, key.Str)
			}
			next, _, _ = strings.Cut(strings.TrimPrefix(page.header.Get("Link"), "<"), ">")
			edit()
			d.runs("shop")
		}
		if count := len(keys); count != stock || !slices.IsSorted(keys) || len(slices.Compact(keys)) != stock {
			t.Errorf("%s gave %d records", query, count)
		}
	}
	if link := d.api("/sites/shop/runs?limit=2").header.Get("Link"); link != `</api/v1/sites/shop/runs?before=12&limit=2>; rel="next"` {
		t.Errorf("the next runs are at %s", link)
	}
}

func TestTheDaemonResumesAfterATermOrAKill(t *testing.T) {
	t.Parallel()
	s, u := serverRendered(t), newUser(t)
	u.addSite("shop", s.typedProfile())
	await, d := s.stallAt(t, 3), u.serve()
	id := d.request("shop")
	await()
	await = s.stallAt(t, 5)
	d.stop()
	d = u.serve()
	await()
	d.until("/runs/"+id, "pages", "4")
	s.asked("")
	d.kill()
	d = u.serve()
	d.has(d.done(id), "[verdict,resumed,loaded]", `["complete",true,67]`)
	if asked := s.asked("/list"); fmt.Sprint(asked) != "[/list?page=5 /list?page=6]" {
		t.Errorf("asked for %s", asked)
	}
	d.has(d.api("/sites/shop/runs"), "#", "1")
}

func (u *user) query(statement string) (value string) {
	u.Helper()
	db, err := database.Open(u.Context(), cmp.Or(u.db, filepath.Join(u.folder, "pagedrain.db")))
	if err == nil {
		defer func() { _ = db.Close() }()
		err = db.QueryRow(statement).Scan(&value)
	}
	if err != nil {
		u.Fatal(err)
	}
	return value
}

// zoneAtMidday returns a time zone in which it is now about noon, so that no schedule for the night or morning falls due in a test.
func zoneAtMidday() string {
	return fmt.Sprintf("Etc/GMT%+d", time.Now().UTC().Hour()-12) // the sign of these zones is inverted
}

func TestRunsThatWereMissedAreMadeUpOnce(t *testing.T) {
	t.Parallel()
	s, u, hook := serverRendered(t), newUser(t), newWebhook(t, 0)
	u.addSite("yearly", s.typedProfile("schedule: '@yearly'", "timezone: Asia/Tokyo", "notify: [{url: '"+hook.url+"'}]"))
	u.addSite("often", s.typedProfile("schedule: '@every 1s'"))
	d := u.serve()
	d.until("/sites/often/runs", `#(id==2).verdict`, "complete")
	d.has(d.api("/sites/yearly/runs"), "#", "0")
	d.stop()
	u.query(`UPDATE schedules SET due_at = 1577804400000 WHERE site = 'yearly' RETURNING site`)
	for start := range 2 {
		d = u.serve()
		d.has(d.until("/sites/yearly/runs", "0.verdict", "complete"), "#.due", `["2019-12-31T15:00:00Z"]`)
		eventually(t, "the next run is in the future", func() bool { return d.api("/sites/yearly").Get("next_run").Time().After(time.Now()) })
		if start == 0 { // an alert whose answer a stop cuts off is rightly sent again
			eventually(t, "the alert is sent", func() bool { return strings.Contains(d.stderr.String(), `"alert sent"`) })
		}
		d.stop()
	}
	if heard := hook.all(); heard.Get("#.events").Raw != `[["missed"]]` || !strings.Contains(heard.Get("0.text").Str, "2020-01-01 00:00 +09:00") {
		t.Errorf("the webhook heard %s", heard)
	}
}

func TestProfilesAreSwappedAsKubernetesDoesIt(t *testing.T) {
	t.Parallel()
	s, u := serverRendered(t), newUser(t)
	folder, version := filepath.Join(u.folder, "profiles"), 0
	swap := func(files map[string]string) {
		version++
		data := fmt.Sprint("..", version)
		_ = os.MkdirAll(filepath.Join(folder, data), 0o700)
		for name, text := range files {
			u.write(filepath.Join("profiles", data, name), text)
			_ = os.Symlink(filepath.Join("..data", name), filepath.Join(folder, name))
		}
		_ = os.Symlink(data, filepath.Join(folder, "..new"))
		if err := os.Rename(filepath.Join(folder, "..new"), filepath.Join(folder, "..data")); err != nil {
			t.Fatal(err)
		}
	}
	swap(map[string]string{"a.yaml": s.typedProfile(), "b.yaml": "urll: x"})
	d := u.serve()
	d.has(d.api("/sites"), "#.[site,runnable]", `[["a",true],["b",false]]`)
	d.ask(409, "POST /api/v1/sites/b/runs")

	swap(map[string]string{"a.yaml": s.typedProfile("delay: 2"), "b.yaml": s.typedProfile()})
	d.until("/sites", `#(problem%"a.yaml:*no length of time*").site`, "a")
	d.until("/sites/b", "[runnable,problem]", "[true]")
	d.has(d.runs("a"), "loaded", "67")
	d.has(d.runs("b"), "loaded", "67")
}

func TestSitesTakeTurnsAtOneChrome(t *testing.T) {
	t.Parallel()
	s, u := scripted(t, "document.cookie ||= 'site=' + location.search.slice(1); onScroll(signed)"), newUser(t)
	var mu sync.Mutex
	var visitors []string
	s.misbehave(func(_ http.ResponseWriter, r *http.Request) bool {
		if mu.Lock(); r.URL.Path == "/signed" && r.Header.Get("Cookie") != "" {
			visitors = append(visitors, r.Header.Get("Cookie"))
		}
		mu.Unlock()
		return false
	})
	u.addSite("a", "url: "+s.list+"?a")
	u.addSite("b", "url: "+s.list+"?b")
	d := u.serve("--max-browsers", "1", "--mode", "browser")
	for _, id := range []string{d.request("a"), d.request("b")} {
		d.has(d.done(id), "[verdict,mode,loaded]", `["complete","browser",67]`)
	}
	// Each has a tab to discover and one to read.
	if turns := slices.Compact(visitors); len(turns) > 4 || !slices.Contains(turns, "site=a") || !slices.Contains(turns, "site=b") || d.metric("pagedrain_open_browsers") != 1 {
		t.Errorf("the sites took these turns: %s", turns)
	}
	d.stop()
	u.leftNothingBehind()
}

func TestKeepSparesWhatIsPublished(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s, edit := editable(t)
	u.addSite("shop", s.typedProfile())
	d := u.serve()
	d.runs("shop")
	s.misbehave(func(w http.ResponseWriter, r *http.Request) bool {
		if number(r, "page") == 3 {
			w.WriteHeader(http.StatusTeapot)
		}
		return number(r, "page") == 3
	})
	edit("£", "call us, not ", ".", " or ", "price", "cost")
	d.has(d.runs("shop"), "verdict", "withheld")
	d.api("/runs/2/files/calls.json")
	d.stop()
	d = u.serve("--keep", "0s")
	eventually(t, "only the published run has batches", func() bool {
		return u.query(`SELECT max(run) || ' ' || (SELECT count(*) FROM evidence) FROM steps`) == "1 0"
	})
	d.has(d.api("/sites/shop/runs"), "#", "2")
	if rejects := d.api("/sites/shop/export?view=rejects&format=json"); rejects.Get("#").Int() != stock-batchSize {
		t.Errorf("the latest rejects are gone: %.200s", rejects.text)
	}
	u.run(0, "reprocess", "profiles/shop.yaml").says("records=67")
}

func TestARunThatCannotStartOrWriteSaysSo(t *testing.T) {
	t.Parallel()
	s, u, hook := serverRendered(t), newUser(t), newWebhook(t, 0)
	notify := "notify: [{url: '" + hook.url + "'}]"
	u.write("cookies.txt", "# Netscape HTTP Cookie File\n127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\tx\n")
	u.addSite("a", s.typedProfile("auth: ../cookies.txt", notify))
	u.addSite("b", s.typedProfile("output: profiles/b.yaml/shop.csv", notify))
	d := u.serve()
	_ = os.Remove(filepath.Join(u.folder, "cookies.txt"))
	d.has(d.runs("a"), `[verdict,cause]`, `["failed","machine"]`)
	d.has(d.runs("b"), "verdict", "complete")
	d.has(d.api("/sites"), `#(output_problem%"*not a directory*").site`, "b")
	eventually(t, "two alerts", func() bool { return hook.all().Get("#.events").Raw == `[["broken"],["broken"]]` })
}
