package survey

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/netcapture"
)

const address = "https://shop.example/list"

func title(n int) string { return fmt.Sprintf("Copper kettle of the year %d", 1700+n) }

// products is the markup of so many cards, from a number on.
func products(from, count int) string {
	var markup strings.Builder
	for n := from; n < from+count; n++ {
		fmt.Fprintf(&markup, `<article class="product"><h3><a href="/product/%d">%s</a></h3><p class="price">£%d.50</p></article>`, 5000+n, title(n), 10+n)
	}
	return `<section class="range">` + markup.String() + `</section>`
}

// twins is cards that look just like products, in a list of their own.
func twins(from, count int) string {
	return strings.NewReplacer("article", "div", `"product"`, `"offer"`, `"range"`, `"offers"`, "section", "ol").Replace(products(from, count))
}

func events(count int) string {
	var rows strings.Builder
	for n := range count {
		fmt.Fprintf(&rows, `<tr><td><a href="/event/%d">Tasting number %d</a></td><td>2026-03-%02d</td><td>Hall %c</td></tr>`, n, n, n+1, 'A'+n)
	}
	return `<table class="events"><tr><th>Event<th>Date<th>Place</tr>` + rows.String() + `</table>`
}

func pageWith(t *testing.T, body string) *Page {
	t.Helper()
	page, err := NewPage(address, `<!doctype html><title>Shop</title><body><main><h1>Shop</h1>`+body+`</main></body>`)
	if err != nil {
		t.Fatal(err)
	}
	return page
}

// traceOf is the trace of a list that has shown these cards, one move after the other.
func traceOf(t *testing.T, selector, markup string) *Trace {
	t.Helper()
	page := pageWith(t, markup)
	trace := &Trace{Frame: address, Layout: cards.Learn(selector, page.cardsOf(selector))}
	for _, card := range page.cardsOf(selector) {
		trace.Cards = append(trace.Cards, record.Raw{Card: trace.Layout.Read(page.dom, card), HTML: cards.Markup(card), Base: address})
	}
	return trace
}

// callFor is a call whose answer has so many products, from a number on. extra are the answer's other keys.
func callFor(query string, from, count int, extra map[string]any) netcapture.Call {
	answer, items := map[string]any{}, []any{}
	for n := from; n < from+count; n++ {
		items = append(items, map[string]any{"id": 5000 + n, "name": title(n)})
	}
	for key, value := range extra {
		answer[key] = value
	}
	answer["items"] = items
	body, _ := json.Marshal(answer)
	return netcapture.Call{
		Number: from + 1, Kind: netcapture.XHR, Method: http.MethodGet, URL: "https://shop.example/api/products" + query,
		Status: http.StatusOK, Header: http.Header{"Content-Type": {"application/json"}}, Body: body,
	}
}
