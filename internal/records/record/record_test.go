package record_test

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/records/bind"
	"github.com/pagedrain/pagedrain/internal/records/record"
)

// samples fills a template ten times: <n> counts from 1, <id> differs each time, and <most> repeats once.
func samples(template string) (raws []string) {
	for n := 1; n <= 10; n++ {
		raws = append(raws, strings.NewReplacer("<n>", strconv.Itoa(n), "<id>", strconv.Itoa(100+7*n), "<most>", strconv.Itoa(500+7*min(n, 9))).Replace(template))
	}
	return raws
}

func TestChoose(t *testing.T) {
	for _, c := range []struct{ name, template, names, firstKey string }{
		{"an id before a link", `{"url":"/p/<id>","sku":"s<id>","id":<n>}`, "id", "1"},
		{"a long id", `{"id":9007199254740<id>}`, "id", "9007199254740107"},
		{"a wrapped id", `{"_id":{"$oid":"a<id>"}}`, "$oid", "a107"},
		{"no id that all share", `{"id":1,"slug":"hat-<id>"}`, "slug", "hat-107"},
		{"the id that tells all apart", `{"productId":<most>,"variantId":<id>,"name":"Hat <most>"}`, "variantId", "107"},
		{"no id of a request", `{"trackingId":"t<id>","url":"/p/<id>"}`, "url", "/p/107"},
		{"a link without its tracking", `{"url":"/p/<id>?ref=<n>"}`, "url", "/p/107"},
		{"a link with its id", `{"url":"/p?id=<id>"}`, "url", "/p?id=107"},
		{"words, not the place or the price", `{"no":"<n>.","title":"Hat <id>","price":"£<id>"}`, "title", ""},
		{"numbers, if there is nothing else", `{"rank":<n>,"x":<id>}`, "x", ""},
	} {
		raws := samples(c.template)
		scheme := record.Choose(raws, record.JSON, nil, false)
		records, keyed := scheme.Identify(raws, record.JSON)
		if names := strings.Join(scheme.Names(), " "); names != c.names || keyed != 10 || scheme.Hashed != (c.firstKey == "") ||
			!scheme.Hashed && records[0].Key != c.firstKey {
			t.Errorf("%s: chose %s, which keys %d, the first as %s", c.name, names, keyed, records[0].Key)
		}
	}
}

func TestDifferentRecordsStayApart(t *testing.T) {
	for _, c := range []struct{ name, template, one, other string }{
		{"one id, two titles", `{"id":<id>,"title":"Hat <id>"}`, `{"id":1,"title":"Hat"}`, `{"id":1,"title":"Cap"}`},
		{"one title, two prices", `{"title":"Hat <id>","price":"£<id>"}`, `{"title":"Hat","price":"£1"}`, `{"title":"Hat","price":"£2"}`},
		{"no key", `{"id":<id>}`, `{"ad":"a"}`, `{"ad":"b"}`},
	} {
		records, _ := record.Choose(samples(c.template), record.JSON, nil, false).Identify([]string{c.one, c.other}, record.JSON)
		if records[0].Key == records[1].Key && records[0].TieBreaker == records[1].TieBreaker {
			t.Errorf("%s: both are %+v", c.name, records[0])
		}
	}
}

func TestNamed(t *testing.T) {
	raws := []string{`{"a":"x|y","b":"z"}`, `{"a":"x","b":"y|z"}`}
	scheme, err := record.Named([]string{"a", "$.b"}, raws, record.JSON, nil)
	if records, _ := scheme.Identify(raws, record.JSON); err != nil || records[0].Key != `x\|y|z` || records[1].Key != `x|y\|z` {
		t.Errorf("got %+v, %v", records, err)
	}
	for _, names := range [][]string{{"sku"}, {"a", "sku"}} {
		if _, err := record.Named(names, raws, record.JSON, nil); err == nil || !strings.Contains(hint.Of(err), "a, b") {
			t.Errorf("%s: got %v, with the hint %q", names, err, hint.Of(err))
		}
	}
}

func TestCardsAndObjectsShareKeys(t *testing.T) {
	cards := samples(`{"title":"Hat <id>","url":"https://shop.test/p/<id>.html","price":"1.<id>,50 €","badge":"New"}`)
	objects := samples(`{"id":<id>,"name":"Hat <id>","cents":1<id>50}`)
	var pairs []record.Raw
	for i := range cards {
		pairs = append(pairs, record.Raw{Card: cards[i], JSON: objects[i]})
	}
	bindings := record.Bind(pairs)
	if want := []bind.Binding{
		{Field: "title", Path: "$.name"},
		{Field: "url", Path: "$.id", Prefix: "https://shop.test/p/", Suffix: ".html", Number: true},
		{Field: "price", Path: "$.cents", Number: true, Scale: 100},
	}; !reflect.DeepEqual(bindings, want) {
		t.Fatalf("got %+v", bindings)
	}
	fromCards, _ := record.Choose(objects, record.JSON, bindings, true).Identify(cards, record.Card)
	if want := (record.Record{Key: "107", Fields: `{"name":"Hat 107","id":107,"cents":110750}`, Partial: true}); !reflect.DeepEqual(fromCards[0], want) {
		t.Errorf("a card becomes %+v", fromCards[0])
	}
	fromObjects, _ := record.Choose(cards, record.Card, bindings, false).Identify(objects, record.JSON)
	if got := fromObjects[0].Key; got != "https://shop.test/p/107.html" {
		t.Errorf("an object gets the key %s", got)
	}
}

