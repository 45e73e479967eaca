package preview

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/store/database"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

// A shop shows the same teas in several ways. What a test looks for in a picture has a colour of its own.
type shop struct {
	*testing.T
	url      string
	db       *sql.DB
	engine   *engine.Engine
	requests atomic.Int64
}

const teas, teasPerBatch = 24, 8

var (
	priceColour = color.RGBA{R: 255, G: 220, A: 255}
	imageColour = color.RGBA{G: 160, A: 255}
	cardColour  = color.RGBA{R: 200, G: 220, B: 255, A: 255}
	newsColour  = color.RGBA{R: 255, G: 180, B: 200, A: 255}
)

const style = `<style>body{margin:0} main{display:grid;grid-template-columns:repeat(4,1fr);gap:20px}
	article{background:rgb(200,220,255);padding:12px;height:400px} img{width:120px;height:90px}
	.price{background:rgb(255,220,0);padding:8px} .story{background:rgb(255,180,200);padding:12px;margin:8px}</style>`

type tea struct {
	ID    int     `json:"id"`
	Name  string  `json:"name"`
	Price float64 `json:"price"`
	Stock int     `json:"stock"`
}

func teaOf(id int) tea {
	kinds := []string{"Sencha", "Assam", "Rooibos", "Oolong", "Darjeeling"}
	return tea{ID: 100 + id, Name: fmt.Sprintf("%s harvest %c", kinds[id%5], 'A'+id), Price: float64(id) + 3.5, Stock: 7 * id}
}

// card is drawn alike by the server and by the script. Nothing in the API's object tells the shelf.
const card = `<article class="tea"><img loading="lazy" src="/img/{id}.png"><h3><a href="/tea/{id}">{name}</a></h3>
	<p class="price">€{price}</p><p class="shelf">{shelf}</p><button class="buy">Add to basket</button></article>`

var shelves = strings.Fields("oak elm ash fir yew box bay fig gum ivy lime pine teak palm pear plum beech birch cedar larch maple olive rowan alder")

func cardsFrom(first, count int) (markup string) {
	for id := first; id < first+count; id++ {
		t := teaOf(id)
		markup += strings.NewReplacer("{id}", strconv.Itoa(t.ID), "{name}", t.Name, "{price}", fmt.Sprintf("%.2f", t.Price), "{shelf}", shelves[id]).Replace(card)
	}
	return markup
}

func scrollingPage() string {
	data, _ := json.Marshal([]any{card, shelves})
	return `<header style="height:100vh">Teas</header><main></main>
	<div role="dialog" id="consent" style="position:fixed;inset:0;background:#000;color:#fff">We use cookies.
		<button>Accept all</button><button onclick="consent.remove()">Reject all</button></div>
	<script>const [card, shelves] = ` + string(data) + `; let page = 1, busy;
	async function more() {
		if (busy || !page) return;
		busy = true;
		const answer = await (await fetch('/api/teas?page=' + page)).json();
		for (const t of answer.items) document.querySelector('main').insertAdjacentHTML('beforeend',
			card.replaceAll('{id}', t.id).replace('{name}', t.name).replace('{price}', t.price.toFixed(2)).replace('{shelf}', shelves[t.id - 100]));
		page = answer.more ? page + 1 : 0, busy = false;
	}
	onscroll = () => scrollY + innerHeight > document.body.scrollHeight - 20 && more();
	more()</script>`
}

func news() (markup string) {
	for i, topic := range []string{"The spring harvest is in", "A new shop opens in Leeds", "How to store green tea", "We visit a garden in Uji"} {
		markup += fmt.Sprintf(`<div class="story"><h4><a href="/news/%d">%s</a></h4><time>2024-05-1%[1]d</time></div>`, i, topic)
	}
	return "<section><h2>News</h2>" + markup + "</section>"
}

