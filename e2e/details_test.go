package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
)

const detailFields = typedFields + `detail:
  follow: link
  fields:
    about: '#about'
    sku: $.scripts.Product.sku
`

func about(p product) string { return "All about " + idOf(p) }

// withPages gives each product a page. body is its markup, with ID for the product's id.
func withPages(s *shop, body string) *shop {
	s.HandleFunc("/product/{id}", func(w http.ResponseWriter, r *http.Request) {
		const head = `<!doctype html><html><head><meta charset="utf-8"><script type="application/ld+json">{"@type":"Product","sku":"<ID>"}</script></head><body>`
		write(w, "text/html", strings.ReplaceAll(head+body, "ID", r.PathValue("id")))
	})
	return s
}

const servedAbout = `<p id="about">All about ID</p><script>/* counts visitors */</script>`

func TestDetailPagesAreReadWithoutChromeAndKeptWhenTheyFail(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), withPages(serverRendered(t), servedAbout)
	u.env = []string{"PAGEDRAIN_BROWSER=/no/chrome"}
	all := products(0, stock)
	u.drain(0, u.profile(s, detailFields), "--concurrency", "3").typed(s, "http").has("about", all, about).
		has("sku", all, func(p product) string { return "<" + idOf(p) + ">" })
	s.misbehave(func(w http.ResponseWriter, r *http.Request) bool {
		switch r.URL.Path {
		case "/product/" + idOf(all[3]):
			http.Error(w, "gone", http.StatusNotFound)
		case "/product/" + idOf(all[9]):
			write(w, "text/html", "<h1>We will be back soon</h1>")
		case "/product/" + idOf(all[10]):
			http.Redirect(w, r, "/list", http.StatusFound)
		case "/product/" + idOf(all[11]):
			write(w, "text/html", `<p id="about">Please come back later</p>`)
		default:
			return false
		}
		return true
	})
	report := u.drain(3, "shop.yaml").concludes("incomplete", "not_found").has("about", all, about).report()
	if fmt.Sprint(*report.Details) != fmt.Sprintf("{%d 4}", stock-4) || report.Changed != 0 {
		t.Errorf("got %+v with %+v", report, report.Details)
	}
	s.asked("")
	u.run(3, "reprocess", u.profile(s, strings.Replace(detailFields, "'#about'", `{css: '#about', regex: '\d+', type: int}`, 1)))
	if got := u.run(0, "export", "shop").column("about"); got[0] != idOf(all[0]) || len(s.asked("")) > 0 {
		t.Errorf("after reprocess, about is %s", got[0])
	}
}

func TestRefreshSparesPages(t *testing.T) {
	t.Parallel()
	for refresh, want := range map[string]string{"changed": "[/product/5000 /product/5008]", "new": "[/product/5008]"} {
		u := newUser(t)
		s, edit := editable(t)
		withPages(s, servedAbout).misbehave(func(w http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path == "/product/5008" {
				http.NotFound(w, r)
			}
			return r.URL.Path == "/product/5008"
		})
		u.drain(3, u.profile(s, detailFields+"  refresh: "+refresh))
		s.misbehave(nil)
		s.asked("")
		edit("£3.11", "£2.50")
		u.drain(0, "shop.yaml").has("about", products(0, stock), about)
		if got := fmt.Sprint(s.asked("/product/")); got != want {
			t.Errorf("%s: asked for %s, want %s", refresh, got, want)
		}
	}
}

func TestDetailFieldsThatWereDroppedAreReadAgain(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), withPages(serverRendered(t), servedAbout)
	for _, fields := range []string{detailFields + "  refresh: new", typedFields} {
		u.drain(0, u.profile(s, fields))
	}
	u.drain(0, u.profile(s, detailFields+"  refresh: new")).has("about", products(0, stock), about)
}

func TestAFieldThatNoPageHasDoesNotKeepThemInChrome(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), withPages(serverRendered(t), servedAbout)
	u.drain(0, u.profile(s, detailFields+"    rare: .rare"), "--concurrency", "3").says("no record has a value for the field rare")
	if asked := len(s.asked("/product/")); asked > stock+6 {
		t.Errorf("%d pages were asked for %d times", stock, asked)
	}
}

func TestDetailPagesThatAScriptDrawsAreReadInChrome(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s := withPages(serverRendered(t), `<p id="about">One moment, we are getting this for you</p><script>fetch('/about?id=ID').then(r => r.json()).catch(() => "Sorry").then(text => about.textContent = text)</script>`)
	s.HandleFunc("/about", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("id") == "5018" {
			http.Error(w, "oops", http.StatusInternalServerError)
		} else {
			send(w, "All about "+r.FormValue("id"))
		}
	})
	some := products(0, 4)
	u.drain(3, u.profile(s, detailFields), "--max-records", "4").concludes("incomplete", "server").says("does not show the field about").
		has("about", some, func(p product) string { return map[bool]string{true: about(p)}[p.ID != 5018] }).
		has("sku", some, func(p product) string { return map[bool]string{true: "<" + idOf(p) + ">"}[p.ID != 5018] })
}

