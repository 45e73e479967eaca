package suggest_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"text/template"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/companion"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/suggest"
	"github.com/pagedrain/pagedrain/internal/records/transform"
)

const address = "https://shop.test/list/2"

func expand(t *testing.T, text string, data any) string {
	t.Helper()
	var out strings.Builder
	if err := template.Must(template.New("").Parse(text)).Execute(&out, data); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// A bareRun is what a run without a profile finds on some pages.
type bareRun struct {
	suggest.List
	all []record.Raw // of every page
}

// runBare learns the layout on the first page, and reads all pages by it. The pages are written as templates.
func runBare(t *testing.T, card string, pages ...string) (run bareRun) {
	t.Helper()
	var layout cards.Layout
	for i, markup := range pages {
		page, err := dom.Parse(expand(t, markup, nil), address)
		if err != nil {
			t.Fatal(err)
		}
		if i == 0 {
			layout = cards.Candidates(page, card)[0].Layout()
		}
		found, _, err := layout.Cards(page, true)
		if err != nil {
			t.Fatal(err)
		}
		found, _ = layout.AssembleAll(found, nil)
		for _, n := range found {
			run.all = append(run.all, record.Raw{Card: layout.Read(page, n), HTML: cards.Markup(n), Base: page.Base()})
		}
		if i == 0 {
			run.List = suggest.List{Address: address, Layout: layout, Raws: run.all}
		}
	}
	return run
}

// written returns the profile that init writes.
func written(t *testing.T, list suggest.List) []byte {
	t.Helper()
	site, err := profile.Load(address)
	if err != nil {
		t.Fatal(err)
	}
	proposal := suggest.For(list)
	if len(proposal.Inexact)+len(proposal.Omitted) > 0 {
		t.Errorf("inexact: %q, omitted: %q", proposal.Inexact, proposal.Omitted)
	}
	site.Fields, site.Locale = proposal.Fields, proposal.Locale
	text, err := profile.Draft(site, nil)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func fieldsSection(text []byte) string {
	_, section, _ := strings.Cut(string(text), "\nfields:")
	section, _, _ = strings.Cut(section, "\n\n")
	return section
}

func read(t *testing.T, spec transform.Spec, raws []record.Raw) []record.Record {
	t.Helper()
	rules, err := transform.Compile(spec)
	if err != nil {
		t.Fatal(err)
	}
	records, _, err := rules.Reader(address, record.Scheme{}, nil).Read(raws, time.Now())
	if err != nil {
		t.Fatal(err)
	}
	return records
}

// checkSameValues reads the records by the written profile. Each field must have the bare run's value on each of them.
func checkSameValues(t *testing.T, text []byte, run bareRun, raws []record.Raw) {
	t.Helper()
	site, err := profile.Parse("shop.yaml", text)
	if err != nil {
		t.Fatal(err)
	}
	bare, learner := read(t, transform.Spec{}, run.all), companion.NewLearner(run.Convention)
	for _, r := range bare {
		learner.Observe(r)
	}
	companions := learner.Set()
	for i, row := range read(t, transform.Spec{Locale: site.Locale, Fields: site.Fields}, raws) {
		want := gjson.Parse(companions.Add(bare[i])).Map()
		for name, got := range gjson.Parse(row.Fields).ForEach {
			if strings.TrimPrefix(got.String(), "[]") != want[name.Str].String() {
				t.Fatalf("%s is %s, and without a profile %s\n%s%s", name.Str, got.Raw, want[name.Str].Raw, raws[i].HTML, fieldsSection(text))
			}
		}
	}
}

func TestFieldsGiveWhatARunWithoutAProfileDoes(t *testing.T) {
	paths, _ := filepath.Glob("../../page/cards/testdata/*.html")
	if len(paths) == 0 {
		t.Fatal("no pages")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			markup, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			run := runBare(t, "", string(markup))
			checkSameValues(t, written(t, run.List), run, run.all)
		})
	}
}

