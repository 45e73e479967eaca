package fields_test

import (
	"strings"
	"testing"
	"text/template"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/fields"
)

var (
	things = strings.Fields("Hat Lamp Rug Vase Mug Desk Sofa Bowl")
	people = []string{"Ann Lee", "Bo Chen", "Cy Diaz", "Di Roy", "Ed Fox", "Flo Kim", "Gus Orr", "Hal Ito"}
)

// cardsOf returns six cards from a template, whose dot counts from 0.
func cardsOf(t *testing.T, card string) []*html.Node {
	t.Helper()
	var markup strings.Builder
	functions := template.FuncMap{
		"thing": func(i int) string { return things[i] }, "person": func(i int) string { return people[i] },
		"odd": func(i int) bool { return i%2 == 1 },
	}
	page := `{{range 6}}<div class=card>` + card + `</div>{{end}}`
	if strings.HasPrefix(card, "<td") {
		page = `<table>{{range 6}}<tr class=card>` + card + `{{end}}</table>`
	}
	if err := template.Must(template.New("").Funcs(functions).Parse(page)).Execute(&markup, nil); err != nil {
		t.Fatal(err)
	}
	return parseCards(markup.String())
}

func parseCards(markup string) []*html.Node {
	root, _ := html.Parse(strings.NewReader(markup)) // a strings.Reader never fails
	return cascadia.QueryAll(root, cascadia.MustCompile(".card"))
}

// headingOf takes a cell's heading from its attribute h.
func headingOf(n *html.Node) string {
	for ; n != nil; n = n.Parent {
		for _, attr := range n.Attr {
			if attr.Key == "h" {
				return attr.Val
			}
		}
	}
	return ""
}

// read returns a card's row as name=value pairs, after adding to the layout what it lacks.
func read(layout *[]fields.Field, card *html.Node) string {
	var cells []fields.Cell
	cells, *layout = fields.ReadAll(card, *layout, headingOf)
	var pairs []string
	for _, cell := range cells {
		var texts []string
		for _, value := range cell.Values {
			texts = append(texts, value.Text)
		}
		text := strings.Join(texts, ", ")
		if cell.IsArray {
			text = "[" + text + "]"
		}
		pairs = append(pairs, cell.Name+"="+text)
	}
	return strings.Join(pairs, " | ")
}

// An example is a card, and the rows of the first two cards that are made from it. An empty second row is not checked.
type example struct{ name, card, first, second string }

func check(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		cards := cardsOf(t, e.card)
		layout := fields.Learn(nil, cards, headingOf)
		for i, want := range []string{e.first, e.second} {
			if got := read(&layout, cards[i]); want != "" && got != want {
				t.Errorf("%s, card %d:\n got %s\nwant %s", e.name, i, got, want)
			}
		}
	}
}