func (s *shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// An image that a page asks for just before its tab is closed may arrive at any later time.
	if r.Header.Get("Sec-Fetch-Dest") != "image" {
		s.requests.Add(1)
	}
	page, _ := strconv.Atoi(r.URL.Query().Get("page"))
	first := max(page-1, 0) * teasPerBatch
	hasMore := first+teasPerBatch < teas
	var items []tea
	for id := first; id < min(first+teasPerBatch, teas); id++ {
		items = append(items, teaOf(id))
	}
	var body string
	switch folder, name, _ := strings.Cut(r.URL.Path[1:], "/"); folder {
	case "img":
		picture := image.NewRGBA(image.Rect(0, 0, 4, 3))
		draw.Draw(picture, picture.Bounds(), image.NewUniform(imageColour), image.Point{}, draw.Src)
		_ = png.Encode(w, picture)
		return
	case "api", "both.json":
		answer := map[string]any{"items": items, "more": hasMore}
		if folder == "both.json" {
			answer = map[string]any{"items": items, "shops": []map[string]string{{"city": "Leeds", "code": "L1"}, {"city": "York", "code": "Y4"}, {"city": "Bath", "code": "B2"}}}
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(answer)
		return
	case "scrolling":
		body = scrollingPage()
	case "paged":
		body = "<main>" + cardsFrom(first, teasPerBatch) + "</main>"
		if !hasMore {
			body = strings.Replace(body, "<button", `<p class="award">Gold medal</p><button`, 1)
		} else {
			body += fmt.Sprintf(`<a rel="next" href="?page=%d">Next</a>`, max(page, 1)+1)
		}
	case "embedded":
		data, _ := json.Marshal(map[string]any{"teas": items})
		template, _ := json.Marshal(strings.Replace(card, "{shelf}", "", 1))
		body = `<main></main><script type="application/json" id="state">` + string(data) + `</script><script>
		document.querySelector('main').innerHTML = JSON.parse(state.text).teas.map((t) => ` + string(template) + `
			.replaceAll('{id}', t.id).replace('{name}', t.name).replace('{price}', t.price.toFixed(2))).join('')</script>`
	case "two":
		body = "<main>" + cardsFrom(0, teasPerBatch) + "</main>" + news()
	case "members":
		body = membersPage(r)
	case "framed":
		body = `<h1>Teas</h1><iframe src="/shadow" style="margin-left:150px;border:9px solid;width:1000px;height:700px"></iframe>`
	case "shadow":
		markup, _ := json.Marshal(style + "<main>" + cardsFrom(0, teasPerBatch) + "</main>")
		body = `<div id="host"></div><script>host.attachShadow({mode: 'closed'}).innerHTML = ` + string(markup) + `</script>`
	case "tea":
		id, _ := strconv.Atoi(name)
		body = fmt.Sprintf(`<h1>%s</h1><dl><dt>Garden</dt><dd>Hill %d</dd><dt>Postage</dt><dd>€%d.20</dd></dl>`, teaOf(id-100).Name, id*3, id-99)
	case "about":
		body = "<h1>About us</h1><p>We sell tea.</p>"
	default:
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = fmt.Fprint(w, `<!doctype html><html lang="en"><title>Teas</title>`+style+body)
}

// noChrome is a machine without a browser.
var noChrome = browser.Options{Path: "/no/such/chrome"}

func newShop(t *testing.T, chrome browser.Options) *shop {
	t.Parallel()
	s := &shop{T: t}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	s.url = server.URL
	var err error
	s.db, err = database.Open(t.Context(), database.Memory)
	s.must(err)
	t.Cleanup(func() { _ = s.db.Close() })
	chrome.NoSandbox = true
	s.engine, err = engine.New(t.Context(), s.db, chrome)
	s.must(err)
	t.Cleanup(s.engine.Close)
	return s
}

func (s *shop) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func jobFor(site profile.Profile) engine.Job {
	return engine.Job{Site: site, Mode: source.Auto, UserAgent: "pagedrain/test"}
}

func (s *shop) look(job engine.Job) *Look {
	s.Helper()
	l, err := Take(s.Context(), s.engine, job, func(Progress) {})
	s.must(err)
	l.ReadOwnPages(s.Context(), s.engine)
	return l
}

func (s *shop) lookAt(path string) *Look {
	s.Helper()
	return s.look(jobFor(profile.ForAddress(s.url + path)))
}

// saved returns a profile as it is after a trip through its file.
func (s *shop) saved(site profile.Profile) profile.Profile {
	s.Helper()
	text, err := profile.Draft(site, nil)
	s.must(err)
	site, err = profile.Parse("site.yaml", text)
	s.must(err)
	return site
}

// run returns the keys and the rows that a run stores.
func (s *shop) run(site profile.Profile) (keys, rows []string) {
	s.Helper()
	report, err := s.engine.Run(s.Context(), jobFor(site))
	if s.must(err); !report.Succeeded() {
		s.Fatalf("the run gave %+v", report)
	}
	for r, err := range dataset.CurrentRecords(s.Context(), s.db, site.Name) {
		s.must(err)
		keys, rows = append(keys, r.Key), append(rows, r.Fields)
	}
	return keys, rows
}

// rows returns a look's table, and fails if that takes a request.
func (s *shop) rows(l *Look, site profile.Profile) Table {
	s.Helper()
	before := s.requests.Load()
	table, err := l.Rows(s.Context(), site)
	if s.must(err); s.requests.Load() != before {
		s.Fatal("the rows took a request")
	}
	return table
}

// checkRowsAreStored compares a look's rows with those of a run.
func (s *shop) checkRowsAreStored(l *Look, site profile.Profile) Table {
	s.Helper()
	table := s.rows(l, s.saved(site))
	_, stored := s.run(s.saved(site))
	rows := table.Rows
	if site.Detail != nil {
		rows = rows[:table.Detailed]
	}
	if len(rows) < 3 || slices.ContainsFunc(rows, func(row string) bool { return !slices.Contains(stored, row) }) {
		s.Fatalf("the look has\n%s\nand a run stores\n%s", strings.Join(rows, "\n"), strings.Join(stored, "\n"))
	}
	return table
}
