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
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/suggest"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/value"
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

// found returns what a run without a profile finds on a page, which is written as a template.
func found(t *testing.T, markup, card string) (layout cards.Layout, raws []record.Raw) {
	t.Helper()
	page, err := dom.Parse(expand(t, markup, nil), address)
	if err != nil {
		t.Fatal(err)
	}
	list := cards.Candidates(page, card)[0]
	layout = list.Layout()
	for _, n := range list.Cards {
		raws = append(raws, record.Raw{Card: layout.Read(page, n), HTML: cards.Markup(n), Base: page.Base()})
	}
	return layout, raws
}

// written returns the profile that init writes for the fields.
func written(t *testing.T, fields []suggest.Field) []byte {
	t.Helper()
	site, err := profile.Load(address)
	if err != nil {
		t.Fatal(err)
	}
	for _, field := range fields {
		site.Fields = append(site.Fields, field.Field)
	}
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

// checkSameValues reads the records by the written profile, and compares them with the found ones.
func checkSameValues(t *testing.T, text []byte, raws []record.Raw) {
	t.Helper()
	site, err := profile.Parse("shop.yaml", text)
	if err != nil {
		t.Fatal(err)
	}
	rules, err := transform.Compile(transform.Spec{Fields: site.Fields})
	if err != nil {
		t.Fatal(err)
	}
	rows, _, err := rules.Reader(address, record.Scheme{}, nil).Read(raws, time.Now())
	if err != nil {
		t.Fatal(err)
	}
	for i, raw := range raws {
		bare, row := gjson.Parse(raw.Card).Map(), gjson.Parse(rows[i].Fields).Map()
		for _, field := range site.Fields {
			var got, want []string
			for _, v := range row[field.Name].Array() {
				got = append(got, v.String())
			}
			for _, v := range bare[field.Name].Array() {
				want = append(want, typed(t, v.Str, field.Type))
			}
			if strings.Join(got, "|") != strings.Join(want, "|") {
				t.Errorf("card %d: %s is %q, and without a profile %q", i, field.Name, got, want)
			}
			delete(bare, field.Name)
		}
		if len(bare) > 0 {
			t.Errorf("card %d: the profile lacks %v", i, bare)
		}
	}
}

func typed(t *testing.T, text string, typ transform.Type) string {
	t.Helper()
	switch typ {
	case transform.Money:
		amount, err := value.Locale{}.Money(text)
		if err != nil {
			t.Fatal(err)
		}
		return amount.String()
	case transform.Date:
		moment, err := value.Locale{}.Moment(text, time.Now())
		if err != nil {
			t.Fatal(err)
		}
		return moment.Format(time.DateOnly)
	}
	return value.Clean(text)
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
			layout, raws := found(t, string(markup), "")
			checkSameValues(t, written(t, suggest.Fields(address, layout, raws, nil)), raws)
		})
	}
}

func TestFieldsOnCards(t *testing.T) {
	for _, c := range []struct{ name, card, want string }{
		{"short selectors and types", `<div class=body><h3><a href="/{{.}}">Hat {{.}}</a></h3><p class=cost><i>AED</i> 1{{.}}.50</p><time>1{{.}} May 2024</time></div>`, `
  title: h3 > a
  url: {css: h3 > a, type: url}
  price: {css: p.cost, type: money}
  date: {css: time, type: date}`},
		{"labels that some cards lack", `<h3>Flat {{.}}</h3><dl>{{if ne . 2}}<dt>Floor<dd>{{.}}{{end}}<dt>Area<dd>5{{.}} m²</dl>`, `
  title: h3
  floor: {place: label=floor}
  area: {place: label=area}`},
		{"text beside another field", `<h3>Flat {{.}}</h3><p class=town>Town {{.}} <span class=zip>100{{.}}</span></p>`, `
  title: h3
  town: {place: p.town -span.zip}
  zip: span.zip`},
		{"the card's own text", `<h3>Flat {{.}}</h3> Town {{.}}`, `
  title: h3
  subtitle: {place: ':scope -h3'}`},
		{"a link that is no web address", `<h3>Ann {{.}}</h3><a href="mailto:{{.}}@shop.test"></a>`, `
  title: h3
  url: {place: a@href}`},
		{"a text that looks like an address", `<h3>Hat {{.}}</h3><p class=forum><a href="/f?id={{.}}">/r/hats{{.}}</a></p>`, `
  title: h3
  url: {css: p.forum > a, type: url}
  forum: p.forum > a`},
		{"an array", `<h3>Hat {{.}}</h3><i class=tag>a{{.}}</i>{{if .}}<i class=tag>b</i>{{end}}`, `
  title: h3
  tags: {css: i.tag, all: true}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			layout, raws := found(t, `{{range 5}}<article>`+c.card+`</article>{{end}}`, "article")
			text := written(t, suggest.Fields(address, layout, raws, nil))
			if got := fieldsSection(text); got != c.want {
				t.Errorf("got%s", got)
			}
			checkSameValues(t, text, raws)
		})
	}
}

// A field that only the cards have is left out, and so is a value of the object that a card's field already gives.
func TestFieldsOfAnAPI(t *testing.T) {
	layout, pairs := found(t, `{{range 6}}<article><h3>Hat {{.}}</h3><p>Size: <b>{{.}}4</b></p><i class=aisle>{{if lt . 3}}A{{else}}B{{end}}-{{len (slice "abcdefgh" .)}}</i></article>{{end}}`, "article")
	var raws []record.Raw
	for i := range pairs {
		pairs[i].JSON = expand(t, `{"name":"Hat {{.}}","size":"{{.}}4","id":10{{.}},"added":"2024-05-1{{.}}T10:00:00Z"}`, i)
		raws = append(raws, record.Raw{JSON: pairs[i].JSON})
	}
	fields := suggest.Fields(address, layout, raws, &transform.Samples{Address: address, Pairs: pairs})
	const want = `
  title: h3
  size: {place: label=size}
  id: {json: $.id, type: number}
  added: {json: $.added, type: datetime}`
	if got := fieldsSection(written(t, fields)); got != want || fields[0].Example != "Hat 0" {
		t.Errorf("got%s\nwith the example %q", got, fields[0].Example)
	}
}
