package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
)

// exampleProfile is the profile that the manual's reader is taken to have, where a page does not show one.
const exampleProfile = `url: https://shop.example/teas
card: li.tea
key: link
fields:
  title: h2
  link: {css: h2 a, type: url}
  price: {css: .price, type: money}
`

// exampleLogin is the reader's login file, as a browser extension exports it.
const exampleLogin = `[{"name": "session", "value": "a-member", "domain": "127.0.0.1", "path": "/"}]`

const exampleTeas, exampleTeasPerPage = 57, 24

// serveExampleSite stands in for every https://….example of the manual, and returns its origin. Nearly any path
// is a list of teas. Its pages have no scripts, so that the examples need no Chrome.
func serveExampleSite(t *testing.T) string {
	routes := http.NewServeMux()
	routes.Handle("/robots.txt", http.NotFoundHandler())
	routes.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { writeExampleList(w, r, exampleTeas) })
	routes.HandleFunc("/sale", func(w http.ResponseWriter, r *http.Request) { writeExampleList(w, r, 90) }) // more than it has
	routes.HandleFunc("/tea/{n}", func(w http.ResponseWriter, r *http.Request) {
		n, _ := strconv.Atoi(r.PathValue("n"))
		_, _ = fmt.Fprintf(w, `<!doctype html><title>%s</title><main><h1>%[1]s</h1><dl><dt>Harvest<dd>%d</dl>
			<div id="brewing"><p>Steep for %d seconds.</div></main>`, exampleTeaName(n), 2020+n%6, 120+n)
	})
	routes.HandleFunc("/api/", writeExampleJSON)
	routes.HandleFunc("/wp-json/", writeExampleJSON)
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return server.URL
}

func exampleTeaName(n int) string {
	gardens := strings.Fields("Assam Darjeeling Nilgiri Uva Yunnan Keemun Shizuoka Alishan")
	kinds := strings.Fields("Black Green White Oolong Smoked Golden Silver Jasmine Spring")
	return gardens[n%len(gardens)] + " " + kinds[n%len(kinds)]
}

// examplePage returns the range of teas that a request asks for, and the address of the next page, if there is one.
func examplePage(r *http.Request) (from, to int, next string) {
	query := r.URL.Query()
	number, _ := strconv.Atoi(query.Get("page"))
	number = max(number, 1)
	from, to = (number-1)*exampleTeasPerPage, min(number*exampleTeasPerPage, exampleTeas)
	if to < exampleTeas {
		query.Set("page", strconv.Itoa(number+1))
		next = r.URL.Path + "?" + query.Encode()
	}
	return from, to, next
}

func writeExampleList(w http.ResponseWriter, r *http.Request, statedTotal int) {
	from, to, next := examplePage(r)
	var list strings.Builder
	for n := from; n < to; n++ {
		fmt.Fprintf(&list, `<li class="tea"><h2><a href="/tea/%d">%s</a></h2><span class="price">£%d.50</span> <span class="weight">%d g</span></li>`,
			n, exampleTeaName(n), 4+n*7%11, 50+n%4*25)
	}
	if next != "" {
		next = `<nav><a class="next" href="` + next + `">Next</a></nav>`
	}
	_, _ = fmt.Fprintf(w, `<!doctype html><html lang="en"><meta charset="utf-8"><title>Teas</title>
		<main><h1>Teas</h1><p class="count">Showing %d–%d of %d results</p><ul>%s</ul>%s%s</main>`, from+1, to, statedTotal, &list, next, exampleSecondList)
}

const exampleSecondList = `<section><h2>Tastings</h2><table><thead><tr><th>Event<th>Date<th>Place<tbody>
	<tr><td>Spring tasting<td>7 March 2026<td>Leeds
	<tr><td>Matcha class<td>11 April 2026<td>York
	<tr><td>First flush evening<td>9 May 2026<td>Bath
	<tr><td>Iced tea day<td>13 June 2026<td>Leeds
	<tr><td>Oolong workshop<td>18 July 2026<td>Derby
	<tr><td>Autumn tasting<td>3 October 2026<td>York</table></section>`

func writeExampleJSON(w http.ResponseWriter, r *http.Request) {
	from, to, next := examplePage(r)
	teas := []object{}
	for n := from; n < to; n++ {
		teas = append(teas, object{"id": n + 1, "title": exampleTeaName(n), "price": 4 + n*7%11})
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(object{"products": teas, "total": exampleTeas, "next": next})
}
