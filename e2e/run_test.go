package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestDemo(t *testing.T) {
	t.Parallel()
	c := newUser(t).run(0, "demo").says("api mode", "/api/products", "records=2400")
	if !strings.Contains(c.stdout.String(), "Slate oak tray") {
		t.Errorf("the first rows are missing:\n%s", &c.stdout)
	}
}

func TestServerRenderedListNeedsNoChrome(t *testing.T) {
	t.Parallel()
	s, u := serverRendered(t), newUser(t)
	first := u.drain(0, s.list, "--browser", "/no/such/chrome").completes("http")
	if asked := s.asked("/list"); len(asked) != 6 {
		t.Errorf("six pages took these requests: %q", asked)
	}
	row, _, _ := strings.Cut(first.stdout.String(), "\n")
	if url := gjson.Get(row, "url").Str; url != s.url+"/product/5000" || gjson.Get(row, "_key").Str == "" || gjson.Get(row, "_url").Str != s.list {
		t.Errorf("the first row is %s", row)
	}
	if info, err := os.Stat(filepath.Join(u.folder, "pagedrain.db")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the database: %v, %v", info, err)
	}

	u.drain(0, s.list).completes("http")
	if report := u.report(); report.New != 0 || report.Gone != 0 {
		t.Errorf("a repeated run found %d new and %d gone", report.New, report.Gone)
	}
	u.run(0, "export", s.list).gives(products(0, stock))
	if status := u.run(0, "status", "--json").stdout.String(); gjson.Get(status, "stored").Int() != stock || gjson.Get(status, "verdict").Str != "complete" {
		t.Errorf("the status is %s", status)
	}
}

func TestFirstBatchThatOnlyTheHTMLHas(t *testing.T) {
	t.Parallel()
	s, u := newShop(t), newUser(t)
	s.serve("/list", "text/html", page(cardsOf(products(0, batchSize)), `onScroll(async function* () {
		for (let page = 2; ; page++) { const {items, more} = await get('/rest?page=' + page); if (!more) return items; yield items }
	})`))
	s.HandleFunc("/rest", func(w http.ResponseWriter, r *http.Request) {
		if number(r, "page") < 2 {
			http.Error(w, "the first page is in the HTML", http.StatusBadRequest)
			return
		}
		send(w, numbered(number(r, "page")))
	})
	u.drain(0, s.list).completes("api")
}

func TestModesAgreeOnKeys(t *testing.T) {
	t.Parallel()
	s, u := scripted(t, byPageNumber), newUser(t)
	u.drain(0, s.list, "--mode", "browser").completes("browser")
	u.drain(0, s.list, "--mode", "api", "--concurrency", "3").completes("api")
	if report := u.report(); report.New != 0 || report.Gone != 0 {
		t.Errorf("a change of mode made %d new and %d gone", report.New, report.Gone)
	}
}

func TestLimitsCapARunAndMarkNothingGone(t *testing.T) {
	t.Parallel()
	s, u := serverRendered(t), newUser(t)
	u.drain(0, s.list).completes("http")
	u.drain(0, s.list, "--max-pages", "2").concludes("capped", "limit").gives(products(0, 2*batchSize))
	u.drain(0, s.list, "--max-records", "15").concludes("capped", "limit").gives(products(0, 15))
	s.misbehave(func(_ http.ResponseWriter, r *http.Request) bool {
		if number(r, "page") == 4 {
			<-r.Context().Done()
		}
		return false
	})
	u.drain(0, s.list, "--max-time", "1s").concludes("capped", "limit")
	u.run(0, "export", s.list).gives(products(0, stock))
}

func TestSeveralListsMakeOneSite(t *testing.T) {
	t.Parallel()
	s, u := serverRendered(t), newUser(t)
	u.write("shop.yaml", fmt.Sprintf("name: shop\nurl: [%s, '%s?page=5', %s/gone]\n", s.list, s.list, s.url))
	u.drain(3, "shop.yaml").concludes("incomplete", "not_found")
	if report := u.report(); len(report.Lists) != 3 || report.Lists[1].Records != stock-4*batchSize || report.Loaded != stock {
		t.Errorf("the report is %+v", report)
	}
}

