package cards_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/explain/clue"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// product and row are one record each, inside a range. The records that a test wants are called "Hat".
func product(name string) string {
	return `<div class=card><h3><a href="/` + name + `/{{.}}">` + name + ` number {{.}}</a></h3><p class=price>£1{{.}}</p><p class=town>Leeds</p></div>`
}

const row = `<tr><td><a href="/{{.}}">Hat number {{.}}</a></td><td>£1{{.}}</td><td>Leeds</td></tr>`

func times(n, markup string) string { return `{{range ` + n + `}}` + markup + `{{end}}` }

func hats(n string) string { return times(n, product("Hat")) }

func mugs(n string) string { return times(n, product("Mug")) }

// checkHats fails unless the layout finds so many cards on the page, all of them hats.
func checkHats(t *testing.T, layout cards.Layout, page *dom.Page, whole bool, want int) {
	t.Helper()
	found, _, err := layout.Cards(page, whole)
	if err != nil || len(found) != want {
		t.Fatalf("%s finds %d cards, want %d (%v)", layout.Card, len(found), want, err)
	}
	for _, card := range found {
		if text := dom.Text(card); !strings.Contains(text, "Hat") {
			t.Errorf("%s takes %q", layout.Card, text)
		}
	}
}

func best(t *testing.T, page *dom.Page) cards.List {
	t.Helper()
	lists := cards.Find(page)
	if len(lists) == 0 {
		t.Fatal("no list")
	}
	return lists[0]
}

func TestFindsJustTheRecords(t *testing.T) {
	const numbers = `<span>1</span> <a href="?p=2">2</a> <a href="?p=3">3</a> <a href="?p=2">Next</a>`
	for name, c := range map[string]struct {
		page string
		want int
	}{
		"a strip before, with the same markup": {`<section><h2>Staff picks</h2><div class=grid>` + mugs("3") + `</div></section>` +
			`<section><h2>All hats</h2><div class=grid>` + hats("12") + `</div></section>`, 12},
		"a strip after, in the same parent": {`<main>` + hats("12") + `<h2>You may also like</h2>` + mugs("4") + `</main>`, 12},
		"a strip with markup of its own": {`<section><h2>Hats</h2><div class=grid>` + hats("12") + `</div></section>` +
			`<section><h2>Kaffeetassen</h2><div class=shelf>` + mugs("4") + `</div></section>`, 12},
		"a strip in a side bar":                {`<div>` + hats("8") + `</div><aside><div>` + mugs("8") + `</div></aside>`, 8},
		"grouped by day":                       {`<h1>Sales</h1><div><h2>Today</h2>` + hats("2") + `</div><div><h3>4 May 2026</h3>` + hats("9") + `</div>`, 11},
		"grouped by letter":                    {`<h2>A</h2><div>` + hats("9") + `</div><h2>B</h2><div>` + hats("2") + `</div>`, 11},
		"grouped by kind":                      {`<div><h2>Felt</h2>` + hats("3") + `</div><div><h2>Straw</h2>` + hats("9") + `</div><div><h2>Wool</h2>` + hats("4") + `</div>`, 16},
		"grouped, with a class for each group": {times("4", `<div><h2>Shelf of hats</h2><div class=shelf{{.}}>`+hats("4")+`</div></div>`), 16},
		"later batches in wrappers":            {`<div id=wall>` + hats("6") + `<div class=batch>` + hats("6") + `</div><div class=batch>` + hats("4") + `</div></div>`, 16},
		"two to a row":                         {times("40", `<ul><li><a href="/a{{.}}">Hat of the year {{.}}</a> <i>19{{.}}</i><li><a href="/b{{.}}">Hat of the week {{.}}</a> <i>20{{.}}</i></ul>`), 80},
		"a small table for each record": {times("10", `<table class=entry><tr><th colspan=4><a href="/{{.}}">Hat making {{.}}</a>`+
			`<tr><th>Room<td>B{{.}}<th>Starts<td>1{{.}} May 2026<tr><th>Seats<td>2{{.}}<th>Fee<td>£3{{.}}</table>`), 10},
		"groups of rows that begin alike": {times("6", `<section><h2><a href="/{{.}}">Region {{.}}</a></h2><table><tr><th>Kind<th>Sold<th>Share`+
			`<tr><th>Felt Hat<td>30{{.}}<td>3{{.}}%<tr><th>Straw Hat<td>20{{.}}<td>2{{.}}%<tr><th>Wool Hat<td>10{{.}}<td>1{{.}}%</table></section>`), 18},
		"a promoted record":               {`<div class="card promoted"><h3><a href="/0">Hat</a></h3><p class=price>£1</p></div>` + hats("5"), 6},
		"a heading with the cards' class": {`<div class=card><h2>On sale</h2></div>` + hats("5"), 5},
		"a record with only its title":    {hats("5") + `<div class=card><h3>Hat that is sold out</h3></div>`, 6},
		"a record that spans the table":   {`<table>` + times("6", row) + `<tr><td colspan=3><a href="/x">Hat, withdrawn</a></td></tr></table>`, 7},
		"a pager row": {`<table id=grid>` + times("10", row) + `<tr><td colspan=3><table><tr><td><span>1</span>` +
			`<td><a href="javascript:go(2)">2</a><td><a href="javascript:go(3)">3</a></table></table>`, 10},
		"a pager with the cards' class": {hats("6") + `<div class=card><p class=pagination>` + numbers + `</p></div>`, 6},
		"a load more row":               {`<table>` + times("10", row) + `<tr><td colspan=3><a href="?p=2">Load more</a></table>`, 10},
		"a load more card":              {hats("6") + `<div class="card more"><a href="?p=2">Show more</a></div>`, 6},
		"heading rows":                  {`<table>` + times("2", `<tr><td colspan=3>Shelf {{.}}</td></tr>`+times("4", row)) + `</table>`, 8},
		"skeletons":                     {hats("6") + times("3", `<div class="card skeleton"><h3>Loading</h3></div>`), 6},
		"skeletons of dots":             {hats("6") + times("3", `<div class=card><h3>. . . .</h3><p class=price>. .</p></div>`), 6},
		"an advert":                     {hats("3") + `<div class=card><h3>Advertisement</h3></div>` + hats("3"), 6},
		"a directory index": {`<h1>Index of /</h1><pre><a href="?C=N">Name</a> <a href="../">../</a>` +
			times("30", "\n"+`<a href="Hat-{{.}}.zip">Hat-{{.}}.zip</a>  01-May-2026 10:00  12{{.}}`) + `</pre>`, 30},
		"lines of text under headings": {times("5", `<h2>Feed {{.}}</h2><pre>`+times("14", "\n"+`2026-05-01 <a href="/story/{{.}}">Hat story number {{.}}</a>`)+`</pre>`), 70},
		"bare links":                   {`<div><ul>` + times("6", `<li><a href="/s{{.}}">Shop</a>`) + `</ul></div><main><ul>` + times("60", `<li><a href="/{{.}}">Hat {{.}}</a>`) + `</ul></main>`, 60},
		"a wrapper called menu": {`<div class=menu>` + times("12", `<div class=dish><b>Hat pie {{.}}</b><p>With peas and gravy</p><i>£{{.}}</i></div>`) + `</div>` +
			`<div>` + times("4", `<div class=item><img src="/{{.}}.png"><h3><a href="/{{.}}">News from our kitchen</a></h3><p>What the cooks have been up to lately.</p></div>`) + `</div>`, 12},
	} {
		t.Run(name, func(t *testing.T) {
			page := parse(t, c.page)
			list := best(t, page)
			if len(list.Cards) != c.want {
				t.Errorf("%s has %d cards, want %d", list.Selector, len(list.Cards), c.want)
			}
			checkHats(t, list.Layout(), page, true, c.want)
		})
	}
}

