package e2e

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"github.com/pagedrain/pagedrain/browser"
)

const yamlFile = "profiles/shop.yaml"

func (u *user) hasProfile(want string) {
	u.Helper()
	if got := u.read(yamlFile); got != want {
		u.Fatalf("the profile is\n%q, want\n%q", got, want)
	}
}

// wouldWarn reports whether the browser would ask before it leaves the page.
func (r reader) wouldWarn() (warns bool) {
	r.evaluates(`!dispatchEvent(new Event('beforeunload', {cancelable: true}))`, &warns)
	return warns
}

func TestEditingAsYAMLThenPausingAndRemoving(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	shop, _ := editable(t)
	good := "\n# 🍵 Watch the shop's prices </textarea>, and say so in a comment that is too long for one line of a phone\n" +
		strings.TrimSpace(shop.typedProfile()) + "\n\nschedule: '0 3 29 2 *' # on leap days\ndelay: 0s\n"
	u.addSite("shop", strings.Replace(good, "delay: 0s", "delay: soon", 1))
	d := u.serve("--edit")

	// A profile with mistakes is mended by keyboard.
	r := newReader(t, d.url+"/sites/shop")
	r.shot("controls-mistakes")
	r.activates("Mend the mistakes")
	r.sees(".mistakes", "soon is no length of time")
	r.sees("#lines .marked", "delay: soon")
	if r.wouldWarn() {
		t.Error("leaving is warned of before any change")
	}
	r.activates("Line ")
	r.sees("#line-note", "no length of time")
	r.shot("yaml-mistakes")
	for range len("soon") {
		r.presses("Delete")
	}
	r.types("0s\nproxy: ${HOME}")
	if presses := r.tabsTo("Save"); presses != 1 || !r.wouldWarn() {
		t.Errorf("Save is %d presses of Tab away; unsaved changes are warned of: %t", presses, r.wouldWarn())
	}
	r.presses("Enter")
	r.sees(".mistakes", "HOME")
	r.sees("#lines .marked", "proxy: ${HOME}")
	r.does(browser.Fill, "#text", good)
	r.activates("Check")
	r.sees("#findings", "No mistakes")
	r.shot("yaml-checked")
	r.does(browser.Click, "#save")
	r.sees("#controls", "Pause")
	u.hasProfile(good)
	d.runs("shop")

	// A change on disk is shown, and overwritten only on request.
	r.activates("Edit as YAML")
	mine, theirs := good+"# mine\n", good+"# theirs\n"
	r.does(browser.Fill, "#text", mine)
	u.write(yamlFile, theirs)
	r.activates("Save")
	r.sees("#on-disk .marked", "# theirs")
	r.sees("#lines", "# mine")
	u.hasProfile(theirs)
	r.shot("yaml-conflict")
	r.usesPhone()
	r.fits()
	r.shot("yaml-conflict-phone")
	var hiddenHeight int
	if r.evaluates(`text.scrollHeight - text.clientHeight`, &hiddenHeight); hiddenHeight > 1 {
		t.Errorf("the text is %d px higher than its numbered lines", hiddenHeight)
	}
	r.activates("Replace the file")
	r.sees("#controls", "Pause")
	u.hasProfile(mine)

	// A second click at the same place does not resume the site.
	pause := r.pointsAt("#pause button")
	r.does(browser.Click, "#pause button")
	r.sees("#resume", "This site is paused")
	r.mouse("mousePressed", pause, 2)
	r.mouse("mouseReleased", pause, 2)
	r.settles()
	u.hasProfile(good + "paused: true\n# mine\n")
	r.fits()
	r.shot("controls-paused-phone")
	r.activates("Resume")
	r.sees("#pause", "Pause")
	u.hasProfile(mine)

	r.activates("Remove")
	r.sees("main form", "Its records stay")
	r.fits()
	r.shot("remove-phone")
	r.resizes(1280, 900)
	r.shot("remove")
	r.activates("Remove the site") // the box is not ticked
	u.hasProfile(mine)
	r.does(browser.Click, "main form a")
	r.sees("#controls", "Pause")
	r.shot("controls")

	r.activates("Remove")
	r.tabsTo("Yes, delete")
	r.presses("Space")
	r.activates("Remove the site")
	r.sees("h1", "")
	d.ask(404, "GET /api/v1/sites/shop")

	// The text outlives a daemon that has gone.
	u.write(yamlFile, good)
	r.opens(d.url + "/sites/shop/yaml")
	r.does(browser.Fill, "#text", good+"# late\n")
	d.stop()
	r.activates("Save")
	r.sees("#findings", "did not answer")
	r.sees("#lines", "# late")
}

