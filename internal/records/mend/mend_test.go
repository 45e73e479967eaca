package mend

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
)

type field = transform.Field

const (
	listAddress = "https://shop.example/teas"
	teaCount    = 12
)

// shop returns a page with a card for each tea. In the card, {i} is the tea's number and {price} its price.
func shop(t *testing.T, card func(i int) string) *dom.Page {
	t.Helper()
	var list strings.Builder
	for i := range teaCount {
		list.WriteString(strings.NewReplacer("{i}", fmt.Sprint(i), "{price}", fmt.Sprintf("$%d.50", 20+i),
			"{name}", fmt.Sprintf("Green tea number %d", i)).Replace(card(i)))
	}
	return parse(t, `<nav><a href="/">Home</a></nav><main>`+list.String()+`</main>`, listAddress)
}

func parse(t *testing.T, markup, address string) *dom.Page {
	t.Helper()
	page, err := dom.Parse(markup, address)
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func always(card string) func(int) string { return func(int) string { return card } }

// every returns cards of which each nth is the special one.
func every(n int, special, usual string) func(int) string {
	return func(i int) string {
		if i%n == n-1 {
			return special
		}
		return usual
	}
}

func indexOf(t *testing.T, spec transform.Spec, known []Known) *Index {
	t.Helper()
	x, err := NewIndex(spec, Stored{Records: known}, time.Now())
	if err != nil {
		t.Fatal(err)
	}
	return x
}

// rowsOf returns the rows that a run would store.
func rowsOf(t *testing.T, page *dom.Page, card string, fields []field) (rows []string) {
	t.Helper()
	x := indexOf(t, transform.Spec{Fields: fields}, nil)
	_, samples := x.listOf([]*dom.Page{page}, card, false).read(x.rules.SelectorsAbove())
	for _, sample := range samples {
		records, _, err := x.rules.Reader(listAddress, record.Scheme{}, nil).Read([]record.Raw{sample.Raw}, time.Now())
		if err != nil {
			t.Fatal(err)
		}
		rows = append(rows, records[0].Fields)
	}
	return rows
}

// history returns the records that some runs have left, each run with its rows in the same order.
func history(runs ...[]string) (known []Known) {
	for i, row := range runs[len(runs)-1] {
		k := Known{Fields: row, FirstRun: 1}
		for run := len(runs) - 1; run > 0; run-- {
			for name, v := range gjson.Parse(runs[run][i]).ForEach {
				if old := gjson.Get(runs[run-1][i], name.Str); old.Raw != v.Raw {
					k.Changes = append(k.Changes, Change{int64(run + 1), name.Str, old.Raw, v.Raw})
				}
			}
		}
		known = append(known, k)
	}
	return known
}

func findingsOn(x *Index, page *dom.Page) []Finding {
	findings, _ := x.Cards(x.Locate([]*dom.Page{page}, ".tea", false))
	return findings
}

// outcome is a finding in short: the new source of a mended field, or else its status.
func outcome(f Finding) string {
	if f.Status == Unmended && strings.HasPrefix(f.Why, "cannot tell") {
		return "cannot tell"
	}
	return map[Status]string{Intact: "intact", Mended: Describe(f.Field), Unmended: "unmended", Unchecked: "unchecked"}[f.Status]
}

func expect(t *testing.T, findings []Finding, want ...string) {
	t.Helper()
	var got []string
	for _, finding := range findings {
		got = append(got, outcome(finding))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q\n%+v", got, want, findings)
	}
}

var (
	name  = field{Name: "name", CSS: "h2"}
	price = field{Name: "price", CSS: ".price", Type: transform.Money}
)

func tea(parts string) string { return `<div class="tea"><h2>{name}</h2>` + parts + `</div>` }

func TestFieldsOfCards(t *testing.T) {
	priced := always(tea(`<b class="price">{price}</b>`))
	for title, c := range map[string]struct {
		fields        []field
		before, after func(int) string
		want          []string // for the fields after name
		// keepsRows is set if the mended profile must give the stored rows.
		keepsRows bool
	}{
		"nothing is broken": {[]field{price}, priced, priced, []string{"intact"}, true},
		"a typed field":     {[]field{price}, priced, always(tea(`<p><b class="cost">{price}</b> a tin</p>`)), []string{"b.cost"}, true},
		"attr, all, regex and map": {
			[]field{
				{Name: "id", CSS: ".buy", Attr: "data-id", Type: transform.Int}, {Name: "tags", CSS: ".tag", All: true},
				{Name: "grams", CSS: ".weight", Regex: `(\d+) g`, Type: transform.Int},
				{Name: "organic", CSS: ".seal", Map: map[string]string{"Bio": "true"}, Type: transform.Bool, Default: new("false")},
			},
			func(i int) string {
				return tea(`<i class="buy" data-id="70{i}">Buy</i><i class="tag">a{i}</i><i class="tag">b{i}</i><p class="weight">Tin of 1{i}0 g</p>` + every(3, `<u class="seal">Bio</u>`, "")(i))
			},
			func(i int) string {
				return tea(every(3, `<u class="label">Bio</u>`, "")(i) + `<p class="size">1{i}0 g in a tin</p><i class="chip">a{i}</i><i class="chip">b{i}</i><i class="cart" data-sku="70{i}">Buy</i>`)
			},
			[]string{"i.cart", "i.chip", "p.size", "u.label"}, true,
		},
		"a place": {
			[]field{{Name: "town", Place: "p.town"}}, always(tea(`<p class="town">Town {i}</p>`)),
			always(tea(`<div><p class="origin">Town {i}</p></div>`)), []string{"p.origin :scope"}, true,
		},
		"a place whose text is also an image's alt": {
			[]field{{Name: "town", Place: "p.town"}}, always(tea(`<p class="town">Town {i}</p>`)),
			always(tea(`<img src="/{i}.png" alt="Town {i}"><p class="origin">Town {i}</p>`)), []string{"p.origin"}, true,
		},
		"without": {
			[]field{{Name: "text", CSS: ".text", Without: ".share"}}, always(tea(`<p class="text">Tastes of {i} <a class="share">Share</a></p>`)),
			always(tea(`<p class="about">Tastes of {i} <a class="social">Share</a></p>`)), []string{"p.about"}, true,
		},
		"above": {
			[]field{{Name: "shelf", Above: ".shelf"}}, func(i int) string { return shelf(i, "shelf") + tea("") },
			func(i int) string { return shelf(i, "aisle") + tea("") }, []string{"p.aisle"}, true,
		},
		"cards that differ in their markup": {
			[]field{price}, priced, every(3, tea(`<i class="deal">{price}</i><i>1</i>`), tea(`<i>2</i><b class="cost">{price}</b>`)), []string{"b.cost, i.deal"}, true,
		},
		"two fields have changed places": {
			[]field{{Name: "town", CSS: "p:nth-of-type(1)"}, {Name: "farm", CSS: "p:nth-of-type(2)"}},
			always(tea(`<p>Town {i}</p><p>Farm {i}</p>`)), always(tea(`<p>Farm {i}</p><p>Town {i}</p>`)),
			[]string{"p:nth-of-type(2)", "p"}, true,
		},
		"a few prices have changed": {
			[]field{price}, priced, every(4, tea(`<b class="cost">$9{i}.00</b>`), tea(`<b class="cost">{price}</b>`)), []string{"b.cost"}, false,
		},
		"a few prices are reduced, and the old ones struck out": {
			[]field{price}, priced, every(4, tea(`<del><b>{price}</b></del><b class="cost">$9.{i}0</b>`), tea(`<b class="cost">{price}</b>`)), []string{"b.cost"}, false,
		},
		"every price has changed, and nothing is broken": {[]field{price}, priced, always(tea(`<b class="price">$9{i}.00</b>`)), []string{"intact"}, false},
		"every price is reduced, and nothing is broken": {
			[]field{price}, priced, always(tea(`<del>{price}</del><b class="price">$9.{i}0</b>`)), []string{"intact"}, false,
		},
		"every price is reduced, and the stored one is left as the old price": {
			[]field{price}, priced, always(tea(`<del>{price}</del><b class="cost">$9.{i}0</b>`)), []string{"unmended"}, false,
		},
		"the stored figure has become last week's": {
			[]field{{Name: "rank", CSS: ".rank"}}, always(tea(`<b class="rank">1{i}</b>`)),
			always(tea(`<b class="rank">2{i}</b><i class="last">1{i}</i>`)), []string{"cannot tell"}, false,
		},
		"two fields with equal values": {
			[]field{price, {Name: "member", CSS: ".member", Type: transform.Money}}, always(tea(`<b class="price">{price}</b> <b class="member">{price}</b>`)),
			always(tea(`<b class="one">{price}</b> <b class="two">{price}</b>`)), []string{"cannot tell", "cannot tell"}, false,
		},
		"two fields with equal values, and one element": {
			[]field{price, {Name: "member", CSS: ".member", Type: transform.Money}}, always(tea(`<b class="price">{price}</b> <b class="member">{price}</b>`)),
			always(tea(`<b class="one">{price}</b>`)), []string{"cannot tell", "cannot tell"}, false,
		},
		"a constant that is read from the same text as another field": {
			[]field{price, {Name: "currency", CSS: ".price", Type: transform.Currency}}, always(tea(`<b class="price">€2{i}</b>`)),
			always(tea(`<i>Shipping: €3</i><b class="cost">€2{i}</b>`)), []string{"b.cost", "b.cost"}, true,
		},
		"a few texts have changed, and a copy of them has not": {
			[]field{{Name: "town", CSS: ".town"}}, always(tea(`<p class="town">Harbour of Town {i}</p><i>Harbour of Town {i}</i>`)),
			every(6, tea(`<p class="town">Elsewhere {i}</p><i>Harbour of Town {i}</i>`), tea(`<p class="town">Harbour of Town {i}</p><i>Harbour of Town {i}</i>`)),
			[]string{"intact"}, false,
		},
		"a few cards have other markup": {
			[]field{price}, priced, every(4, tea(`<i class="deal">{price}</i>`), tea(`<i>2</i><b class="price">{price}</b>`)), []string{"b.price, i.deal"}, true,
		},
		"a constant": {
			[]field{{Name: "stock", CSS: ".stock"}}, always(tea(`<p class="stock">Yes</p>`)), always(tea(`<p class="organic">Yes</p>`)), []string{"cannot tell"}, false,
		},
		"a value that the page has dropped": {[]field{price}, priced, always(tea(`<b class="cost">Ask us</b>`)), []string{"unmended"}, false},
		"a field that never had a value":    {[]field{{Name: "badge", CSS: ".badge"}}, priced, priced, []string{"unchecked"}, true},
	} {
		t.Run(title, func(t *testing.T) {
			fields := append([]field{name}, c.fields...)
			stored, today := rowsOf(t, shop(t, c.before), ".tea", fields), shop(t, c.after)
			x := indexOf(t, transform.Spec{Fields: fields}, history(stored))
			findings := findingsOn(x, today)
			expect(t, findings, append([]string{"intact"}, c.want...)...)
			for i, finding := range findings {
				if finding.Status != Mended && !reflect.DeepEqual(finding.Field, fields[i]) {
					t.Errorf("%s is not mended, and yet became %+v", fields[i].Name, finding.Field)
				}
				fields[i] = finding.Field
			}
			if rows := rowsOf(t, today, ".tea", fields); c.keepsRows && !slices.Equal(rows, stored) {
				t.Errorf("got %s, want %s", rows, stored)
			}
		})
	}
}

// shelf returns the heading that stands before every fourth tea.
func shelf(i int, class string) string {
	if i%4 != 0 {
		return ""
	}
	return fmt.Sprintf(`<p class=%q>Shelf %d</p>`, class, i/4)
}

func TestValuesComeFromBeforeABrokenRun(t *testing.T) {
	fields := []field{name, price, {Name: "town", CSS: "p:nth-of-type(1)"}, {Name: "farm", CSS: "p:nth-of-type(2)"}}
	good := rowsOf(t, shop(t, always(tea(`<b class="price">{price}</b><p>Town {i}</p><p>Farm {i}</p>`))), ".tea", fields)
	today := shop(t, always(tea(`<b class="cost">{price}</b><p class="farm">Farm {i}</p><p class="town">Town {i}</p>`)))
	broken := rowsOf(t, today, ".tea", fields)

	x := indexOf(t, transform.Spec{Fields: fields}, history(good, broken, broken))
	findings := findingsOn(x, today)
	expect(t, findings, "intact", "b.cost", "p.town", "p.farm")

	for i := range findings {
		fields[i] = findings[i].Field
	}
	x = indexOf(t, transform.Spec{Fields: fields}, history(good, broken, good))
	expect(t, findingsOn(x, today), "intact", "intact", "intact", "intact")
}

func TestTheEndOfASaleIsNoRedesign(t *testing.T) {
	fields := []field{name, price, {Name: "old_price", CSS: "del", Type: transform.Money}}
	sale := rowsOf(t, shop(t, always(tea(`<del>{price}</del><b class="price">$9.{i}0</b>`))), ".tea", fields)
	today := shop(t, always(tea(`<b class="price">{price}</b>`)))
	for _, known := range [][]Known{history(sale), history(sale, rowsOf(t, today, ".tea", fields))} {
		x := indexOf(t, transform.Spec{Fields: fields}, known)
		for _, finding := range findingsOn(x, today) {
			if finding.Status == Mended {
				t.Errorf("%s became %s", finding.Field.Name, Describe(finding.Field))
			}
		}
	}
}

func TestTheCardIsThatOfTheStoredRecords(t *testing.T) {
	fields := []field{name, {Name: "id", Attr: "data-id"}}
	stored := rowsOf(t, shop(t, always(`<div class="tea" data-id="t{i}"><h2>{name}</h2></div>`)), ".tea", fields)
	today := shop(t, always(`<article data-id="t{i}"><div><h2>{name}</h2></div></article><aside class="tea"><h2>A teapot, size {i}</h2></aside>`))
	x := indexOf(t, transform.Spec{Fields: fields}, history(stored[3:])) // the first three are new
	list := x.Locate([]*dom.Page{today}, ".tea", false)
	if rows := rowsOf(t, today, list.Card, fields); !slices.Equal(rows, stored) {
		t.Errorf("%s gives %s, want %s", list.Card, rows, stored)
	}
}

func TestACardThatLeftSomeOutStillDoes(t *testing.T) {
	fields := []field{name}
	stored := rowsOf(t, shop(t, every(4, `<div class="tea sold"><h2>{name}</h2></div>`, tea(""))), ".tea:not(.sold)", fields)
	today := shop(t, every(4, `<div class="entry gone"><h2>{name}</h2></div>`, `<div class="entry"><h2>{name}</h2></div>`))
	list := indexOf(t, transform.Spec{Fields: fields}, history(stored)).Locate([]*dom.Page{today}, ".tea:not(.sold)", false)
	if rows := rowsOf(t, today, list.Card, fields); !slices.Equal(rows, stored) {
		t.Errorf("%s gives %s, want %s", list.Card, rows, stored)
	}
}

func TestACardThatLacksMostFieldsIsCounted(t *testing.T) {
	fields := []field{name, price}
	priced := tea(`<b class="price">{price}</b>`)
	stored := rowsOf(t, shop(t, always(priced)), ".tea", fields)
	today := shop(t, every(teaCount, `<div class="tea"><p>Ask us about the teas that we do not list</p></div>`, priced))
	x := indexOf(t, transform.Spec{Fields: fields}, history(stored[2:])) // a new record is no such card
	if _, hollow := x.Cards(x.Locate([]*dom.Page{today}, ".tea", false)); hollow != 1 {
		t.Errorf("got %d, want 1", hollow)
	}
}

func TestPathsInAnAPIsObjects(t *testing.T) {
	var rows []string
	var objects []record.Raw
	for i := range teaCount {
		rows = append(rows, fmt.Sprintf(`{"name":"Green tea %d","price":%d.5,"tags":["a%[1]d","b"],"stock":%[1]d}`, i, 20+i))
		objects = append(objects, record.Raw{JSON: fmt.Sprintf(`{"name":"Green tea %d","offer":{"amount":"%d.50"},"labels":[{"text":"a%[1]d"},{"text":"b"}],"x":%[1]d,"y":%[1]d}`, i, 20+i)})
	}
	x := indexOf(t, transform.Spec{Fields: []field{
		{Name: "name", JSON: "$.name"}, {Name: "price", JSON: "$.price", Type: transform.Money}, {Name: "tags", JSON: "$.tags", All: true}, {Name: "stock", JSON: "$.stock", Type: transform.Int},
	}}, history(rows))
	expect(t, x.Objects(x.Recognise(listAddress, objects)), "intact", "$.offer.amount", "$.labels[*].text", "cannot tell")
}

func TestTheNextLinkLeadsOnFromEveryPage(t *testing.T) {
	pager := func(links string, next string) Step {
		return Step{parse(t, `<p class="pages">`+links, listAddress), next}
	}
	steps := []Step{
		pager(`<a class="step" href="?p=2">2</a><a class="step" href="?p=2">Next</a>`, listAddress+"?p=2"),
		pager(`<a class="step" href="?p=1">Previous</a><a class="step" href="?p=3">Next</a>`, listAddress+"?p=3"),
		pager(`<a class="step" href="?p=2">Previous</a>`, ""),
	}
	if got, want := NextLink(steps), `a:contains("Next")`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
