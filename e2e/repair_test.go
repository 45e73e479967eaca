package e2e

import (
	"fmt"
	"strings"
	"sync"
	"testing"
)

const healHasLooked = `"msg":"heal has looked"`

// looked waits until heal has looked at sites so many times, and checks that it has not done so more often.
func (d *daemon) looked(times int) {
	d.Helper()
	count := func() int { return strings.Count(d.stderr.String(), healHasLooked) }
	eventually(d.TB, fmt.Sprint("heal has looked ", times, " times"), func() bool { return count() >= times })
	eventually(d.TB, "heal is at rest", func() bool { return d.shows("/sites/teas/heal", "main").Find("#heal-working").Length() == 0 })
	if count() != times {
		d.Errorf("heal has looked %d times, want %d", count(), times)
	}
}

// applying returns the request that the page's button "Apply and run" makes.
func (d *daemon) applying() string {
	d.Helper()
	return "POST /sites/teas/heal/apply?remedy=" + d.shows("/sites/teas/heal", "#heal-offer", "Apply and run").Find("[name=remedy]").AttrOr("value", "")
}

func (d *daemon) leadsTo(request, want string) {
	d.Helper()
	if got := d.ask(303, request).header.Get("Location"); got != want {
		d.Errorf("%s leads to %s, want %s", request, got, want)
	}
}

func TestEditingHealsOnceAndOverwritesNothing(t *testing.T) {
	t.Parallel()
	s, u := newTeaShop(t), newUser(t)
	profile := s.profile("  badge: .badge", "more: {link: a.next}")
	u.addSite("teas", profile)
	d := u.serve()
	d.runs("teas")
	s.isRedesigned.Store(true)
	d.has(d.runs("teas"), "loaded", "0")
	d.shows("/sites/teas", "#heal-command", "pagedrain heal 'profiles/teas.yaml' --write")
	d.ask(403, "POST /sites/teas/heal")
	d.ask(403, "POST /sites/teas/heal/apply")
	d.stop()

	d = u.serve("--edit")
	d.looked(1)
	d.runs("teas")
	d.runs("teas")
	d.looked(1)
	d.shows("/sites/teas/heal", "#mended", ".price", "b.cost", "34.5")
	d.shows("/sites/teas/heal", "#unmended", "badge", "cannot tell")

	outdated := d.applying()
	profile += "# added meanwhile\n"
	u.addSite("teas", profile)
	d.leadsTo(outdated, "/sites/teas/heal?changed")
	d.shows("/sites/teas/heal?changed", "#not-saved", "Nothing was saved")
	d.looked(2)
	d.leadsTo(outdated, "/sites/teas/heal?changed")
	d.leadsTo("POST /sites/teas/heal", "/sites/teas/heal")
	d.looked(3)
	if got := u.read("profiles/teas.yaml"); got != profile {
		t.Errorf("the profile has become %s", got)
	}

	apply := d.applying()
	d.leadsTo(apply, "/runs/5")
	d.leadsTo(apply, "/runs/5")
	d.has(d.done("5"), "[verdict,loaded,new,changed]", `["complete",14,0,0]`)
	if got, want := u.read("profiles/teas.yaml"), strings.NewReplacer(".tea", "div.entry", ".name", "a.heading", ".price", "b.cost", "a.next", "a.onward").Replace(profile); got != want {
		t.Errorf("the profile is\n%s\nwant\n%s", got, want)
	}
	d.looked(3)

	s.isDown.Store(true)
	d.leadsTo("POST /sites/teas/heal", "/sites/teas/heal")
	d.looked(4)
	d.shows("/sites/teas/heal", "#heal-none", "No repair could be looked for")
}

