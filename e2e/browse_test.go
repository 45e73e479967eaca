package e2e

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"github.com/pagedrain/pagedrain/browser"
)

const boutiqueFields = `
mode: http
card: li
key: name
files: downloads
fields:
  photo: {css: img, type: file}
  name: h2
  price: {css: .price, type: money}
  currency: {css: .price, type: currency}
  link: {css: a, attr: href, type: url}
`

// boutique serves a site of 60 mugs and three other things, and runs it twice. In the second run the apron has gone, the
// teapot is new, the mugs cost more, and the shirt is priced in euros.
func boutique(t *testing.T, flags ...string) (d *daemon, edit func(oldNew ...string)) {
	card := func(name, price, photo string) string {
		return fmt.Sprintf(`<li><h2><a href="/item/%s">%s</a></h2><p class="price">%s</p><img src="/img/%s"></li>`, url.PathEscape(name), name, price, photo)
	}
	cards := card("Café apron", "£1,299", "1") + card("Men’s shirt", "£12.50", "2") + card("Drawing", "", "drawing")
	for i := range 60 {
		cards += card(fmt.Sprint("Mug ", i+1), fmt.Sprintf("£%d.10", 160-i), fmt.Sprint(i%4))
	}
	var edits atomic.Pointer[strings.Replacer]
	edits.Store(strings.NewReplacer())
	s, u := newShop(t), newUser(t)
	s.HandleFunc("/list", func(w http.ResponseWriter, _ *http.Request) {
		write(w, "text/html; charset=utf-8", "<html><body><ul>"+edits.Load().Replace(cards)+"</ul></body></html>")
	})
	s.serve("/img/drawing", "image/svg+xml", `<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>`)
	s.HandleFunc("/img/{shade}", func(w http.ResponseWriter, r *http.Request) { write(w, "image/png", swatch(r.PathValue("shade")[0])) })
	u.addSite("shop", "url: "+s.list+boutiqueFields)
	d = u.serve(flags...)
	d.runs("shop")
	edit = func(oldNew ...string) {
		edits.Store(strings.NewReplacer(append(oldNew, "Café apron", "Teapot", ".10<", ".20<", "£12.50", "€12.50")...))
	}
	edit("£12.50", "€14")
	d.has(d.runs("shop"), "[new,changed,gone]", "[1,61,1]")
	edit("£12.50", "€12.50")
	d.runs("shop")
	return d, edit
}

func swatch(shade byte) string {
	square := image.NewRGBA(image.Rect(0, 0, 40, 30))
	draw.Draw(square, square.Bounds(), image.NewUniform(color.RGBA{shade * 60, 140, shade * 100, 255}), image.Point{}, draw.Src)
	var file bytes.Buffer
	_ = png.Encode(&file, square) // a buffer takes everything
	return file.String()
}

// A sheet is one of the daemon's pages, read without a browser.
type sheet struct {
	*daemon
	document *goquery.Document
}

func (d *daemon) sheet(address string) sheet {
	d.Helper()
	address, _, _ = strings.Cut(address, "#")
	document, err := goquery.NewDocumentFromReader(strings.NewReader(d.ask(200, "GET "+address).text))
	if err != nil {
		d.Fatal(err)
	}
	return sheet{d, document}
}

func (s sheet) texts(selector string) []string {
	return s.document.Find(selector).Map(func(_ int, e *goquery.Selection) string { return strings.Join(strings.Fields(e.Text()), " ") })
}

// shows checks the texts of the first matches of a selector.
func (s sheet) shows(selector string, want ...string) sheet {
	s.Helper()
	if got := s.texts(selector); len(got) < len(want) || !slices.Equal(got[:len(want)], want) {
		s.Errorf("%s shows %q, want %q", selector, got, want)
	}
	return s
}

func (s sheet) attribute(selector, name string) string {
	s.Helper()
	value, exists := s.document.Find(selector).Attr(name)
	if !exists {
		s.Fatalf("there is no %s with %s", selector, name)
	}
	return value
}

func (s sheet) follow(selector string) sheet {
	s.Helper()
	return s.sheet(s.attribute(selector, "href"))
}

const shownNames, shownPrices = "[data-column=name]", "[data-column=price]"

