package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/PuerkitoBio/goquery"
)

func (s *teaShop) profile(more ...string) string {
	return "# My teas\nurl: " + s.URL + "\nmode: http\ncard: .tea\nkey: link\n" + teaFields + strings.Join(more, "\n") + "\n"
}

// shows checks the text of a part of a page, whatever its spacing.
func (d *daemon) shows(path, selector string, phrases ...string) *goquery.Document {
	d.Helper()
	page, _ := goquery.NewDocumentFromReader(strings.NewReader(d.ask(200, "GET "+path).text))
	text := strings.Join(strings.Fields(page.Find(selector).Text()), " ")
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			d.Errorf("%s of %s lacks %q: %s", selector, path, phrase, text)
		}
	}
	return page
}

func accepting(run string) string { return "POST /api/v1/runs/" + run + "/accept" }

func TestAWithheldRunIsLookedAtAndAccepted(t *testing.T) {
	t.Parallel()
	s, u, hook := newTeaShop(t), newUser(t), newWebhook(t, 0)
	u.addSite("teas", s.profile("output: teas.csv", "notify: [{url: '"+hook.url+"', when: [new]}]"))
	d := u.serve()
	d.has(d.runs("teas"), "[id,loaded]", "[1,14]")
	d.ask(409, accepting("1"))
	d.ask(404, accepting("99"))

	s.newest.Store(15)
	s.oldest.Store(12)
	d.has(d.runs("teas"), "[verdict,cause]", `["withheld","drop"]`)
	d.pageAt("/runs/2").namesNoFlag("#verdict")
	s.hold.Lock()
	d.ask(200, "DELETE /api/v1/runs/"+d.request("teas")) // a cancelled run does not stand in the way
	s.hold.Unlock()
	d.shows("/sites/teas", "#withheld", "Run 2 has changed none")
	state := func() string { return d.api("/sites/teas/export?format=json").text + d.api("/sites/teas/runs").text }
	before := state()
	d.shows("/runs/2/withheld", "#decision", "11 records will be marked as gone", "1 record will be added")
	d.shows("/runs/2/withheld", "#read", "Green tea 15")
	d.shows("/runs/2/withheld", "#gone-rows", "8 of 11", "Green tea 11")
	if after := state(); after != before {
		t.Errorf("looking has changed %s to %s", before, after)
	}

	var presses sync.WaitGroup
	for range 3 {
		presses.Go(func() {
			d.has(d.ask(200, accepting("2")), "[verdict,reprocessed,loaded,new,changed,gone]", `["complete",true,4,1,0,11]`)
		})
	}
	presses.Wait()
	d.has(d.api("/sites/teas"), "records", "4")
	d.shows("/sites/teas", "h1", "complete")
	if output := u.read("teas.csv"); strings.Count(output, "Green tea") != 4 {
		t.Errorf("the output is %s", output)
	}
	for _, verdict := range []string{"complete", "withheld"} {
		if count := d.metric(`pagedrain_runs_total{site="teas",verdict="` + verdict + `"}`); count != 1 {
			t.Errorf("%v runs are counted as %s", count, verdict)
		}
	}
	d.ask(303, "GET /runs/2/withheld")
	d.has(d.runs("teas"), "[verdict,new,gone]", `["complete",0,0]`)
	eventually(t, "the alert is sent", func() bool { return hook.all().Get("#").Int() > 0 })
	if heard := hook.all().Get("#.[run,new.count]").Raw; heard != "[[2,1]]" {
		t.Errorf("the webhook heard of %s", heard)
	}
}

func TestOnlyTheLatestRunIsAccepted(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s, edit := editable(t)
	u.addSite("shop", s.typedProfile("mode: http"))
	d := u.serve()
	d.runs("shop")
	edit("£", "call us, not ", ".", " or ", "price", "cost")
	d.has(d.runs("shop"), "[verdict,cause]", `["withheld","rejects"]`)
	d.pageAt("/runs/2").namesNoFlag("#verdict")
	d.shows("/runs/2/withheld", "#rejects", "8 of 67", "price")
	refuses := func(run, why string) {
		t.Helper()
		if detail := d.ask(409, accepting(run)).Get("detail").Str; !strings.Contains(detail, why) {
			t.Errorf("run %s is refused with %q, want %q", run, detail, why)
		}
	}

	await := s.stallAt(t, 3)
	open := d.request("shop")
	await()
	refuses("2", "newer run")
	refuses(open, "has not ended")
	d.ask(200, "DELETE /api/v1/runs/"+open)
	d.shows("/runs/2/withheld", "#decision", "Accept and publish")

	s.misbehave(func(w http.ResponseWriter, r *http.Request) bool { http.NotFound(w, r); return true })
	d.has(d.runs("shop"), "verdict", "failed") // it leaves no batches, so reprocess would take run 2
	refuses("2", "newer run")
	d.shows("/runs/2/withheld", "#decision", "cannot be accepted", "newer run")

	s.misbehave(func(http.ResponseWriter, *http.Request) bool { return false })
	d.has(d.runs("shop"), "[id,verdict]", `[5,"withheld"]`)
	d.stop()
	d = u.serve("--keep", "0s")
	eventually(t, "only the published run has batches", func() bool { return u.query(`SELECT max(run) FROM steps`) == "1" })
	refuses("5", "no longer kept")
	d.has(d.api("/sites/shop/runs"), "#.[verdict,reprocessed]", `[["withheld"],["failed"],["failed"],["withheld"],["complete"]]`)
}

func TestAcceptingGoesByTheProfileAsItIsNow(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s, edit := editable(t)
	profile := "url: " + s.list + "\ncard: .product\nkey: title\ngate: {max_emptied: 0.5}\nfields:\n  title: h3 a\n  price: {css: .price, type: money}\n"
	u.addSite("shop", profile)
	d := u.serve()
	d.runs("shop")
	edit("price", "cost")
	d.has(d.runs("shop"), "[verdict,cause]", `["withheld","emptied"]`)
	d.pageAt("/runs/2").namesNoFlag("#verdict")
	page := d.shows("/runs/2/withheld", "#decision", "The column price will be emptied: 0 of 67", "67 records will get other values")
	seen := page.Find("[name=profile]").AttrOr("value", "")

	u.addSite("shop", strings.Replace(profile, ".price", ".cost", 1)+"schedule: '@yearly'")
	d.until("/sites/shop", "schedule", "@yearly")
	if to := d.ask(303, "POST /runs/2/accept?profile="+seen).header.Get("Location"); to != "/runs/2/withheld?changed" {
		t.Errorf("a press on the outdated page leads to %s", to)
	}
	d.shows("/runs/2/withheld?changed", "main", "Nothing was accepted", "No record will be added, changed or marked as gone")
	d.has(d.ask(200, accepting("2")), "[verdict,loaded,changed]", fmt.Sprintf(`["complete",%d,0]`, stock))
}

func TestAnEmptyListIsAccepted(t *testing.T) {
	t.Parallel()
	s, u := newTeaShop(t), newUser(t)
	u.addSite("teas", "url: "+s.URL+"/api\napi: {url: '"+s.URL+"/api', records: $}\n")
	d := u.serve()
	d.runs("teas")
	s.newest.Store(0)
	d.has(d.runs("teas"), "verdict", "withheld")
	d.pageAt("/sites/teas").namesNoFlag("#trouble")
	d.shows("/runs/2/withheld", "#decision", "5 records will be marked as gone")
	d.has(d.ask(200, accepting("2")), "[verdict,loaded,gone]", `["complete",0,5]`)
}
