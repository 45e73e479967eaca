package detailfields_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/detailfields"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
)

// numbered puts a record's number in place of each # in a page or a row.
func numbered(text string, n int) string { return strings.ReplaceAll(text, "#", fmt.Sprint(n)) }

func rawPage(markup string, n int) record.Raw {
	return record.Raw{HTML: numbered("<html>"+markup+"</html>", n), Base: numbered("https://shop.example/products/kettle-#", n)}
}

const row = `{"title":"Kettle #","url":"https://shop.example/products/kettle-#","price":"$1#.50"}`

// learn goes through pages that are numbered from 1.
func learn(known detailfields.Learned, pages ...string) detailfields.Learned {
	learner := detailfields.NewLearner(known)
	for i, page := range pages {
		learner.AddPage(numbered(row, i+1), rawPage(page, i+1))
	}
	return learner.Learned()
}

// read returns the fields of the page of the record 9.
func read(learned detailfields.Learned, page string) string {
	detail, _ := new(transform.Rules).WithDetail(learned.ProfileFields()).Detail(rawPage(page, 9), time.Now())
	return detail.Fields
}

const (
	siteHeader = `<header><a href="/">Pots</a><p>Phone: 0123 456</p><nav><ul><li>Sale: 20%</ul></nav></header>`
	siteFooter = `<footer><p>Served: in # ms</p><p>We have sold the finest pots and pans in town since 1950, to #00 cooks.</p></footer>`
)

const tabbedShop = `<head><meta property="og:title" content="Kettle # - Pots"><meta property="og:site_name" content="Pots">
<meta name="description" content="Pots and pans for all">
<script type="application/ld+json">{"@context":"https://schema.org","@graph":[
 {"@type":"Organization","@id":"org","name":"Pots","telephone":"0123"},
 {"@type":"WebPage","url":"https://shop.example/products/kettle-#","name":"Kettle # - Pots","datePublished":"2020-01-01"},
 {"@type":"BreadcrumbList","itemListElement":[{"@type":"ListItem","name":"Home"}]},
 {"@type":"Product","name":"Toaster #","url":"https://shop.example/products/toaster-#","sku":"T-#"},
 {"@type":"Brand","@id":"acme","name":"Acme &amp; Sons"},
 {"@type":"Product","name":"Kettle #","sku":"K-#","brand":{"@id":"acme"},"description":"Kettle # boils in no time.",
  "aggregateRating":{"ratingValue":"4.#","reviewCount":"2#","bestRating":5},"review":[{"author":"Ann"}],
  "offers":[{"price":"1#.5","priceCurrency":"USD","availability":"http://schema.org/InStock"}]}]}</script></head>
<body>` + siteHeader + `<main><div class="product"><div class="summary"><h1>Kettle #</h1><p class="price">$1#.50</p>
<div class="short-description"><p>Kettle # boils in no time.</p></div>
<form class="cart"><label for="q">Quantity</label><input id="q" type="number" value="1"><button>Add</button></form>
<div class="product_meta"><span class="sku_wrapper">SKU: <span>K-#</span></span> <span>Categories: <a href="/a">Kitchen</a>, <a href="/b">Size #</a></span></div></div>
<div class="tabs"><div id="tab-description" role="tabpanel"><h2>Description</h2><p>Model # is made of steel, and whistles in a pleasant key.</p>
<h3>Care</h3><p>Descale it every # weeks.</p><p>Shipping is free on all orders
over $50, and returns are easy.</p></div>
<div role="tabpanel" style="display: none"><table><tr><th>Weight<td># kg<tr><th>Ships from<td>Leeds</table></div>
<div id="reviews"><ol><li><p>Rated: 5</p><p>I have had # kettles in my life, and this one is by far the best of them all, and the loudest too, which I like.</p><li><p>Rated: 4</p></ol></div></div>
<section class="related products"><h2>Related products</h2><p>Colour: Red #</p></section></div></main>` + siteFooter

