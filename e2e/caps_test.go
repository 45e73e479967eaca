package e2e

import (
	"cmp"
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// A catalogue is a shop that shows only the first 100 results. It serves pages at /list, and JSON at /api.
type catalogue struct {
	*shop
	stock []product
	// filters returns the markup beside the list, given the products that were found.
	filters func(query url.Values, found []product) string
	// quirk changes a query before it is used, as a site does that ignores a filter.
	quirk       func(query url.Values)
	hidesTotal  bool // and stops its API's total at the cap
	refusesRest bool // its API answers 400 beyond the cap
	inflates    bool // its page's total is a half too high
}

const catalogueCap = 100

// properties are what a catalogue is filtered by. A product may have several values of one, or none.
var properties = map[string]func(product) []string{
	"brand": func(p product) []string {
		return []string{[]string{"Acme", "Bolt & Co", "Acme", "Cog", "Acme"}[p.ID%5]}
	},
	"colour": func(p product) []string { return strings.Fields(p.Title)[:1] },
	"tag":    func(p product) []string { return []string{fmt.Sprint("t", p.ID%7), fmt.Sprint("u", p.ID%4)} },
	"label":  func(p product) []string { return []string{"eco", "fair", "local", "raw"}[p.ID%4:][:min(p.ID%11, 1)] },
	"q":      func(p product) []string { return []string{[]string{"even", "odd"}[p.ID%2]} },
}

func (c *catalogue) open(t testing.TB) *catalogue {
	c.shop = newShop(t)
	if c.stock == nil {
		c.stock = goods(0, 260, scattered(600))
	}
	c.HandleFunc("/list", c.servePage)
	c.HandleFunc("/api", c.serveAPI)
	return c
}

func (c *catalogue) find(query url.Values) []product {
	if query = maps.Clone(query); c.quirk != nil {
		c.quirk(query)
	}
	low, _ := strconv.ParseFloat(query.Get("min_price"), 64)
	high, _ := strconv.ParseFloat(cmp.Or(query.Get("max_price"), "1e9"), 64)
	return slices.DeleteFunc(slices.Clone(c.stock), func(p product) bool {
		for name, valuesOf := range properties {
			if query.Get(name) != "" && !slices.Contains(valuesOf(p), query.Get(name)) {
				return true
			}
		}
		price, _ := strconv.ParseFloat(p.Price, 64)
		return price < low || price > high
	})
}

func countsOf(property string, found []product) map[string]int {
	counts := map[string]int{}
	for _, p := range found {
		for _, value := range properties[property](p) {
			counts[value]++
		}
	}
	return counts
}

func (c *catalogue) servePage(w http.ResponseWriter, r *http.Request) {
	const size = 25
	query, n := r.URL.Query(), max(number(r, "page"), 1)
	found := c.find(query)
	shown := found[:min(len(found), catalogueCap)]
	above, below := `<aside class="filters">`+c.filters(query, found)+"</aside>", ""
	if len(found) == 0 {
		above += "<p>No results found.</p>"
	} else if c.inflates {
		above += fmt.Sprintf("<p>%d results</p>", len(found)*3/2)
	} else if !c.hidesTotal {
		above += fmt.Sprintf("<p>%d results</p>", len(found))
	}
	if query.Set("page", strconv.Itoa(n+1)); n*size < len(shown) {
		below = `<a href="?` + html.EscapeString(query.Encode()) + `">Next</a>`
	}
	cards := cardsOf(shown[min(len(shown), (n-1)*size):min(len(shown), n*size)])
	write(w, "text/html", strings.NewReplacer("<nav>", above+"<nav>", `<div id="end">`, `<div id="end">`+below).Replace(page(cards, "")))
}

func (c *catalogue) serveAPI(w http.ResponseWriter, r *http.Request) {
	found, offset, limit := c.find(r.URL.Query()), number(r, "offset"), min(number(r, "limit"), 25)
	if c.refusesRest && offset+limit > catalogueCap {
		http.Error(w, "the result window is too large", http.StatusBadRequest)
		return
	}
	shown, total := found[:min(len(found), catalogueCap)], len(found)
	if c.hidesTotal {
		total = len(shown)
	}
	items := shown[min(len(shown), offset):min(len(shown), offset+limit)]
	send(w, object{"total": total, "items": items, "facets": object{"brands": countsOf("brand", found), "colour": countsOf("colour", found)}})
}

// facetLinks are links with counts, which drop the rest of the query.
func facetLinks(names ...string) func(url.Values, []product) string {
	return func(_ url.Values, found []product) (markup string) {
		for _, name := range names {
			counts := countsOf(name, found)
			for _, value := range slices.Sorted(maps.Keys(counts)) {
				markup += fmt.Sprintf(`<a href="?%s=%s">%s (%d)</a> `, name, url.QueryEscape(value), html.EscapeString(value), counts[value])
			}
		}
		return markup
	}
}

func priceForm(url.Values, []product) string {
	return `<form><input name="min_price"><input name="max_price"><button>Apply</button></form>`
}

// brandThenColour offers colours only once a brand is chosen, and one brand has more products than the cap.
func brandThenColour(query url.Values, found []product) string {
	if query.Has("brand") {
		return facetLinks("colour")(query, found)
	}
	return facetLinks("brand")(query, found)
}

func TestACappedListIsReadInParts(t *testing.T) {
	t.Parallel()
	wholePounds := goods(0, 260, func(n int) int { return 100 * (1 + n%6) })
	leavesOutBothEnds := func(query url.Values) {
		for name, inward := range map[string]float64{"min_price": 0.001, "max_price": -0.001} {
			if end, err := strconv.ParseFloat(query.Get(name), 64); err == nil {
				query.Set(name, fmt.Sprint(end+inward))
			}
		}
	}
	for name, c := range map[string]struct {
		catalogue
		path, by string
	}{
		"by links":                  {catalogue{filters: facetLinks("colour")}, "/list", "colour"},
		"with no total":             {catalogue{filters: brandThenColour, hidesTotal: true}, "/list", "brand and colour"},
		"by overlapping tags":       {catalogue{filters: facetLinks("tag")}, "/list", "tag"},
		"within the user's search":  {catalogue{filters: facetLinks("colour")}, "/list?q=odd", "colour"},
		"by a form's range":         {catalogue{filters: priceForm}, "/list", "price"},
		"within the user's range":   {catalogue{filters: priceForm}, "/list?min_price=100.5&max_price=500", "price"},
		"by a range with ties":      {catalogue{filters: priceForm, stock: wholePounds}, "/list", "price"},
		"by an exclusive range":     {catalogue{filters: priceForm, stock: wholePounds, quirk: leavesOutBothEnds}, "/list", "price"},
		"by cents":                  {catalogue{filters: priceForm, stock: goods(0, 260, func(n int) int { return 701 + n%90 })}, "/list", "price"},
		"by an API's facet":         {catalogue{}, "/api?offset=0&limit=25", "colour"},
		"where the API refuses":     {catalogue{refusesRest: true}, "/api?offset=0&limit=25", "colour"},
		"where its total is capped": {catalogue{hidesTotal: true}, "/api?offset=0&limit=25", "colour"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u, site := newUser(t), c.open(t)
			address, _ := url.Parse(site.url + c.path)
			u.drain(0, address.String()).givesAll(site.find(address.Query())).endedBy("split").says("parts by " + c.by + " make up")
		})
	}
}