func TestSelectorHoldsWithoutTheStrip(t *testing.T) {
	list := `<section><h2>All hats</h2><div class=grid>` + hats("12") + `</div></section>`
	layout := best(t, parse(t, `<section><h2>Featured</h2><div class=grid>`+mugs("3")+`</div></section>`+list)).Layout()
	checkHats(t, layout, parse(t, list), true, 12)
	checkHats(t, layout, parse(t, hats("5")), false, 5)
}

func TestFindsEveryListAndNoMenu(t *testing.T) {
	lists := cards.Find(parse(t, `<ul>`+times("9", `<li><a href="/s{{.}}">Shop</a>`)+`</ul><div>`+hats("20")+`</div><table>`+times("5", row)+`</table>`))
	if len(lists) != 2 || len(lists[0].Cards) != 20 || len(lists[1].Cards) != 5 {
		t.Fatalf("got %+v", lists)
	}
	for _, list := range lists {
		if list.Score != list.Clues.Score() || list.Weak() || !list.Clear {
			t.Errorf("got %+v", list)
		}
	}
	if lists[0].Score-lists[1].Score <= cards.RivalMargin {
		t.Errorf("five rows (%.1f) rival twenty products (%.1f)", lists[1].Score, lists[0].Score)
	}
}

func TestWeakListsSayWhy(t *testing.T) {
	for name, text := range map[string]string{
		"bullet_points": `<h1>Before you go on</h1><ul><li><b>Needed</b> to keep you signed in<li><b>Statistics</b> to count visits` +
			`<li><b>Adverts</b> to pay for the site<li><b>Maps</b> to show where we are</ul>`,
		"plain":          `<ul>` + times("9", `<li><a href="/{{.}}">Shop</a>`) + `</ul>`,
		"in_side_matter": `<aside>` + mugs("4") + `</aside>`,
		"teaser_heading": `<h2>Recently viewed</h2><div>` + mugs("3") + `</div>`,
		"two_sections":   `<div><h2>Kaffeetassen</h2>` + mugs("3") + `</div><div><h2>Hüte</h2>` + hats("12") + `</div>`,
		"odd_cards":      hats("6") + times("2", `<div class=card><h3>A word from our friends {{.}}</h3><i>Read on</i></div>`),
		"rows_between":   times("9", product("Hat")+`<p>Made of felt</p>`),
	} {
		list := best(t, parse(t, text))
		if !list.Weak() || !slices.ContainsFunc(list.Clues, func(c clue.Clue) bool { return c.Name == name }) {
			t.Errorf("%s: weak is %v, with the clues %+v", name, list.Weak(), list.Clues)
		}
	}
}

func TestSelectorLeavesOutPassingClasses(t *testing.T) {
	for _, class := range []string{"odd", "row-is-Active", "out-of_stock", "tag-wool", "entry-1042", "post7", "md:flex", "2col"} {
		page := parse(t, times("4", `<div class="`+class+` hat"><h3>Hat {{.}}</h3><p>£{{.}}</p></div>`))
		if got := best(t, page).Selector; got != "div.hat" {
			t.Errorf("%s: got %s", class, got)
		}
	}
}

func TestTablesWithOtherHeadingsAreOtherLists(t *testing.T) {
	page := parse(t, `<div><table class=data><tr><th>Name<th>Price<th>Town`+times("9", row)+`</table></div>`+
		`<div><table class=data><tr><th>Maker<th>Fee<th>Country`+times("5", strings.ReplaceAll(row, "Hat", "Firm"))+`</table></div>`)
	checkHats(t, best(t, page).Layout(), page, true, 9)
}