const metaShop = `<head><meta property="og:title" content="Kettle #"><meta property="og:image" content="//cdn.example/k#.jpg">
<meta property="og:description" content="Model # is made of steel, and whis..."><meta property="og:price:amount" content="1#.50"></head>
<body>` + siteHeader + `<main><section id="section-12345"><div class="product__info"><h1>Kettle #</h1>
<div class="product__description rte"><p>Model # is made of steel, and whistles.</p><ul><li><strong>Material:</strong> Steel<li><b>Volume</b>: # l</ul></div>
<p>Delivery: We send all our orders within two working days.</p></div></section>
<section><h2>You may also like</h2><dl><dt>Price<dd>$#</dl></section></main>` + siteFooter

const microdataShop = `<body itemscope itemtype="https://schema.org/WebPage">` + siteHeader + `<div itemscope itemtype="https://schema.org/Product">
<h1 itemprop="name">Kettle #</h1><meta itemprop="gtin13" content="40#"><p itemprop="brand" itemscope><a itemprop="name" href="/b">Maker #</a></p>
<span itemprop="color">red</span> <span itemprop="color">blue</span>
<div itemprop="isRelatedTo" itemscope itemtype="https://schema.org/Product"><b itemprop="mpn">X#</b></div>
<dl><dt>Price<dd>$2#.00 with tax<dt>Vegan<dd>Yes<dt>Organic<dd>Yes</dl></div>`

const editForm = `<h1>Change kettle</h1><form><div><label for="n">Name:</label><input id="n" value="Kettle #"></div>
<div><label for="s">Shelf:</label><select id="s"><option>A<option selected>B#</select></div>
<div><label for="p">Password:</label><input id="p" type="password" value="p#"></div></form>`

const archivedMail = `<div><h1 class="entry-title">Kettle #</h1><div class="metadata"><a href="/source">Source</a></div></div>
<table><tr><td>author<td>Ann #<td>2024-05-0#<tr><td>folder<td>f#<td><a href="/">browse</a><tr><td>size<td># kB<tr><td><td>packed on day #</table>
<table><tr><td>tea<td>5<td>g</table>
<p>It works well. Price: $#</p><ul><li>Next by date: <a href="/n">Kettle #1</a><li>Previous owner: Bob #</ul>`

const noMainElement = `<div class="top"><p>Free shipping: over $40</p></div><header><h1>Pots</h1><p>Call us: 0123</p></header>
<div><div><h2>Kettle #</h2></div><div><p>Ships from: Leeds</p></div></div><div class="bottom"><p>Email: hi@pots.example</p></div>`

func TestFieldsAreFound(t *testing.T) {
	for _, c := range []struct{ name, page, want string }{
		{"JSON-LD and tabs", tabbedShop, `{"sku":"K-9","brand":"Acme & Sons","description":"Kettle 9 boils in no time.","rating":"4.9","review_count":"29",` +
			`"availability":"InStock","categories":"Kitchen, Size 9","weight":"9 kg","ships_from":"Leeds",` +
			`"text":"Model 9 is made of steel, and whistles in a pleasant key. Care Descale it every 9 weeks."}`},
		{"Open Graph", metaShop, `{"material":"Steel","volume":"9 l","description":"Model 9 is made of steel, and whistles.","image":"https://cdn.example/k9.jpg"}`},
		{"microdata", microdataShop, `{"gtin13":"409","brand":"Maker 9","color":["red","blue"],"detail_price":"$29.00 with tax","vegan":"Yes","organic":"Yes"}`},
		{"pairs, and what only looks like one", archivedMail,
			`{"author":"Ann 9","author_date":"2024-05-09","folder":"f9","size":"9 kB","previous_owner":"Bob 9",` +
				`"description":"tea 5 g It works well. Price: $9"}`},
		{"values that are alike", noMainElement, `{"ships_from":"Leeds"}`},
		{"a form", editForm, `{"shelf":"B9"}`},
	} {
		learned := learn(detailfields.Learned{}, slices.Repeat([]string{c.page}, detailfields.Samples)...)
		if got := read(learned, c.page); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s\nfrom %+v", c.name, got, c.want, learned)
		}
	}
}

