package transform_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/bind"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

const teasAddress = "https://shop.example/teas"

var (
	byID  = record.Scheme{Form: record.JSON, Key: []jsonpath.Path{"$.id"}, Bindings: []bind.Binding{{Field: "url", Path: "$.id", Prefix: teasAddress + "/", Number: true}}}
	rooms = strings.Fields("Kitchen Garden Bedroom Office Hallway Attic Cellar Porch Study Loft Shed Pantry")
)

// A twin returns the nth record's object without its id and braces, and its card's fields without their braces.
type twin func(n int) (object, card string)

func (twins twin) raw(n int) record.Raw {
	object, card := twins(n)
	return record.Raw{JSON: fmt.Sprintf(`{"id":%d,%s}`, 500+n, object), Card: "{" + card + "}", Base: teasAddress}
}

func (twins twin) samples(answers ...bind.Answer) *transform.Samples {
	samples := &transform.Samples{Address: teasAddress}
	for n := range 24 {
		samples.Pairs = append(samples.Pairs, twins.raw(n))
	}
	samples.FindLookups(answers)
	return samples
}

// added returns what a list's row has after the object's own fields, and then the names of its flawed columns.
func added(t *testing.T, list string, samples *transform.Samples, object string) string {
	t.Helper()
	records, _, err := new(transform.Rules).Reader(list, byID, samples).Read([]record.Raw{{JSON: object}}, fetched)
	if err != nil {
		t.Fatal(err)
	}
	rest, keepsObject := strings.CutPrefix(records[0].Fields, strings.TrimSuffix(object, "}"))
	if !keepsObject || !gjson.Valid(records[0].Fields) {
		t.Fatalf("%s became %s", object, records[0].Fields)
	}
	rest = strings.Trim(rest, ",}")
	for _, flaw := range records[0].Flaws {
		rest += " !" + flaw.Field
	}
	return rest
}

func centsAt(n int) int { return 150 + n*7919%90000 }

func linked(n int) (object, card string) {
	return `"kind":"tea"`, fmt.Sprintf(`"url":"%s/%d"`, teasAddress, 500+n)
}

func inCents(n int) (object, card string) {
	return fmt.Sprintf(`"cents":%d,"unit":{"currency":"GBP"}`, centsAt(n)), fmt.Sprintf(`"price":"£%s"`, amount(centsAt(n), ",", "."))
}

func inRooms(count int) twin {
	return func(n int) (object, card string) {
		return fmt.Sprintf(`"room_id":%d`, 1+n%count), fmt.Sprintf(`"text":%q`, rooms[n%count])
	}
}

