package e2e

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/cli/demo"
)

const typedFields = `card: .product
key: link
fields:
  title: h3 a
  link: {css: h3 a, attr: href, type: url}
  price: {css: .price, type: money, required: true}
  shown: .price
`

// profile writes shop.yaml for a shop's list.
func (u *user) profile(s *shop, text string) string {
	return u.write("shop.yaml", "url: "+s.list+"\n"+text)
}

// column returns the values at a path in the rows on standard output.
func (c *command) column(path string) (values []string) {
	for line := range strings.Lines(c.stdout.String()) {
		values = append(values, gjson.Get(line, path).String())
	}
	return values
}

// has checks a column against what each product should have there.
func (c *command) has(path string, list []product, want func(product) string) *command {
	c.Helper()
	var wanted []string
	for _, p := range list {
		wanted = append(wanted, want(p))
	}
	if got := c.column(path); !slices.Equal(got, wanted) {
		c.Errorf("the column %s is\n%q, want\n%q\n%s", path, got, wanted, &c.stderr)
	}
	return c
}

// typed checks the rows of a complete run with typedFields.
func (c *command) typed(s *shop, mode string) *command {
	c.Helper()
	if report := c.concludes("complete", "").report(); string(report.Mode) != mode {
		c.Errorf("the run was in %s mode, want %s:\n%s", report.Mode, mode, &c.stderr)
	}
	all := products(0, stock)
	link := func(p product) string { return s.url + "/product/" + idOf(p) }
	return c.has("title", all, func(p product) string { return p.Title }).has("link", all, link).has("_key", all, link).
		has("price|@tostr", all, func(p product) string { return strings.TrimSuffix(p.Price, "0") }).
		has("shown", all, func(p product) string { return "£" + p.Price })
}

func TestFieldsHaveTheSameValuesInEveryMode(t *testing.T) {
	t.Parallel()
	for mode, open := range map[string]func(testing.TB) *shop{
		"http":    serverRendered,
		"api":     func(t testing.TB) *shop { return scripted(t, byPageNumber) },
		"browser": func(t testing.TB) *shop { return scripted(t, "onScroll(signed)") },
	} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			u, s := newUser(t), open(t)
			u.drain(0, u.profile(s, typedFields)).typed(s, mode)
			if mode != "browser" {
				u.drain(0, "shop.yaml", "--browser", "/no/chrome", "--only", "new,changed,gone").gives(nil)
			}
		})
	}
}

func TestFieldsOnTheCardGoWithAWrittenAPI(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), scripted(t, byPageNumber)
	u.profile(s, typedFields+"api: {url: '"+s.url+"/pages', count: [{at: query.page, by: page, start: 1}], records: $.items, more: $.more}")
	u.drain(0, "shop.yaml").typed(s, "api")
	u.drain(0, "shop.yaml", "--browser", "/no/chrome").typed(s, "api")
}

// drawing returns a shop with an API, whose script adds markup to the card of each product p.
func drawing(t *testing.T, markup string) *shop {
	return scripted(t, strings.TrimSuffix(byPageNumber, ")")+`, items => list.insertAdjacentHTML('beforeend',
		items.map(p => card(p).replace('</article>', `+markup+` + '</article>')).join('')))`)
}

func TestAFieldThatOnlyTheCardsHaveForcesTheBrowser(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), drawing(t, "`<meta itemprop=aisle content=${p.id * p.id % 97}><span hidden><b>${p.id % 13}</b></span>`")
	u.profile(s, typedFields+"  aisle: '[itemprop=aisle]'\n  shelf: span b\n  id: $.id\n")
	all := products(0, stock)
	u.drain(0, "shop.yaml").typed(s, "browser").says("the cards were read in the browser", "fields aisle, shelf").has("id", all, idOf).
		has("aisle", all, func(p product) string { return fmt.Sprint(p.ID * p.ID % 97) }).
		has("shelf", all, func(p product) string { return fmt.Sprint(p.ID % 13) })
	u.drain(1, "shop.yaml", "--mode", "api").concludes("failed", "field")
}

