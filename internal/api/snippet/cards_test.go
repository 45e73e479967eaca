package snippet_test

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"text/template"

	"github.com/pagedrain/pagedrain/internal/api/snippet"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// cardSite serves pages, and has the layout that is found on the first.
func cardSite(t *testing.T, pages ...string) *site {
	t.Helper()
	answers := make([]string, len(pages))
	for i, page := range pages {
		answers[i] = "Content-Type: text/html; charset=utf-8|" + page
	}
	s := newSite(t, `{url: SITE/list, carry: [{at: url, from: href.a.onward}], cards: {card: li}}`, nil, answers...)
	page, err := dom.Parse(pages[0], s.list.Recipe.URL)
	if err != nil {
		t.Fatal(err)
	}
	s.list.Recipe.Cards = new(cards.Candidates(page, "")[0].Layout())
	return s
}

// checkRows runs the script. It must give each column as the recipe does, or name it as left out.
func checkRows(t *testing.T, s *site) (leftOut []string) {
	t.Helper()
	shortfall := snippet.Shortfall(s.list)
	if _, names, found := strings.Cut(shortfall, "the fields "); found {
		names, _, _ = strings.Cut(names, ";")
		leftOut = strings.Split(names, ", ")
	}
	stdout, stderr, status := s.python()
	if (status == 0) != (shortfall == "") || !strings.Contains(stderr, shortfall) || strings.Contains(stderr, "markup") {
		t.Errorf("exit %d, %s; the shortfall is %q", status, stderr, shortfall)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	got, want := decodeAll(t, strings.Split(strings.TrimSpace(stdout), "\n")), decodeAll(t, s.records)
	for _, row := range want {
		for _, name := range leftOut {
			delete(row.(map[string]any), name)
		}
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
	return leftOut
}

func TestPythonReadsEveryCardFixture(t *testing.T) {
	paths, _ := filepath.Glob("../../page/*/testdata/*.html")
	paths = slices.DeleteFunc(paths, func(path string) bool {
		return !strings.Contains(path, "/cards/") && !strings.Contains(path, "/fields/")
	})
	if len(paths) == 0 {
		t.Fatal("no pages")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			var markup strings.Builder
			if err := template.Must(template.ParseFiles(path)).Execute(&markup, nil); err != nil {
				t.Fatal(err)
			}
			t.Logf("left out: %q", checkRows(t, cardSite(t, markup.String())))
		})
	}
}

// flats returns a page of cards, in whose markup # stands for the card's number.
func flats(from int, markup string) (page string) {
	for i := from; i < from+6; i++ {
		page += strings.ReplaceAll(`<article class=flat><h3><a href="/flat/#">Sunny flat no. #</a></h3>`+markup+`</article>`, "#", fmt.Sprint(i))
	}
	return "<html><body><main>" + page + "</main></body></html>"
}

func TestPythonReadsPlacesOrSaysThatItCannot(t *testing.T) {
	for markup, wantLeftOut := range map[string]int{
		`<dl><dt>Area</dt><dd>5# m²</dd><dt>Living rooms</dt><dd>#</dd></dl>`:      0,
		`<p><b>Area:</b> 5# m²</p><p>Floor: #</p><p>Agent: <a href=/a#>A#</a></p>`: 0,
		`<p class=town>Town #, <span class=zip>100#</span></p>`:                    0,
		`<p>Street #</p><p class=agent>Agent #</p><p>Town #</p>`:                   0,
		`<p>Street # · Town #</p>`:                                                 0,
		`<p>Street #<br>Town #</p>`:                                                0,
		`<picture><source srcset="/#.jpg"><img></picture>`:                         1,
	} {
		t.Run(markup, func(t *testing.T) {
			t.Parallel()
			if leftOut := checkRows(t, cardSite(t, flats(1, markup))); len(leftOut) != wantLeftOut {
				t.Errorf("left out %q", leftOut)
			}
		})
	}
}

func TestPythonTellsOfMarkupThatItWasNotCheckedOn(t *testing.T) {
	s := cardSite(t, flats(1, `<p class=town>Town #</p>`)+`<a class=onward href="?p=2">Next</a>`, flats(7, `<p class=town>Town # <span class=badge>New</span></p>`))
	if _, stderr, _ := s.python(); strings.Count(stderr, "span.badge") != 1 {
		t.Errorf("it says %q", stderr)
	}
}