func TestFieldsOnCards(t *testing.T) {
	for _, c := range []struct{ name, card, want string }{
		{"sturdy selectors and types", `<div class=css-1x2y3z><h3><a href="/{{.}}">Hat {{.}}</a></h3><p class=cost><i>AED</i> 1{{.}}.50</p><time>1{{.}} May 2024</time></div>`, `
  title: {css: h3, place: a}
  url: {css: h3, place: a@href}
  price: {css: p.cost, place: ':scope'}
  price_amount: {css: p.cost, place: ':scope', type: money}
  currency: {css: p.cost, place: ':scope', type: currency}
  date: {css: time, place: ':scope'}
  date_iso: {css: time, place: ':scope', type: date}`},
		{"labels that some cards lack", `<h3>Flat {{.}}</h3><dl>{{if ne . 2}}<dt>Floor<dd>{{.}}{{end}}<dt>Area<dd>5{{.}} m²</dl>`, `
  title: {place: h3}
  floor: {place: label=floor}
  area: {place: label=area}`},
		{"text beside another field", `<h3>Flat {{.}}</h3><p class=town>Town {{.}} <span class=zip>100{{.}}</span></p>`, `
  title: {place: h3}
  town: {place: p.town -span.zip}
  zip: {css: span.zip, place: ':scope'}`},
		{"an array", `<h3>Hat {{.}}</h3><i class=tag>a{{.}}</i>{{if .}}<i class=tag>b</i>{{end}}`, `
  title: {place: h3}
  tags: {place: i.tag, all: true}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			run := runBare(t, "article", `{{range 5}}<article>`+c.card+`</article>{{end}}`)
			text := written(t, run.List)
			if got := fieldsSection(text); got != c.want {
				t.Errorf("got%s", got)
			}
			checkSameValues(t, text, run, run.all)
		})
	}
}

// The object's own fields keep their names, and the card's link is added as in a run without a profile.
func TestFieldsOfAnAPI(t *testing.T) {
	list := runBare(t, "article", `{{range 6}}<article><h3><a href="/hat/10{{.}}">Hat {{.}}</a></h3><p>Size: <b>{{.}}4</b></p></article>{{end}}`).List
	list.Samples, list.Raws = &transform.Samples{Address: address, Pairs: list.Raws}, nil
	for i := range list.Samples.Pairs {
		object := expand(t, `{"name":"Hat {{.}}","size":"{{.}}4","id":10{{.}}}`, i)
		list.Samples.Pairs[i].JSON, list.Raws = object, append(list.Raws, record.Raw{JSON: object})
	}
	const want = `
  name: $.name
  size: $.size
  id: {json: $.id, type: number}
  url: {place: h3 > a@href}`
	if got := fieldsSection(written(t, list)); got != want {
		t.Errorf("got%s", got)
	}
}

func TestAFragileCardSelectorIsReplaced(t *testing.T) {
	page, err := dom.Parse(expand(t, `{{range 3}}<div class="css-1x2y3z tea" data-testid=tea>Tea {{.}}</div>{{end}}`, nil), address)
	if err != nil {
		t.Fatal(err)
	}
	for found, want := range map[string]string{"div.css-1x2y3z": "[data-testid=tea]", "div.tea": "div.tea"} {
		if got := suggest.Card(page, found); got != want {
			t.Errorf("%s: got %s, want %s", found, got, want)
		}
	}
}

func TestAPlaceLeavesTheSessionOutOfALink(t *testing.T) {
	run := runBare(t, "article", `{{range 5}}<article><h3><a href="/t/{{.}}?PHPSESSID=a1b2c3d4e5">Hat {{.}}</a></h3></article>{{end}}`)
	run.Scheme = record.Choose([]string{run.all[0].Card, run.all[1].Card, run.all[2].Card}, record.Card, nil, false)
	if p := suggest.For(run.List); p.Examples["url"] != "https://shop.test/t/0" || p.Inexact != nil {
		t.Errorf("got %+v", p)
	}
}

func TestATrailingZeroMakesNoFieldInexact(t *testing.T) {
	raws := []record.Raw{{JSON: `{"id":1,"price":4.50}`}, {JSON: `{"id":2,"price":3.25}`}, {JSON: `{"id":3,"price":7.00}`}}
	proposal := suggest.For(suggest.List{Address: address, Scheme: record.Scheme{Form: record.JSON}, Raws: raws})
	if len(proposal.Fields) != 2 || proposal.Inexact != nil || proposal.Omitted != nil {
		t.Errorf("the proposal is %+v", proposal)
	}
}

func TestAnAPIsPricesAreMoney(t *testing.T) {
	raws := []record.Raw{
		{JSON: `{"price":4.50,"unitCost":1.799,"list_price":450,"price_rank":1.5}`},
		{JSON: `{"price":3,"unitCost":null,"list_price":300,"price_rank":2.5}`},
	}
	proposal := suggest.For(suggest.List{Address: address, Scheme: record.Scheme{Form: record.JSON}, Raws: raws})
	var got string
	for _, field := range proposal.Fields {
		got += field.Name + ":" + string(field.Type) + " "
	}
	if got != "price:money unitCost:money list_price:number price_rank:number " || proposal.Inexact != nil {
		t.Errorf("the types are %s, and %q are inexact", got, proposal.Inexact)
	}
}
