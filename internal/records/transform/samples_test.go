package transform_test

import (
	"encoding/json"
	"fmt"
	"html"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/testkit/property"
)

type item struct {
	ID      int      `json:"id"`
	Slug    string   `json:"slug"`
	Name    string   `json:"name"`
	Brand   string   `json:"brand"`
	Cents   int      `json:"cents"`
	Sale    *int     `json:"sale_price"`
	Percent int      `json:"discount_percent"`
	Stars   int      `json:"stars"`
	Stock   int      `json:"stock"`
	Added   string   `json:"added"`
	Tags    []string `json:"tags"`
	Active  bool     `json:"active"`
	Code    string   `json:"currency"`
}

func itemAt(n int) item {
	words := strings.Fields("oak linen copper glass wool steel clay")
	return item{
		ID: 900 + 7*n, Slug: fmt.Sprint(words[n%7], "-pot-", n), Name: fmt.Sprint("Pot of ", words[n%7], " no. ", n), Brand: words[n%3] + " works",
		Cents: 150 + n*7919%90000, Stars: 1 + n*n%5, Stock: n % 4 * n, Tags: words[n%3 : n%3+n%4], Active: true, Code: "GBP",
		Added: time.Date(2026, 3, 20, 5, 0, 0, 0, time.UTC).Add(time.Duration(-n) * 29 * time.Hour).Format(time.RFC3339),
	}
}

func amount(cents int, mark, point string) string {
	units := fmt.Sprint(cents / 100)
	for at := len(units) - 3; at > 0; at -= 3 {
		units = units[:at] + mark + units[at:]
	}
	return fmt.Sprintf("%s%s%02d", units, point, cents%100)
}

func p(text string) string { return "<p>" + html.EscapeString(text) + "</p>" }

func badge(text string, shown bool) string {
	if shown {
		return p(text)
	}
	return ""
}

func pounds(i item) string { return p("£" + amount(i.Cents, ",", ".")) }

func dated(layout string) func(item) string {
	return func(i item) string {
		added, _ := time.Parse(time.RFC3339, i.Added)
		return p(added.Format(layout))
	}
}

func onSale(i item) string {
	if i.Sale != nil {
		i.Cents = *i.Sale
	}
	return pounds(i)
}

func pair(i item, draw func(item) string) record.Raw {
	object, _ := json.Marshal(i)
	raw := card(draw(i))
	raw.JSON = string(object)
	return raw
}

func samplesOf(draw func(item) string, change func(n int, i *item)) *transform.Samples {
	samples := &transform.Samples{Seen: fetched}
	for n := range 40 {
		i := itemAt(n)
		if change != nil {
			change(n, &i)
		}
		samples.Pairs = append(samples.Pairs, pair(i, draw))
	}
	return samples
}

// compare reads a record from its object alone, and from its card.
func compare(rules *transform.Rules, samples *transform.Samples, both record.Raw) (same bool, err error) {
	records, _, err := rules.Reader(address, record.Scheme{}, samples).Read([]record.Raw{{JSON: both.JSON}, both}, fetched)
	return err == nil && records[0].Fields == records[1].Fields, err
}

var drawings = []struct {
	name, field string
	draw        func(item) string
}{
	{"a text", `p`, func(i item) string { return p(i.Name) }},
	{"two values in a text", `p`, func(i item) string { return p(i.Brand + ": " + i.Name) }},
	{"a link from an id", `{css: a, attr: href, type: url}`, func(i item) string { return fmt.Sprintf(`<a href="/item/%d">x</a>`, i.ID) }},
	{"a link from two values", `{css: a, type: url}`, func(i item) string { return fmt.Sprintf(`<a href="/%s/p%d.html">x</a>`, i.Slug, i.ID) }},
	{"an id in a link", `{css: a, attr: href, regex: '\d+', type: int}`, func(i item) string { return fmt.Sprintf(`<a href="?id=%d">x</a>`, i.ID) }},
	{"pence as money", `{css: p, type: money}`, pounds},
	{"pence as text", `p`, pounds},
	{"cents in German", `p`, func(i item) string { return p(amount(i.Cents, ".", ",") + "\u00a0€") }},
	{"a currency", `{css: p, type: currency}`, pounds},
	{"a date", `{css: p, type: date}`, dated("Monday, 2 January 2006")},
	{"a date as text", `p`, dated("Added Jan 2, 2006")},
	{"an array", `{css: p, all: true}`, func(i item) (markup string) {
		for _, tag := range i.Tags {
			markup += p("#" + tag)
		}
		return markup
	}},
	{"stars in a class", `{css: p, attr: class, regex: 'One|Two|Five', map: {One: 1, Two: 2, Five: 5}, type: int}`, func(i item) string {
		return `<p class="stars ` + map[int]string{1: "One", 2: "Two", 5: "Five"}[i.Stars] + `"></p>`
	}},
	{"a notice", `p`, func(i item) string { return badge("Sold out", i.Stock == 0) }},
}

func TestFieldsOnTheCardAreHadFromTheObject(t *testing.T) {
	for _, d := range drawings {
		rules, samples := compile(t, "fields:\n  v: "+d.field), samplesOf(d.draw, nil)
		for n := range 300 {
			if same, err := compare(rules, samples, pair(itemAt(n), d.draw)); !same {
				t.Errorf("%s: record %d differs (%v)", d.name, n, err)
				break
			}
		}
	}
}