func TestALaterRecordThatLeavesAFieldInDoubtIsReadFromItsCard(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), drawing(t, "`<i>${p.label}</i>`")
	last := products(stock-1, 1)[0]
	label := func(p product) string { return map[bool]string{true: "Last one", false: p.Title}[p == last] }
	s.misbehave(func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path != "/pages" {
			return false
		}
		answer, items := numbered(number(r, "page")), []object{}
		for _, p := range answer["items"].([]product) {
			items = append(items, object{"id": p.ID, "title": p.Title, "price": p.Price, "label": label(p)})
		}
		answer["items"] = items
		send(w, answer)
		return true
	})
	u.drain(0, u.profile(s, typedFields+"  label: i\n")).typed(s, "browser").has("label", products(0, stock), label).says("the cards were read in the browser")
}

func TestReprocessBindsANewFieldWithNoRequest(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), drawing(t, "`<i>${p.id * p.id % 97}</i>`")
	u.drain(0, u.profile(s, "")).completes("api")
	s.asked("")
	u.run(1, "reprocess", u.profile(s, typedFields+"  aisle: i\n")).says("field aisle", "pagedrain run")
	u.run(0, "reprocess", u.profile(s, typedFields), "--report", "report.json")
	u.run(0, "export", "shop").typed(s, "api")
	if asked := s.asked(""); len(asked) > 0 {
		t.Errorf("reprocess asked for %v", asked)
	}
}

func TestInitWritesAProfileThatRuns(t *testing.T) {
	t.Parallel()
	for mode, s := range map[string]*shop{"http": serverRendered(t), "api": scripted(t, byPageNumber)} {
		u := newUser(t)
		u.run(0, "init", s.list, "-o", "my shop.yaml")
		u.run(0, "check", "my shop.yaml").says("the site my shop")
		byProfile := u.drain(0, "my shop.yaml").concludes("complete", "").says("mode="+mode).
			has("url", products(0, stock), func(p product) string { return s.url + "/product/" + idOf(p) })
		bare := newUser(t).drain(0, s.list)
		for _, name := range []string{"_key", "title", "price", "price_text", "price_amount", "currency"} {
			if got, want := byProfile.column(name), bare.column(name); !slices.Equal(got, want) {
				t.Errorf("in %s mode, %s is\n%q, and without the profile\n%q", mode, name, got, want)
			}
		}
		u.run(2, "init", s.list, "-o", "my shop.yaml").says("exists")
	}
}

func TestCheckTellsOfAllProfiles(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run(2, "check", u.write("a.yaml", "url: https://shop.example/\nfeilds: {a: b}"), u.write("b.yaml", "url: https://shop.example/"),
		u.write("c.yaml", "url: https://shop.example/\nfields:\n  a: {css: 'p[', regex: '('}")).says("a.yaml:2:1:", "b.yaml is fine", "c.yaml:3:12:", "c.yaml:3:25:")
}

func TestTheDemoShopsProfileRuns(t *testing.T) {
	t.Parallel()
	shop, err := demo.Serve("")
	if err != nil {
		t.Fatal(err)
	}
	defer shop.Close()
	text, err := os.ReadFile("../configs/demo.yaml")
	if err != nil {
		t.Fatal(err)
	}
	u := newUser(t)
	c := u.drain(0, u.write("demo.yaml", strings.ReplaceAll(string(text), "http://127.0.0.1:8474/catalog", shop.Address)))
	first := c.column("[title,price,currency,added,in_stock]")[0]
	if report := u.report(); report.Mode != "api" || report.Loaded != demo.Products || first != `["Slate oak tray",4.5,"GBP","2026-03-01",true]` {
		t.Errorf("got %+v, starting with %s", report, first)
	}
}