func TestValuesAreWhole(t *testing.T) {
	check(t, []example{
		{"a highlight", `<div>Thai <span class=match>Chicken</span> {{thing .}}</div><p>£{{.}}</p>`, "title=Thai Chicken Hat | price=£0", ""},
		{"a highlight whose class says nothing", `<a href="/{{.}}">{{if odd .}}<span class=q7>Oak</span> {{thing .}}{{else}}{{thing .}} in <span class=q7>oak</span>{{end}}</a>`,
			"title=Hat in oak | url=/0", "title=Oak Lamp | url=/1"},
		{"a title that is all highlight", `<h3><em>Oak</em>{{if .}} {{thing .}}{{end}}</h3><p>£{{.}}</p>`, "title=Oak | price=£0", "title=Oak Lamp | price=£1"},
		{"a badge in a heading", `<h3>{{thing .}}{{if odd .}} <span class=fresh>New</span>{{end}}</h3>`, "title=Hat", "title=Lamp | fresh=New"},
		{"badges after a link", `<td h=subject><a href="/{{.}}">Mend the {{thing .}}</a>{{if not .}}<span class=decoration><a class=deco href=/h>HEAD</a></span>{{end}}<td h=by>{{person .}}`,
			"url=/0 | subject=Mend the Hat | subject_deco=HEAD | subject_deco_url=/h | by=Ann Lee", "url=/1 | subject=Mend the Lamp | by=Bo Chen"},
		{"two values in the same markup", `<h3>{{thing .}}</h3><p class="m_b6d8 Text-root">{{if odd .}}Office{{else}}Garden{{end}}</p><p class="m_b6d8 Text-root">${{.}}.50</p>`,
			"title=Hat | label=Garden | price=$0.50", ""},
		{"like siblings of which one is optional", `<h3>{{thing .}}</h3>{{if odd .}}<i>{{person .}}</i>{{end}}<i>£{{.}}</i><i>1{{.}} May 2024</i>`,
			"title=Hat | price=£0 | date=10 May 2024", "title=Lamp | subtitle=Bo Chen | price=£1 | date=11 May 2024"},
		{"a price in parts", `<h3>{{thing .}}</h3><p><span class=sign>$</span><span class=units>1{{.}}</span><sup>.99</sup></p>`, "title=Hat | price=$10.99", ""},
		{"a date and its time", `<h3>{{thing .}}</h3><span class=d>1{{.}}.11.2009, <span class=t>16:07</span></span>`, "", "title=Lamp | date=11.11.2009, 16:07"},
		{"an old price by its class", `<h3>{{thing .}}</h3>{{if odd .}}<b class="price old">£9{{.}}</b>{{end}}<b class=price>£1{{.}}</b>`,
			"title=Hat | price=£10", "title=Lamp | old_price=£91 | price=£11"},
		{"an old price by its amount", `<h3>{{thing .}}</h3><p>{{if odd .}}<b>£9{{.}}</b> {{end}}<b>£1{{.}}</b></p>`,
			"title=Hat | price=£10", "title=Lamp | old_price=£91 | price=£11"},
		{"a sale in other markup", `<h3>{{thing .}}</h3><p class=price>{{if odd .}}<del>£9{{.}}</del> <ins>£1{{.}}</ins>{{else}}£2{{.}}{{end}}</p>`,
			"title=Hat | price=£20", "title=Lamp | old_price=£91 | price=£11"},
		{"raised cents", `<h3>{{thing .}}</h3><p>$1{{.}}<sup>99</sup></p>`, "title=Hat | price=$10⁹⁹", ""},
		{"a price that is labelled during a sale", `<h3>{{thing .}}</h3>{{if odd .}}<p class=special-price><span class=price-label>Special Price</span> <b>£1{{.}}</b></p>{{else}}<b>£2{{.}}</b>{{end}}`,
			"title=Hat | price=£20", ""},
		{"a sentence with a colon", `<h3>{{thing .}}</h3><p>{{if odd .}}One small complaint: it wobbles{{else}}Good for {{person .}}{{end}}</p><p><b>Size:</b> {{.}}</p>`,
			"", "title=Lamp | subtitle=One small complaint: it wobbles | size=1"},
		{"a link that opens a sentence", `<td><a href="/{{.}}">The old {{thing .}}</a> first shown in the year 19{{.}}0{{if odd .}} and later as <a href="/x{{.}}">Other {{.}}</a> too{{end}}`,
			"title=The old Hat | url=/0 | subtitle=first shown in the year 1900", ""},
		{"a headline with a span for each word", `<h3><span>Fine</span><span>old</span><span>{{thing .}}</span>{{if odd .}}<span>here</span>{{end}}</h3>`, "title=Fine old Hat", ""},
		{"a prefix that few titles have", `<h3>{{if lt . 2}}<span class=prefix>Sticky:</span> {{end}}<a href="/{{.}}">{{thing .}}</a></h3>`, "title=Hat | url=/0 | prefix=Sticky:", ""},
		{"a class with the record's number", `<h3>{{thing .}}</h3><p class=sku><a class=item1005349{{.}} href="/{{.}}">A{{.}}</a></p>`, "", "title=Lamp | url=/1 | sku=A1"},
		{"a status on a button", `<h3>{{thing .}}</h3>{{if odd .}}<a href="javascript:;" class=btn>Ausgebucht</a>{{end}}`, "title=Hat", "title=Lamp | status=Ausgebucht"},
		{"an old price with a label", `<h3>{{thing .}}</h3><p>{{if .}}<i>Bisher:</i> <b class=oldprice>£9{{.}}</b><br><i>Angebot:</i> {{end}}<b class=amount>£1{{.}}</b></p>`,
			"title=Hat | price=£10", "title=Lamp | old_price=£91 | price=£11"},
		{"lines", `<td h=case>Roe v. {{person .}}<br><span>Court {{.}}</span><td h=no>2{{.}}-1`, "case=Roe v. Ann Lee | case_note=Court 0 | no=20-1", ""},
		{"bullets", `<h3>{{thing .}}</h3><p>{{person .}} · 1{{.}} May 2024 · {{.}} comments</p>`, "title=Hat | subtitle=Ann Lee | date=10 May 2024 | comments=0 comments", ""},
		{"a title in two markups", `{{if odd .}}<h2 class=job><a href="/{{.}}">{{thing .}} maker</a></h2>{{else}}<a class=job href="/{{.}}">{{thing .}} seller</a>{{end}}<p>£{{.}}</p>`,
			"title=Hat seller | url=/0 | price=£0", "title=Lamp maker | url=/1 | price=£1"},
		{"a title that is cut short", `<a href="/{{.}}" title="{{thing .}} of the finest felt">{{thing .}} of ...</a>`, "title=Hat of ... | url=/0 | full_title=Hat of the finest felt", ""},
		{"a post", `<a href="/members/{{.}}">{{person .}}</a> <a href="#post-700{{.}}" id="p700{{.}}">#{{.}}</a><div class=msg>` +
			`{{if odd .}}<blockquote><b class=who>Ann said:</b> no</blockquote>{{end}}The {{thing .}} came on time,<br>and it is as <i>good</i> as ` +
			`the one that I had before, which is saying a lot.{{if odd .}}<ul><li>Thanks</ul>{{end}}</div>`,
			"url=#post-7000 | author=Ann Lee | author_url=/members/0 | number=#0 | body=The Hat came on time, and it is as good as the one that I had before, which is saying a lot.",
			"url=#post-7001 | author=Bo Chen | author_url=/members/1 | number=#1 | body=Ann said: no The Lamp came on time, and it is as good as the one that I had before, which is saying a lot. Thanks"},
	})
}

