package pager_test

import (
	"net/url"
	"testing"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/pager"
)

func FuzzNext(f *testing.F) {
	f.Add("/hats?page=2", `<p>Showing 21-40 of 485<li>Hat</li><button>Load more</button><nav class=pager><a href="?page=1">1</a><b>2</b><a href="?page=3">3</a><a rel=last href="?page=9">»|</a>`)
	f.Add("/hats/page/07/", `<base href="//shop.test/"><link rel=next href="hats/page/08/"><p>Page 7 of 9 <a href="hats;p-6" title=Previous><img src=prev.png></a>`)
	f.Add("/h%C3%A9?start=20#a", `<div hx-get="/more?after=k" hx-trigger=revealed>No results found</div><a href="/2020/01/a">Next post</a>`)
	f.Fuzz(func(t *testing.T, path, markup string) {
		page, err := dom.Parse(markup, origin+path)
		if err != nil {
			return
		}
		next := pager.Next(page)
		if _, err := url.Parse(next); err != nil {
			t.Errorf("the next link cannot be read: %v", err)
		}
		cards := page.Find("li").Nodes
		if size := pager.Size(page, cards, next); size.Records != 0 && size.Records < len(cards) || size.Pages != 0 && size.Pages < size.Page {
			t.Errorf("%+v contradicts itself, or %d cards", size, len(cards))
		}
		pager.OffersMore(cards)
		pager.SaysEmpty(page)
		pager.Skip(origin + path)
	})
}
