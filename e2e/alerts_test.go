package e2e

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestRunSendsOneDigestAndWritesItsOutput(t *testing.T) {
	t.Parallel()
	u, hook := newUser(t), newWebhook(t, 1)
	s, edit := editable(t)
	p := products(0, 3)
	u.env = []string{"HOOK=" + hook.url}
	u.profile(s, typedFields+"output: out/shop.jsonl\nnotify:\n  - url: ${HOOK}\n    when: [broken, new, {field: price, drop: 5%}]")
	u.drain(0, "shop.yaml")
	edit("£"+p[0].Price, "£2.00", "£"+p[1].Price, "£40.00", cardsOf(p[2:3]), cardsOf([]product{{1, "Pan @everyone <!channel>", "9.99"}}))
	u.drain(0, "shop.yaml", "--dry-run")
	if heard := hook.all(); heard.Raw != "[]" || strings.Contains(u.read("out/shop.jsonl"), "Pan") {
		t.Errorf("a first load or a dry run was told of, or written: %s", heard)
	}
	u.drain(0, "shop.yaml").says("502").keepsSecret("w3bhook-secret")
	heard := hook.all()
	if got := heard.Get("#.[events,new.count,changed.records.#.[label,old,new]]").Raw; got != `[[["new","changed"],1,[["Amber kettle",3.11,2]]]]` {
		t.Errorf("heard %s", heard)
	}
	if text := heard.Get("0.text").Str; strings.Contains(text, "@everyone") || !strings.Contains(text, "Pan") || !strings.Contains(u.read("out/shop.jsonl"), "Pan") {
		t.Errorf("the text is %q, or the output is old", text)
	}
	s.misbehave(func(w http.ResponseWriter, _ *http.Request) bool { w.WriteHeader(http.StatusGone); return true })
	u.drain(1, "shop.yaml", "--mode", "http")
	if got := hook.all().Get("1.[events,verdict,cause]").Raw; got != `[["broken"],"failed","not_found"]` {
		t.Errorf("heard %s", got)
	}
}

func TestAnAlertOutlivesAKill(t *testing.T) {
	t.Parallel()
	u, hook := newUser(t), newWebhook(t, 1<<30)
	u.addSite("shop", "url: "+newShop(t).list+"\nnotify: [{url: '"+hook.url+"'}]")
	d := u.serve("--mode", "http")
	d.runs("shop")
	eventually(t, "a try has failed", func() bool {
		return u.query(fmt.Sprint(`SELECT count(*) FROM alerts WHERE tries > 0 AND next_at < `, time.Now().UnixMilli()+10_000)) == "1"
	})
	d.kill()
	hook.mu.Lock()
	hook.refusals = 0
	hook.mu.Unlock()
	u.serve()
	eventually(t, "the alert is sent", func() bool { return hook.all().Get("#.run").Raw == "[1]" })
}

func TestARunThatIsCappedWithNothingReadIsBrokenEverywhere(t *testing.T) {
	t.Parallel()
	s, u := serverRendered(t), newUser(t)
	u.addSite("shop", s.typedProfile())
	s.stallAt(t, 0)
	d := u.serve("--max-time", "200ms")
	d.has(d.runs("shop"), "[verdict,extracted]", `["capped",0]`)
	if d.metric(`pagedrain_last_run_ok{site="shop"}`) != 0 || !strings.Contains(d.ask(200, "GET /runs/1").text, `class="notice `) {
		t.Error("the metrics or the run's page have it as a success")
	}
	d.stop()
	d.says(`"level":"ERROR","msg":"run ended"`)
}

func TestNeitherNothingReadNorTheRestOfAFirstLoadIsGoodNews(t *testing.T) {
	t.Parallel()
	s, u, hook := serverRendered(t), newUser(t), newWebhook(t, 0)
	u.profile(s, "notify: [{url: '"+hook.url+"', when: [broken, new]}]")
	s.stallAt(t, 0)
	u.drain(0, "shop.yaml", "--max-time", "200ms").concludes("capped", "limit")
	s.misbehave(func(w http.ResponseWriter, r *http.Request) bool {
		if number(r, "page") == 3 {
			w.WriteHeader(http.StatusTeapot)
		}
		return number(r, "page") == 3
	})
	u.drain(3, "shop.yaml", "--mode", "http")
	s.misbehave(nil)
	if report := u.drain(0, "shop.yaml").report(); report.New != batchSize || hook.all().Get("#.events").Raw != `[["broken"],["broken"]]` {
		t.Errorf("%d records were new, and the webhook heard %s", report.New, hook.all())
	}
}

func TestADailyRunSendsYesterdaysAlertAndWarnsOfOneThatIsTooOld(t *testing.T) {
	t.Parallel()
	u, hook := newUser(t), newWebhook(t, 0)
	u.profile(serverRendered(t), "notify: [{url: '"+hook.url+"'}]")
	u.drain(0, "shop.yaml", "--mode", "http")
	id := fmt.Sprintf("%.12x", sha256.Sum256([]byte(hook.url)))
	for _, hours := range []time.Duration{25, 73} {
		u.query(fmt.Sprintf(`INSERT INTO alerts (site, webhook, alert, raised_at, next_at) VALUES ('shop', '%s', '{"run": %d}', %d, 0) RETURNING id`,
			id, hours, time.Now().Add(-hours*time.Hour).UnixMilli()))
	}
	u.drain(0, "shop.yaml", "--mode", "http").says("has waited for three days")
	if got := hook.all().Get("#.run").Raw; got != "[25]" {
		t.Errorf("the alerts that were sent had waited for %s hours", got)
	}
}

func TestARunWarnsOfAWatchedColumnThatIsNotThere(t *testing.T) {
	t.Parallel()
	u, hook := newUser(t), newWebhook(t, 0)
	u.profile(serverRendered(t), "notify: [{url: '"+hook.url+"', when: [{field: price}, {field: price_amount, drop: 5%}, {field: prize, below: 9}]}]")
	want := []string{"an alert watches the column prize, but no record has a value for it; check the name"}
	if got := u.drain(0, "shop.yaml", "--mode", "http").report().Warnings; !slices.Equal(got, want) {
		t.Errorf("the warnings are %q", got)
	}
}