func TestNamesComeFromEvidence(t *testing.T) {
	check(t, []example{
		{"labels", `<h3>{{thing .}}</h3><ul>{{if odd .}}<li>Floor: {{.}}{{end}}<li><b>Ships from:</b> Town {{.}}<li>Built in 19{{.}}0</ul>`,
			"title=Hat | ships_from=Town 0 | text=Built in 1900", "title=Lamp | floor=1 | ships_from=Town 1 | text=Built in 1910"},
		{"header cells in pairs", `<h3>{{thing .}}</h3><table><tr><th>Room<td>B{{.}}<th>Tutor<td>{{person .}}</table>`, "title=Hat | room=B0 | tutor=Ann Lee", ""},
		{"header cells that hold names", `<h3>{{thing .}}</h3><table><tr><th>{{if odd .}}Leeds{{else}}York{{end}}<td>{{.}}<th>{{if odd .}}Hull{{else}}Bath{{end}}<td>1{{.}}</table>`,
			"title=Hat | label=York | rank=0 | text=Bath | number=10", ""},
		{"captions", `<h3>{{thing .}}</h3><p>by <a href="/x?{{.}}">{{person .}}</a> in <a href="/category/{{.}}">Topic {{.}}</a></p><div><b>1{{.}}</b> <span>votes</span></div>`,
			"title=Hat | author=Ann Lee | author_url=/x?0 | category=Topic 0 | category_url=/category/0 | votes=10", ""},
		{"structured data and classes", `<h3>{{thing .}}</h3><p itemprop=hiringOrganization><span itemprop=name>Firm {{.}}</span></p><p class=Card_location__x7Kq2>Town {{.}}</p><p class="css-1x2y3z">Kind {{.}}</p>`,
			"title=Hat | company=Firm 0 | location=Town 0 | text=Kind 0", ""},
		{"tags", `<h3>{{thing .}}</h3><p><a href="/t/a">felt</a>{{if odd .}}, <a href="/t/b">wool</a>, <a href="/t/c">red</a>{{end}}</p>`,
			"title=Hat | tags=[felt] | tag_urls=[/t/a]", "title=Lamp | tags=[felt, wool, red] | tag_urls=[/t/a, /t/b, /t/c]"},
		{"icons", `<h3>{{thing .}}</h3><ul>{{if odd .}}<li><i class="fa fa-building"></i> Firm {{.}}{{end}}<li><i class="fa fa-map-marker"></i> Town {{.}}</ul>`,
			"title=Hat | location=Town 0", "title=Lamp | company=Firm 1 | location=Town 1"},
		{"units", `<h3>{{thing .}}</h3><ul>{{if odd .}}<li>{{.}} beds{{end}}<li>{{.}} baths</ul><p><b>{{.}}</b> <span>vote{{if ne . 1}}s{{end}}</span></p>`,
			"title=Hat | baths=0 baths | votes=0", "title=Lamp | beds=1 beds | baths=1 baths | votes=1"},
		{"a list of people", `<a href="/users/{{.}}">{{person .}}</a><p class=role>Role {{.}}</p>`, "title=Ann Lee | url=/users/0 | role=Role 0", ""},
		{"a picture with no text", `<a href="/{{.}}"><img src="/{{.}}.jpg" alt="{{thing .}}"></a>`, "title=Hat | url=/0 | image=/0.jpg", ""},
	})
}

