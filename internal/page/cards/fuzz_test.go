package cards_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
)

func FuzzFind(f *testing.F) {
	for around, card := range map[string]string{
		`<style>.a{display:none}</style><main>`: `<div class=card><h3><a href="/§">Hat §</a></h3><img data-srcset="§.jpg 2x"><p><del>$9</del>$§<sup>99</sup></p></div>`,
		`<table><tr><th>#<th colspan=2>Name`:    `<tr><td>§<td><a href="/§">Hat §</a><td><time>2026-01-0§</time>`,
		`<base href="/b/"><ul id=list>`:         `<li role=row><b>Hat:</b> §<dl><dt>Size<dd>§<dt>Wool<dd>no</dl><i style="background:url(§.png)"></i>`,
	} {
		for _, n := range []string{"1", "2", "3"} {
			around += strings.ReplaceAll(card, "§", n)
		}
		f.Add(around)
	}
	f.Fuzz(func(t *testing.T, markup string) {
		page, err := dom.Parse(markup, "https://shop.test/")
		if err != nil {
			return
		}
		for _, list := range cards.Find(page) {
			layout := list.Layout()
			found, _, err := layout.Cards(page, true)
			if err != nil || len(found) < len(list.Cards) {
				t.Errorf("%s finds %d of its %d cards: %v", list.Selector, len(found), len(list.Cards), err)
			}
			if _, _, err := layout.Cards(page, false); err != nil {
				t.Error(err)
			}
			for _, card := range found {
				if fields := layout.Read(page, card); fields != "" && !gjson.Valid(fields) {
					t.Errorf("%q is not JSON", fields)
				}
				cards.Markup(card)
				cards.PriceText(card)
			}
		}
	})
}