func TestTheTableIsSearchedSortedAndDownloaded(t *testing.T) {
	t.Parallel()
	d, _ := boutique(t)
	for search, name := range map[string]string{"12.50": "Men’s shirt", "12,50": "Men’s shirt", "men's": "Men’s shirt", "cafe": "Café apron", "teapot 1,299": "Teapot"} {
		d.sheet("/sites/shop?q="+url.QueryEscape(search)).shows(shownNames, name).shows(".toolbar .pager span", "1–1 of 1")
	}
	table := d.sheet("/sites/shop").shows(shownPrices, "£1,299.00", "€12.50", "", "£160.20").shows(".toolbar .pager span", "1–25 of 63")
	table.follow("#sort-2").shows("[aria-sort=ascending]", "price").shows(shownPrices, "€12.50", "£101.20").
		follow("#sort-2").shows("[aria-sort=descending]", "price").shows(shownPrices, "£1,299.00", "£160.20").
		follow("#next-page").follow("#next-page").shows("tr:last-child "+shownNames, "Drawing")
	d.sheet("/sites/shop?page=99").shows(".toolbar .pager span", "51–63 of 63")
	misspelt := d.sheet("/sites/shop?sort=prize&order=desc").shows(shownPrices, "£1,299.00", "€12.50")
	d.has(d.ask(200, "GET "+misspelt.attribute(`.downloads a[href$="format=json"]`, "href")), "[#,0.price]", `[63,1299]`)

	mugs := d.sheet("/sites/shop?q=mug").follow("#sort-1").follow("#sort-1").follow("#next-page")
	mugs.shows(shownNames, "Mug 35", "Mug 34").shows(".toolbar .pager span", "26–50 of 60").follow("#previous-page").shows(shownNames, "Mug 60")
	d.has(d.ask(200, "GET "+mugs.attribute(`.downloads a[href*="format=json&"]`, "href")), "[#,0.name,0.price,59.name]", `[60,"Mug 60",101.2,"Mug 1"]`)

	gone := table.follow("#status-Gone").shows(shownNames, "Café apron").shows(".toolbar .pager span", "1–1 of 1")
	d.has(d.ask(200, "GET "+gone.attribute(`.downloads a[href*="format=json&"]`, "href")), "[#,0._gone_at]", `[1,"`+gone.attribute(".records .badge.gone time", "datetime")+`"]`)
	gone.follow(".records td:last-child a").shows("h1", "Café apron gone")
	d.sheet("/sites/shop?q=cafe").follow("#status-Listed").shows("#records .empty", "No listed record has “cafe”.")

	var prices []float64
	for next := "/api/v1/sites/shop/records?q=mug&sort=price&limit=25"; next != ""; {
		page := d.ask(200, "GET "+next)
		for _, price := range page.Get("#.price").Array() {
			prices = append(prices, price.Num)
		}
		next, _, _ = strings.Cut(strings.TrimPrefix(page.header.Get("Link"), "<"), ">")
	}
	if len(prices) != 60 || !slices.IsSorted(prices) {
		t.Errorf("the API's pages have the prices %v", prices)
	}
	for _, query := range []string{
		"records?sort=prize", "export?sort=prize", "export?order=desc", "export?sort=price&order=up", "records?status=lost", "records?status=all&only=new",
		"export?status=gone&view=history", "export?run=2", "records?sort=price&after=eA", "export?q=mug&fields=prize",
	} {
		d.ask(400, "GET /api/v1/sites/shop/"+query)
	}
}

func TestAFoundPriceIsMoneyByItsCompanion(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s, edit := editable(t)
	edit("£"+products(20, 1)[0].Price, "£1,299.5")
	u.addSite("shop", "mode: http\nurl: "+s.list)
	d := u.serve()
	d.runs("shop")
	d.sheet("/sites/shop?sort=price&order=desc").shows(shownPrices, "£1,299.5").shows("[data-column=price_amount]", "£1,299.50")
	d.has(d.api("/sites/shop/export?format=json&q=1299.50&fields=price_amount"), "@ugly", `[{"price_amount":1299.5}]`)
	d.has(d.api("/sites/shop/export?format=json&q=nothing&fields=price"), "#", "0")
}