func TestThePagesCurrencyIsAFieldOnlyIfTheListLeavesItOpen(t *testing.T) {
	const page = `<head><meta property="og:price:currency" content="USD"></head><h1>Kettle #</h1>`
	for start, want := range map[string]string{`<html lang="es">`: "USD", `<html lang="en-US">`: ""} {
		if got := read(learn(detailfields.Learned{}, start+page, start+page), page); gjson.Get(got, "currency").Str != want {
			t.Errorf("%s: got %s, want the currency %q", start, got, want)
		}
	}
}

func TestADescriptionMustSayMoreThanTheTitle(t *testing.T) {
	for page, want := range map[string]string{
		`<meta name="description" content="Kettle # - Pots and Pans"><h1>Kettle #</h1>`: "",
		`<main><div><h2>Product details: Kettle #</h2></div></main>`:                    "",
		`<meta name="description" content="Kettle # - holds # l"><h1>Kettle #</h1>`:     "Kettle 9 - holds 9 l",
	} {
		learned := learn(detailfields.Learned{}, slices.Repeat([]string{page}, detailfields.Samples)...)
		if got := read(learned, page); gjson.Get(got, "description").Str != want {
			t.Errorf("%s: got %s, want the description %q", page, got, want)
		}
	}
}

func TestLaterPagesAddFieldsAndKeepTheKnownOnes(t *testing.T) {
	const plain = `<h1>Kettle #</h1><dl><dt>Weight<dd># kg</dl>`
	const withLabel = `<h1>Kettle #</h1><dl><dt>Plug<dd>Type G</dl>`
	first := learn(detailfields.Learned{}, append(slices.Repeat([]string{plain}, 2*detailfields.Samples), withLabel)...)
	if got, want := read(first, withLabel), `{"weight":null,"plug":"Type G"}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	second := learn(first, siteHeader+`<h1>Kettle #</h1><p>Lid: Glass</p>`+siteFooter)
	if got, want := read(second, plain), `{"weight":"9 kg","plug":null,"lid":null}`; got != want {
		t.Errorf("after one more page, got %s, want %s", got, want)
	}
}

func TestOnlyTheCommonestLabelsAreKept(t *testing.T) {
	var pages []string
	for range 100 {
		pages = append(pages, `<dl><dt>Part #<dd>steel<dt>Weight<dd># kg</dl>`)
	}
	got := gjson.Parse(read(learn(detailfields.Learned{}, pages...), pages[0])).Map()
	if len(got) != 40 || got["weight"].Str != "9 kg" {
		t.Errorf("got %d fields: %v", len(got), got)
	}
}

func TestTheLinkIsFound(t *testing.T) {
	for row, want := range map[string]string{
		`{"author_url":"https://a.example/u/#","url":"https://a.example/p/#"}`:    "url",
		`{"url":"https://a.example/api/#","link":"https://a.example/p/#"}`:        "link",
		`{"photo":"/i/#","category":"/tea","detailPath":"items/#","name":"a/#"}`:  "detailPath",
		`{"url":"https://a.example/about","file":"https://a.example/scan-#.png"}`: "",
	} {
		if got := detailfields.FindLink([]string{numbered(row, 1), numbered(row, 2), numbered(row, 3)}, ""); got != want {
			t.Errorf("%s: got %q, want %q", row, got, want)
		}
	}
}

func TestAFirstProfileGetsTheCompanions(t *testing.T) {
	detail := []transform.Field{{Name: "postage", JSON: "$.labels.postage"}, {Name: "picked", JSON: "$.labels.picked"}, {Name: "code", JSON: "$.labels.code"}}
	rows := []string{`{"postage":"£2.50","postage_amount":2.5,"currency":"GBP","picked":"3 May 2024","picked_iso":"2024-05-03","code":"7"}`, `{}`}
	var got []string
	for _, field := range detailfields.WithCompanions(detail, nil, rows, "") {
		got = append(got, field.Name+":"+string(field.Type))
	}
	if want := "postage: postage_amount:money currency:currency picked: picked_iso:date code:"; strings.Join(got, " ") != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
