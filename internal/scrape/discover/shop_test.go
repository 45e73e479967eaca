package discover

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/net/pace"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/chrome"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
	"github.com/pagedrain/pagedrain/netcapture"
)

const stock, pageSize = 430, 10

type product struct {
	ID    int    `json:"id"`
	Title string `json:"title"`
}

func products(offset, count int) []product {
	list := []product{}
	for n := max(offset, 0); n < min(offset+count, stock); n++ {
		list = append(list, product{5000 + n*n, fmt.Sprintf("Copper kettle of the year %d", 1500+n)})
	}
	return list
}

func cardsOf(list []product) string {
	var markup strings.Builder
	for _, p := range list {
		fmt.Fprintf(&markup, `<article class="product"><h3><a href="/product/%d">%s</a></h3><p class="price">£%d.50</p></article>`, p.ID, p.Title, p.ID%90)
	}
	return "<section>" + markup.String() + "</section>"
}

func pageOf(body string) string {
	return "<!doctype html><html><body><main>" + body + "</main></body></html>"
}

func number(r *http.Request, name string) int {
	n, _ := strconv.Atoi(r.FormValue(name))
	return n
}

func sendJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value)
}

// A shop is a site on loopback, which counts its requests.
type shop struct {
	*testing.T
	url string

	mu    sync.Mutex
	asked map[string]int
}

func newShop(t *testing.T, handler http.HandlerFunc) *shop {
	s := &shop{T: t, asked: map[string]int{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/robots.txt" {
			http.NotFound(w, r)
			return
		}
		s.mu.Lock()
		s.asked[r.RequestURI]++
		s.mu.Unlock()
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

// finder returns a finder for one of the shop's addresses, on a machine without Chrome.
func (s *shop) finder(path string) *Finder {
	site := profile.Profile{URL: profile.Strings{s.url + path}}
	pool := &chrome.Pool{Options: browser.Options{Path: "/no/such/chrome"}}
	visitor, err := visit.NewVisitor(site, visit.Options{UserAgent: "pagedrain/test"}, pace.New(nil), pool)
	if err != nil {
		s.Fatal(err)
	}
	s.Cleanup(visitor.Close)
	v, err := visitor.Visit(0, site.URL[0])
	if err != nil {
		s.Fatal(err)
	}
	return &Finder{Visit: v, Settings: source.Settings{Rules: &transform.Rules{}}, Mode: source.Auto}
}

// scroll does what a page's script would: it makes calls with some headers, and draws a card for each record of
// their answers, after those of served. It returns the look that Chrome would have had.
func (s *shop) scroll(f *Finder, served []product, header http.Header, paths ...string) *look {
	snapshot, shown := &survey.Snapshot{Address: f.Visit.Address}, served
	for i, path := range paths {
		request, _ := http.NewRequest(http.MethodGet, s.url+path, nil)
		request.Header = header.Clone()
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			s.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		_ = response.Body.Close()
		var batch []product
		if err := json.Unmarshal([]byte(cmp.Or(gjson.GetBytes(body, "data").Raw, string(body))), &batch); err != nil {
			s.Fatal(err)
		}
		shown = append(shown, batch...)
		snapshot.Calls = append(snapshot.Calls, netcapture.Call{
			Number: i + 1, Kind: netcapture.XHR, Method: http.MethodGet, URL: s.url + path, RequestHeader: header,
			Status: response.StatusCode, Header: response.Header, Body: body,
		})
	}
	page, err := survey.NewPage(f.Visit.Address, pageOf(cardsOf(shown)))
	if err != nil {
		s.Fatal(err)
	}
	elements := page.DOM().Find("article").Nodes
	snapshot.AtRest, snapshot.Trace = survey.View{page}, &survey.Trace{Frame: page.URL, Layout: cards.Learn("article.product", elements)}
	for _, card := range elements {
		raw := record.Raw{Card: snapshot.Trace.Layout.Read(page.DOM(), card), HTML: cards.Markup(card), Base: page.URL}
		snapshot.Trace.Cards = append(snapshot.Trace.Cards, raw)
	}
	return &look{Result: Result{Snapshot: snapshot}, latest: snapshot.Watched().Feed.Recipe.Request}
}
