package e2e

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

// changingShop returns a shop with one page at /list, and a way to replace the markup of its list.
func changingShop(t *testing.T, markup string) (_ *shop, show func(markup string)) {
	s, shown := newShop(t), atomic.Value{}
	shown.Store(markup)
	s.HandleFunc("/list", func(w http.ResponseWriter, _ *http.Request) { write(w, "text/html", page(shown.Load().(string), "")) })
	return s, func(markup string) { shown.Store(markup) }
}

func repeated(count int, format string) string {
	var markup strings.Builder
	for n := range count {
		fmt.Fprintf(&markup, format, n+1)
	}
	return markup.String()
}

// counts checks the report's numbers of new, changed and gone records, and the causes of its doubts.
func (c *command) counts(added, changed, gone int, doubts ...string) *command {
	c.Helper()
	report := c.report()
	var causes []string
	for _, doubt := range report.Doubts {
		causes = append(causes, string(doubt.Cause))
	}
	if report.New != added || report.Changed != changed || report.Gone != gone || !slices.Equal(causes, doubts) {
		c.Errorf("got %d new, %d changed, %d gone and the doubts %q, want %d, %d, %d and %q:\n%s",
			report.New, report.Changed, report.Gone, causes, added, changed, gone, doubts, &c.stderr)
	}
	return c
}

func TestAnotherListIsWithheld(t *testing.T) {
	t.Parallel()
	for name, markup := range map[string]string{
		"parked":           repeated(70, `<div class="ad"><h3><a href="/click?to=%d">Cheap insurance, offer %[1]d</a></h3><p>Compare the %[1]d best quotes today</p></div>`),
		"parked same card": repeated(70, `<article class="product"><h3><a href="https://ads%d.example/">Cheap insurance, offer %[1]d</a></h3></article>`),
		"maintenance":      repeated(40, `<div class="step"><h3>Service number %d is down</h3><p>We are working on fault %[1]d, please wait</p></div>`),
		"home page":        repeated(50, `<div class="tile"><h3><a href="/category/%d">Department number %[1]d</a></h3><p class="from">£%[1]d.00</p></div>`),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u, stocked := newUser(t), cardsOf(products(0, stock))
			s, show := changingShop(t, stocked)
			u.drain(0, u.profile(s, "mode: http"))
			show(markup)
			u.drain(4, "shop.yaml", "--dry-run").concludes("withheld", "other_list")
			u.drain(4, "shop.yaml").concludes("withheld", "other_list").says("reprocess --force").prints("")
			u.run(4, "reprocess", "shop.yaml")
			show(stocked)
			u.drain(0, "shop.yaml").counts(0, 0, 0).gives(products(0, stock))

			show(markup)
			u.drain(4, "shop.yaml")
			u.run(0, "reprocess", "shop.yaml", "--force").says("doubt (turnover)")
			u.run(0, "reprocess", "shop.yaml")
			u.run(0, "export", "shop", "--only", "gone").gives(products(0, stock))
		})
	}
}

func TestTheLinksOfAnotherListAreNotFollowed(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s, show := changingShop(t, cardsOf(products(0, 8)))
	s.serve("/product/", "text/html", `<h1>A product</h1><p class="stock">In stock</p>`)
	u.drain(0, u.profile(s, "mode: http\ndetail: {follow: url, refresh: new, fields: {stock: .stock}}"))

	show(strings.ReplaceAll(cardsOf(products(0, 8)), "/product/", "/product/new/"))
	if read := u.drain(0, "shop.yaml").counts(0, 0, 0).report().Details.Read; read != 0 {
		t.Errorf("%d pages were read again under their new links", read)
	}
	show(repeated(9, `<div class="ad"><h3><a href="/click/%d">Cheap insurance, offer %[1]d</a></h3><p>Compare the %[1]d best quotes</p></div>`))
	u.drain(4, "shop.yaml").concludes("withheld", "other_list")
	if followed := s.asked("/click/1"); len(followed) > 0 {
		t.Error("an advert was opened")
	}
}

func TestAnExcerptInPlaceOfTheListIsDoubted(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s, show := changingShop(t, cardsOf(products(0, 12)))
	u.drain(0, u.profile(s, "mode: http"))
	var bestsellers string
	for _, p := range products(0, 8) {
		bestsellers += fmt.Sprintf(`<div class="top"><h4><a href="/product/%d">%s</a></h4><p>Loved by %[1]d cooks this week</p></div>`, p.ID, p.Title)
	}
	show(bestsellers)
	u.drain(0, "shop.yaml").says("doubt (rival)", "no longer has the list")
}