func TestPartsThatDoNotAccountForTheListLeaveItIncomplete(t *testing.T) {
	t.Parallel()
	dropsSearch := func(query url.Values) {
		if query.Has("colour") {
			query.Del("q")
		}
	}
	for name, c := range map[string]struct {
		catalogue
		query, cause, says string
		isDivided          bool
	}{
		"an ignored filter":         {catalogue{filters: facetLinks("colour"), quirk: func(q url.Values) { q.Del("colour") }}, "", "total", "no filter that was tried divides it", false},
		"one that drops the search": {catalogue{filters: facetLinks("colour"), quirk: dropsSearch}, "?q=odd", "total", "no filter that was tried divides it", false},
		"records with no value":     {catalogue{filters: facetLinks("label")}, "", "total", "some are in none of the 4 parts by label", true},
		"the same with no total":    {catalogue{filters: facetLinks("label"), hidesTotal: true}, "", "total", "do not hold all the records of the list", true},
		"a value over the cap":      {catalogue{filters: facetLinks("brand")}, "", "cap", "not to be divided any further: brand Acme", true},
		"too many at one price":     {catalogue{filters: priceForm, stock: goods(0, 260, func(n int) int { return 700 + n%2*n })}, "", "cap", "not to be divided any further: price", true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u, site := newUser(t), c.open(t)
			report := u.drain(3, site.list+c.query, "--mode", "http").concludes("incomplete", c.cause).says(c.says).report()
			if gained := report.Loaded > catalogueCap; gained != c.isDivided || report.Loaded < catalogueCap {
				u.Errorf("got %d records", report.Loaded)
			}
		})
	}
}

