package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func (u *user) splitProfile(m *market, split string) string {
	return u.write("shop.yaml", "url: "+m.list+"?min={from}&max={to}\nsplit: "+split)
}

func TestAListIsReadInPartsUnderTheCap(t *testing.T) {
	// Nothing costs over 600, so that some parts are empty.
	inBothKinds(t, marketState{stock: goods(0, 900, scattered(600)), size: 10, window: 100, totals: true}, func(u *user, m *market, mode string) {
		starts := u.countChromes()
		if mode == "http" { // its page offers no filter by price, while the API's request has one
			u.drain(3, m.list).concludes("incomplete", "total").says("split: {range:")
		} else {
			u.drain(0, m.list).givesAll(m.stock).says("reading it in parts, by price")
		}
		m.asked("")
		report := u.drain(0, u.splitProfile(m, "{range: [0, 2000], cap: 100}"), "--concurrency", "2").givesAll(m.stock).endedBy("split").report()
		if loads := len(m.asked("/list")); string(report.Mode) != mode || report.Lists[0].Parts < 10 || *report.Lists[0].Total != 900 || mode == "api" && loads > 12 {
			u.Errorf("got %+v, with %d loads of the page", report, loads)
		}
		before := starts()
		u.drain(0, "shop.yaml", "--only", "new,changed,gone").gives(nil)
		if u.run(0, "reprocess", "shop.yaml", "--report", "report.json").endedBy("split"); starts() > before {
			u.Error("the second run started Chrome")
		}
		u.run(0, "export", "shop").givesAll(m.stock)
	})
}

func TestASplitListThatFitsInOnePartEndsAsThatPartDoes(t *testing.T) {
	t.Parallel()
	u, m := newUser(t), newMarket(t, "http", marketState{stock: goods(0, 45, scattered(600)), size: 10, window: 100})
	u.drain(0, u.splitProfile(m, "{range: [0, 2000], cap: 100}")).givesAll(m.stock).endedBy("last_page")
	u.run(0, "reprocess", "shop.yaml", "--report", "report.json").endedBy("last_page")
}

func TestPartsWithNoTotalAreResumedAfterAKill(t *testing.T) {
	inBothKinds(t, marketState{stock: goods(0, 900, scattered(600)), size: 12, window: 96}, func(u *user, m *market, _ string) {
		var requests atomic.Int32
		var stalled atomic.Bool
		var once sync.Once
		m.misbehave(func(_ http.ResponseWriter, r *http.Request) (held bool) {
			if requests.Add(1); strings.Contains(r.FormValue("min")+r.FormValue("filter"), "450") {
				once.Do(func() { held = true; stalled.Store(true); <-r.Context().Done() })
			}
			return held
		})
		first := u.startDrain(u.splitProfile(m, "{range: [0, 1200], cap: 100}"))
		eventually(u, "the run is well under way", stalled.Load)
		_ = first.Process.Kill()
		first.ends(-1)
		m.asked("")
		report := u.drain(0, "shop.yaml").givesAll(m.stock).report()
		if again := m.asked("/"); !report.Resumed || slices.ContainsFunc(again, func(address string) bool { return strings.Contains(address, "1200") }) {
			u.Errorf("got %+v, after asking for %v", report, again)
		}
	})
}

func TestAPartThatStaysFullIsNamed(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		price       int
		split, says string
	}{
		"at one price":      {700, "[0, 16]", ": 7..7"},
		"between two steps": {750, "[0, 16]", ": 7..8"},
	} {
		for _, totals := range []bool{true, false} {
			t.Run(fmt.Sprint(name, totals), func(t *testing.T) {
				crowd := goods(1000, 130, func(int) int { return c.price })
				u, m := newUser(t), newMarket(t, "http", marketState{stock: slices.Concat(goods(0, 60, scattered(16)), crowd), size: 20, window: 100, totals: totals})
				u.drain(3, u.splitProfile(m, "{range: "+c.split+", cap: 100}")).concludes("incomplete", "cap").says(c.says)
			})
		}
	}
}

func TestWhatPassesForAnEmptyPart(t *testing.T) {
	t.Parallel()
	for body, want := range map[string]int{
		`<p>No results found.</p><h2>You may like</h2><div>` + cardsOf(products(0, 4)) + `</div>`: 0,
		`<p>The search is down.</p>`:          3,
		`<script src="/fill-it.js"></script>`: 3,
	} {
		u, m := newUser(t), newMarket(t, "http", marketState{stock: goods(0, 150, scattered(50)), size: 20, window: 100})
		m.misbehave(func(w http.ResponseWriter, r *http.Request) bool {
			if r.FormValue("min") == "100" {
				write(w, "text/html", strings.Replace(page("", ""), "</body>", body+"</body>", 1))
			}
			return r.FormValue("min") == "100"
		})
		u.drain(want, u.splitProfile(m, "{range: [0, 200], cap: 100}"), "--mode", "http").givesAll(m.stock)
	}
}

func TestRecordsBetweenTheHalvesAreMissed(t *testing.T) {
	t.Parallel()
	u, m := newUser(t), newMarket(t, "http", marketState{stock: goods(0, 150, func(n int) int { return 100 + n%15*100 }), size: 20, window: 100})
	m.misbehave(func(_ http.ResponseWriter, r *http.Request) bool {
		if query := r.URL.Query(); query.Has("over") { // a filter that leaves out both its ends
			r.URL.RawQuery += fmt.Sprintf("&min=%s.01&max=%d.99", query.Get("over"), number(r, "under")-1)
		}
		return false
	})
	u.write("shop.yaml", "url: "+m.list+"?over={from}&under={to}\nsplit: {range: [0, 16], cap: 100}")
	u.drain(3, "shop.yaml").concludes("incomplete", "cap").says("0..16 has records that neither")
}

