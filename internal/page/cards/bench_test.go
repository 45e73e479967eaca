package cards_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// BenchmarkRead takes the records from a page of 100 cards, as a run does for every page of a long list.
func BenchmarkRead(b *testing.B) {
	var markup strings.Builder
	for i := range 100 {
		fmt.Fprintf(&markup, `<li class=product><a href="/p/%[1]d"><img src="/%[1]d.jpg"></a><h3><a href="/p/%[1]d">Felt hat %[1]d</a></h3>
			<p class=price><span>£</span>%[1]d.50</p><p class=meta><span class=by>Maker %[1]d</span> <span class=n>%[1]d reviews</span></p>
			<p>Size: <b>%[1]d</b></p><p>Colour: <b>red</b></p><time>3 May 2024</time></li>`, i)
	}
	page, err := dom.Parse(markup.String(), "https://shop.test/")
	if err != nil {
		b.Fatal(err)
	}
	samples, _ := cards.Select(page, "li")
	layout := cards.Learn("li", samples)
	b.ReportAllocs()
	for b.Loop() {
		found, _, _ := layout.Cards(page, true)
		for _, card := range found {
			layout.Read(page, card)
		}
	}
}
