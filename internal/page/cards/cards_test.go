package cards_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"text/template"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// parse reads a page that is written as a template, so that it need not spell out each card.
func parse(t *testing.T, text string) *dom.Page {
	t.Helper()
	var markup strings.Builder
	if err := template.Must(template.New("").Parse(text)).Execute(&markup, nil); err != nil {
		t.Fatal(err)
	}
	page, err := dom.Parse(markup.String(), "https://shop.test/list/2")
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func read(t *testing.T, layout *cards.Layout, page *dom.Page) (rows []string) {
	t.Helper()
	found, err := cards.Select(page, layout.Card)
	if err != nil {
		t.Fatal(err)
	}
	for _, card := range found {
		rows = append(rows, layout.Read(page, card))
	}
	return rows
}

func learn(t *testing.T, page *dom.Page) *cards.Layout {
	t.Helper()
	lists := cards.Find(page)
	if len(lists) == 0 {
		t.Fatal("no list")
	}
	return new(cards.Learn(lists[0].Selector, lists[0].Cards))
}

// Each page's golden file has the selector of its cards, and their records.
func TestPages(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.html")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			page := parse(t, string(text))
			layout := learn(t, page)
			got := fmt.Sprintf("%s\n%s\n", layout.Card, strings.Join(read(t, layout, page), "\n"))
			golden := strings.TrimSuffix(path, "html") + "golden"
			if *update {
				err = os.WriteFile(golden, []byte(got), 0o644)
			}
			if want, _ := os.ReadFile(golden); err != nil || got != string(want) {
				t.Errorf("got (%v)\n%swant\n%s", err, got, want)
			}
		})
	}
}

func TestPagesWithNoClearList(t *testing.T) {
	for name, text := range map[string]string{
		"an article":   `<h1>News</h1>{{range 9}}<p>Paragraph {{.}} of a long story, which goes on and on.</p>{{end}}`,
		"a menu":       `<ul>{{range 9}}<li><a href="/{{.}}">Section {{.}}</a></li>{{end}}</ul><div id=app></div>`,
		"a footer":     `<footer>{{range 5}}<div><h4>Part {{.}}</h4><a href="/{{.}}">About part {{.}}</a></div>{{end}}</footer>`,
		"placeholders": `{{range 9}}<div class=card><h3>Loading</h3><p>Please wait</p></div>{{end}}`,
		"hidden cards": `<div hidden>{{range 9}}<div class=card><h3>Hat {{.}}</h3><p>£{{.}}</p></div>{{end}}</div>`,
	} {
		if lists := cards.Find(parse(t, text)); len(lists) > 0 && lists[0].Clear {
			t.Errorf("%s: took %s", name, lists[0].Selector)
		}
	}
}

// What is learned from one page must find every card of the next, and keep its names.
func TestLaterPages(t *testing.T) {
	const fields = `<h3>Hat {{.}}</h3><span class=price>£{{.}}</span>`
	for _, c := range []struct{ name, first, later, want string }{
		{"a class that the first cards happen to share",
			`{{range 4}}<div class="featured product">` + fields + `</div>{{end}}`,
			`<div class="product"><h3>Cap</h3><span class=price>£9</span></div>`, `{"title":"Cap","price":"£9"}`},
		{"a new field",
			`{{range 4}}<div class=product>` + fields + `</div>{{end}}`,
			`<div class=product><i class=badge>New</i><h3>Cap</h3></div>`, `{"title":"Cap","badge":"New"}`},
		{"a price in other markup",
			`{{range 4}}<div class=product>` + fields + `</div>{{end}}`,
			`<div class=product><h3>Cap</h3><del>£9</del><ins>£8</ins></div>`, `{"title":"Cap","old_price":"£9","price":"£8"}`},
		{"a label that the first cards lack",
			`{{range 4}}<div class=product>` + fields + `<p>Size: <b>{{.}}</b></p></div>{{end}}`,
			`<div class=product><h3>Cap</h3><p>Colour: <b>red</b></p><p><b class=key>Size:</b> 7</p></div>`, `{"title":"Cap","size":"7","colour":"red"}`},
		{"a speaker, who is no label",
			`{{range 4}}<div class=product><b class=who>User {{.}}:</b> <q class=said>Hello {{.}}</q></div>{{end}}`,
			`<div class=product><b class=who>Ann:</b> <q class=said>Hi</q></div>`, `{"title":"Ann:","said":"Hi"}`},
		{"a value that was the same on the first cards",
			`{{range 4}}<div class=product>` + fields + `<p class=stock><i class=icon></i> In stock</p></div>{{end}}`,
			`<div class=product><h3>Cap</h3><p class=stock><i class=icon></i> Sold out</p></div>`, `{"title":"Cap","stock":"Sold out"}`},
	} {
		if got := strings.Join(read(t, learn(t, parse(t, c.first)), parse(t, c.later)), " "); got != c.want {
			t.Errorf("%s: got %s", c.name, got)
		}
	}
}

