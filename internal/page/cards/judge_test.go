package cards_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
)

func TestJudgesARowThatOnlyALaterPageHas(t *testing.T) {
	const (
		item  = `<li class=item><a href="/hat/%[1]d">Hat number %[1]d</a><p class=price>£1%[1]d</p><p class=town>Leeds</p></li>`
		cells = `<tr><td><a href="/hat/%[1]d">Hat number %[1]d</a></td><td>£1%[1]d</td><td>Leeds</td></tr>`
		rest  = `<p class=price>£9</p><p class=town>York</p>`
	)
	for _, test := range []struct {
		name, card, row string
		want            cards.Role
	}{
		{"dots", item, `<li class=item><p>. . .</p><p>. .</p></li>`, cards.Skeleton},
		{"empty boxes", item, `<li class=item><div></div><div></div></li>`, cards.Skeleton},
		{"loading", item, `<li class=item>Loading…</li>`, cards.Skeleton},
		{"button", cells, `<tr><td colspan=3><button>Load more</button></td></tr>`, cards.Furniture},
		{"link to more", item, `<li class=item><div><a href="?page=3">Show more</a></div></li>`, cards.Furniture},
		{"pager", cells, `<tr><td colspan=3><a href="?p=1">1</a> <b>2</b> <a href="?p=3">3</a> <a href="?p=4">4</a></td></tr>`, cards.Furniture},
		{"end notice", cells, `<tr><td colspan=3>No more results</td></tr>`, cards.Furniture},
		{"heading", item, `<li><h2>Summer</h2></li>`, cards.Furniture},
		{"divider", item, `<li class=day>Tomorrow</li>`, cards.Furniture},
		{"the way up", cells, `<tr><td><a href="/">Parent Directory</a></td><td>-</td><td></td></tr>`, cards.Furniture},
		{"a folder below", cells, `<tr><td><a href="felt/">felt</a></td><td>-</td><td></td></tr>`, cards.Record},
		{"advert", item, `<li class=item><a href="/click?t=x">Mug</a>` + rest + `<i>Sponsored</i></li>`, cards.Advert},
		{"paid link", item, `<li class=item><a rel=sponsored href="https://ads.example/hat/1">Mug</a>` + rest + `</li>`, cards.Advert},
		{"a shop's banner", item, `<li class=item><div class=story><img src="/look.png"><a href="/look">See the autumn look</a></div></li>`, cards.Advert},
		{"sold out", item, `<li class=item><div class=gone><a href="/hat/9">Bowler</a> <b>Sold out</b></div></li>`, cards.Record},
		{"a featured product", item, `<li class=item><div class=hero><img src="/9.png"><a href="/hat/9">Bowler</a> <b>£9</b></div></li>`, cards.Record},
		{"promoted listing", item, `<li class=item><a href="/hat/9?promo=1">Cap</a>` + rest + `<i>Sponsored</i></li>`, cards.Record},
		{"the word in a title", item, `<li class=item><a href="/walk/9">Sponsored walk</a>` + rest + `</li>`, cards.Record},
		{"a title like a notice", item, `<li class=item><a href="/hat/9">The End</a></li>`, cards.Record},
		{"only a title", item, `<li class=item>Bowler</li>`, cards.Record},
		{"only a first cell", cells, `<tr><td>Bowler</td><td></td><td></td></tr>`, cards.Record},
	} {
		t.Run(test.name, func(t *testing.T) {
			var markup strings.Builder
			for n := range 5 {
				fmt.Fprintf(&markup, test.card, n)
			}
			page, err := dom.ParseFragment(markup.String()+test.row, "https://shop.example/hat/")
			if err != nil {
				t.Fatal(err)
			}
			selected, _ := cards.Select(page, "li, tr")
			layout := cards.Learn("li, tr", selected[:5])
			layout.Alike = true
			var rows []cards.Row
			for n := range dom.Children(page.Root()) {
				rows = append(rows, cards.Row{Node: n})
			}
			layout.Judge().Assign(page, rows)
			for i, row := range rows {
				if want := map[bool]cards.Role{false: cards.Record, true: test.want}[i == 5]; row.Role != want {
					t.Errorf("row %d has the role %d, want %d", i, row.Role, want)
				}
			}
		})
	}
}
