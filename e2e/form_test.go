package e2e

import (
	"fmt"
	"html"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"github.com/pagedrain/pagedrain/browser"
)

const hostileText = `<img src=x onerror="document.body.remove()">`

// kitchenShop returns a shop whose cards say more than their columns do, and whose products have pages of their own.
func kitchenShop(t *testing.T) *shop {
	s := paged(t, func(n int, list []product, next string) string {
		markup := `<style>body { font: 16px sans-serif; margin: 2rem 4rem } main { display: grid; grid-template-columns: repeat(3, 1fr); gap: 1rem }
.product { padding: 0 1rem; background: #f6f1e9 }</style>`
		for i, p := range list {
			if n == 1 && i == 1 {
				p.Title = html.EscapeString(hostileText)
			}
			markup += fmt.Sprintf(`<article class="product"><h3><a href="/product/%d">%s</a></h3><p class="price">£%s</p>
<p class="stock">%d left</p><button class="buy">Add to basket</button></article>`, p.ID, p.Title, p.Price, 2+p.ID%9)
		}
		return markup + next
	})
	s.HandleFunc("/product/{id}", func(w http.ResponseWriter, r *http.Request) {
		p := products(after(r.PathValue("id"))-1, 1)[0]
		write(w, "text/html", page(fmt.Sprintf(`<h1>%s</h1><dl><dt>Maker</dt><dd>Workshop %d</dd><dt>Weight</dt><dd>%d g</dd></dl>`, p.Title, p.ID, p.ID/7), ""))
	})
	return s
}

func (u *user) serveForEditing(flags ...string) *daemon {
	if err := os.MkdirAll(filepath.Join(u.folder, "profiles"), 0o700); err != nil {
		u.Fatal(err)
	}
	return u.serve(append(flags, "--edit")...)
}

func labelled(label string) string { return fmt.Sprintf("[aria-label=%q]", label) }

// whenIdle makes a selector match only while the form waits for no answer.
const whenIdle = "body:not([data-sending]) "

// clicksWhenIdle first waits for any answer, which could move the target from under the pointer.
func (r reader) clicksWhenIdle(selector string) {
	r.Helper()
	r.does(browser.Click, whenIdle+selector)
}

func (r reader) reloads() {
	r.Helper()
	r.loading.Store(true)
	r.sends("Page.reload", object{})
	r.settles()
}

// hasColumns waits for the first rows to have these columns.
func (r reader) hasColumns(names ...string) {
	r.Helper()
	var got []string
	defer func() {
		if !slices.Equal(got, names) {
			r.Logf("the columns are %q", got)
		}
	}()
	eventually(r, fmt.Sprintf("the columns are %q", names), func() bool {
		got = r.sees(whenIdle+"#rows", "").Find("#rows th").Map(func(_ int, th *goquery.Selection) string { return th.Text() })
		return slices.Equal(got, names)
	})
}

func (r reader) hasFocusOn(label string) {
	r.Helper()
	eventually(r, "the focus is on "+label, func() bool {
		var focused string
		return r.calls(&focused, "focusedLabel") && focused == label
	})
}

func (u *user) profileHas(site string, parts ...string) {
	u.Helper()
	text := u.read("profiles/" + site + ".yaml")
	for _, part := range parts {
		if !strings.Contains(text, part) {
			u.Errorf("the profile lacks %q:\n%s", part, text)
		}
	}
}

func (s *shop) wasLeftAlone(t *testing.T) {
	t.Helper()
	if asked := s.asked("/"); len(asked) > 0 {
		t.Errorf("the site was asked for %q", asked)
	}
}