func TestWrittenRecipeNeedsNoChrome(t *testing.T) {
	t.Parallel()
	s, u := newShop(t), newUser(t)
	u.env = []string{"SHOP_KEY=k3y-0f-the-shop"}
	s.misbehave(func(w http.ResponseWriter, r *http.Request) bool {
		refused := r.URL.Path == "/pages" && r.Header.Get("X-Api-Key") != "k3y-0f-the-shop"
		if refused {
			w.WriteHeader(http.StatusUnauthorized)
		}
		return refused
	})
	u.write("shop.yaml", fmt.Sprintf(`
url: %s
api:
  url: %s/pages
  headers: {X-Api-Key: '${SHOP_KEY}'}
  count: [{at: query.page, by: page, start: 1}]
  records: $.items
  more: $.more
`, s.list, s.url))
	u.drain(0, "shop.yaml", "--browser", "/no/such/chrome").completes("api").keepsSecret("k3y-0f-the-shop")
}

func TestWrittenRecipeThatDoesNotPageIsIncomplete(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.HandleFunc("/first", func(w http.ResponseWriter, r *http.Request) {
		send(w, object{"items": products(0, batchSize), "cursor": nil, "total": batchSize})
	})
	for paging, complete := range map[string]bool{
		"carry: [{at: query.c, from: $.cursr}]":                      false,
		"count: [{at: query.pgae, by: page, start: 1}]":              false,
		"carry: [{at: query.c, from: $.cursor}]":                     true,
		"carry: [{at: query.c, from: $.absent}], total: $.total":     true,
		"count: [{at: query.offset, by: offset}], size: {value: 50}": true,
	} {
		u := newUser(t)
		u.write("shop.yaml", fmt.Sprintf("url: %s\napi: {url: '%s/first', records: $.items, %s}", s.list, s.url, paging))
		if complete {
			u.drain(0, "shop.yaml").concludes("complete", "").gives(products(0, batchSize))
		} else {
			u.drain(3, "shop.yaml").concludes("incomplete", "stuck").says("check the names").gives(products(0, batchSize))
		}
	}
}

func TestInspectStoresNothing(t *testing.T) {
	t.Parallel()
	s, u := serverRendered(t), newUser(t)
	u.write("saved.html", page(cardsOf(products(0, batchSize))+`<a href="?page=2">Next</a>`, ""))
	for _, args := range [][]string{{s.list}, {"saved.html", "--base-url", s.list}} {
		found := gjson.Parse(u.run(0, append([]string{"inspect", "--json"}, args...)...).stdout.String())
		if !strings.Contains(found.Get("card").Str, "product") || found.Get("records.0.title").Str != "Amber kettle" || found.Get("next").Str != s.list+"?page=2" {
			t.Errorf("inspect %s gave %s", args[0], found)
		}
	}
	if files, _ := os.ReadDir(u.folder); len(files) != 1 {
		t.Errorf("the folder holds %v", files)
	}
}

func TestRobots(t *testing.T) {
	t.Parallel()
	s, u := scripted(t, byPageNumber), newUser(t)
	s.serve("/robots.txt", "text/plain", "User-agent: pagedrain\nDisallow: /list\n\nUser-agent: other\nDisallow: /pages\n")
	u.drain(5, s.list).concludes("disallowed", "robots").gives(nil)
	if asked := s.asked("/list"); asked != nil {
		t.Errorf("a forbidden list was asked for: %q", asked)
	}
	u.drain(0, s.list, "--user-agent", "other/1.0").completes("browser").says("robots.txt forbids")
	u.drain(0, u.write("shop.yaml", "robots: ignore\nurl: "+s.list), "--db", "other.db").completes("api")
	if u.report().Robots != "ignore" {
		t.Error("the report does not show that robots.txt was ignored")
	}
}
