package transform_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
)

const address = "https://shop.example/list/"

var fetched = time.Date(2026, time.March, 10, 12, 0, 0, 0, time.UTC)

func compile(t testing.TB, text string) *transform.Rules {
	t.Helper()
	site, err := profile.Parse("test", []byte("url: "+address+"\n"+text))
	if err != nil {
		t.Fatal(err)
	}
	spec := transform.Spec{Locale: site.Locale, Fields: site.Fields, Key: site.Key}
	if site.Detail != nil {
		spec.Detail = site.Detail.Fields
	}
	rules, err := transform.Compile(spec)
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

func card(inside string) record.Raw {
	return record.Raw{Card: "{}", HTML: `<div class="card" data-id="7">` + inside + `</div>`, Base: address}
}

func readOne(t *testing.T, rules *transform.Rules, scheme record.Scheme, raw record.Raw) record.Record {
	t.Helper()
	records, _, err := rules.Reader(address, scheme, nil).Read([]record.Raw{raw}, fetched)
	if err != nil {
		t.Fatal(err)
	}
	return records[0]
}

// outcome is a field's value, with ? for a flaw and ! for one that rejects.
func outcome(r record.Record) string {
	text := gjson.Get(r.Fields, "v").Raw
	for _, flaw := range r.Flaws {
		if flaw.Rejects {
			text += "!"
		} else {
			text += "?"
		}
	}
	return text
}

func TestFieldsOnACard(t *testing.T) {
	for _, c := range [][3]string{
		{`p`, "<p> Cafe\u0301&nbsp;au\n l\u200bait </p>", `"Café au lait"`},
		{`p`, `<p hidden>old</p><p></p><p>new</p>`, `"new"`},
		{`p`, `<p hidden>only <b>this</b></p>`, `"only this"`},
		{`p`, `<b>x</b>`, `null`},
		{`{attr: data-id, type: int}`, ``, `7`},
		{`{css: .card, attr: DATA-ID}`, ``, `"7"`},
		{`{css: '[itemprop=price]', type: money}`, `<meta itemprop="price" content="19.90">`, `19.9`},
		{`{css: p, type: money}`, `<p>1.299,50 €</p>`, `1299.5`},
		{`{css: p, type: money}`, `<p>$12,345,678,901,234,567.89</p>`, `12345678901234567.89`},
		{`{css: p, type: money}`, `<p>Sold out</p>`, `null?`},
		{`{css: p, type: money, default: 0}`, `<p>Sold out</p>`, `null?`},
		{`{css: p, type: money, default: 1.250}`, ``, `1.25`},
		{`{css: p, type: money, required: true}`, `<p>Sold out</p>`, `null!`},
		{`{css: p, type: money, required: true}`, ``, `null!`},
		{`{css: p, type: date, max: 3 May 1300}`, `<p>3 May 1400</p>`, `"1400-05-03"!`},
		{`{css: p, type: money, map: {Ask: ~, Gift: 0}}`, `<p>Ask</p>`, `null`},
		{`{css: p, type: money, map: {Ask: ~, Gift: 0}}`, `<p>£3</p>`, `3`},
		{`{css: p, type: money, min: 0.01, max: 5}`, `<p>£0.00</p>`, `0!`},
		{`{css: p, type: money, min: 0.01, max: 5}`, `<p>£5.00</p>`, `5`},
		{`{css: p, type: money, min: 0.01, max: 5}`, `<p>£5.01</p>`, `5.01!`},
		{`{css: p, type: money}`, `<p><span>$</span><span>1,042</span><sup>99</sup></p>`, `1042.99`},
		{`{css: p, type: money}`, `<p><span>42</span>,<small>99</small> €</p>`, `42.99`},
		{`{css: p, type: money}`, `<p><del>£84.26</del> <ins>£42.13</ins></p>`, `42.13`},
		{`{css: del, type: money}`, `<p><del>£84.26</del> <ins>£42.13</ins></p>`, `84.26`},
		{`{css: svg use, attr: href}`, `<svg><use href="#star-4"/></svg>`, `"#star-4"`},
		{`{css: p, type: currency}`, `<p>12 zł</p>`, `"PLN"`},
		{`{css: p, type: int}`, `<p>1,234 reviews</p>`, `1234`},
		{`{css: p, type: int}`, `<p>4.5</p>`, `null?`},
		{`{css: p, type: number}`, `<p>4.5 of 5</p>`, `4.5`},
		{`{css: p, attr: class, regex: 'One|Two', map: {One: 1, Two: 2}, type: int}`, `<p class="stars Two"></p>`, `2`},
		{`{css: p, regex: 'by (\w+)|from (\w+)'}`, `<p>from Ann</p>`, `"Ann"`},
		{`{css: p, regex: 'by (\w+)', default: nobody}`, `<p>x</p>`, `"nobody"`},
		{`{css: p, regex: '#(\w+)', all: true}`, `<p>#a #b</p><p>#c</p>`, `["a","b","c"]`},
		{`{css: p, all: true}`, ``, `[]`},
		{`{css: p, all: true, required: true}`, ``, `[]!`},
		{`{css: p, min: 3}`, `<p>éé</p>`, `"éé"!`},
		{`{css: p, type: bool}`, `<p>Out of stock</p>`, `false`},
		{`{css: button, attr: disabled, type: bool, default: false}`, `<button disabled>Buy</button>`, `true`},
		{`{css: button, attr: disabled, type: bool, default: false}`, `<button>Buy</button>`, `false`},
		{`{css: p, type: date}`, `<p>3 days ago</p>`, `"2026-03-07"`},
		{`{css: p, type: date}`, `<p>01/02/2026</p>`, `null?`},
		{`{css: p, type: date, min: 2026-01-01}`, `<p>31 December 2025</p>`, `"2025-12-31"!`},
		{`{css: time, type: datetime}`, `<time datetime="2026-03-01T09:30:00+03:00">Sunday</time>`, `"2026-03-01T09:30:00+03:00"`},
		{`{css: p, type: datetime}`, `<p>1 March 2026, 9:30</p>`, `"2026-03-01T09:30:00"`},
		{`{css: a, attr: href, type: url}`, `<a href="../item/1">x</a>`, `"https://shop.example/item/1"`},
		{`{css: h3, type: url}`, `<h3><a href="?id=1">x</a></h3>`, `"https://shop.example/list/?id=1"`},
		{`{css: img, type: url}`, `<img src="data:," data-src="/a.png">`, `"https://shop.example/a.png"`},
		{`{css: a, attr: href, type: url}`, `<a href="javascript:go()">x</a>`, `null?`},
		{`{css: p, type: html}`, `<p>a <b>&lt;b</b></p>`, `"a <b>&lt;b</b>"`},
	} {
		if got := outcome(readOne(t, compile(t, "fields:\n  v: "+c[0]), record.Scheme{}, card(c[1]))); got != c[2] {
			t.Errorf("%s on %s: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestFieldsInAnObject(t *testing.T) {
	object := record.Raw{JSON: `{"id":9007199254740993,"price":1.250,"text":"1.250","at":1772323200,"tags":[" a ","b"],"seller":{"id":1},"none":null,"ok":false}`}
	for field, want := range map[string]string{
		`$.id`:                            `"9007199254740993"`,
		`{json: $.id, type: int}`:         `9007199254740993`,
		`{json: $.price, type: money}`:    `1.25`,
		`{json: $.text, type: money}`:     `1250`,
		`{json: $.at, type: datetime}`:    `"2026-03-01T00:00:00Z"`,
		`{json: $.tags, all: true}`:       `["a","b"]`,
		`{json: '$.tags[*]'}`:             `"a"`,
		`$.seller`:                        `{"id":1}`,
		`{json: $.seller, type: int}`:     `null?`,
		`{json: $.none, required: true}`:  `null!`,
		`{json: $.ok, type: bool}`:        `false`,
		`{json: $.absent, default: none}`: `"none"`,
	} {
		if got := outcome(readOne(t, compile(t, "fields:\n  v: "+field), record.Scheme{}, object)); got != want {
			t.Errorf("%s: got %s, want %s", field, got, want)
		}
	}
}

func TestTheLocaleSettlesWhatIsAmbiguous(t *testing.T) {
	rules := compile(t, "locale: de\nfields:\n  price: {css: b, type: money}\n  added: {css: i, type: date}")
	if r := readOne(t, rules, record.Scheme{}, card(`<b>1,250 €</b><i>01.02.2026</i>`)); r.Fields != `{"price":1.25,"added":"2026-02-01"}` {
		t.Errorf("got %s", r.Fields)
	}
}

func TestTheKeyIsTheTypedValue(t *testing.T) {
	rules, scheme := compile(t, "key: id\nfields:\n  id: {css: a, attr: href, regex: '\\d+', type: int}"), record.ByRow([]string{"id"})
	if r := readOne(t, rules, scheme, card(`<a href="/item/0042?from=list">x</a>`)); r.Key != "42" || r.Rejected() {
		t.Errorf("got %+v", r)
	}
	if r := readOne(t, rules, scheme, card(`<p>An advertisement</p>`)); !r.Rejected() {
		t.Errorf("a record with no key is %+v", r)
	}
}

func TestWhatCannotBeSeenKeepsItsStoredValue(t *testing.T) {
	rules := compile(t, "fields:\n  a: p\n  b: {json: $.b, required: true}\ndetail:\n  follow: a\n  fields: {c: {css: p, default: none}}")
	seen := readOne(t, rules, record.Scheme{}, card(`<p>new</p>`))
	for _, c := range [][3]string{
		{``, `{"a":"old","b":"kept","c":"kept","dropped":1}`, `{"a":"new","b":"kept","c":"kept"} false`},
		{`{"c":null}`, `{"a":"old","b":"kept","c":"old"}`, `{"a":"new","b":"kept","c":null} false`},
		{``, ``, `{"a":"new","b":null,"c":"none"} true`},
	} {
		if r := rules.Merge(seen, record.Record{Fields: c[0]}, c[1]); fmt.Sprint(r.Fields, " ", r.Rejected()) != c[2] {
			t.Errorf("with %s and %s: got %+v, want %s", c[0], c[1], r, c[2])
		}
	}
	partial := record.Record{Fields: `{"new":true,"price":2}`, Partial: true}
	if r := new(transform.Rules).Merge(partial, record.Record{}, `{"id":9007199254740993,"price":1}`); r.Fields != `{"id":9007199254740993,"price":2,"new":true}` {
		t.Errorf("with no profile: got %s", r.Fields)
	}
}

func TestADetailPageThatStillWaitsShowsNothing(t *testing.T) {
	rules := compile(t, "detail:\n  follow: url\n  fields: {about: '#about'}")
	for markup, want := range map[string]int{
		`<p id=about>A fine kettle, and more…</p>`: 1, `<p id=about>Loading…</p>`: 0, `<p id=about>{{ text }}</p>`: 0, `<p id=about class=skeleton>xxx</p>`: 0,
	} {
		if _, found := rules.Detail(record.Raw{HTML: "<html><body>" + markup}, fetched); len(found) != want {
			t.Errorf("%s shows %d fields", markup, len(found))
		}
	}
}

func TestTheGate(t *testing.T) {
	for _, c := range []struct {
		transform.ListStats
		want cause.Cause
	}{
		{transform.ListStats{Records: 100, Rejected: 10}, ""},
		{transform.ListStats{Records: 100, Rejected: 11}, cause.Rejects},
		{transform.ListStats{Records: 50, Before: 100, Complete: true}, ""},
		{transform.ListStats{Records: 49, Before: 100, Complete: true}, cause.Drop},
		{transform.ListStats{Records: 49, Before: 100}, ""},
		{transform.ListStats{Complete: true}, ""},
	} {
		if got := cause.Of(transform.DefaultGate.Judge(c.ListStats)); got != c.want || (transform.Gate{Off: true}).Judge(c.ListStats) != nil {
			t.Errorf("%+v: got %q", c.ListStats, got)
		}
	}
}

func TestMistakesInAField(t *testing.T) {
	for field, want := range map[string]string{
		`{css: p, json: $.a}`:                     "json",
		`{css: p, regex: '('}`:                    "regex",
		`{css: p, type: int, map: {One: eins}}`:   "must be of the type int",
		`{css: p, type: date, default: sometime}`: "must be of the type date",
		`{css: p, type: bool, min: 1}`:            "has no order",
		`{css: p, min: 0.01}`:                     "length of a text",
		`{css: p, type: int, min: 2, max: 1}`:     "below min",
	} {
		if _, err := profile.Parse("test", []byte("url: "+address+"\nfields:\n  v: "+field)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", field, err)
		}
	}
}

func TestOfTitlesAsLongAsEachOtherTheFirstIsTaken(t *testing.T) {
	for range 20 {
		if got := transform.IdentifyingPhrase(`{"a":"Oak table","b":"Ash table","c":"Elm table"}`); got != "Oak table" {
			t.Fatalf("got %q", got)
		}
	}
}