func TestARowHasWhatItsCardShows(t *testing.T) {
	f := fmt.Sprintf
	for want, twins := range map[string]twin{
		`"url":"https://shop.example/teas/540"`: linked,
		`"link":"https://shop.example/p/40","image_url":"https://shop.example/i/40.jpg"`: func(n int) (string, string) {
			return f(`"url":"/p/%d","image":{"src":"i/%d.jpg"}`, n, n), f(`"url":"https://shop.example/p/%d","image":"https://shop.example/i/%d.jpg"`, n, n)
		},
		`"url":"https://shop.example/p?n=40&v=1","image":"https://shop.example/i/40.jpg"`: func(n int) (string, string) {
			return f(`"name":"<a href='/p?n=%d&amp;v=1'>Tea</a>","photo":"<img src='i/%[1]d.jpg'>"`, n),
				f(`"url":"https://shop.example/p?n=%d&v=1","image":"https://shop.example/i/%[1]d.jpg"`, n)
		},
		`"price":"£469.10"`: inCents,
		`"price_text":"469,10 €"`: func(n int) (string, string) {
			return f(`"price":{"amount":%d}`, centsAt(n)), f(`"price":"%s €"`, amount(centsAt(n), ".", ","))
		},
		`"price_amount":469.1`: func(n int) (string, string) {
			return f(`"salePrice":%q`, amount(centsAt(n), "", ".")), f(`"text":%q`, amount(centsAt(n), "", "."))
		},
		`"category_name":"Hallway"`: func(n int) (string, string) {
			return f(`"category":{"name":%q}`, rooms[n%12]), f(`"category":%q`, rooms[n%12])
		},
		`"labels":["Hallway","Kitchen"]`: func(n int) (string, string) {
			return f(`"tags":[{"name":%q},{"name":%q}]`, rooms[n%12], rooms[n%5]), f(`"labels":[%q,%q]`, rooms[n%12], rooms[n%5])
		},
		`"category":"Hallway"`: func(n int) (string, string) {
			return f(`"categories":[%q]`, rooms[n%12]), f(`"text":%q`, rooms[n%12])
		},
		`"seller_name":"Hallway"`: func(n int) (string, string) {
			return f(`"kind":%q,"seller":{"name":%q}`, rooms[n%5], rooms[n%12]), f(`"text":[%q,"Sold by %s"]`, rooms[n%5], rooms[n%12])
		},
		`"room":"Garden"`: inRooms(3),
		``: func(n int) (string, string) { // the object has all of these at its top level
			return f(`"name":"Tea %d","cost":%s,"votes":%d,"href":"https://shop.example/%d","tags":["a%[1]d","b%[1]d","c"]`, n, amount(centsAt(n), "", "."), n*n, n),
				f(`"title":"Tea %d","price":"£%s","text":"%d votes","url":"https://shop.example/%d","tags":["a%[1]d","b%[1]d"]`, n, amount(centsAt(n), ",", "."), n*n, n)
		},
	} {
		if got := added(t, teasAddress, twins.samples(), twins.raw(40).JSON); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestASingleTagIsNotRepeated(t *testing.T) {
	tagged := twin(func(n int) (object, card string) {
		return fmt.Sprintf(`"tags":[%q]`, rooms[n%12]), fmt.Sprintf(`"label":%q`, rooms[n%12])
	})
	if got := added(t, teasAddress, tagged.samples(), tagged.raw(40).JSON); got != "" {
		t.Errorf("got %s", got)
	}
}

func TestAnAddedValueIsNeverAGuess(t *testing.T) {
	for _, c := range []struct {
		name, list   string
		twins        twin
		object, want string
	}{
		{"a code that no card showed", teasAddress, inRooms(3), `{"id":1,"room_id":4}`, ` !room`},
		{"a larger amount", teasAddress, inCents, `{"id":1,"cents":123456}`, `"price":"£1234.56"`},
		{"another currency", teasAddress, inCents, `{"id":1,"cents":500,"unit":{"currency":"JPY"}}`, ` !price`},
		{"a discount", teasAddress, inCents, `{"id":1,"cents":500,"sale_cents":400}`, ` !price`},
		{"a link with the name of another list", "https://shop.example/coffees", linked, `{"id":1}`, ` !url`},
		{"a link that holds for every list", teasAddress + "?origin=japan", linked, `{"id":1}`, `"url":"https://shop.example/teas/1"`},
		{"a field of the column's name", teasAddress, linked, `{"id":1,"url":"own"}`, ``},
	} {
		if got := added(t, c.list, c.twins.samples(), c.object); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestANameIsLookedUpInWhatThePageFetched(t *testing.T) {
	entries := func(format string, from, to int) string {
		var all []string
		for i := from; i < to; i++ {
			all = append(all, fmt.Sprintf(format, i+1, rooms[i]))
		}
		return strings.Join(all, ",")
	}
	const entry = `{"id":%d,"name":%q}`
	for name, bodies := range map[string][]string{
		"records":    {`{"data":[` + entries(entry, 0, 12) + `]}`},
		"in parts":   {"[" + entries(entry, 0, 5) + "]", "[" + entries(entry, 5, 12) + "]"},
		"by its key": {`{"rooms":{` + entries(`"%d":%q`, 0, 12) + `}}`},
	} {
		var answers []bind.Answer
		for _, body := range bodies {
			answers = append(answers, bind.Answer{Endpoint: "rooms", Data: gjson.Parse(body)})
		}
		samples := inRooms(10).samples(answers...)
		for object, want := range map[string]string{`{"room_id":12}`: `"room":"Pantry"`, `{"room_id":13}`: ` !room`, `{"room_id":null}`: ``} {
			if got := added(t, teasAddress, samples, object); got != want {
				t.Errorf("%s: %s got %s, want %s", name, object, got, want)
			}
		}
	}
	if missing := new(transform.Rules).OnlyOnCards(inRooms(10).samples()); !slices.Equal(missing, []string{"text"}) {
		t.Errorf("without a lookup, the missing fields are %v", missing)
	}
}

func TestARecordThatCameOnlyAsACardHasTheAddedColumns(t *testing.T) {
	both := twin(func(n int) (object, card string) {
		_, link := linked(n)
		object, card = inCents(n)
		return object, link + "," + card
	})
	records, _, _ := new(transform.Rules).Reader(teasAddress, byID, both.samples()).Read([]record.Raw{{Card: both.raw(40).Card}}, fetched)
	if want := `{"id":540,"url":"https://shop.example/teas/540","price":"£469.10"}`; records[0].Fields != want {
		t.Errorf("got %s", records[0].Fields)
	}
}

func BenchmarkAddedColumns(b *testing.B) {
	both := twin(func(n int) (object, card string) {
		_, link := linked(n)
		object, card = inCents(n)
		return object + `,"name":"Sencha","stock":3,"tags":["green","loose"],"added":"2026-03-20"`, link + "," + card
	})
	reader, raws := new(transform.Rules).Reader(teasAddress, byID, both.samples()), []record.Raw{{JSON: both.raw(40).JSON}}
	for b.Loop() {
		_, _, _ = reader.Read(raws, fetched)
	}
}

func TestAPriceIsNotCarriedToAnotherMarket(t *testing.T) {
	samples := twin(inCents).samples()
	samples.List = "https://shop.example/uk/teas?in=gbp"
	for list, want := range map[string]string{
		"https://shop.example/uk/coffees?in=gbp": `"price":"£5.00"`,
		"https://shop.example/us/teas?in=gbp":    ` !price`,
		"https://shop.example/uk/teas?in=eur":    ` !price`,
	} {
		if got := added(t, list, samples, `{"id":1,"cents":500}`); got != want {
			t.Errorf("%s: got %s, want %s", list, got, want)
		}
	}
}