func TestRecordsKeepTheirHistoryUnderNewLinks(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		profile string
		edits   []string
	}{
		"path":     {"", []string{"/product/", "/shop/item-"}},
		"domain":   {"", []string{`"/product/`, `"https://moved.example/product/`}},
		"key":      {typedFields, []string{"/product/", "/p/"}},
		"redesign": {"", []string{"/product/", "/p/", "<article", "<section", "</article", "</section", `"product"`, `"tile"`, `"price"`, `"cost"`}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			s, show := changingShop(t, cardsOf(products(0, 60)))
			u.drain(0, u.profile(s, "mode: http\n"+c.profile))
			show(strings.Replace(cardsOf(products(0, 60)), "£"+products(5, 1)[0].Price, "£1.00", 1))
			u.drain(0, "shop.yaml").counts(0, 1, 0)

			show(strings.NewReplacer(c.edits...).Replace(cardsOf(products(2, 61))))
			u.drain(0, "shop.yaml", "--dry-run").counts(3, 1, 2)
			key := u.drain(0, "shop.yaml").counts(3, 1, 2).says("58 stored records new keys").column("_key")[3]
			u.run(0, "reprocess", "shop.yaml")
			var history []string
			for _, event := range u.run(0, "export", "shop", "--history").column("[_key,_run,_change]") {
				if rest, isOfKey := strings.CutPrefix(event, `["`+key+`",`); isOfKey {
					history = append(history, rest)
				}
			}
			if history = slices.Compact(history); fmt.Sprint(history) != `[1,"new"] 2,"changed"] 3,"changed"]]` {
				t.Errorf("the history of %s is %s", key, history)
			}
			u.drain(0, "shop.yaml").counts(0, 0, 0)
		})
	}
}

func TestASessionThatAppearsInLinksChangesNoKey(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	productLink := regexp.MustCompile(`/product/\d+`)
	var hasSessions atomic.Bool
	s := paged(t, func(_ int, list []product, next string) string {
		if hasSessions.Load() {
			return productLink.ReplaceAllString(cardsOf(list), "$0;jsessionid="+rand.Text()) + next
		}
		return cardsOf(list) + next
	})
	keys := u.drain(0, u.profile(s, "mode: http")).column("_key")
	hasSessions.Store(true)
	for range 2 {
		if got := u.drain(0, "shop.yaml").counts(0, 0, 0).column("_key"); !slices.Equal(got, keys) {
			t.Errorf("the keys are %q", got)
		}
	}
	u.drain(0, u.profile(s, "mode: http\nstop_after_known: 5")).concludes("capped", "known").counts(0, 0, 0)
}

func TestAListThatTurnsOverIsDoubtedOnce(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s, show := changingShop(t, cardsOf(products(0, 20)))
	u.drain(0, u.profile(s, "mode: http"))
	show(cardsOf(products(20, 20)))
	u.drain(0, "shop.yaml").concludes("complete", "").counts(20, 0, 20, "turnover")
	u.run(0, "reprocess", "shop.yaml").says("doubt (turnover)")
	show(strings.ReplaceAll(cardsOf(products(40, 20)), "/product/", "/offer/"))
	u.drain(0, "shop.yaml", "--dry-run").counts(20, 0, 20)
	u.drain(0, "shop.yaml").counts(20, 0, 20)
}

func TestRecordsThatMayHaveMovedToAListThatIsDownAreNotGone(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s, show := changingShop(t, cardsOf(products(0, 20)))
	var sale atomic.Value
	sale.Store(cardsOf(products(20, 20)))
	s.HandleFunc("/sale", func(w http.ResponseWriter, r *http.Request) {
		if sale.Load() == "" {
			http.Error(w, "closed", http.StatusBadRequest)
			return
		}
		write(w, "text/html", page(sale.Load().(string), ""))
	})
	u.drain(0, u.write("shop.yaml", fmt.Sprintf("mode: http\nurl: [%s, %s/sale]", s.list, s.url)))
	show(cardsOf(products(1, 16)))
	sale.Store("")
	for range 2 {
		u.drain(3, "shop.yaml").counts(0, 0, 0).says("4 records have left their lists", s.url+"/sale")
	}
	sale.Store(cardsOf(products(17, 23)))
	u.drain(0, "shop.yaml", "--only", "new,changed,gone").counts(0, 0, 1).gives(products(0, 1))
}

func TestAFeedMayHaveADayWithoutPictures(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s, show := changingShop(t, repeated(8, `<article><h2><a href="/sport/%d">The report of match %[1]d</a></h2><img src="/%[1]d.jpg"></article>`))
	u.drain(0, u.profile(s, "mode: http"))
	show(repeated(8, `<article><h2><a href="/world/5%d">Leaders meet for summit %[1]d</a></h2></article>`))
	u.drain(0, "shop.yaml").counts(8, 0, 8, "turnover", "emptied")
}
