package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// A teaShop has pages of five teas, each with a page of its own. Its redesign renames every class and API field.
type teaShop struct {
	*httptest.Server
	isRedesigned atomic.Bool
	isDown       atomic.Bool
	newest       atomic.Int32 // the teas count down from this number
	oldest       atomic.Int32 // to this one
	hold         sync.RWMutex // while it is locked, the shop answers nothing
}

const teasPerPage = 5

var teaRedesign = strings.NewReplacer(`"tea"`, `"entry"`, `"name"`, `"heading"`, `"price"`, `"cost"`, `"next"`, `"onward"`, `"brewing"`, `"advice"`,
	"tea.name", "tea.heading", "tea.price", "tea.cost")

// teaApp draws the teas from the API, five more at each click.
const teaApp = `<main></main><button class="next" onclick="load()">Load more</button><script>
let page = 0
async function load() {
	const teas = await (await fetch('/api?page=' + ++page)).json()
	for (const tea of teas) document.querySelector('main').insertAdjacentHTML('beforeend',
		'<div class="tea"><a class="name" href="/tea?id=' + tea.id + '">' + tea.name + '</a> <b class="price">$' + tea.price + '</b></div>')
	if (teas.length < 5) document.querySelector('button').remove()
}
load()</script>`

func newTeaShop(t *testing.T) *teaShop {
	s := new(teaShop)
	s.newest.Store(14)
	s.oldest.Store(1)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.hold.RLock()
		defer s.hold.RUnlock()
		if s.isDown.Load() {
			panic(http.ErrAbortHandler)
		}
		page := max(number(r, "page"), 1)
		first := int(s.newest.Load()) - (page-1)*teasPerPage
		oldest := int(s.oldest.Load())
		var cards, objects []string
		for id := first; id > first-teasPerPage && id >= oldest; id-- {
			cards = append(cards, fmt.Sprintf(`<div class="tea"><a class="name" href="/tea?id=%d">Green tea %[1]d</a> <b class="price">$%d.50</b></div>`, id, 20+id))
			objects = append(objects, fmt.Sprintf(`{"id":%d,"name":"Green tea %[1]d","price":%d.5}`, id, 20+id))
		}
		mediaType, text := "text/html", `<main>`+strings.Join(cards, "")+`</main>`
		switch {
		case r.URL.Path == "/api":
			mediaType, text = "application/json", "["+strings.Join(objects, ",")+"]"
		case r.URL.Path == "/app":
			text = teaApp
		case r.URL.Path == "/tea":
			text = fmt.Sprintf(`<h1>Green tea %d</h1><p class="brewing">Steep for %[1]d minutes</p>`, number(r, "id"))
		case r.URL.Path == "/members" && r.Header.Get("Cookie") != "session=kept":
			text = `<form><input type="password"></form>`
		case first-teasPerPage >= oldest:
			text += fmt.Sprintf(`<a class="next" href="?page=%d">Next</a><i id="account"></i>`, page+1)
		default:
			text += `<i id="account"></i>`
		}
		if s.isRedesigned.Load() {
			text = teaRedesign.Replace(text)
		}
		write(w, mediaType, text)
	}))
	t.Cleanup(s.Close)
	return s
}

const teaFields = `fields:
  name: .name # as on the tin
  link: {css: .name, type: url}
  price: {css: ".price", type: money}
`

// teaRows runs the profile, and returns its rows with their keys and the time of each one's first sighting.
func teaRows(u *user) string {
	return lastSeen.ReplaceAllString(u.drain(0, "teas.yaml").stdout.String(), "")
}

var lastSeen = regexp.MustCompile(`,"_last_seen":"[^"]*"`)

// healsToSameRows runs a profile, redesigns the shop, and expects the healed profile to give the same rows.
func (s *teaShop) healsToSameRows(u *user, t *testing.T, profile string) {
	t.Helper()
	u.write("teas.yaml", profile)
	rows := teaRows(u)
	s.isRedesigned.Store(true)
	u.run(0, "heal", "teas.yaml", "--write")
	if got := teaRows(u); got != rows {
		t.Errorf("got %s, want %s from\n%s", got, rows, u.read("teas.yaml"))
	}
}

func TestANextLinkThatNoLongerMatchesDoesNotEndTheList(t *testing.T) {
	t.Parallel()
	s, u := newTeaShop(t), newUser(t)
	for _, site := range []string{"stored", "fresh"} {
		u.addSite(site, "url: "+s.URL+"\ncard: main > div\nmore: {link: a.next}\nkey: name\nfields: {name: a}\n")
	}
	const outcome = "[verdict,loaded,gone,doubts.#.cause]"
	d := u.serve()
	d.has(d.runs("stored"), outcome, `["complete",14,0]`)

	s.isRedesigned.Store(true)
	for _, site := range []string{"stored", "fresh", "fresh"} {
		d.has(d.runs(site), outcome, `["complete",14,0,["more"]]`)
	}
	d.shows("/sites/stored", "#heal-command", "may have changed its layout")

	s.isRedesigned.Store(false)
	d.has(d.runs("stored"), outcome, `["complete",14,0]`)

	u.addSite("short", "url: "+s.URL+"\ncard: .tea\nmore: {link: a.next}\n")
	s.oldest.Store(10) // one page
	d.until("/sites", "#", "3")
	d.has(d.runs("short"), outcome, `["complete",5,0]`)
}

