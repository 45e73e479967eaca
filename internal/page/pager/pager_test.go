package pager_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/pager"
)

const origin = "https://shop.test"

func parse(t *testing.T, path, markup string) *dom.Page {
	t.Helper()
	page, err := dom.Parse(markup, origin+path)
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func TestNext(t *testing.T) {
	for _, test := range []struct{ name, at, markup, want string }{
		{"label", "/hats", `<a href="?page=2#top">Next</a>`, "/hats?page=2"},
		{"label, unknown parameter", "/hats", `<a href="?k=x9f">Weiter</a>`, "/hats?k=x9f"},
		{"relative folder", "/hats", `<a href="hats/all/page-2.html">next</a>`, "/hats/all/page-2.html"},
		{"rel in the head", "/hats", `<link rel="next" href="/hats/2">`, "/hats/2"},
		{"rel on a link", "/hats", `<a rel="nofollow Next" href="?after=k9"></a>`, "/hats?after=k9"},
		{"image", "/hats", `<a href="?start=20"><img alt="Next page"></a>`, "/hats?start=20"},
		{"aria-label", "/hats", `<a href="?p=2" aria-label="Page suivante"><svg></svg></a>`, "/hats?p=2"},
		{"class of the wrapper", "/hats", `<li class="pager__next"><a href="?p=2"></a></li>`, "/hats?p=2"},
		{"icon", "/hats", `<a href="?page=2"><i class="icon-chevron-right"></i></a>`, "/hats?page=2"},
		{"nearer arrow", "/hats?p=3", `<a href="?p=9">»</a> <a href="?p=4">›</a>`, "/hats?p=4"},
		{"older posts", "/page/2/", `<a href="/">Newer posts →</a><a href="/page/3/">← Older posts</a>`, "/page/3/"},
		{"from zero", "/hats", `<a href="?page=1">Next</a>`, "/hats?page=1"},
		{"counting down", "/log?page=80", `<a href="?page=79">Older</a><a href="?page=81">Newer</a>`, "/log?page=79"},
		{"load more", "/hats", `<a href="?c=Zm9v">Load more</a>`, "/hats?c=Zm9v"},
		{"two spellings", "/hats", `<a href="?page=2&via=top">Next</a><a href="?page=2&via=foot">Next</a>`, "/hats?page=2&via=top"},
		{"utility class", "/hats", `<a class="disabled:opacity-50" href="?page=2">Next</a>`, "/hats?page=2"},

		{"arrows beside a count", "/", `<ul><li>Page 1 / 9<li><a href="/index2.html">⟩</a><li><a href="/index9.html">⟫</a></ul>`, "/index2.html"},
		{"number before arrow", "/log", `<p>Page 1 of 9: <b>1</b> <a href="?start=20">2</a> <a href="?start=160">»</a></p>`, "/log?start=20"},
		{"arrow on the last page", "/index9.html", `<p>Page 9 / 9 <a href="/about.html">⟩</a></p>`, ""},
		{"forms", "/db?t=hats", `<form><input type=hidden name=s value=90><input type=submit value="→→"></form>` +
			`<form><input type=hidden name=t value=hats><button name=s value=30>→</button></form>`, "/db?s=30&t=hats"},
		{"form to fill in", "/db", `<form><input name=page value=2><input type=submit value=Next></form>`, ""},
		{"disabled form", "/db", `<form><input type=hidden name=page value=2><input type=submit value=Next disabled></form>`, ""},
		{"posted form", "/db", `<form method=post><input type=hidden name=page value=2><button>Next</button></form>`, ""},

		{"a title in the label", "/all", `<a href="?from=Buy+now">Next page (Buy now)</a>`, "/all?from=Buy+now"},
		{"titles both ways", "/all?from=F", `<a href="?from=A">Vorherige Seite (Next)</a> <a href="?from=K">Nächste Seite (Kilt)</a>`, "/all?from=K"},
		{"more both ways", "/log?after=k", `<a href="?before=l">More</a> <a href="?after=t">More</a>`, "/log?after=t"},

		{"numbers, then dots", "/hats?s=10", `<p><a href="?s=9">9</a> <b>10</b> <a href="?s=11">...</a></p>`, "/hats?s=11"},
		{"numbers, first page", "/hats", `<p><b>1</b> <a href="?s=2">2</a> <a href="?s=3">3</a></p>`, "/hats?s=2"},
		{"numbers, window", "/hats?s=7", `<p><a href="?s=6">6</a> 7 <a href="?s=8">8</a></p>`, "/hats?s=8"},
		{"numbers, marked", "/", `<ul><li class="active"><a href="/all/1">1</a><li><a href="/all/2">2</a></ul>`, "/all/2"},
		{"numbers, offsets in the path", "/bikes/100/", `<p><a href="/bikes/80/">5</a> <b>6</b> <a href="/bikes/120/">7</a></p>`, "/bikes/120/"},
		{"numbers, offsets in the path and a label", "/bikes/100/", `<p><a href="/bikes/80/">Předchozí</a> <a href="/bikes/80/">5</a> <b>6</b>` +
			` <a href="/bikes/120/">7</a> <a href="/bikes/120/">Další</a></p>`, "/bikes/120/"},
		{"numbers, offsets in a last block of two", "/bikes/200/", `<p><b>11</b> <a href="/bikes/220/">12</a></p>`, "/bikes/220/"},
		{"offsets of another list", "/bikes/", `<p><b>1</b> <a href="/topic/55/20/">2</a> <a href="/topic/55/40/">3</a></p>`, ""},
		{"sizes that link to other products", "/shoe/4017/", `<p><a href="/shoe/4000/">5</a> <b>6</b> <a href="/shoe/4020/">7</a></p>`, ""},
		{"numbers, offsets", "/hats?o=20", `<p><a href="?o=0">[1]</a><a href="?o=20">[2]</a><a href="?o=40">[3]</a></p>`, "/hats?o=40"},
		{"numbers, current left out", "/hats", `<p><a href="?page=2">2</a> <a href="?page=3">3</a></p>`, "/hats?page=2"},
		{"next block of pages", "/hats", `<p><b>1</b> <a href="?page=2">2</a> <a href="?page=3">3</a> <a class="next" href="?page=4">Next</a></p>`, "/hats?page=2"},
		{"next block of offsets", "/hats?start=20", `<p><a href="?start=0">1</a> <b>2</b> <a href="?start=40">3</a> <a href="?start=60">Next</a></p>`, "/hats?start=40"},
		{"next block, with its own number", "/hats", `<p><b>1</b> <a href="?page=2&b=1">2</a> <a href="?page=3&b=1">3</a> <a href="?page=4&b=2">Next</a></p>`, "/hats?page=2&b=1"},
		{"next block of falling keys", "/hats", `<p><b>1</b> <a href="?no=980">2</a> <a href="?no=960">3</a> <a href="?no=940">Next</a></p>`, "/hats?no=980"},
		{"next block, all numbers linked", "/hats", `<p><a href="?start=0">1</a> <a href="?start=20">2</a> <a href="?start=40">3</a> <a href="?start=60">Next</a></p>`, "/hats?start=20"},
		{"a mark that never moves", "/hats?page=3", `<p><a class="active" href="?page=1">1</a> <a href="?page=2">2</a> <a href="?page=3">3</a> <a href="?page=4">Next</a></p>`, "/hats?page=4"},
		{"numbers of another list", "/hats", `<main><a href="?start=20">Next</a></main><aside><b>1</b> <a href="?start=5">2</a> <a href="?start=10">3</a></aside>`, "/hats?start=20"},
		{"numbers of another path", "/hats", `<div><main><a href="?start=20">Next</a></main><aside><b>1</b> <a href="/news?start=5">2</a> <a href="/news?start=10">3</a></aside></div>`, "/hats?start=20"},
		{"a mark that never moves, after a redirect", "/hats/3/", `<p><a class="active" href="/hats/1">1</a> <a href="/hats/2">2</a> <a href="/hats/3">3</a> <a href="/hats/4">4</a> <a href="/hats/4">Next</a></p>`, "/hats/4"},
		{"opens on its highest page", "/log", `<p><a href="?page=3">Older</a> <a href="?page=1">1</a> <a href="?page=2">2</a> <a href="?page=3">3</a></p>`, "/log?page=3"},
		{"opens on its highest offset", "/log", `<p><a href="?start=40">Older</a> <a href="?start=0">1</a> <a href="?start=20">2</a> <a href="?start=40">3</a></p>`, "/log?start=40"},
		{"a filter that starts at zero", "/flats", `<p><a href="?beds=0">0</a> <a href="?beds=1">1</a> <a href="?beds=2">2</a></p><a href="?offset=20">Load more</a>`, "/flats?offset=20"},
		{"a filter whose first choice is zero", "/flats", `<p><a href="?floor=0">1</a> <a href="?floor=1">2</a> <a href="?floor=2">3</a></p>`, ""},
		{"next block in the path", "/hats/1", `<p><b>1</b> <a href="/hats/2">2</a> <a href="/hats/3">3</a> <a href="/hats/4">Next</a></p>`, "/hats/2"},
		{"next block from its end", "/hats?start=40", `<p><a href="?start=20">2</a> <b>3</b> <a href="?start=60">Next</a></p>`, "/hats?start=60"},

		{"turbo frame", "/hats", `<turbo-frame loading="lazy" src="/hats?page=2"></turbo-frame>`, "/hats?page=2"},
		{"htmx sentinel", "/hats", `<div hx-get="/rows?offset=30" hx-trigger="revealed"></div>`, "/rows?offset=30"},
		{"htmx button", "/hats", `<button hx-get="/rows?page=2">Show more</button>`, "/rows?page=2"},
		{"data attribute", "/hats", `<ul data-next-url="/rows?cursor=k9"><li>Cap</ul>`, "/rows?cursor=k9"},

		{"hidden", "/hats", `<div hidden><a href="?page=2">Next</a></div>`, ""},
		{"hidden before shown", "/hats", `<a style="display:none" rel="next" href="?page=2">Next</a><a href="?s=2">Next</a>`, "/hats?s=2"},
		{"disabled", "/hats?page=4", `<li class="disabled"><a href="?page=5">Next</a></li>`, ""},
		{"aria-disabled", "/hats?page=4", `<a aria-disabled="true" href="?page=5">Next</a>`, ""},
		{"previous", "/hats?page=4", `<a href="?page=3">Previous</a>`, ""},
		{"itself", "/hats?a=1&page=4", `<a href="?page=4&a=1">Next</a>`, ""},
		{"round to the start", "/hats?page=4", `<a href="?page=1">Next</a>`, ""},
		{"script", "/hats", `<a href="#">Next</a><a href="javascript:next()">Next</a>`, ""},
		{"last number", "/hats?page=2", `<link rel="next" href="?page=3"><p><a href="?page=1">1</a> <b>2</b></p>`, ""},
		{"next article", "/blog/felt", `<link rel="next" href="/blog/straw"><a rel="next" href="/blog/straw">Next</a>`, ""},
		{"next article by id", "/?p=41", `<a rel="next" href="/?p=42">Next article</a>`, ""},
		{"next article by title", "/item/41", `<a rel="next" href="/item/42">The straw hat returns</a>`, ""},
		{"next article by name", "/docs?t=felt", `<a href="?t=straw">Next: All about straw</a>`, ""},
		{"dots, then numbers", "/hats?s=12", `<p><a href="?s=10">…</a> <a href="?s=11">11</a> <b>12</b></p>`, ""},
		{"more of a section", "/news", `<a href="/news/sport">More</a>`, ""},
		{"carousel", "/hats", `<a class="carousel-next" href="?slide=2">›</a>`, ""},
		{"another site", "/hats", `<a href="https://ring.test/?page=2">Next</a>`, ""},
		{"page sizes", "/hats", `<p><b>10</b> <a href="?n=20">20</a> <a href="?n=50">50</a></p>`, ""},
		{"shoe sizes", "/shoes", `<p><b>38</b> <a href="?size=39">39</a> <a href="?size=40">40</a></p>`, ""},
		{"calendar", "/", `<p>1 <a href="/2031/05/02/">2</a> <a href="/2031/05/03/">3</a></p>`, ""},
		{"pages of a thread", "/forum", `<p><a href="/t/felt?page=2">2</a> <a href="/t/felt?page=3">3</a></p>`, ""},
		{"two lists", "/", `<a href="/hats?page=2">More</a><a href="/caps?page=2">More</a>`, ""},
		{"frame of something else", "/hats", `<turbo-frame src="/cart"></turbo-frame>`, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := strings.TrimPrefix(pager.Next(parse(t, test.at, test.markup)), origin); got != test.want {
				t.Errorf("next = %q, want %q", got, test.want)
			}
		})
	}
}

