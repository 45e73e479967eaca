package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

// editable returns a server-rendered shop, and a way to replace texts in its pages from then on.
func editable(t *testing.T) (*shop, func(oldNew ...string)) {
	var edits atomic.Pointer[strings.Replacer]
	edit := func(oldNew ...string) { edits.Store(strings.NewReplacer(oldNew...)) }
	edit()
	return paged(t, func(_ int, list []product, next string) string {
		return edits.Load().Replace(cardsOf(list) + `<form><input type="hidden" name="csrf_token" value="` + tokenPrefix + `A1B2C3"></form>` + next)
	}), edit
}

func (c *command) prints(want string) *command {
	c.Helper()
	if got := strings.ReplaceAll(c.stdout.String(), "\r\n", "\n"); got != want {
		c.Errorf("got\n%s\nwant\n%s\n%s", got, want, &c.stderr)
	}
	return c
}

func TestChangesAreToldAndKept(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s, edit := editable(t)
	first, second := products(0, 2)[0], products(0, 2)[1]
	u.drain(0, u.profile(s, typedFields+"track: price"))
	edit("£"+first.Price, "£2.50", cardsOf([]product{second}), cardsOf([]product{{1, "=New pan", "9.99"}}), "Crimson mortar", "Renamed")
	const changes = "title,_change,_previous\nAmber kettle,changed,\"{\"\"price\"\":3.11}\"\n'=New pan,new,{}\nBlue ladle,gone,{}\n"

	u.write("kept.csv", "kept")
	u.drain(0, "shop.yaml", "--dry-run", "-o", "kept.csv").says("replaces nothing")
	if got := u.drain(0, "shop.yaml", "--dry-run", "--only", "new,changed,gone").column("_change"); fmt.Sprint(got, u.read("kept.csv")) != "[changed new gone]kept" {
		t.Errorf("a dry run found %v", got)
	}
	u.run(0, "export", "shop").has("title", products(0, stock), func(p product) string { return p.Title })

	if report := u.drain(0, "shop.yaml").report(); report.New != 1 || report.Changed != 1 || report.Gone != 1 || report.ID != 2 {
		t.Errorf("got %+v", report)
	}
	u.run(0, "export", "shop", "--only", "new,changed,gone", "--format", "csv", "--fields", "title,_change,_previous").prints(changes)
	edit()
	u.drain(0, "shop.yaml")
	u.run(0, "export", "shop", "--history", "--since", "1h", "--only", "changed,gone", "--format", "csv", "--fields", "_run,_change,field,old,new").
		prints("_run,_change,field,old,new\n2,changed,price,3.11,2.5\n2,gone,,,\n3,changed,price,2.5,3.11\n3,gone,,,\n")
	u.run(2, "export", "shop", "--fields", "titel").says("title")
	u.run(2, "export", "shop", "--since", "yesterday").says("24h")
}

func TestAFoundPriceHasCompanionsAndChangesOnce(t *testing.T) {
	t.Parallel()
	u, hook := newUser(t), newWebhook(t, 0)
	u.env = []string{"HOOK=" + hook.url}
	s, edit := editable(t)
	if inspection := u.run(0, "inspect", s.list, "--mode", "http", "--json").stdout.String(); !strings.Contains(inspection, `"price_amount"`) {
		t.Errorf("inspect shows no companion: %s", inspection)
	}
	u.drain(0, u.profile(s, "mode: http\nnotify:\n  - url: ${HOOK}\n    when: [{field: price_amount, drop: 5%}]"))
	edit("£"+products(0, 1)[0].Price, "£2.50")
	u.drain(0, "shop.yaml")
	if heard := hook.all(); heard.Get("#.changed.records.#.[old,new]").Raw != `[[["£3.11","£2.50"]]]` {
		t.Errorf("heard %s", heard)
	}
	u.run(0, "reprocess", "shop.yaml")
	u.run(0, "export", "shop", "--only", "changed", "--format", "csv", "--fields", "price,price_amount,currency,_previous").
		prints("price,price_amount,currency,_previous\n£2.50,2.5,GBP,\"{\"\"price\"\":\"\"£3.11\"\"}\"\n")
}

func TestADryRunLeavesNoDatabase(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.drain(0, serverRendered(t).list, "--dry-run").completes("http")
	if _, err := os.Stat(filepath.Join(u.folder, "pagedrain.db")); err == nil {
		t.Error("there is a database")
	}
}

