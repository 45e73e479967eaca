package filter_test

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/api/filter"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

const address = "https://shop.example/teas"

// listOf returns the recipe and first answer of a list. sent is its JSON body, or its query after a question mark.
func listOf(t testing.TB, sent, pagesAt, answer string) (recipe.Recipe, *recipe.Answer) {
	r := recipe.Recipe{Request: requestOf(sent), Counters: []recipe.Counter{{At: pagesAt}}, Reading: recipe.Reading{Records: "$.hits"}}
	body := `{"hits":[{"id":1}],` + answer + `}`
	opened, err := r.Open(message.Response{Status: http.StatusOK, Header: http.Header{"Content-Type": {"application/json"}}, Body: []byte(body)})
	if err != nil {
		t.Fatal(err)
	}
	return r, opened
}

func requestOf(sent string) message.Request {
	if strings.HasPrefix(sent, "?") {
		return message.Request{URL: address + sent}
	}
	return message.Request{Method: http.MethodPost, URL: address, Body: sent}
}

// written returns a request in the form that listOf takes, unescaped.
func written(r message.Request, err error) string {
	if err != nil {
		return err.Error()
	}
	text, _ := url.QueryUnescape(cmp.Or(r.Body, strings.TrimPrefix(r.URL, address)))
	return text
}

func TestAFacetOnlyAddsToTheRequest(t *testing.T) {
	for name, c := range map[string]struct{ sent, pagesAt, answer, only, except string }{
		"Algolia": {`{"page":0,"facets":["town"],"facetFilters":[["size:S"]]}`, "body.page", `"nbHits":9,"facets":{"town":{"Ely":3,"York":6}}`,
			`"facetFilters":[["size:S"],"town:Ely"]`, `"facetFilters":[["size:S"],"town:-Ely","town:-York"]`},
		"Algolia with params": {`{"requests":[{"params":"hitsPerPage=9&page=0"}]}`, "body.requests.0.params.page", `"nbHits":9,"facets":{"town":{"Ely":3,"York":6}}`,
			`page=0&facetFilters=["town:Ely"]`, `["town:-Ely","town:-York"]`},
		"Meilisearch": {`{"offset":0,"facets":["town"],"filter":"a = 1 OR b = 2"}`, "body.offset", `"facetDistribution":{"town":{"Ely":3,"York":6}}`,
			`"(a = 1 OR b = 2) AND \"town\" = \"Ely\""`, `AND \"town\" NOT IN [\"Ely\", \"York\"]`},
		"Solr": {`?start=0&facet.field=town&fq=size:S`, "query.start", `"facet_fields":{"town":["Ely",3,"York",6,"Hull",0]}`,
			`fq=size:S&fq=town:"Ely"`, `fq=size:S&fq=-town:("Ely" OR "York")`},
		"Typesense": {`?page=1&facet_by=town`, "query.page", `"out_of":9,"facet_counts":[{"field_name":"town","counts":[{"count":3,"value":"Ely"},{"count":6,"value":"York"}]}]`,
			"filter_by=town:=[`Ely`]", "filter_by=town:!=[`Ely`,`York`]"},
		"Elasticsearch": {`{"from":0,"query":{"match":{"a":"b"}},"aggs":{"towns":{"terms":{"field":"town.raw"}}}}`, "body.from",
			`"aggregations":{"towns":{"buckets":[{"key":"Ely","doc_count":3},{"key":"York","doc_count":6}]}}`,
			`{"bool":{"must":[{"match":{"a":"b"}}],"filter":[{"terms":{"town.raw":["Ely"]}}]}}`, `"must_not":[{"terms":{"town.raw":["Ely","York"]}}]`},
		"an empty leaf":  {`{"page":1,"townIds":[]}`, "body.page", `"towns":[{"name":"E","id":"Ely","count":3},{"name":"Y","id":"York","count":6}]`, `"townIds":["Ely"]`, ""},
		"a new leaf":     {`?q=tea&page=1`, "query.page", `"facets":{"town":{"Ely":3,"York":6}}`, `?q=tea&page=1&town=Ely`, ""},
		"a filter's map": {`{"page":1,"appliedFacets":{}}`, "body.page", `"facets":[{"facetParameter":"town","values":[{"id":"Ely","count":3},{"id":"York","count":6}]}]`, `{"town":["Ely"]}`, ""},
	} {
		facets := filter.Find(listOf(t, c.sent, c.pagesAt, c.answer)).Facets
		if len(facets) == 0 || !slices.Equal(facets[0].Values, []recipe.FacetValue{{Text: "Ely", Count: 3}, {Text: "York", Count: 6}}) {
			t.Errorf("%s: got %+v", name, facets)
			continue
		}
		if got := written(facets[0].Only("Ely")); !strings.Contains(got, c.only) {
			t.Errorf("%s: got %s, want %s in it", name, got, c.only)
		}
		if c.except != "" {
			if got := written(facets[0].Except([]string{"Ely", "York"})); !strings.Contains(got, c.except) {
				t.Errorf("%s: got %s, want %s in it", name, got, c.except)
			}
		}
	}
}

