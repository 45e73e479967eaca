package selector_test

import (
	"testing"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/selector"
)

func TestTheSturdiestSelectorComesFirst(t *testing.T) {
	for want, markup := range map[string]string{
		"[itemprop=name]":               `<h3 id=it class=title itemprop=name>a</h3>`,
		"[data-testid=price]":           `<span id=it class="css-1x2y3z" data-testid=price>a</span>`,
		"a:has(h2)":                     `<a id=it class=sc-htpNat><h2>a</h2></a>`,
		"time":                          `<time id=it class=posted>a</time>`,
		"span.price":                    `<span id=it class="mt-2 kXyTzq price">a</span>`,
		"span.card__title":              `<span id=it class="text-lg card__title">a</span>`,
		"[class*=Card_title_]":          `<div id=it class=Card_title__abcde>a</div><div class=Card_titleNote__x7Kq2>b</div>`,
		"[class*=_title_]":              `<div id=it class=_title_1x7kq_12>a</div>`,
		"[class*=Card-module__title--]": `<div id=it class=Card-module__title--x7Kq2>a</div>`,
		"h3 > a":                        `<h3 class=sc-bdVaJa><a id=it class=sc-htpNat>a</a></h3><a>b</a>`,
		"div.seller span.name":          `<span class=name>a</span><div class=seller><b><span id=it class=name>b</span></b></div>`,
		"span.font-bold":                `<span id=it class="css-1x2y3z font-bold">a</span>`,
		"":                              `<span>a</span><span id=it>b</span>`,
	} {
		page, err := dom.Parse(markup, "https://shop.test/")
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		if found := selector.For([]selector.Example{{Scope: page.Root(), Wanted: page.Find("#it").Nodes}}); len(found) > 0 {
			got = found[0].CSS
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", markup, got, want)
		}
	}
}