func TestEditingAddsASiteByItsHTML(t *testing.T) {
	t.Parallel()
	u, s, hook := newUser(t), kitchenShop(t), newWebhook(t, 0)
	s.serve("/closed", "text/html", page("<p>Closed today.</p>", "document.title = 'Closed'"))
	s.HandleFunc("/slow", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	u.addSite("list", "url: "+s.url+"/other # not to be overwritten\n")
	d := u.serveForEditing()
	r := newReader(t, d.url+"/add")
	r.sends("Emulation.setTimezoneOverride", object{"timezoneId": "Europe/Istanbul"})
	r.shot("add")
	lookAt := func(address string) {
		r.does(browser.Fill, "#address", address)
		r.does(browser.Press, "Enter")
	}
	lookAt("file:///teas")
	r.sees("[role=alert]", "http")
	lookAt(s.url + "/slow")
	r.sees("h1", "Looking at the page")
	r.shot("add-looking")
	r.activates("Cancel") // by keyboard, as the notes above it may move it at any time
	r.sees(`#address[value$="/slow"]`, "")
	lookAt(s.url + "/closed")
	r.sees("[role=alert]", "What to try")
	r.sees("img.page-picture", "")
	r.shot("add-failed")

	lookAt("  " + strings.TrimPrefix(s.list, "http://") + " ")
	r.sees("#rows", hostileText)
	r.shot("add-found")
	r.clicksWhenIdle("#details")
	r.sees("#rows", "Workshop 5000")
	s.asked("/")

	r.does(browser.Fill, labelled("Name of the column title"), "price")
	r.sees(".column .mistake", "Another column is called “price”")
	r.does(browser.Fill, labelled("Name of the column title"), " ")
	r.sees(".column .mistake", "Give this column a name")
	r.clicksWhenIdle("#save")
	r.sees("#not-saved", "Give this column a name")
	r.shot("add-not-saved")
	r.does(browser.Fill, labelled("Name of the column title"), "<b>name</b>")
	r.sees("#rows th", "<b>name</b>")
	r.hasFocusOn("Name of the column title")
	r.clicksWhenIdle(labelled("Drop url"))
	r.sees(".column .mistake", "leads to each record's own page")
	for _, name := range []string{"price", "currency", "weight", "left"} {
		r.clicksWhenIdle(labelled("Drop " + name))
		r.sees(labelled("Bring back "+name), "")
	}
	r.clicksWhenIdle(labelled("Bring back left"))
	r.does(browser.Select, labelled("Type of left"), "Date")
	r.sees(".column .misfit", "left")
	r.shot("add-misfit")
	r.does(browser.Select, labelled("Type of left"), "Whole number")
	r.clicksWhenIdle(labelled("Move price_amount up"))
	r.clicksWhenIdle(`.picture button[title$="Add to basket"]`)
	r.hasFocusOn("Name of the column buy")
	r.hasColumns("<b>name</b>", "price_amount", "url", "left", "buy", "maker")
	if r.sees("main", "").Find("main img, main b").Length() > 0 {
		t.Error("a site's text or a column's name has become markup")
	}
	s.wasLeftAlone(t)

	r.sees(`#name[value="list-2"]`, "")
	r.does(browser.Fill, "#name", "list")
	r.sees("#name-mistake", "Another site has this name")
	r.does(browser.Fill, "#name", "kitchen")
	r.does(browser.Select, "#repeat", "Every week")
	r.does(browser.Select, "#weekday", "Friday")
	r.sees("#schedule-notes", "at 08:00 (Europe/Istanbul)")
	r.does(browser.Select, "#alert-1-service", "E-mail")
	r.does(browser.Fill, "#alert-1-to", "ada@mail.example")
	r.sees("#alert-1-mistake", "Fill in “From”")
	r.shot("alert-by-mail")
	r.does(browser.Select, "#alert-1-service", "Slack, Discord, or an address that I have")
	r.does(browser.Fill, "#alert-1", s.url+"/no-such-hook")
	r.clicksWhenIdle("#alert-1-test")
	r.sees("#alert-1-mistake", "404")
	r.does(browser.Fill, "#alert-1", hook.url)
	r.clicksWhenIdle("#alert-1-missed")
	r.does(browser.Select, "#alert-1-watch-0", "price_amount")
	r.does(browser.Select, "#alert-1-watch-0-change", "drops")
	r.does(browser.Fill, "#alert-1-watch-0-percent", "10")
	r.clicksWhenIdle("#alert-1-test")
	r.sees("#test-sent", "has arrived")
	if got := hook.all().Get("#.site").Raw; got != `["kitchen"]` {
		t.Errorf("the webhook has heard of %s", got)
	}
	r.shot("add-filled")

	at := r.pointsAt(whenIdle + "#save")
	for press := range 2 {
		r.mouse("mousePressed", at, press+1)
		r.mouse("mouseReleased", at, press+1)
	}
	r.sees("h1", "complete")
	u.profileHas("kitchen", "name: kitchen\n", "  <b>name</b>: ", "# track: [price_amount]", "timezone: Europe/Istanbul\n", "url: "+hook.url, "  - broken\n  - {field: price_amount, drop: 10%}\n")
	u.profileHas("list", "# not to be overwritten")
	d.has(d.api("/sites/kitchen/runs"), "#", "1")
	records := d.api("/sites/kitchen/records")
	d.has(records, "#", fmt.Sprint(stock))
	if want := `:"Amber kettle","price_amount":3.11,"url":"` + s.url + `/product/5000","left":7,"buy":"Add to basket","maker":"Workshop 5000"`; !strings.Contains(records.text, want) {
		t.Errorf("the records lack %s: %.500s", want, records.text)
	}
}

func TestEditingAddsASiteByItsAPIWithTheKeyboard(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), scripted(t, byPageNumber)
	d := u.serveForEditing()
	r := newReader(t, d.url+"/add")
	r.hasFocusOn("Address of a page with a list")
	r.types(s.list)
	r.does(browser.Press, "Enter")
	r.sees("#rows", "API")
	r.shot("add-api")
	r.tabsTo("Also read each record's own page")
	r.does(browser.Press, "Space")
	r.sees("#details-mistake", "") // the products have no pages, and by now the look has tried them all
	r.does(browser.Press, "Space")
	s.asked("/")

	r.tabsTo("Name of the column title")
	for _, letter := range "product" { // some of these come while an answer is on its way
		r.types(string(letter))
		r.does(browser.Press, "Enter")
	}
	r.sees(labelled("Move product down"), "")
	r.activates("Move product down")
	r.hasFocusOn("Move product down")
	r.activates("Drop url")
	r.hasFocusOn("Bring back url")
	r.hasColumns("id", "price", "product", "price_amount")
	s.wasLeftAlone(t)
	r.activates("Save and run")
	r.sees("h1", "complete")
	r.sees("main", "api mode")
	u.profileHas("list", "  product: ", "schedule: ")
	records := d.api("/sites/list/records")
	d.has(records, "#", fmt.Sprint(stock))
	if !strings.Contains(records.text, `"product":"Amber kettle"`) || strings.Contains(records.text, `"url"`) {
		t.Errorf("the records are %.500s", records.text)
	}
}