func TestAFacetThatTheUserHasSetIsLeftAlone(t *testing.T) {
	if facets := filter.Find(listOf(t, "?town=Ely&page=1", "query.page", `"facets":{"town":{"Ely":3,"York":6}}`)).Facets; len(facets) > 0 {
		t.Errorf("got %+v", facets)
	}
}

func TestRangesInARequest(t *testing.T) {
	for sent, want := range map[string]string{
		"?page=1&price_min=5&price_max=":     "?page=1&price_min=5&price_max=7",
		"?page=1&year[gte]=&year[lt]=2020":   "?page=1&year[gte]=&year[lt]=7",
		"?page=1&fq=price:[5+TO+*]":          "?page=1&fq=price:[5 TO 7]",
		"?page=1&price=5-90":                 "?page=1&price=5-7",
		"?page=1&ids=5,90&date=2020-01-01":   "",
		"?page=1&from=London&to=Aberystwyth": "",
	} {
		got := ""
		for _, r := range filter.Find(listOf(t, sent, "query.page", `"total":9`)).Ranges {
			got += written(r.UpTo("7"))
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", sent, got, want)
		}
	}
}

func pageOf(t testing.TB, markup string) *dom.Page {
	page, err := dom.Parse(markup, address+"?q=green")
	if err != nil {
		t.Fatal(err)
	}
	return page
}

var chain = recipe.Recipe{Request: requestOf("?q=green"), Carried: []recipe.Carry{{At: "url", From: recipe.HTMLNext}}}

func TestFiltersOnAPage(t *testing.T) {
	for markup, want := range map[string]string{
		`<a href="?town=Ely">Ely (1,204)</a><a href="?town=York&page=1">York (6)</a>`:                     "?q=green&town=Ely",
		`<li><a href="/teas/town/ely">Ely</a> <b>3</b><li><a href="/teas/town/york">York</a> <b>6</b>`:    "/town/ely?q=green",
		`<form><select name="town"><option value="">Any<option>Ely<option>York</select></form>`:           "?q=green&town=Ely",
		`<label><input type="radio" name="t" value="1">A</label><input type="radio" name="t" value="2">B`: "?q=green&t=1",

		`<a href="?q=red">Red (3)</a><a href="?q=black">Black (6)</a>`:                         "",
		`<a href="?add-to-cart=1">Add (1)</a><a href="?add-to-cart=2">Add (2)</a>`:             "",
		`<a href="?town=Ely">Ely</a><a href="?town=York">York</a>`:                             "",
		`<p hidden><a href="?town=Ely">Ely (3)</a><a href="?town=York">York (6)</a>`:           "",
		`<form method="post"><select name="town"><option>Ely<option>York</select></form>`:      "",
		`<form><select name="sort"><option>new<option>old</select></form>`:                     "",
		`<a href="/coffees/ely">Ely (3)</a><a href="/coffees/york">York (6)</a>`:               "",
		`<article><a href="?tag=a">A (3)</a><a href="?tag=b">B (6)</a></article>`:              "",
		`<a href="//other.example/teas?t=1">A (3)</a><a href="//other.example/teas?t=2">B (6)`: "",
	} {
		page, got := pageOf(t, markup), ""
		for _, facet := range filter.OnPage(chain, page, page.Find("article").Nodes).Facets {
			got += written(facet.Only(facet.Values[0].Text))
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", markup, got, want)
		}
	}
}