func TestACategoryWithOtherCardsGetsADiscoveryOfItsOwn(t *testing.T) {
	t.Parallel()
	u, m := newUser(t), newMarket(t, "http", marketState{stock: goods(0, 330, scattered(90)), size: 12})
	m.HandleFunc("/other", func(w http.ResponseWriter, r *http.Request) {
		served := httptest.NewRecorder()
		m.servePage(served, r)
		write(w, "text/html", strings.NewReplacer("article", "section", `"product"`, `"tile"`).Replace(served.Body.String()))
	})
	if report := u.drain(0, u.write("shop.yaml", "url: ['"+m.list+"?q=kettle', '"+m.url+"/other?q=ladle']")).report(); report.Loaded != 60 {
		t.Errorf("got %+v", report)
	}
}

func TestAFilterThatTheSiteIgnoresIsNotHalvedForEver(t *testing.T) {
	t.Parallel()
	u, m := newUser(t), newMarket(t, "http", marketState{stock: goods(0, 300, scattered(90)), size: 20, window: 100, totals: true})
	u.write("shop.yaml", "url: "+m.list+"?low={from}&high={to}\nsplit: {range: [0, 100000], cap: 100}")
	u.drain(3, "shop.yaml").concludes("incomplete", "cap").says("0..50000, 50000..100000")
}

func TestAWrittenAPIIsSplitToo(t *testing.T) {
	t.Parallel()
	u, m := newUser(t), newMarket(t, "api", marketState{stock: goods(0, 300, scattered(90)), size: 20, window: 100, totals: true})
	u.splitProfile(m, "{range: [0, 400], cap: 100}\napi:\n  url: "+m.url+`/search?limit=50&filter={"price":"{from}+TO+{to}"}`+
		"\n  count: [{at: query.offset, by: offset}]\n  records: $.items\n  more: $.more\n  total: $.total")
	u.drain(0, "shop.yaml", "--browser", "/no/chrome").givesAll(m.stock)
}

func TestCategoriesShareARecipe(t *testing.T) {
	inBothKinds(t, marketState{stock: goods(0, 550, scattered(90)), size: 12}, func(u *user, m *market, mode string) {
		starts, addresses := u.countChromes(), ""
		for _, word := range slices.Concat(things, []string{"zither"}) {
			addresses += "\n  - " + m.list + "?q=" + word
		}
		report := u.drain(0, u.write("shop.yaml", "url:"+addresses)).givesAll(m.stock).report()
		if loads := len(m.asked("/list")); len(report.Lists) != len(things)+1 || report.Lists[3].Records != 50 || mode == "api" && (loads > 6 || report.Mode != "api" || starts() != 1) {
			u.Errorf("got %+v, with %d loads of the page", report, loads)
		}
	})
}

func TestACallThatNeedsMoreThanTheAddressIsNotShared(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), newShop(t)
	stock := goods(0, 200, scattered(90))
	s.HandleFunc("/c/{n}", func(w http.ResponseWriter, r *http.Request) {
		shelf := map[string]int{"1": 150, "2": 0, "3": 100, "4": 50}[r.PathValue("n")]
		write(w, "text/html", page("", strings.Replace(byPageNumber, "/pages?", fmt.Sprintf("/shelf?from=%s&id=%d&", r.PathValue("n"), shelf), 1)))
	})
	s.HandleFunc("/shelf", func(w http.ResponseWriter, r *http.Request) {
		items, more := marketState{}.cut(stock[number(r, "id"):][:50], (number(r, "page")-1)*batchSize, batchSize)
		send(w, object{"items": items, "more": more})
	})
	u.drain(0, s.url+"/c/[1-4]").givesAll(stock)
}

func TestCountedPagesAreNotReadOverAndOver(t *testing.T) {
	t.Parallel()
	u, m := newUser(t), newMarket(t, "http", marketState{stock: goods(0, 200, scattered(90)), size: 10, totals: true})
	u.drain(0, m.list+"?page=[1-20]").concludes("complete", "").gives(m.stock)
	if asked := len(m.asked("/list")); asked > 3*20 {
		t.Errorf("20 pages took %d requests", asked)
	}
	m.change(func(s *marketState) { s.stock = s.stock[:193] })
	u.drain(0, m.list+"?page=[1-20]").gives(m.now().stock)
}

// The figures in docs/reference/large-lists.md.
func BenchmarkSplitOf80000(b *testing.B) {
	for _, mode := range []string{"http", "api"} {
		b.Run(mode, func(b *testing.B) {
			for b.Loop() {
				u, m := newUser(b), newMarket(b, mode, marketState{stock: goods(0, 80_000, scattered(5000)), size: 20, window: 1000, totals: true})
				starts := u.countChromes()
				report := u.drain(0, u.splitProfile(m, "{range: [0, 5000], cap: 1000}")).givesAll(m.stock).report()
				b.ReportMetric(float64(len(m.asked(""))), "requests")
				b.ReportMetric(float64(report.Lists[0].Parts), "parts")
				b.ReportMetric(float64(starts()), "chromes")
			}
		})
	}
}