func TestEveryChangeCanBeReached(t *testing.T) {
	t.Parallel()
	d, _ := boutique(t)
	all := d.sheet("/sites/shop").shows(".changes .what", "price €14.00 → €12.50").follow("#recent-changes header a")
	all.shows(".segments a", "All 127", "New 64", "Changed 62", "Gone 1")
	all.follow("#next-page").follow("#next-page").shows(".toolbar .pager span", "101–127 of 127").follow("#previous-page").shows(".toolbar .pager span", "51–100 of 127")

	second := d.sheet("/sites/shop/changes?run=2").shows(".segments a", "All 63", "New 1", "Changed 61", "Gone 1")
	second.follow("#only-New").shows("tbody th", "Teapot")
	changed := second.follow("#only-Changed").shows(".what div", "currency GBP → EUR", "price £12.50 → €14.00", "price £160.10 → £160.20")
	changed.follow("#next-page").shows(".toolbar .pager span", "51–61 of 61")
	changed.follow("tbody th a").shows(".wraps td:has(del)", "price €14.00 → €12.50", "currency GBP → EUR", "price £12.50 → €14.00")
	gone := second.follow("#only-Gone").shows("tbody th", "Café apron")
	d.has(d.ask(200, "GET "+gone.attribute(`.downloads a[href*="format=json&"]`, "href")), "#.[_run,_change]", `[[2,"gone"]]`)
	d.has(d.api("/sites/shop/export?view=history&format=json&run=3"), "#.[old,new]", `[[14,12.5]]`)

	d.runs("shop")
	d.sheet("/sites/shop/changes?run=4").shows(".empty", "This run has found no record new, changed or gone.")
	for request, status := range map[string]int{"shop/changes?run=99": 404, "other/changes": 404, "shop/changes?only=odd": 400, "shop/changes?page=0": 400} {
		d.ask(status, "GET /sites/"+request)
	}
}

func TestOnlyARecordsOwnRasterPicturesAreServed(t *testing.T) {
	t.Parallel()
	d, _ := boutique(t, "--token", "open-sesame")
	address := d.sheet("/sites/shop?q=shirt").attribute(".records img", "src")
	picture := d.ask(200, "GET "+address)
	if picture.text != swatch('2') || picture.header.Get("Content-Type") != "image/png" {
		t.Errorf("the picture is %q, of the type %s", picture.text, picture.header.Get("Content-Type"))
	}
	d.ask(304, "GET "+address, "If-None-Match: "+picture.header.Get("ETag"))
	d.ask(401, "GET "+address, "Authorization: ")
	if d.sheet("/sites/shop?q=drawing").shows(shownNames, "Drawing").document.Find(".records img").Length() > 0 {
		t.Error("an SVG drawing is shown")
	}
	d.write("private.png", swatch(0))
	d.query(`UPDATE records SET fields = '{"photo":"downloads/shop/../../private.png"}' WHERE key = 'Mug 1' RETURNING site`)
	for _, query := range []string{"key=Drawing&field=photo", "key=Mug+1&field=photo", "key=Mug+2&field=name", "key=Mug+2&field=photo&number=2", "key=none&field=photo", ""} {
		d.ask(404, "GET /sites/shop/picture?"+query)
	}
}

func TestTheTableInChrome(t *testing.T) {
	t.Parallel()
	d, edit := boutique(t)
	r := newReader(t, d.url+"/sites/shop")
	r.sees("#records footer", "1–25 of 63")
	r.shot("table")
	r.does(browser.Fill, "[name=q]", "mug")
	if presses := r.tabsTo("Next"); presses > 3 {
		t.Errorf("Next is %d presses from the search box", presses)
	}
	r.does(browser.Fill, "[name=q]", "mug")
	r.does(browser.Press, "Enter")
	r.sees("#records footer", "1–25 of 60")
	r.does(browser.Click, "#sort-2")
	r.sees(shownPrices, "£101.20")
	r.does(browser.Click, "#records footer a[href]")
	r.sees("#records footer", "26–50 of 60")
	r.does(browser.Press, "Enter") // the focus is on Next again
	r.sees("#records footer", "51–60 of 60")
	r.shot("table-sorted")

	r.does(browser.Fill, "[name=q]", "tea")
	edit("£160.10", "£999")
	d.runs("shop")
	r.sees("tr:last-child "+shownPrices, "£999.00")
	r.types("pot")
	r.does(browser.Press, "Enter")
	r.sees(shownNames, "Teapot")
	r.sees("[aria-sort=ascending]", "price")

	for _, device := range []string{"", "-phone"} {
		for _, screen := range []struct{ name, address, inSight string }{
			{"table-gone", "?q=1299", ".segments a, [name=q], .records a"},
			{"changes", "/changes", ".pager a, .segments a, .changes tbody td"},
			{"record", "/record?key=Men’s+shirt", ".record td"},
		} {
			r.opens(d.url + "/sites/shop" + screen.address)
			r.fits(screen.inSight)
			r.shot(screen.name + device)
		}
		r.usesPhone()
	}
}