func TestSkip(t *testing.T) {
	for address, want := range map[string]string{
		"/hats?z=a%20b&page=7&per_page=20": "/hats?z=a%20b&page=8&per_page=20",
		"/hats/page/9/":                    "/hats/page/10/",
		"/hats/page-007.html":              "/hats/page-008.html",
		"/hats?page%5Bnumber%5D=2":         "/hats?page%5Bnumber%5D=3",
		"/hats?p=55&pageNo=2":              "/hats?p=55&pageNo=3",
		"/çay?sayfa=3":                     "/%C3%A7ay?sayfa=4",
		"/hats":                            "",
		"/hats/7":                          "",
		"/?p=48213":                        "",
		"/felt-hat-p-48213":                "",
		"/hats?page=7f3a":                  "",
		"/hats?page=2&cursor=k9":           "",
		"/hats/page/2?page=5":              "",
		"/%zz?page=2":                      "",
	} {
		if got := strings.TrimPrefix(pager.Skip(origin+address), origin); got != want {
			t.Errorf("Skip(%q) = %q, want %q", address, got, want)
		}
	}
}

func TestAPageThatSaysThatItsListIsEmpty(t *testing.T) {
	for body, want := range map[string]bool{
		`<p>No jobs were found.</p>`: true, `<h2>Keine Treffer</h2>`: true, `<p>Showing <b>0</b> results</p>`: true,
		`<p>10 results</p>`: false, `<p>The search is down.</p>`: false, `<div class="cart"><p>0 items</p><p>No items found</p></div>`: false,
		strings.Repeat(`<div><h4>Hat</h4><p>No reviews found</p></div>`, 3): false,
	} {
		if page, err := dom.Parse("<body><main>"+body+"</main>", "https://shop.test/"); err != nil || pager.SaysEmpty(page) != want {
			t.Errorf("%s: want %t (%v)", body, want, err)
		}
	}
}

func TestCandidatesComeLikeliestFirstWithTheirClues(t *testing.T) {
	page := parse(t, "/hats", `<p><a rel="next" href="/blog/felt">Next</a> <a href="?c=k9">Load more</a> <a href="/about">About</a> <a href="?page=2">Next</a>`)
	var got []string
	for _, candidate := range pager.Candidates(page) {
		line := fmt.Sprint(strings.TrimPrefix(candidate.Address, origin), " ", candidate.Credible)
		for _, clue := range candidate.Clues {
			line += " " + clue.Name
		}
		got = append(got, line)
	}
	want := []string{
		"/hats?page=2 true says_next address_follows",
		"/hats?c=k9 true says_more address_same_path",
		"/blog/felt false says_next rel_next address_unrelated",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