func TestEditingTakesTheOtherListOnAPhone(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), newShop(t)
	var events strings.Builder
	for i, p := range products(20, 8) {
		fmt.Fprintf(&events, `<li class="event"><h4><a href="/event/%d">Evening with the %s</a></h4><time>%d March 2031</time> <span class="fee">£%s</span></li>`, p.ID, p.Title, i+1, p.Price)
	}
	s.serve("/list", "text/html", page(`<style>main { display: flex; gap: 4rem } main > * { flex: 1 } .product { height: 80px !important }</style>
<section>`+cardsOf(products(0, 9))+`</section><ul>`+events.String()+`</ul>`, ""))
	d := u.serveForEditing()
	r := newReader(t, d.url+"/add")
	r.usesPhone()
	r.fits("#address")
	r.shot("phone-add")
	r.does(browser.Fill, "#address", s.list)
	r.clicksWhenIdle(".add-site button")
	if doubt := r.sees("#doubts", "").Find("#doubts").Text(); strings.Contains(doubt, "--") {
		t.Errorf("the doubt names a flag: %s", doubt)
	}
	r.does(browser.Fill, "#name", "evenings")
	r.does(browser.Select, "#repeat", "Only when I ask")
	r.fits("#lists button", ".column button", "#save")
	r.shot("phone-two-lists")

	r.clicksWhenIdle("#zoom")
	r.fits()
	r.shot("phone-zoomed")
	r.clicksWhenIdle("#zoom")
	r.clicksWhenIdle(labelled("Drop currency"))
	r.clicksWhenIdle(".other-list button")
	r.sees("#list-2[aria-pressed=true]", "")
	r.sees("#rows", "Amber kettle")
	r.sees(labelled("Drop currency"), "")
	r.clicksWhenIdle("#list-1")
	r.sees("#rows", "Evening with the")
	r.sees(labelled("Bring back currency"), "")
	r.resizes(1280, 900)
	r.shot("add-two-lists")
	r.usesPhone()

	// A restart takes the picture and the rows, and nothing that was entered, even with a reload of the tab.
	d.stop()
	r.does(browser.Fill, labelled("Name of the column title"), "evening")
	r.sees("#form-trouble", "does not answer")
	d = u.serveForEditing("--listen", strings.TrimPrefix(d.url, "http://"))
	r.does(browser.Press, "Enter")
	r.sees("#look-offer", "no longer has the page")
	r.reloads()
	r.sees("#look-offer", "no longer has the page")
	r.shot("phone-restarted")
	r.clicksWhenIdle("#look")
	r.sees("#rows th", "evening")
	r.clicksWhenIdle("#save")
	r.sees("h1", "complete")
	u.profileHas("evenings", "event", "  evening: ")
	if text := u.read("profiles/evenings.yaml"); strings.Contains(text, "\nschedule") || strings.Contains(text, "timezone") || strings.Contains(text, "currency") {
		t.Errorf("the profile has more than was asked for:\n%s", text)
	}
	records := d.api("/sites/evenings/records")
	d.has(records, "#", "8")
	if !strings.Contains(records.text, `"evening":"Evening with the Grey teapot"`) {
		t.Errorf("the records are %.500s", records.text)
	}
}