func TestARedesignIsWithheldAndReprocessed(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s, edit := editable(t)
	u.drain(0, u.profile(s, typedFields), "-o", "out.json")
	before := u.read("out.json")
	edit(`class="price"`, `class="cost"`, "£3.11", "£2.50", "</article>", `<input name="csrf_token" value="`+tokenPrefix+`A1B2C3"></article>`)
	u.drain(4, "shop.yaml", "-o", "out.json").concludes("withheld", "rejects").keepsSecret(tokenPrefix)
	if report := u.report(); report.Rejected != stock || report.Reasons["price: it is required, and has no value"] != stock || u.read("out.json") != before {
		t.Errorf("got %+v", report)
	}
	u.run(0, "export", "shop").has("shown", products(0, stock), func(p product) string { return "£" + p.Price })
	if raws := u.run(0, "export", "shop", "--rejects").column("_raw"); len(raws) != stock || !strings.Contains(raws[0], `<p class="cost">£2.50</p>`) {
		t.Errorf("the rejects are %.300q", raws)
	}

	s.asked("")
	u.run(4, "reprocess", "shop.yaml")
	u.run(0, "reprocess", u.profile(s, strings.ReplaceAll(typedFields, ".price", ".cost")))
	u.run(0, "export", "shop", "--only", "new,changed,gone", "--fields", "price,_previous").prints(`{"price":2.5,"_previous":{"price":3.11,"shown":"£3.11"}}` + "\n")
	u.run(0, "export", "shop", "--rejects").prints("")
	// A profile that has got worse leaves the run as it was published.
	u.run(4, "reprocess", u.profile(s, typedFields)).says("left as they were")
	if got := u.run(0, "status", "shop", "--json").column("[verdict,stored]"); got[0] != fmt.Sprintf(`["complete",%d]`, stock) || len(s.asked("")) > 0 {
		t.Errorf("the status is %s", got)
	}
}

func TestAFewRejectsPassTheGateAndAreNotGone(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s, edit := editable(t)
	u.drain(0, u.profile(s, typedFields))
	edit("£3.11", "Ask us")
	title := func(p product) string { return p.Title }
	if report := u.drain(0, "shop.yaml").has("title", products(1, stock), title).report(); report.Extracted != stock || report.Rejected != 1 || report.Loaded != stock-1 || report.Gone != 0 {
		t.Errorf("got %+v", report)
	}
	u.run(0, "export", "shop").has("shown", products(0, stock), func(p product) string { return "£" + p.Price })
	u.run(0, "export", "shop", "--rejects", "--fields", "_reason").prints(`{"_reason":"price: it holds no amount (\"Ask us\")"}` + "\n")
}

func TestSeveralProfilesMakeOneTable(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), serverRendered(t)
	u.write("other.yaml", "url: "+s.list+"\nfields: {name: h3, title: h3}")
	u.run(0, "run", u.profile(s, typedFields), "other.yaml", "-o", "both.csv")
	lines := strings.Split(u.read("both.csv"), "\r\n")
	if len(lines) != 2*stock+2 || lines[0] != "title,link,price,shown,name,_key,_url,_first_seen,_last_seen,_site" || !strings.HasSuffix(lines[2*stock], ",other") {
		t.Errorf("got %d lines, from %s to %s", len(lines), lines[0], lines[len(lines)-2])
	}
}

func TestRecordsKeepTheirHistoryUnderANewKey(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s, edit := editable(t)
	u.drain(0, u.profile(s, typedFields))
	edit("£3.11", "£2.50")
	u.drain(0, "shop.yaml")
	u.run(0, "reprocess", u.profile(s, strings.Replace(typedFields, "key: link", "key: title", 1)))
	u.run(0, "export", "shop", "--only", "new,changed,gone", "--fields", "_key,_change").prints(`{"_key":"Amber kettle","_change":"changed"}` + "\n")
	u.drain(0, u.profile(s, typedFields), "--only", "new,changed,gone").prints("")
}

func TestAKeyThatIsNotUniqueIsWarnedOf(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), paged(t, func(_ int, list []product, _ string) string { return cardsOf(list) })
	u.drain(0, u.profile(s, "key: colour\nfields: {colour: {css: h3, regex: '\\w+'}, title: h3}")).says("5 records differed")
}

func TestANewAddressIsJudgedByTheOneThatItReplaces(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), serverRendered(t)
	u.drain(0, u.profile(s, typedFields))
	u.drain(4, u.write("shop.yaml", "url: "+s.list+"?page=6\n"+typedFields)).concludes("withheld", "drop")
}

func TestNoOutputReplacesTheDatabaseOrTheProfile(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), serverRendered(t)
	u.run(2, "run", u.profile(s, ""), "-o", "pagedrain.db").says("would destroy")
	u.drain(0, "shop.yaml")
	u.run(2, "export", "shop", "-o", filepath.Join(u.folder, "pagedrain.db"))
	u.run(2, "run", "shop.yaml", "--report", "./shop.yaml")
	u.run(0, "export", "shop").gives(products(0, stock))
}
