package e2e

import (
	"html"
	"net/http"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/browser"
)

func TestThePagesInChrome(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s, edit := editable(t)
	const hostile = `<img src=x onerror="document.body.remove()">`
	first := products(0, 1)[0]
	traps := []string{"Blue ladle", html.EscapeString(hostile), "Crimson mortar", "javascript:alert(1)", "£" + products(3, 1)[0].Price, "ask us"}
	edit(traps...)
	u.addSite("shop", s.typedProfile())
	empty := newShop(t)
	empty.serve("/list", "text/html", page("<p>Closed today.</p>", "document.title = 'Closed'"))
	u.addSite("closed", "url: "+empty.list)
	d := u.serve("--token", "open-sesame")
	failure := d.request("closed")
	d.runs("shop")

	r := newReader(t, d.url+"/sites/shop")
	r.does(browser.Fill, "#token", "wrong")
	r.does(browser.Press, "Enter")
	r.sees("[role=alert]", "not the token")
	r.does(browser.Fill, "#token", d.token)
	r.does(browser.Press, "Enter")
	if page := r.sees("#records", hostile); page.Find(`#records img, a[href^="javascript"]`).Length() > 0 {
		t.Error("a site's text has become markup or a link")
	}

	release := make(chan struct{})
	edit(append(traps, "£"+first.Price, "£2.50")...)
	s.misbehave(func(_ http.ResponseWriter, r *http.Request) bool {
		if number(r, "page") == 3 {
			select {
			case <-release:
			case <-r.Context().Done():
			}
		}
		return false
	})
	r.activates("Run now")
	r.sees("[aria-label=Progress]", "24 records so far")
	close(release)
	r.sees("h1", "complete")
	r.sees(".story", "http mode")
	r.sees("table", "price: it holds no amount")
	r.showsOnAnyScreen("run")

	r.does(browser.Click, `.trail a[href="/sites/shop"]`)
	r.sees(".changes", "3.11 → 2.5")
	r.showsOnAnyScreen("site", "#runs td:not(.spare)")
	r.does(browser.Fill, "[name=q]", "KETTLE amber")
	r.does(browser.Press, "Enter")
	r.sees("#records footer", "1–1 of 1")
	r.does(browser.Click, "#records td:last-child a")
	if dots := r.sees("h2", "price over time").Find(".chart circle").Length(); dots != 2 {
		t.Errorf("the chart has %d points", dots)
	}
	r.showsOnAnyScreen("record", ".chart text")
	r.usesPhone()
	if height := 0.0; !r.evaluates("document.querySelector('.chart text').getBoundingClientRect().height", &height) || height < 12 {
		t.Errorf("on a phone, the chart's labels are %.0f px high", height)
	}

	d.done(failure)
	r.does(browser.Click, ".brand")
	r.sees(".sparkline", "")
	r.showsOnAnyScreen("sites")
	r.does(browser.Click, `a[href="/runs/`+failure+`"]`)
	r.sees(".notice", "no list")
	r.showsOnAnyScreen("run-failed")
	if shot, _ := r.sees("img.screenshot", "").Find("img.screenshot").Attr("src"); !strings.HasPrefix(d.ask(200, "GET "+shot).text, "\x89PNG") {
		t.Error("the screenshot is none")
	}
	r.does(browser.Click, ".top button")
	r.sees("h1", "Log in")
}