func TestDetailPagesAreResumedAfterAKill(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), withPages(serverRendered(t), servedAbout)
	reached := make(chan struct{})
	var once sync.Once
	s.misbehave(func(_ http.ResponseWriter, r *http.Request) (stalled bool) {
		if r.URL.Path == "/product/"+idOf(products(40, 1)[0]) {
			once.Do(func() { stalled = true; close(reached); <-r.Context().Done() })
		}
		return stalled
	})
	first := u.startDrain(u.profile(s, detailFields))
	eventually(t, "the run is at its 41st page", func() bool {
		select {
		case <-reached:
			return true
		default:
			return false
		}
	})
	_ = first.Process.Kill()
	first.ends(-1)
	s.asked("")
	u.drain(0, "shop.yaml").has("about", products(0, stock), about)
	if asked := s.asked("/"); len(asked) != stock-40+1 { // and robots.txt
		t.Errorf("the second process asked for %v", asked)
	}
}

// withFullPages gives each product a page with its title. body follows the title, with ID for the product's id.
func withFullPages(s *shop, body string) *shop {
	s.HandleFunc("/product/{id}", func(w http.ResponseWriter, r *http.Request) {
		p := products(after(r.PathValue("id"))-1, 1)[0]
		const header = `<!doctype html><meta charset="utf-8"><header><form><input type="password"></form></header>`
		write(w, "text/html", header+"<h1>"+p.Title+"</h1>"+strings.ReplaceAll(body, "ID", idOf(p)))
	})
	return s
}

const labelledAbout = `<dl><dt>Code<dd>cID<dt>Ships from<dd>Leeds</dl><div id="about"><p>All about ID</p><p>It is number ID in our range.</p><p>Shipping is free on all orders.</p></div>`

func fullAbout(p product) string { return about(p) + " It is number " + idOf(p) + " in our range." }
func codeOf(p product) string    { return "c" + idOf(p) }

func TestDetailFieldsAreFoundAndKept(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), withFullPages(serverRendered(t), labelledAbout)
	u.env = []string{"PAGEDRAIN_BROWSER=/no/chrome"}
	all := products(0, stock)
	last := all[stock-1]
	s.misbehave(func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/product/"+idOf(last) {
			write(w, "text/html", "<h1>"+last.Title+"</h1>"+strings.ReplaceAll(labelledAbout, "ID", idOf(last))+"<p>Plug: Type G</p>")
		}
		return r.URL.Path == "/product/"+idOf(last)
	})
	hasDetails := func(c *command) *command {
		return c.has("code", all, codeOf).has("description", all, fullAbout).has("ships_from", all, func(product) string { return "Leeds" })
	}
	plug := func(p product) string { return map[bool]string{true: "Type G"}[p == last] }
	u.drain(0, u.profile(s, ""))
	for range 2 {
		s.asked("")
		if report := hasDetails(u.drain(0, "shop.yaml", "--details")).has("plug", all, plug).report(); report.New+report.Changed != 0 || len(s.asked("/product/")) != stock {
			t.Errorf("got %+v; want no change, and each page asked for once", report)
		}
	}
	for _, text := range []string{"", "detail: auto"} {
		u.run(0, "reprocess", u.profile(s, text))
		hasDetails(u.run(0, "export", "shop")).has("plug", all, plug)
	}

	if shown := u.run(0, "inspect", "shop.yaml", "--json").stdout.String(); !strings.Contains(shown, fullAbout(all[0])) {
		t.Errorf("inspect shows %s", shown)
	}
	u.run(0, "init", s.list, "--details", "-o", "first.yaml")
	hasDetails(u.drain(0, "first.yaml"))
}

func TestAnEmptiedDetailFieldIsNoFailure(t *testing.T) {
	t.Parallel()
	all := products(0, stock)
	for _, detail := range []string{"detail: auto", "detail: {follow: url, fields: {description: '#about'}}"} {
		u, s := newUser(t), withFullPages(serverRendered(t), labelledAbout)
		// The first products get these pages, with their titles for TITLE.
		drainWith := func(status int, pages ...string) *command {
			s.misbehave(func(w http.ResponseWriter, r *http.Request) bool {
				n := after(strings.TrimPrefix(r.URL.Path, "/product/")) - 1
				isReplaced := n >= 0 && n < len(pages)
				if isReplaced {
					write(w, "text/html", strings.ReplaceAll(pages[n], "TITLE", all[n].Title))
				}
				return isReplaced
			})
			return u.drain(status, u.profile(s, detail), "--mode", "http", "--concurrency", "4")
		}
		drainWith(0)
		barred := drainWith(3,
			`<h1>Sign in to see TITLE</h1>`,
			`<h1>TITLE</h1><form><input type="password"></form>`,
			`<title>Just a moment</title><p>TITLE</p>`,
			`<h1>Leider nicht da</h1><ul><li><a href="/">TITLE</a></ul>`,
		).report()
		if barred.Details.Missing != 4 || barred.Changed != 0 {
			t.Errorf("%s: got %+v with %+v; want 4 pages missing, and no change", detail, barred, barred.Details)
		}
		emptied := drainWith(0, `<header><form><input type="password"></form></header><h1>TITLE</h1>`)
		if got := emptied.column("description")[0]; got != "" || emptied.report().Changed != 1 {
			t.Errorf("%s: got %q and %+v; want one record emptied", detail, got, emptied.report())
		}
	}
}

func TestDetailFieldsThatAScriptDrawsAreFound(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s := withFullPages(serverRendered(t), "<main>Loading…</main><script>fetch('/list').then(() => document.querySelector('main').innerHTML = `"+labelledAbout+"`)</script>")
	some := products(0, 3)
	u.drain(0, u.profile(s, "detail: auto"), "--max-records", "3").has("code", some, codeOf).has("description", some, fullAbout)
}
