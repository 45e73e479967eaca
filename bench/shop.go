package main

import (
	_ "embed"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

//go:embed shop.js
var script string

// maxPageSize is the most records that a call brings. The shop's own page asks for 20.
const maxPageSize = 100

// A shop is the site that is scraped: a page with infinite scroll, over a JSON API with a cursor.
type shop struct {
	records int
	shelves int // if set, the records are shared equally among this many lists
	latency time.Duration
	signed  bool          // each call needs a signature from the page's script, so it cannot be replayed
	day     *atomic.Int64 // if set, a tenth of the prices change each day
}

// priceOf returns a price that looks arbitrary and is the same in every run of a day.

func (s shop) priceOf(n int) string {
	pence := 300 + n*3713%90_000
	if s.day != nil && n%10 == 0 {
		pence += int(s.day.Load())
	}
	return fmt.Sprintf("%d.%02d", pence/100, pence%100)
}

func (s shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/catalog":
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = fmt.Fprintf(w, `<!doctype html><title>Shop</title><link rel="icon" href="data:,">
<style>main { display: grid; grid-template-columns: repeat(4, 1fr); gap: 8px } .product { height: 220px; border: 1px solid #ccc }</style>
<nav><a href="/">Home</a> <a href="/about">About</a></nav><main data-signed="%v"></main><footer>&nbsp;</footer>
<script type="module">%s</script>`, s.signed, script)
	case "/catalog/items":
		time.Sleep(s.latency)
		s.sendItems(w, r)
	default:
		http.NotFound(w, r)
	}
}

var words = strings.Fields("Slate Ochre Moss Ivory Cobalt Rust Plum Sand Teal Coral Amber oak linen copper glass wool steel clay tray lamp bowl shelf vase")

func (s shop) sendItems(w http.ResponseWriter, r *http.Request) {
	if s.signed && r.FormValue("sig") != sign(r.FormValue("after")+r.FormValue("limit")) {
		http.Error(w, "the signature is wrong", http.StatusForbidden)
		return
	}
	cursor, _ := base64.RawURLEncoding.DecodeString(r.FormValue("after"))
	from, _ := strconv.Atoi(strings.TrimPrefix(string(cursor), "item:"))
	limit, _ := strconv.Atoi(r.FormValue("limit"))
	shelf, _ := strconv.Atoi(r.FormValue("shelf"))
	total := s.records / max(s.shelves, 1)
	to := min(from+min(max(limit, 1), maxPageSize), total)
	text := fmt.Appendf(nil, `{"total":%d,"items":[`, total)
	for i := from; i < to; i++ {
		n := i + max(shelf-1, 0)*total
		if i > from {
			text = append(text, ',')
		}
		// The ids come in no order, as is usual, and costly for an index.
		text = fmt.Appendf(text, `{"id":%d,"title":"%s %s %s No. %d","price":%s,"rating":%d,"added":"2026-%02d-%02dT09:30:00Z","seller":{"id":%d,"city":"Leeds"},"tags":["home",%[4]q]}`,
			10_000_000+n*7_654_321%9_999_991, words[n%11], words[11+n%7], words[18+n%5], n, s.priceOf(n), 1+n%5, 1+n%12, 1+n%28, n%97)
	}
	next := "null"
	if to < total {
		next = strconv.Quote(base64.RawURLEncoding.EncodeToString(fmt.Append(nil, "item:", to)))
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(w, string(text)+`],"next":`+next+"}")
}

// sign computes the same signature as shop.js.
func sign(text string) string {
	hash := 7
	for _, c := range text {
		hash = (hash*8191 + int(c)) % 1_000_000_007
	}
	return strconv.FormatInt(int64(hash), 36)
}