func TestAParameterIsLearnedFromAControl(t *testing.T) {
	r, answer := listOf(t, `{"skip":0}`, "body.skip", `"groups":[{"name":"Ely","count":3},{"name":"York","count":6}]`)
	page := pageOf(t, `<button>Buy (1)</button><select id="skin"><option>Dark<option>Light</select>
		<p><label><input type="checkbox">Ely (3)</label><label><input type="checkbox">York (6)</label></p><input id="minCost"><input id="maxCost">`)
	controls := filter.ControlsOn(r, answer, page, nil)
	if len(controls) != 2 || page.Find(controls[0].Click).Parent().Text() != "Ely (3)" {
		t.Fatalf("got %+v", controls)
	}
	facet, _ := filter.Learn(r, answer, controls[0], requestOf(`{"skip":0,"rf":["at=Ely"]}`))
	ends, _ := filter.Learn(r, answer, controls[1], requestOf(`{"skip":0,"cost":{"a":193700,"z":917300}}`))
	found := filter.ByParameters(r, answer, []filter.Parameter{facet, ends})
	if got, want := written(found.Facets[0].Only(`Y"k`)), `{"skip":0,"rf":["at=Y\"k"]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, want := written(found.Ranges[0].UpTo("7")), `{"skip":0,"cost":{"z":7}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestARangeInOneValueIsLearnedFromItsControls(t *testing.T) {
	r, answer := listOf(t, `{"skip":0}`, "body.skip", `"total":9`)
	control := filter.ControlsOn(r, answer, pageOf(t, `<input name="minPrice"><input name="maxPrice">`), nil)[0]
	for sent, want := range map[string]string{"193700..917300": "..7", "1937-9173": "0-7", "cost:[1937 TO 9173]": "cost:[* TO 7]"} {
		learned, _ := filter.Learn(r, answer, control, requestOf(`{"skip":0,"p":"`+sent+`"}`))
		ranges := filter.ByParameters(r, answer, []filter.Parameter{learned}).Ranges
		if len(ranges) != 1 || written(ranges[0].UpTo("7")) != `{"skip":0,"p":"`+want+`"}` {
			t.Errorf("%s: got %+v from %+v", sent, ranges, learned)
		}
	}
}

// FuzzOnPage checks that no page makes a filter drop the user's search, or lead to another site.
func FuzzOnPage(f *testing.F) {
	f.Add(`<a href="?town=Ely&q=">Ely (3)</a><a href="?town=York">York (6)</a><input name=min><input name=max>`)
	f.Add(`<a href="/teas/a%3Fb">A (3)</a><a href="/teas/c">C (6)</a><select name=q><option>a<option>b</select>`)
	f.Fuzz(func(t *testing.T, markup string) {
		page, err := dom.Parse(markup, address+"?q=green")
		if err != nil {
			return
		}
		for _, facet := range filter.OnPage(chain, page, nil).Facets {
			for _, value := range facet.Values {
				if r, _ := facet.Only(value.Text); !strings.HasPrefix(r.URL, address) || !strings.Contains(r.URL, "?q=green") {
					t.Errorf("got %s", r.URL)
				}
			}
		}
	})
}