func TestEditingHealsAnEmptiedColumnBehindALogin(t *testing.T) {
	t.Parallel()
	s, u := newTeaShop(t), newUser(t)
	s.oldest.Store(8) // few enough for the gate to pass the first page alone
	u.write("cookies.txt", "127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\tkept\n")
	u.addSite("teas", "url: "+s.URL+"/members\nauth: ../cookies.txt\nmore: {link: a.next}\nkey: link\nfields:\n  link: {css: a, type: url}\n  price: {css: .price, type: money}\n")
	d := u.serve("--edit")
	d.runs("teas")
	s.isRedesigned.Store(true)
	d.has(d.runs("teas"), `[verdict,doubts.#(cause=="emptied").cause]`, `["complete","emptied"]`)
	d.looked(1)
	d.shows("/sites/teas", "#heal-offer", "b.cost")
	d.shows("/sites/teas/heal", "main", "more: {link: a.onward}")
	d.leadsTo(d.applying(), "/runs/3")
	d.has(d.done("3"), "loaded", "7")
	d.has(d.api("/sites/teas/export?format=json"), `#(link%"*id=14").price`, "34.5")
}

func TestEditingHealsNoButtonBehindALogin(t *testing.T) {
	t.Parallel()
	s, u := newTeaShop(t), newUser(t)
	s.oldest.Store(8)
	u.write("cookies.txt", "127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\tkept\n")
	u.addSite("teas", "url: "+s.URL+"/app\nauth: ../cookies.txt\ncard: .tea\nmore: {click: .next}\n"+teaFields)
	d := u.serve("--edit")
	d.runs("teas")
	s.isRedesigned.Store(true)
	d.ask(303, "POST /sites/teas/heal")
	d.looked(1)
	d.shows("/sites/teas/heal", "#unmended", "set it to button.onward yourself")
	d.ask(303, d.applying())
	if saved := u.read("profiles/teas.yaml"); !strings.Contains(saved, "{click: .next}") || !strings.Contains(saved, ".cost") {
		t.Errorf("the profile is %s", saved)
	}
}

func TestEditingRepairsAndAcceptsByKeyboardOnAPhone(t *testing.T) {
	t.Parallel()
	s, u := newTeaShop(t), newUser(t)
	u.addSite("teas", s.profile("more: {link: a.next}"))
	d := u.serve("--edit")
	d.runs("teas")
	rows := func() string { return d.api("/sites/teas/export?format=csv&fields=name,link,price").text }
	before := rows()
	r := newReader(t, d.url+"/sites/teas")
	r.usesPhone()
	look := func(screen string) {
		t.Helper()
		r.fits("h1")
		r.shot(screen + "-phone")
		r.resizes(1280, 900)
		r.shot(screen)
		r.usesPhone()
	}

	s.isRedesigned.Store(true)
	d.runs("teas")
	r.sees("#heal-offer", "b.cost") // the page has not been loaded again
	look("heal-offer")
	r.activates("Review the withheld run")
	r.sees("#heal-offer", "in place of accepting")
	look("withheld-redesign")
	r.activates("Review the repair")
	r.sees("#mended", "Green tea 14")
	r.sees("#diff", "+  name: a.heading # as on the tin")
	look("heal")

	s.hold.Lock()
	release := sync.OnceFunc(s.hold.Unlock)
	defer release()
	r.activates("Look again")
	r.sees("#heal-working", "Looking for a repair")
	look("heal-working")
	release()
	r.sees("#heal-offer", "All that has broken can be repaired")
	r.activates("Apply and run")
	r.sees("h1", "complete")
	d.done("3") // the verdict shows before the run has let go of its site
	if after := rows(); after != before || !strings.HasPrefix(u.read("profiles/teas.yaml"), "# My teas\n") {
		t.Errorf("the rows are %s, want %s, from\n%s", after, before, u.read("profiles/teas.yaml"))
	}

	s.newest.Store(16)
	s.oldest.Store(11)
	d.has(d.runs("teas"), "[id,verdict]", `[4,"withheld"]`)
	r.opens(d.url + "/sites/teas")
	r.sees("#heal-none", "The profile still fits the site")
	look("withheld-site")
	r.activates("Review the withheld run")
	r.sees("#decision", "10 records will be marked as gone")
	look("withheld")
	r.activates("Accept and publish")
	r.sees("h1", "complete")
	d.has(d.api("/sites/teas"), "records", "6")
}
