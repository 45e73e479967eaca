package pager_test

import (
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/page/pager"
)

func TestSize(t *testing.T) {
	cards := strings.Repeat(`<article>Hat box <p>12 items</p></article>`, 20)
	for markup, want := range map[string]pager.Extent{
		``:                                       {},
		`<p>Showing 1-20 of 485 results</p>`:     {Records: 485},
		`<p><b>21</b>–<b>40</b> of 1,485</p>`:    {Records: 1485},
		`<p>1 bis 20 von 2.300 Artikeln</p>`:     {Records: 2300},
		`<p>485件中 1〜20件</p>`:                     {Records: 485},
		`<p>You've seen 20 of 485 products</p>`:  {Records: 485},
		`<h1>Hats</h1><span>485 products</span>`: {Records: 485},
		`<p>1&nbsp;485 résultats</p>`:            {Records: 1485},
		`<p>20 products</p>`:                     {Records: 20},

		`<p>Rows 0 - 19, Total: 206 (took 0.02 sec)</p>`: {Records: 206},
		`<p>Showing rows 0 - 19 (206 total)</p>`:         {Records: 206},
		`<p>Rows 0 - 2, Total: 206</p>`:                  {},

		`<p>About <b>1,000 results</b></p>`:                  {},
		`<p>1-20 of 1000+ results</p>`:                       {},
		`<p>1-20 of over 2,000 results</p>`:                  {},
		`<p>1-20 of 1.2k</p>`:                                {},
		`<p>1-4 of 90</p>`:                                   {},
		`<p>3 products</p>`:                                  {},
		`<p>300 products</p><p>485 products</p>`:             {},
		`<p>We ship 9000 products a day</p>`:                 {},
		`<aside><p>300 products</p></aside>`:                 {},
		`<div class="mini-cart"><p>30 items</p></div>`:       {},
		`<p hidden>300 products</p>`:                         {},
		`<p>20 products</p><a href="?page=2">Next</a>`:       {},
		`<nav><ul><li>Caps <b>300 items</b></li></ul></nav>`: {},

		`<p><a href="?p=13">13</a> <span>14</span> 337 products</p>`: {Records: 337, Page: 14, Shown: 14},
		`<p><b>1</b> <i>337 products</i></p>`:                        {Records: 337},

		`<p>485 products (page 1 of 25)</p>`:                {Records: 485, Pages: 25, Page: 1},
		`<p>485 products</p><p>Page 1 of 25 (20 items)</p>`: {Records: 485, Pages: 25, Page: 1},
		`<p>Page 1 of 25 (Results: 24)</p>`:                 {Pages: 25, Page: 1},
		`<p>20 products | Page 1 of 25</p>`:                 {Pages: 25, Page: 1},

		`<p>Page 1 of 50</p>`: {Pages: 50, Page: 1},
		`<div>Seite 3 von 7 <a href="?page=4">Weiter</a></div>`:              {Pages: 7, Page: 3},
		`<p>第2页/共9页</p>`:                                                     {Pages: 9, Page: 2},
		`<p><b>1</b> <a href="?page=2">2</a> <a href="?page=3">3</a></p>`:    {Page: 1, Shown: 3},
		`<p><b>1</b> <a href="?page=2">2</a> <a href="?page=9">Last</a></p>`: {Pages: 9, Page: 1, Shown: 2},
		`<p><b>1</b> <a href="?page=1">2</a> <a href="?page=8">Last</a></p>`: {Page: 1, Shown: 2},
		`<link rel="next" href="?page=2"><link rel="last" href="?page=9">`:   {Pages: 9},
		`<link rel="next" href="?page=1"><link rel="last" href="?page=8">`:   {},
		`<link rel="last" href="?page=8">`:                                   {},
	} {
		page := parse(t, "/hats", "<main>"+markup+"<section>"+cards+"</section></main>")
		if got := pager.Size(page, page.Find("article").Nodes, pager.Next(page)); got != want {
			t.Errorf("%s: size = %+v, want %+v", markup, got, want)
		}
	}
}

func TestIsMidway(t *testing.T) {
	for _, test := range []struct {
		at, markup string
		want       bool
	}{
		{"/hats?page=3", `<p><a href="?page=2">2</a> <b>3</b> <a href="?page=4">4</a></p>`, true},
		{"/hats", `<p>41-60 of 100</p>`, true},
		{"/hats?after=k9", `<a href="?before=l1">Previous</a>`, true},
		{"/hats/page/2/", `<a href="/hats/">Newer posts</a>`, true},

		{"/hats", `<p>1-20 of 100</p>`, false},
		{"/hats?page=1", `<a href="?page=0">Previous</a>`, false},
		{"/hats?start=0", `<a href="?start=-20">Previous</a>`, false},
		{"/hats?after=2031-05-02", `<a href="/">Back</a>`, false},
		{"/log?page=80", `<a href="?page=79">Older</a>`, false},
	} {
		page := parse(t, test.at, test.markup+strings.Repeat(`<article>Hat</article>`, 20))
		if got := pager.IsMidway(page, page.Find("article").Nodes); got != test.want {
			t.Errorf("%s with %s: got %t", test.at, test.markup, got)
		}
	}
}

func TestLastPage(t *testing.T) {
	cell := func(text string) string { return `<td><a href="javascript:post()">` + text + `</a></td>` }
	for row, want := range map[string]int{
		cell("...") + cell("11") + cell("12") + "<td>13</td>": 13,
		cell("8") + cell("9") + "<td>10</td>" + cell("..."):   0,
		cell("8") + cell("9") + "<td>10</td>" + cell(""):      0,
		cell("Next") + cell("9") + "<td>10</td>":              0,
		cell("1") + "<td>2</td>" + cell("3"):                  0,
		cell("1") + cell("2") + "<td>85</td>":                 0,
	} {
		if got := pager.LastPage(parse(t, "/hats", "<table><tr>"+row+"</tr></table>")); got != want {
			t.Errorf("%s: got %d, want %d", row, got, want)
		}
	}
}