func TestAButtonThatNoLongerMatchesDoesNotEndTheList(t *testing.T) {
	t.Parallel()
	s, u := newTeaShop(t), newUser(t)
	u.addSite("teas", "url: "+s.URL+"/app\ncard: main > div\nmore: {click: button.next}\n")
	d := u.serve()
	s.isRedesigned.Store(true)
	d.has(d.runs("teas"), "[verdict,cause,loaded]", `["incomplete","stuck",5]`)
	d.shows("/sites/teas", "#heal-command", "may have changed its layout")

	s.oldest.Store(11) // one batch, and so no button
	d.has(d.runs("teas"), "[verdict,loaded]", `["complete",4]`)
}

func TestHealPrintsADiffAndThenWritesIt(t *testing.T) {
	t.Parallel()
	s, u := newTeaShop(t), newUser(t)
	profile := "url: " + s.URL + "\r\n\r\ncard: .tea\r\nmore: {link: a.next}\r\n" + strings.ReplaceAll(teaFields+"detail:\n  follow: link\n  fields:\n    brewing: .brewing\n", "\n", "\r\n")
	u.write("teas.yaml", profile)
	path := filepath.Join(u.folder, "teas.yaml")
	if err := os.Chmod(path, 0o640); err != nil {
		t.Fatal(err)
	}
	u.run(1, "heal", "teas.yaml")
	rows := teaRows(u)
	if c := u.run(0, "heal", "teas.yaml").says("nothing is broken"); c.stdout.String() != "" {
		t.Errorf("an intact profile has the diff %s", c.stdout.String())
	}

	s.isRedesigned.Store(true)
	status := u.run(0, "status", "teas.yaml", "--json").stdout.String()
	if diff := u.run(0, "heal", "teas.yaml").stdout.String(); !strings.Contains(diff, "\n+card: div.entry") || u.read("teas.yaml") != profile {
		t.Errorf("the diff is %s, and the file %s", diff, u.read("teas.yaml"))
	}
	u.run(0, "heal", "teas.yaml", "--write")
	want := strings.NewReplacer(".tea\r", "div.entry\r", "a.next", "a.onward", ".name", "a.heading", ".price", "b.cost", ".brewing", "p.advice").Replace(profile)
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o640 || u.read("teas.yaml") != want {
		t.Errorf("got %q with %v, want %q", u.read("teas.yaml"), info, want)
	}
	if got := u.run(0, "status", "teas.yaml", "--json").stdout.String(); got != status {
		t.Errorf("healing has changed the status from %s to %s", status, got)
	}
	if got := teaRows(u); got != rows {
		t.Errorf("got %s, want %s", got, rows)
	}
}

func TestHealLooksBeyondTheFirstPageAndSaysWhatItCannotMend(t *testing.T) {
	t.Parallel()
	s, u := newTeaShop(t), newUser(t)
	u.write("teas.yaml", "url: "+s.URL+"\ncard: .tea\n"+teaFields+"  badge: .badge\n")
	u.drain(0, "teas.yaml")
	s.isRedesigned.Store(true)
	s.newest.Add(4 * teasPerPage)
	u.run(3, "heal", "teas.yaml", "--write").says("fields.price is mended", "fields.badge is not mended")
	s.newest.Add(1000)
	u.run(1, "heal", "teas.yaml").says("none of the stored records")
}

func TestHealTakesTheValuesThatABrokenRunHasBlanked(t *testing.T) {
	t.Parallel()
	s, u := newTeaShop(t), newUser(t)
	u.write("teas.yaml", "url: "+s.URL+"\nkey: link\nfields:\n  link: {css: a, type: url}\n  price: {css: .price, type: money}\n")
	rows := teaRows(u)
	s.isRedesigned.Store(true)
	u.drain(0, "teas.yaml", "--force")
	u.run(0, "heal", "teas.yaml", "--write")
	if got := teaRows(u); got != rows {
		t.Errorf("got %s, want %s", got, rows)
	}
}

func TestHealFindsRenamedAPIFields(t *testing.T) {
	t.Parallel()
	s := newTeaShop(t)
	s.healsToSameRows(newUser(t), t, "url: "+s.URL+"/app\napi:\n  url: "+s.URL+"/api?page=1\n  records: $\n  count: [{at: query.page, by: page, start: 1}]\nfields: {id: $.id, name: $.name, price: $.price}\n")
}

func TestHealUsesTheLogin(t *testing.T) {
	t.Parallel()
	s, u := newTeaShop(t), newUser(t)
	u.write("cookies.txt", "127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\tkept\n")
	s.healsToSameRows(u, t, "url: "+s.URL+"/members\nauth: cookies.txt\nlogged_in: '#account'\ncard: .tea\n"+teaFields)
	u.write("cookies.txt", "127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\tlapsed\n")
	u.run(1, "heal", "teas.yaml").says("login")
}

func TestHealProvesAButtonInChrome(t *testing.T) {
	t.Parallel()
	s, u := newTeaShop(t), newUser(t)
	s.healsToSameRows(u, t, "url: "+s.URL+"/app\ncard: .tea\nmore: {click: .next}\n"+teaFields)
	if profile := u.read("teas.yaml"); !strings.Contains(profile, "{click: button.onward}") {
		t.Errorf("the profile is %s", profile)
	}
}
