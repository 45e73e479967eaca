package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pagedrain/pagedrain/browser"
)

// awaitsRefresh waits until the page has been patched once more.
func (r reader) awaitsRefresh() {
	r.Helper()
	r.holds("nextRefresh")
}

// hurries has the pages that are opened from now on update ten times as often.
func (r reader) hurries() {
	r.Helper()
	r.sends("Page.addScriptToEvaluateOnNewDocument", object{"source": strings.TrimRight(readerScript, ";\r\n") + ".hurry()"})
}

func TestPagesFollowARunAndLoseNoPress(t *testing.T) {
	t.Parallel()
	const name = "the_autumn_catalogue_of_a_shop_with_a_very_long_name_and_no_spaces_at_all"
	s, u := serverRendered(t), newUser(t)
	u.addSite(name, s.typedProfile("schedule: 0 3 29 2 *"))
	d := u.serve("--token", "open-sesame", "--mode", "http")
	r := newReader(t, d.url+"/login")
	r.hurries()
	r.sends("Emulation.setTimezoneOverride", object{"timezoneId": "Asia/Kolkata"})
	r.showsOnAnyScreen("login")
	r.does(browser.Fill, "#token", d.token)
	r.does(browser.Press, "Enter")

	// A site's page shows a run that it has not asked for, and keeps what is being typed.
	d.runs(name)
	r.opens(d.url + "/sites/" + name)
	r.sees(".figures .clock", "GMT+5:30")
	r.does(browser.Fill, "[name=q]", "kett")
	var tries atomic.Int32
	s.misbehave(func(w http.ResponseWriter, request *http.Request) bool {
		if number(request, "page") != 3 {
			return false
		}
		if tries.Add(1) > 1 {
			<-request.Context().Done()
		}
		w.WriteHeader(http.StatusBadGateway)
		return true
	})
	id := d.request(name)
	r.sees("#run-"+id, "running")
	r.sees("#announcer", "running")
	if typed := ""; !r.evaluates("document.activeElement.value", &typed) || typed != "kett" {
		t.Errorf("the search field has lost its focus or its text: %q", typed)
	}

	r.activates("Watch run")
	r.sees("#waiting", "an answer from "+s.list+"?page=3")
	r.sees("#waiting", "try 2")
	d.has(d.api("/runs/"+id), "progress.waiting.try", "2")
	r.showsOnAnyScreen("run-waiting", "#waiting")

	r.holds("selectText", "#waiting")
	r.sees("#held:not([hidden])", "held")
	r.does(browser.Click, "h1")
	r.sees("#held[hidden]", "")

	cancel := r.pointsAt(".heading button")
	r.mouse("mousePressed", cancel, 1)
	r.awaitsRefresh()
	r.awaitsRefresh()
	r.mouse("mouseReleased", cancel, 1)
	r.sees("h1", "cancelled")
	r.showsOnAnyScreen("run-cancelled")

	// Both halves of a double click on "Run now" leave the run running.
	r.opens(d.url + "/sites/" + name)
	runNow := r.pointsAt(".heading button")
	for click := 1; click <= 2; click++ {
		r.mouse("mousePressed", runNow, click)
		r.mouse("mouseReleased", runNow, click)
		r.settles()
	}
	r.sees("h1", "Run 3 running")
	r.sees("#waiting", "try 1")

	r.does(browser.Click, ".brand")
	r.showsOnAnyScreen("sites-long-name", ".states .badge")

	// Once the login has ended, the page says so, and a download asks for the token and goes on.
	r.opens(d.url + "/sites/" + name)
	r.showsOnAnyScreen("site-long-name", "h1 .badge", ".heading .button")
	r.sends("Network.clearBrowserCookies", object{})
	r.sees("#logged-out:not([hidden])", "login has ended")
	r.shot("logged-out")
	downloads := t.TempDir()
	r.sends("Page.setDownloadBehavior", object{"behavior": "allow", "downloadPath": downloads})
	r.opens(d.url + "/api/v1/sites/" + name + "/export?format=csv")
	r.does(browser.Fill, "#token", d.token)
	r.does(browser.Press, "Enter")
	r.sees("h1", "logged in")
	eventually(t, "the download has come", func() bool {
		text, _ := os.ReadFile(filepath.Join(downloads, name+".csv"))
		return strings.Count(string(text), "\n") == stock+1
	})
	r.shot("download")

	r.does(browser.Click, ".brand")
	d.stop()
	r.sees("#offline:not([hidden])", "cannot be reached")
}