func TestPicturesOfValues(t *testing.T) {
	const title = `<h3>{{thing .}}</h3>`
	check(t, []example{
		{"a word in a class", title + `<p class="star-rating {{if odd .}}Three{{else}}One{{end}}"><i class=icon-star></i><i class=icon-star></i></p>`, "title=Hat | rating=1", "title=Lamp | rating=3"},
		{"a tooltip", title + `<span aria-label="Rated {{.}}.5 out of 5 stars"></span>`, "title=Hat | rating=0.5", ""},
		{"a width", title + `<div class=rating><div style="width: {{if odd .}}90{{else}}60{{end}}%"></div></div>`, "title=Hat | rating=3", "title=Lamp | rating=4.5"},
		{"glyphs", title + `<p>★★{{if odd .}}★{{else}}☆{{end}}☆☆</p>`, "title=Hat | rating=2", "title=Lamp | rating=3"},
		{"icons", title + `<p><i class="fa fa-star"></i><i class="fa fa-star{{if odd .}}-half{{else}}-o{{end}}"></i><i class="fa fa-star-o"></i></p>`, "title=Hat | rating=1", "title=Lamp | rating=1.5"},
		{"ticks", `<td h=name>{{thing .}}<td h=sold>{{if odd .}}✓{{end}}<td h=new><img src="/icon-{{if odd .}}yes{{else}}no{{end}}.svg"><td h=vegan><i class="fa fa-check"></i><td><input type=checkbox>`,
			"name=Hat | new=no | vegan=yes", "name=Lamp | sold=yes | new=yes | vegan=yes"},
	})
}

func TestOnlyFurnitureIsLeftOut(t *testing.T) {
	const title = `<h3><a href="/{{.}}">{{thing .}}</a></h3>`
	const row = "title=Hat | url=/0"
	check(t, []example{
		{"buttons", title + `<button>Add {{thing .}} to cart</button><a href="#">Save</a><a class=btn href="/cart?add={{.}}">Kaufen</a>`, row, ""},
		{"repeats", `<a href="/{{.}}"><img src=/spacer.gif></a>` + title + `<span class=tip>{{thing .}}</span> | <a href="/{{.}}#more">Read more</a>`, row, ""},
		{"toolbars", title + `<div class=share-buttons><h4>Pass it on</h4><a href="/s/{{.}}">Tweet</a></div><span class=MiniPager><a href="/{{.}}/1">1</a><a href="/{{.}}/2">2</a></span>` +
			`<span class=bttn_report>Melden</span><a href="/{{.}}#more-70{{.}}">Weiter</a>`, row, ""},
		{"share links", title + `<a href="https://social.test/sharer.php?u=/{{.}}">Social</a>`, row, ""},
		{"a value that is alike on all cards", title + `<p class=stock>In stock</p><p>£{{.}}</p>`, row + " | stock=In stock | price=£0", ""},
		{"a further link", title + `<a href="/annual-report-{{.}}.pdf">PDF</a>`, row + " | pdf_url=/annual-report-0.pdf", ""},
		{"a button that says why it is disabled", title + `{{if odd .}}<button>Add to cart</button>{{else}}<button disabled>Sold out</button>{{end}}`, row + " | availability=Sold out", ""},
		{"columns with headings", `<td h=name>{{thing .}}<td h=alias>{{thing .}}<td h=state>Open<td h=note>-`, "name=Hat | alias=Hat | state=Open | note=-", ""},
		{"prices that are equal so far", title + `<p class=price>£5</p><p class=shipping>£5</p>`, row + " | price=£5 | shipping=£5", ""},
	})
}

func TestLaterCards(t *testing.T) {
	const first = `<h3><a href="/{{.}}">{{thing .}}</a></h3><p class=price>£{{.}}</p><p>by <b>{{person .}}</b></p>`
	for later, want := range map[string]string{
		`<h3><a href="/9">Oak <b>cap</b> <span class=badge>New</span></a></h3>`:    "title=Oak cap | url=/9 | badge=New",
		`<h3>Cap</h3><p class=price><del>£9</del> £8</p>`:                          "price=£8 | title=Cap | old_price=£9",
		`<h3><a href="/9">Cap</a></h3><p>by Nobody</p>`:                            "title=Cap | url=/9 | author=by Nobody",
		`<div class=lead><h1><a href="/9">Cap</a></h1><p class=price>£8</p></div>`: "title=Cap | url=/9 | price=£8",
	} {
		layout := fields.Learn(nil, cardsOf(t, first), headingOf)
		if got := read(&layout, cardsOf(t, later)[0]); got != want {
			t.Errorf("%s:\n got %s\nwant %s", later, got, want)
		}
	}
}
