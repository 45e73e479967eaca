package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
)

// pageAt returns one of the daemon's pages as it is served.
func (d *daemon) pageAt(path string) servedPage {
	d.Helper()
	document, err := goquery.NewDocumentFromReader(strings.NewReader(d.ask(200, "GET "+path).text))
	if err != nil {
		d.Fatal(err)
	}
	return servedPage{d.TB, document}
}

type servedPage struct {
	testing.TB
	*goquery.Document
}

func (p servedPage) shows(selector, text string) servedPage {
	p.Helper()
	got := strings.Join(strings.Fields(p.Find(selector).Text()), " ")
	if p.Find(selector).Length() == 0 || !strings.Contains(got, text) {
		p.Errorf("%s does not show %q, but %q", selector, text, got)
	}
	return p
}

func (p servedPage) lacks(selector string) servedPage {
	p.Helper()
	if found := p.Find(selector); found.Length() > 0 {
		p.Errorf("the page has %s: %s", selector, found.Text())
	}
	return p
}

// namesNoFlag checks that the advice in a part of the page is not for a terminal.
func (p servedPage) namesNoFlag(selector string) {
	p.Helper()
	if text := p.Find(selector).Text(); text == "" || strings.Contains(text, " --") || strings.Contains(text, "pagedrain ") {
		p.Errorf("%s advises %q", selector, text)
	}
}

func (p servedPage) link(selector string) string { return p.Find(selector).AttrOr("href", "") }

func TestACancelledRunLeavesASitesStateAsItWas(t *testing.T) {
	t.Parallel()
	s, u := serverRendered(t), newUser(t)
	u.addSite("shop", s.typedProfile())
	d := u.serve("--mode", "http")
	cancelARun := func() string {
		await := s.stallAt(t, 2)
		id := d.request("shop")
		await()
		for range 2 {
			if to := d.ask(303, "POST /runs/"+id+"/cancel").header.Get("Location"); to != "/runs/"+id {
				t.Errorf("cancelling leads to %s", to)
			}
		}
		return id
	}

	d.runs("shop")
	id := cancelARun()
	d.has(d.api("/sites/shop"), "verdict", "failed")
	if d.metric(`pagedrain_last_run_ok{site="shop"}`) != 1 {
		t.Error("a cancelled run counts as broken in the metrics")
	}
	d.pageAt("/").shows("#need-look dd", "0").shows("#site-shop .good", "complete").shows("#site-shop .plain", "cancelled").lacks(".bad, .broken")
	d.pageAt("/sites/shop").shows("h1 .good", "complete").shows("#run-"+id+" .plain", "cancelled").lacks("#trouble, .why")
	d.pageAt("/runs/"+id).shows("h1 .plain", "cancelled").lacks(".notice")

	s.misbehave(func(w http.ResponseWriter, r *http.Request) bool { http.NotFound(w, r); return true })
	failure := d.runs("shop")
	cancelARun()
	reason := failure.Get("reason").Str
	d.pageAt("/").shows("#need-look dd", "1").shows("#site-shop .bad", "failed").shows("#site-shop .why", reason)
	d.pageAt("/sites/shop").shows("#trouble", reason).shows("#run-"+failure.Get("id").Raw+" .why", reason)
}

func TestASiteWithoutItsPricesIsNeverGreen(t *testing.T) {
	t.Parallel()
	const fields = "\ncard: .product\nkey: title\nfields: {title: h3 a, price: {css: .price, type: money}}"
	u := newUser(t)
	s, edit := editable(t)
	u.addSite("typed", "url: "+s.list+fields)
	u.addSite("found", "url: "+s.list)
	u.addSite("late", "url: "+s.list+fields)
	d := u.serve("--mode", "http")

	var somePrices []string // a price is essential even if many records have none
	for _, p := range products(stock/3*2, stock/3) {
		somePrices = append(somePrices, "£"+p.Price+"<", "<")
	}
	edit(somePrices...)
	d.runs("typed")
	d.runs("found")
	d.pageAt("/").shows("#need-look dd", "0")

	var noPrices []string
	for _, p := range products(0, stock) {
		noPrices = append(noPrices, "£"+p.Price+"<", "<")
	}
	edit(noPrices...)
	for range 3 {
		for _, site := range []string{"typed", "found", "late"} {
			d.has(d.runs(site), "[verdict,doubts.0.cause]", `["complete","emptied"]`)
			d.pageAt("/sites/"+site).shows("h1 .doubt", "may be wrong").shows("#doubts", "price has")
		}
		d.pageAt("/").shows("#need-look dd", "3").shows("#site-late .why", "price has no value").lacks(".badge.good")
	}

	before := d.api("/sites/late/export?format=json&view=history").text
	confirm := d.pageAt("/sites/late").Find("#doubts form").AttrOr("action", "")
	d.ask(303, "POST "+confirm)
	d.ask(303, "POST "+confirm)
	d.pageAt("/sites/late").shows("h1 .good", "complete").lacks("#doubts")
	if after := d.api("/sites/late/export?format=json&view=history").text; after != before {
		t.Errorf("confirming has changed the history from %s to %s", before, after)
	}
	d.has(d.runs("late"), "[verdict,changed,doubts]", `["complete",0]`)
	d.ask(409, "POST "+confirm)
	for _, path := range []string{"/", "/sites/typed", "/sites/found"} {
		d.pageAt(path).namesNoFlag(".why, #doubts")
	}

	edit()
	for _, site := range []string{"typed", "found", "late"} {
		d.runs(site)
	}
	d.pageAt("/").shows("#need-look dd", "0").lacks(".badge.doubt")
}