func TestEditingASiteByItsForm(t *testing.T) {
	t.Parallel()
	u, s, hook := newUser(t), kitchenShop(t), newWebhook(t, 0)
	u.env = append(u.env, "KITCHEN_HOOK="+hook.url+"/s3cret-path")
	original := strings.ReplaceAll(`# Ask Ada before changing this.
url: `+s.list+`
card: article.product
key: link
fields:
  title: h3                          # as on the card
  link: {css: h3 a, type: url}
  price: {css: .price, type: money, min: 1}

schedule: '@daily'
timezone: `+zoneAtMidday()+`
notify:
  - url: ${KITCHEN_HOOK}
    when: [new, {field: price, drop: 5%, rise: 20%}]
`, "\n", "\r\n")
	u.addSite("kitchen", original)
	d := u.serveForEditing()
	r := newReader(t, d.url+"/sites/kitchen/edit")
	if source, _ := r.sees(`#alert-1[value="${KITCHEN_HOOK}"]`, "").Html(); strings.Contains(source, "s3cret") {
		t.Error("the form shows a variable's value")
	}
	r.shot("edit")
	r.clicksWhenIdle("#alert-1-test")
	r.sees("#test-sent", "has arrived")
	r.clicksWhenIdle("#save")
	r.sees("#records", "")
	if got := u.read("profiles/kitchen.yaml"); got != original {
		t.Errorf("an unchanged form has made the file:\n%s", got)
	}

	r.opens(d.url + "/sites/kitchen/edit")
	r.clicksWhenIdle(labelled("Drop link"))
	r.sees(".column .mistake", "tells one record from another")
	r.does(browser.Fill, labelled("Name of the column price"), "cost")
	r.does(browser.Select, "#repeat", "Every hour, or few hours")
	r.sees(whenIdle+labelled("Drop cost"), "")
	r.reloads()
	r.sees(labelled("Drop cost"), "")
	r.sees("#repeat [selected]", "Every hour")
	s.wasLeftAlone(t)
	r.clicksWhenIdle("#look")
	r.hasColumns("title", "link", "cost")
	r.activates("Add a column for 7 left")
	r.hasColumns("title", "link", "cost", "left")
	r.shot("edit-looked")

	meanwhile := strings.Replace(original, "fields:\r\n", "robots: obey # from Ada\r\nfields:\r\n  label: .buy\r\n", 1)
	u.addSite("kitchen", meanwhile)
	r.clicksWhenIdle("#save")
	r.sees("#not-saved", "changed elsewhere")
	r.hasColumns("label", "title", "link", "cost", "left")
	r.usesPhone()
	r.fits("#save", ".watch select", "#alert-1")
	r.shot("phone-edit-conflict")
	if got := u.read("profiles/kitchen.yaml"); got != meanwhile {
		t.Errorf("the change made meanwhile is overwritten:\n%s", got)
	}
	r.clicksWhenIdle("#save")
	r.sees("#records", "")
	u.profileHas("kitchen", "# Ask Ada before changing this.\r\n", "robots: obey # from Ada\r\n", "# as on the card\r\n", "  cost: {css: .price, type: money, min: 1}\r\n",
		"  - url: ${KITCHEN_HOOK}\r\n    when: [new, {field: cost, drop: 5%, rise: 20%}]\r\n")
	d.runs("kitchen")
	if records := d.api("/sites/kitchen/records"); !strings.Contains(records.text, `"cost":3.11,"left":"7 left"`) {
		t.Errorf("the records are %.500s", records.text)
	}
}
