package e2e

import (
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/PuerkitoBio/goquery"
)

// A plainForm is a site's form in a browser that runs no script.
type plainForm struct {
	*daemon
	page   *goquery.Document
	path   string
	values url.Values
}

// plainForm reads the form on a page, with the values that a browser would post.
func (d *daemon) plainForm(source string) plainForm {
	page, _ := goquery.NewDocumentFromReader(strings.NewReader(source))
	f := plainForm{d, page, page.Find(".site-form").AttrOr("action", ""), url.Values{}}
	for _, control := range page.Find(".site-form input:not([type=checkbox]), .site-form input[checked]").EachIter() {
		f.values.Add(control.AttrOr("name", ""), control.AttrOr("value", "on"))
	}
	for _, control := range page.Find(".site-form select").EachIter() {
		f.values.Add(control.AttrOr("name", ""), control.Find("[selected]").AttrOr("value", ""))
	}
	return f
}

// postForm returns the status, and the address of a redirect or else the page.
func (d *daemon) postForm(path string, values url.Values, origin string) (status int, answer string) {
	r, _ := http.NewRequestWithContext(d.Context(), http.MethodPost, d.url+path, strings.NewReader(values.Encode()))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	r.Header.Set("Origin", origin)
	r.Close = true
	response, err := http.DefaultTransport.RoundTrip(r)
	if err != nil {
		return 0, err.Error()
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode == http.StatusSeeOther {
		return response.StatusCode, response.Header.Get("Location")
	}
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(text)
}

func (f plainForm) press(action string, wantStatus int) string {
	f.Helper()
	f.values.Set("do", action)
	status, answer := f.postForm(f.path, f.values, f.url)
	if status != wantStatus {
		f.Fatalf("%s: got %d, want %d: %.3000s", action, status, wantStatus, answer)
	}
	return answer
}

func (f plainForm) then(action string) plainForm {
	f.Helper()
	return f.plainForm(f.press(action, http.StatusOK))
}

// sets gives a value to the control with a label.
func (f plainForm) sets(label, value string) plainForm {
	f.values.Set(f.page.Find(labelled(label)).AttrOr("name", ""), value)
	return f
}

func TestTheFormHasPicturesDownloaded(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), newShop(t)
	s.serve("/teas", "application/json", `[{"id":1,"photo":"/1.gif"},{"id":2,"photo":"/2.gif"},{"id":3,"photo":"/3.gif"}]`)
	for _, path := range []string{"/1.gif", "/2.gif", "/3.gif"} {
		s.serve(path, "image/gif", "GIF89a"+path)
	}
	u.addSite("teas", "url: "+s.url+"/teas\nfields:\n  id: $.id\n  photo: $.photo\n")
	d := u.serveForEditing()
	form := d.plainForm(d.ask(200, "GET /sites/teas/edit").text)
	download := form.page.Find(labelled("Type of photo")+" :contains(Download)").AttrOr("value", "")
	form.sets("Type of photo", download).then("").press("save", http.StatusSeeOther)
	d.runs("teas")
	if got := d.plainForm(d.ask(200, "GET /sites/teas").text).page.Find("#records img").Length(); got != 3 {
		t.Errorf("the table shows %d pictures with the profile\n%s", got, u.read("profiles/teas.yaml"))
	}
}

func TestEditingFormsWorkWithoutScript(t *testing.T) {
	t.Parallel()
	u, s, hook := newUser(t), newShop(t), newWebhook(t, 0)
	s.HandleFunc("/teas", func(w http.ResponseWriter, _ *http.Request) { send(w, products(0, 9)) }) // data, so no Chrome is needed
	u.env = append(u.env, "TEA_SECRET=s3cret-value")
	u.addSite("found", "url: "+s.url+"/teas # with no fields\n")
	d := u.serveForEditing()

	_, looking := d.postForm("/add", url.Values{"address": {s.url + "/teas"}}, d.url)
	eventually(t, "the look has ended", func() bool {
		response, err := http.Get(d.url + looking)
		return err == nil && response.Body.Close() == nil && strings.HasPrefix(response.Request.URL.Path, "/add/")
	})
	form := d.plainForm(d.ask(200, "GET "+strings.Replace(looking, "/looks/", "/add/", 1)).text).then("drop:price").then("up:title")
	if got := form.page.Find("#rows tr").Slice(0, 2).Text(); got != "titleidAmber kettle5000" {
		t.Errorf("the rows begin with %q", got)
	}
	form.values.Set("alert-1", hook.url)

	// A test passes the guards of saving: no other site's page can send one, and no draft can name a variable.
	form.values.Set("do", "test:1")
	if status, _ := d.postForm(form.path, form.values, s.url); status != http.StatusForbidden {
		t.Errorf("another site's page got %d", status)
	}
	draft := form.values.Get("draft")
	form.values.Set("draft", draft+"notify: [{url: '"+hook.url+"/${TEA_SECRET}'}]\n")
	if status, answer := d.postForm(form.path, form.values, d.url); status < 400 || strings.Contains(answer, "s3cret") {
		t.Errorf("a draft with a variable got %d: %s", status, answer)
	}
	form.values.Set("draft", draft)

	form.values.Set("do", "save")
	var presses sync.WaitGroup
	var ledTo [3]string
	for i := range ledTo {
		presses.Go(func() { _, ledTo[i] = d.postForm(form.path, form.values, d.url) })
	}
	presses.Wait()
	d.has(d.done(strings.TrimPrefix(ledTo[0], "/runs/")), "loaded", "9")
	if late := form.press("save", http.StatusSeeOther); ledTo != [3]string{late, late, late} {
		t.Errorf("the presses led to %.200q and %s", ledTo, late)
	}
	d.has(d.api("/sites/teas/runs"), "#", "1")
	form.values.Set("repeat", "weekly")
	if !strings.Contains(form.press("save", http.StatusUnprocessableEntity), "Another site has this name") {
		t.Error("a second site of that name is not refused")
	}

	// A profile that leaves its columns to pagedrain gets fields only when they are asked for.
	form = d.plainForm(d.ask(200, "GET /sites/found/edit").text).then("look")
	eventually(t, "the rows show", func() bool { form = form.then(""); return form.page.Find("#rows").Length() > 0 })
	form.press("save", http.StatusSeeOther)
	if text := u.read("profiles/found.yaml"); strings.Contains(text, "fields:") {
		t.Errorf("a look has changed the profile:\n%s", text)
	}
	form.then("name-columns").then("drop:price").press("save", http.StatusSeeOther)
	u.profileHas("found", "# with no fields\n", "fields:\n  id: ", "  title: ")

	d.stop()
	d = u.serve()
	form.values.Set("alert-1", hook.url)
	form.daemon = d
	form.press("test:1", http.StatusForbidden)
	d.ask(403, "GET /add")
	if heard := hook.all().Raw; heard != "[]" {
		t.Errorf("the webhook has heard %s", heard)
	}
}