func TestWhatTheSamplesDoNotProveIsNotBound(t *testing.T) {
	for name, c := range map[string]struct {
		field string
		draw  func(item) string
	}{
		"it is not in the object":    {`p`, func(i item) string { return p(fmt.Sprint("Aisle ", i.ID*i.ID%97)) }},
		"no card shows it":           {`.badge`, pounds},
		"every card says the same":   {`{css: p, type: bool}`, func(item) string { return p("In stock") }},
		"one card differs":           {`p`, func(i item) string { return p(strings.Replace(i.Name, "no. 31", "…", 1)) }},
		"only one card has anything": {`p`, func(i item) string { return badge("New", i.ID == 907) }},
	} {
		err := compile(t, "fields:\n  v: "+c.field).CheckDerivable(samplesOf(c.draw, nil))
		if cause.Of(err) != cause.Field || !strings.Contains(err.Error(), "field v") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestALaterRecordThatIsUnlikeTheSamples(t *testing.T) {
	someOnSale := func(n int, i *item) {
		if n%3 == 0 {
			i.Sale = new(i.Cents - 99)
		}
	}
	for _, c := range []struct {
		name, field string
		draw        func(item) string
		sampled     func(int, *item)
		later       func(*item)
		doubt       bool
	}{
		{"thousands, as money", `{css: p, type: money}`, pounds, nil, func(i *item) { i.Cents = 123456 }, false},
		{"thousands, as text", `p`, pounds, nil, func(i *item) { i.Cents = 123456 }, true},
		{"thousands that a sample has", `p`, pounds, func(n int, i *item) { i.Cents *= 1 + n%2 }, func(i *item) { i.Cents = 123456789 }, false},
		{"an offer", `{css: p, type: money}`, onSale, nil, func(i *item) { i.Sale = new(100) }, true},
		{"an offer that a sample has", `{css: p, type: money}`, onSale, someOnSale, func(i *item) { i.Sale = new(100) }, false},
		{"a discount", `{css: p, type: money}`, pounds, nil, func(i *item) { i.Percent = 20 }, true},
		{"another kind in a link", `p`, func(i item) string { return p(fmt.Sprintf("/%ss/%d", i.Slug, i.ID)) },
			func(_ int, i *item) { i.Slug = "product" }, func(i *item) { i.Slug = "bundle" }, true},
		{"another currency", `{css: p, type: currency}`, pounds, nil, func(i *item) { i.Code = "EUR" }, true},
		{"another brand", `p`, drawings[1].draw, func(_ int, i *item) { i.Brand = "Acme" }, func(*item) {}, true},
		{"a value that parts from its twin", `p`, drawings[0].draw, func(_ int, i *item) { i.Slug = i.Name }, func(*item) {}, true},
	} {
		later := itemAt(41)
		c.later(&later)
		rules, samples := compile(t, "fields:\n  v: "+c.field), samplesOf(c.draw, c.sampled)
		if err := rules.CheckDerivable(samples); err != nil {
			t.Errorf("%s: %v", c.name, err)
		} else if same, err := compare(rules, samples, pair(later, c.draw)); same == c.doubt || c.doubt && cause.Of(err) != cause.Field {
			t.Errorf("%s: same is %t, with %v", c.name, same, err)
		}
	}
}

func TestAValueThatTheAPIHasMovedIsNoticed(t *testing.T) {
	reader := compile(t, "fields:\n  v: {css: p, type: money}").Reader(address, record.Scheme{}, samplesOf(pounds, nil))
	var batch []record.Raw
	for n := range 10 {
		batch = append(batch, record.Raw{JSON: strings.Replace(pair(itemAt(n), pounds).JSON, "cents", "pence", 1)})
	}
	if _, _, err := reader.Read(batch, fetched); cause.Of(err) != cause.Field {
		t.Errorf("got %v", err)
	}
}

func TestABoundValueIsTheCardsOrInDoubt(t *testing.T) {
	var rules []*transform.Rules
	var samples []*transform.Samples
	for _, d := range drawings {
		rules, samples = append(rules, compile(t, "fields:\n  v: "+d.field)), append(samples, samplesOf(d.draw, nil))
	}
	text := rapid.StringMatching(`[a-z][a-z &<>"é0-9]{0,12}[a-z]`)
	property.Check(t, 100, func(t *rapid.T) {
		i := itemAt(rapid.IntRange(0, 5000).Draw(t, "n"))
		i.Name, i.Brand, i.Tags = text.Draw(t, "name"), text.Draw(t, "brand"), rapid.SliceOfN(text, 0, 6).Draw(t, "tags")
		i.Cents, i.Stars, i.Stock = rapid.IntRange(0, 1e10).Draw(t, "cents"), rapid.IntRange(1, 5).Draw(t, "stars"), rapid.IntRange(0, 3).Draw(t, "stock")
		for n, d := range drawings {
			if same, err := compare(rules[n], samples[n], pair(i, d.draw)); !same && cause.Of(err) != cause.Field {
				t.Fatalf("%s: the value differs from the card's (%v)", d.name, err)
			}
		}
	})
}

func TestAnOfferIsSeenAtTheEndOfALargeObject(t *testing.T) {
	raw := pair(itemAt(50), pounds)
	raw.JSON = strings.TrimSuffix(raw.JSON, "}") + `,"sizes":[` + strings.Repeat("0,", 2000) + `0],"special_price":99}`
	if _, err := compare(compile(t, "fields:\n  v: {css: p, type: money}"), samplesOf(pounds, nil), raw); err == nil {
		t.Error("the usual price was taken")
	}
}