func TestInFragment(t *testing.T) {
	for selector, want := range map[string]string{"#list > li.a": "li.a", `ul li[title="a b"]:has(a > b)`: `li[title="a b"]:has(a > b)`, "a, b c": "a, b c",
		"ul > li:not(:has(a b), .c)": "li:not(:has(a b), .c)"} {
		if got := cards.InFragment(selector); got != want {
			t.Errorf("%s: got %s", selector, got)
		}
	}
}

func TestAnyMarkupGivesSoundRecords(t *testing.T) {
	pieces := strings.Split(`<div>|</div>|<li class="a 1:b">|<x:y>|<table>|<tr>|<th colspan=99999999999>|<td>|<dl><dt>|<dd>|<h2>|<a href="%/{{.}}">|</a>|<img srcset=",">|`+
		`<picture>|<b>Area:</b>|£{{.}}|Hat {{.}}|"\|<svg>|<p hidden>`, "|")
	for seed := range uint64(300) {
		random, card := rand.New(rand.NewPCG(seed, 1)), ""
		for range random.IntN(14) {
			card += pieces[random.IntN(len(pieces))]
		}
		page := parse(t, "{{range 4}}<section>"+card+"</section>{{end}}")
		for _, list := range cards.Find(page) {
			for _, row := range read(t, new(cards.Learn(list.Selector, list.Cards)), page) {
				if row != "" && !gjson.Valid(row) {
					t.Fatalf("%s gives %s", card, row)
				}
			}
		}
	}
}

func TestEveryCellOfAWideRowKeepsItsName(t *testing.T) {
	for name, header := range map[string]string{"c999": `<tr><th>Name{{range 1000}}<th>c{{.}}{{end}}`, "code_1000": ""} {
		page := parse(t, `<table>`+header+`{{range $row := 4}}<tr><td><a href="/{{$row}}">Hat {{$row}}</a>`+
			`{{range 1000}}<td>{{if or (ne . 500) (ne $row 2)}}{{$row}}-{{.}}{{end}}{{end}}{{end}}</table>`)
		rows := read(t, learn(t, page), page)
		if len(rows) != 4 {
			t.Fatalf("%d rows", len(rows))
		}
		for i, row := range rows {
			if got := gjson.Get(row, name).Str; got != fmt.Sprint(i, "-999") {
				t.Errorf("row %d: %s is %q", i, name, got)
			}
		}
	}
}

func TestCardsNestedNearlyAsDeepAsAllowed(t *testing.T) {
	page := parse(t, `{{range 4}}{{range 490}}<div>{{end}}<h3><a href="/{{.}}">Hat {{.}}</a></h3><p>${{.}}</p>{{range 490}}</div>{{end}}{{end}}`)
	if rows := read(t, learn(t, page), page); len(rows) != 4 || gjson.Get(rows[3], "price").Str != "$3" {
		t.Errorf("got %q", rows)
	}
}