func TestAPriceIsKnownByItsType(t *testing.T) {
	t.Parallel()
	s, u := newShop(t), newUser(t)
	s.serve("/list", "text/html", page(cardsOf(products(0, 6)), ""))
	s.serve("/plain", "text/html", page(regexp.MustCompile(`£[\d.,]+`).ReplaceAllString(cardsOf(products(0, 6)), ""), ""))
	list := "url: " + s.list + "\ncard: .product\nfields:\n  title: h3 a\n"
	u.addSite("blank", list+"  Preis: {css: .none, type: money}")
	u.addSite("optional", list+"  cost: {css: .price, type: money}\n  deposit: {css: .none, type: money}\n  badge: .none")
	u.addSite("sale", list+"  old_price: {css: .none, type: money}")
	u.addSite("found", "url: "+strings.TrimSuffix(s.list, "/list")+"/plain")
	d := u.serve("--mode", "http")
	d.has(d.runs("blank"), "doubts.#.cause", `["emptied"]`)
	for _, site := range []string{"optional", "sale", "found", "found"} {
		d.has(d.runs(site), `[verdict,loaded,doubts.#(cause=="emptied")]`, `["complete",6]`)
	}
	d.pageAt("/sites/found").shows("#doubts", "rival").namesNoFlag("#doubts")
}

func TestRunsArePagedBothWaysAndLinkToTheirChanges(t *testing.T) {
	t.Parallel()
	s, u := newShop(t), newUser(t)
	s.serve("/list", "text/html", page(cardsOf(products(0, 6)), ""))
	u.addSite("shop", s.typedProfile())
	d := u.serve("--mode", "http")
	for range 17 {
		d.runs("shop")
	}
	follow := func(from servedPage, selector string) servedPage {
		address, _, _ := strings.Cut(from.link(selector), "#")
		return d.pageAt("/sites/shop" + strings.TrimPrefix(address, "/sites/shop"))
	}
	const older, newer, firstRun = "#runs [rel=next]", "#runs [rel=prev]", "#runs tbody:first-of-type th"
	latest := d.pageAt("/sites/shop").lacks(newer).lacks("#run-17 .number a")
	oldest := follow(follow(latest, older), older).lacks(older).shows(`#run-1 a[href="/sites/shop/changes?run=1&only=new"]`, "6")
	follow(follow(oldest, newer).shows(firstRun, "Run 9"), newer).shows(firstRun, "Run 17")
	d.pageAt("/runs/1").shows(`.figures a[href="/sites/shop/changes?run=1&only=new"]`, "6")
}

func TestTheSitesPageLeadsANewUserOn(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	if err := os.Mkdir(filepath.Join(u.folder, "profiles"), 0o700); err != nil {
		t.Fatal(err)
	}
	watching, editing := u.serve("--db", ":memory:"), u.serve("--edit")
	watching.pageAt("/").shows("#welcome", "serve with --edit").lacks("form")
	editing.pageAt("/").shows(`#welcome form[action="/add"]`, "Address")

	address, zone := "url: "+newShop(t).list, zoneAtMidday()
	u.addSite("daily", address+"\nschedule: 30 7 * * *\ntimezone: "+zone)
	u.addSite("resting", address+"\nschedule: 30 7 * * *\npaused: true")
	u.addSite("typo", "ulr: x")
	watching.until("/sites", "#", "3")
	editing.until("/sites", "#", "3")
	watching.pageAt("/").lacks(`a[href="/add"]`)
	editing.pageAt("/").shows(`a[href="/add"]`, "Add a site").shows("#site-daily small", "every day at 07:30 "+zone).
		shows("#site-resting .states", "paused").shows("#site-typo .why", "ulr").shows("#need-look dd", "1")

	_ = os.Remove(filepath.Join(u.folder, "profiles", "typo.yaml"))
	eventually(t, "the log names the site that is removed", func() bool {
		return strings.Contains(editing.stderr.String(), `"profile removed","site":"typo"`)
	})
	if log := editing.stderr.String(); strings.Contains(log, `"site":""`) {
		t.Errorf("the log has a site with no name:\n%s", log)
	}
}