// postsForm sends a form as a browser without script does, and returns the page that comes back.
func (d *daemon) postsForm(status int, path string, form url.Values) *goquery.Document {
	d.Helper()
	answer := d.submit(status, "POST /sites/shop"+path, form.Encode(), "Content-Type: application/x-www-form-urlencoded")
	page, _ := goquery.NewDocumentFromReader(strings.NewReader(answer.text))
	return page
}

func (d *daemon) versionOn(path string) string {
	d.Helper()
	page, _ := goquery.NewDocumentFromReader(strings.NewReader(d.ask(200, "GET /sites/shop"+path).text))
	return page.Find("[name=version]").AttrOr("value", "")
}

func TestEditingAsYAMLWithoutScriptAndWithDoublePresses(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s, _ := editable(t)
	stored := strings.TrimSpace(s.typedProfile()) + "\n"
	u.addSite("shop", stored)
	d := u.serve("--edit")
	d.runs("shop")
	records := d.api("/sites/shop").Get("records").Raw
	version := d.versionOn("/yaml")

	wrong := "\n" + stored + "# </textarea> &amp;\ncolour: red\n"
	if kept := d.postsForm(422, "/yaml", url.Values{"text": {wrong}, "version": {version}}).Find("textarea").Text(); kept != wrong {
		t.Errorf("the text has come back as %q", kept)
	}
	mine := stored + "# mine\n"
	form := url.Values{"text": {strings.ReplaceAll(mine, "\n", "\r\n")}, "version": {version}}
	d.postsForm(303, "/yaml", form)
	d.postsForm(303, "/yaml", form)
	u.hasProfile(mine)

	// Consent to overwrite holds only for the version that was shown.
	u.write(yamlFile, stored+"# first\n")
	form.Set("overwrite", d.postsForm(409, "/yaml", form).Find("[name=overwrite]").AttrOr("value", ""))
	u.write(yamlFile, stored+"# second\n")
	if marked := d.postsForm(409, "/yaml", form).Find("#on-disk .marked").Text(); marked != "# second" {
		t.Errorf("%q is marked in the changed file", marked)
	}
	for _, path := range []string{"/pause", "/pause", "/resume", "/resume"} {
		d.postsForm(303, path, nil)
		if paused := d.api("/sites/shop").Get("paused").Bool(); paused != (path == "/pause") {
			t.Errorf("after %s, paused is %t", path, paused)
		}
	}
	u.hasProfile(stored + "# second\n")

	d.postsForm(409, "/remove", url.Values{"version": {version}})
	removal := url.Values{"version": {d.versionOn("/remove")}}
	d.postsForm(303, "/remove", removal)
	d.postsForm(303, "/remove", removal)
	if _, err := os.Stat(filepath.Join(u.folder, yamlFile)); !os.IsNotExist(err) {
		t.Fatalf("the profile is still there: %v", err)
	}
	form.Set("overwrite", d.postsForm(409, "/yaml", form).Find("[name=overwrite]").AttrOr("value", "missing"))
	d.postsForm(303, "/yaml", form)
	d.has(d.api("/sites/shop"), "records", records)

	d.stop()
	d = u.serve()
	if page := d.ask(200, "GET /sites/shop").text; strings.Contains(page, "/remove") || !strings.Contains(page, "start serve with --edit") {
		t.Errorf("without --edit, the site's page is\n%s", page)
	}
	d.ask(403, "GET /sites/shop/yaml")
	for _, path := range []string{"/yaml", "/pause", "/resume", "/remove"} {
		d.postsForm(403, path, removal)
	}
	u.hasProfile(mine)
}