// A site may leave some records out unless they are asked for, as those that are sold, and still count them in a facet.
func TestAValueThatTheListLeavesOutDoesNotWidenIt(t *testing.T) {
	t.Parallel()
	open := func(t *testing.T, otherFacets ...string) (*user, *catalogue) {
		site := &catalogue{hidesTotal: true, quirk: func(query url.Values) { query.Set("q", cmp.Or(query.Get("q"), query.Get("parity"), "odd")) }}
		site.filters = func(query url.Values, found []product) string {
			return `<a href="?parity=odd">Odd (130)</a> <a href="?parity=even">Even (130)</a> ` + facetLinks(otherFacets...)(query, found)
		}
		return newUser(t), site.open(t)
	}
	t.Run("another facet is taken", func(t *testing.T) {
		t.Parallel()
		u, site := open(t, "colour")
		u.drain(0, site.list).givesAll(site.find(url.Values{})).says("parts by colour make up")
	})
	t.Run("there is no other", func(t *testing.T) {
		t.Parallel()
		u, site := open(t)
		u.drain(3, site.list, "--mode", "http").gives(site.find(url.Values{})[:catalogueCap]).says("may not be its own")
	})
}

func TestPartsWithWrongTotalsAreNotDividedAgain(t *testing.T) {
	t.Parallel()
	u, site := newUser(t), (&catalogue{filters: priceForm, inflates: true, stock: goods(0, 90, scattered(600))}).open(t)
	u.drain(3, site.list, "--mode", "http").gives(site.stock).concludes("incomplete", "total").says("has 135 records, and gave 90")
	if asked := site.asked("/list"); slices.ContainsFunc(asked, func(address string) bool { return strings.Count(address, "_price") > 1 }) {
		u.Errorf("a half was halved: %v", asked)
	}
}

func TestAWholeListOfARoundLengthStaysAsItIs(t *testing.T) {
	t.Parallel()
	u, site := newUser(t), (&catalogue{filters: facetLinks("tag"), stock: goods(0, catalogueCap, scattered(600))}).open(t)
	u.drain(0, site.list).gives(site.stock).endedBy("last_page")
}

func TestAListThatWasStoredShortOnlyGainsRecordsAndKeepsItsSplit(t *testing.T) {
	t.Parallel()
	var offersFilters atomic.Bool
	u, site := newUser(t), (&catalogue{filters: func(query url.Values, found []product) string {
		if !offersFilters.Load() {
			return ""
		}
		return brandThenColour(query, found)
	}}).open(t)
	u.env = append(u.env, "PAGEDRAIN_MODE=http") // or a list that falls short is read in Chrome too
	u.drain(3, site.list).gives(site.stock[:catalogueCap])
	offersFilters.Store(true)
	u.drain(0, site.list, "--only", "new,changed,gone").givesAll(site.stock[catalogueCap:])
	site.asked("")
	u.drain(0, site.list, "--only", "new,changed,gone").gives(nil).endedBy("split")
	if asked := site.asked("/list"); slices.Contains(asked, "/list?page=3") || !slices.Contains(asked, "/list?brand=Cog") {
		u.Errorf("the run did not go to the parts at once: %v", asked)
	}
	u.drain(0, site.list, "--max-pages", "2").gives(site.stock[:50])
	if report := u.drain(0, site.list, "--max-records", "200").concludes("capped", "limit").report(); report.Loaded != 200 {
		u.Errorf("got %d records under a limit of 200", report.Loaded)
	}
}

func TestFoundPartsAreResumedAfterAKill(t *testing.T) {
	t.Parallel()
	u, site := newUser(t), (&catalogue{filters: brandThenColour}).open(t)
	var stalled atomic.Bool
	var once sync.Once
	site.misbehave(func(_ http.ResponseWriter, r *http.Request) (held bool) {
		if r.FormValue("colour") == "Grey" {
			once.Do(func() { held = true; stalled.Store(true); <-r.Context().Done() })
		}
		return held
	})
	first := u.startDrain(site.list)
	eventually(u, "the run has come to a part of a part", stalled.Load)
	_ = first.Process.Kill()
	first.ends(-1)
	site.asked("")
	report := u.drain(0, site.list).givesAll(site.stock).report()
	if again := site.asked("/list"); !report.Resumed || slices.ContainsFunc(again, func(address string) bool { return !strings.Contains(address, "Acme") }) {
		u.Errorf("got %+v, after asking for %v", report, again)
	}
}