func TestWideRecordsDifferByTheirLastField(t *testing.T) {
	var wide strings.Builder
	for i := range 2000 {
		wide.WriteString(`"f` + strconv.Itoa(i) + `":5,`)
	}
	raws := samples(`{"name":"Felt hat of wool",` + wide.String() + `"last":<id>}`)
	records, keyed := record.Choose(raws, record.JSON, nil, false).Identify(raws, record.JSON)
	if keyed != len(raws) || records[0].Identity() == records[1].Identity() {
		t.Errorf("%d are keyed, the first two as %v and %v", keyed, records[0].Identity(), records[1].Identity())
	}
}

func TestFieldsOfOneRecordEachStayOutOfTheScheme(t *testing.T) {
	var raws []string
	for i := range 2000 {
		raws = append(raws, strings.ReplaceAll(`{"name":"Felt hat of wool <n>","size":5,"f<n>":1}`, "<n>", strconv.Itoa(i)))
	}
	if scheme := record.Choose(raws, record.JSON, nil, false); len(scheme.Key) != 1 || len(scheme.TieBreaker) != 1 {
		t.Errorf("%d fields in the key, and %d tie-breakers", len(scheme.Key), len(scheme.TieBreaker))
	}
}

func TestExplain(t *testing.T) {
	inLink := []bind.Binding{{Field: "url", Path: "$.slug", Prefix: "/p/"}}
	for _, c := range []struct {
		template string
		bindings []bind.Binding
		given    []string
		want     string
	}{
		{template: `{"url":"/p/<id>","shopId":7,"trackingId":"t<id>","id":<id>}`, want: `
5 id is named as an id, and has 10 different values in 10 records
0 trackingId has a name that ends in id, but its name suggests the request or a position in the list, not the record
0 shopId has a name that ends in id, but it has one value in 10 records
0 url is a link, but id is the likelier key`},
		{template: `{"url":"/p/<id>?ref=<n>"}`, want: `
1 url is a link, and has 10 different values in 10 records
0 the links differ without their query, so the query is left out of the key`},
		{template: `{"id":1,"title":"Hat <id>"}`, want: `
0 no id or link tells the records apart, so the key is a hash of title
0 id is named as an id, but it has one value in 10 records`},
		{template: `{"id":<id>,"slug":"hat-<id>"}`, bindings: inLink, want: `
4 slug is named as a code, and has 10 different values in 10 records
0 id is named as an id, but the cards do not show it`},
		{template: `{"id":<id>,"title":"Hat <id>"}`, given: []string{"title"}, want: `
0 the key title comes from the profile, or from the site's stored records`},
	} {
		raws := samples(c.template)
		scheme := record.Choose(raws, record.JSON, c.bindings, c.bindings != nil)
		if c.given != nil {
			scheme = scheme.WithKey(c.given)
		}
		got := ""
		for _, clue := range record.Explain(scheme, raws, record.JSON) {
			got += fmt.Sprint("\n", clue.Weight, " ", clue.Text)
		}
		if got != c.want {
			t.Errorf("%s: got%s", c.template, got)
		}
	}
}

func TestRecordsWithOneLinkDifferByANumberButNotByACount(t *testing.T) {
	for value, differs := range map[string]bool{
		"#<id>": true, "A-<id>": true, "<id>/B": true, "£<id>": true,
		"<id>": false, "<id> views": false, "(<id>)": false,
	} {
		scheme := record.Choose(samples(`{"url":"/p/<id>","title":"Hat","note":"`+value+`"}`), record.JSON, nil, false)
		records, _ := scheme.Identify(samples(`{"url":"/p/1","title":"Hat","note":"`+value+`"}`), record.JSON)
		if got := records[0].SteadyHash != records[1].SteadyHash; got != differs {
			t.Errorf("records that differ only in %s: told apart is %v, want %v", value, got, differs)
		}
	}
}

func TestKeyWithoutSession(t *testing.T) {
	for key, want := range map[string]string{
		"/item/5;jsessionid=A1.node2":     "/item/5",
		"/item;JSESSIONID=A1?id=5":        "/item?id=5",
		"/item?PHPSESSID=a1&id=5":         "/item?id=5",
		"/item?id=5&PHPSESSID=a1&size=2":  "/item?id=5&size=2",
		"/item/5?PHPSESSID=a1|large~00ff": "/item/5|large~00ff",
		"/story?sid=ab12cd34ef":           "/story?sid=ab12cd34ef",
	} {
		if got := record.KeyWithoutSession(key); got != want {
			t.Errorf("%s gave %s, want %s", key, got, want)
		}
	}
}
