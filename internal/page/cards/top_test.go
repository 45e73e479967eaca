package cards_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// pageAround returns a page with eight numbered records between two pieces of markup.
func pageAround(t *testing.T, before, record, after string) *dom.Page {
	t.Helper()
	for i := range 8 {
		before += strings.ReplaceAll(record, "#", fmt.Sprint(i+1))
	}
	page, err := dom.Parse(before+after, "https://shop.test/")
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func TestHeaderOfPlainCellsIsNoRecord(t *testing.T) {
	const record = `<tr><td class=c>Hat number #<td class=c>1#.50<td class=c>Leeds`
	for first, want := range map[string]int{
		`<tr><td class=h><a href="?by=n">name</a><td class=h><a href="?by=p">price</a><td class=h>town`: 8,
		`<tr><td class=c><b>Name</b><td class=c><b>Price</b><td class=c><b>Town</b>`:                    8,
		`<tr><td class=c>Hat of felt<td class=c>on request<td class=c>Leeds`:                            9,
		`<tr class=new><td class=c>Hat of felt<td class=c>9.50<td class=c>Leeds`:                        9,
		`<tr class=new><td class=c>Hat of felt<td class=c>-<td class=c>Leeds`:                           9,
	} {
		page := pageAround(t, "<table>"+first, record, "</table>")
		checkHats(t, best(t, page).Layout(), page, true, want)
		checkHats(t, cards.Layout{Card: "tr", Alike: true}, page, true, want)
	}
}

func TestLead(t *testing.T) {
	const byline = `<p class=date>3 May 2024</p><p class=author>Ann Lee</p>`
	post := func(address string) string { return `<h1><a href="` + address + `">Newest</a></h1>` + byline }
	for above, want := range map[string]string{
		`<aside id=top>` + post("/new.html") + `</aside>`:                     "Newest",
		`<aside>` + post("/post-3.html") + `</aside>`:                         "",
		`<aside>` + post("/shop/new") + `</aside>`:                            "",
		`<aside>` + post("/new.html") + post("/newer.html") + `</aside>`:      "",
		`<aside>` + post("/new.html") + `<p>Sponsored</p></aside>`:            "",
		`<aside>` + post("/new.html") + `<p>£12.00</p></aside>`:               "",
		`<aside><h2>Recently viewed</h2>` + post("/new.html") + `</aside>`:    "",
		`<header><h1><a href="/index.html">Blog</a></h1><p>Hats</p></header>`: "",
	} {
		page := pageAround(t, above+`<h2>Other posts</h2><ol>`, `<li><h2><a href="/post-#.html">Hat number #</a></h2>`+byline, `</ol>`)
		if lead, _ := best(t, page).Lead(); lead.Title != want {
			t.Errorf("%s: got %q, want %q", above, lead.Title, want)
		}
	}
}
