package infer_test

import (
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
)

func TestFacets(t *testing.T) {
	const (
		hats  = `{"total":100,"items":[«each»{"id":«id»,"name":"«title»","made":{"in":"Ely"},"tags":["red","felt"]},«end»],"facets":`
		towns = `[{"id":7,"name":"Ely","count":90},{"id":8,"name":"Rye","count":40}]`
		tags  = `[{"name":"red","count":90},{"name":"felt","count":70}]`
	)
	for name, c := range map[string]struct {
		facets string
		want   recipe.Facet
	}{
		"an array":             {`[` + tags + `,` + towns + `]`, recipe.Facet{At: "$.facets[1]", Count: "count", Value: "name", Field: "$.made.in"}},
		"an object":            {`{"town":{"Ely":90,"Rye":40}}`, recipe.Facet{At: "$.facets.town", Field: "$.made.in"}},
		"two that agree":       {`[[{"count":80},{"count":50}],[{"count":129},{"count":1}]]`, recipe.Facet{At: "$.facets[0]", Count: "count"}},
		"one heeds the filter": {`{"all":{"Ely":900,"Rye":400},"town":{"Ely":60,"Rye":40}}`, recipe.Facet{At: "$.facets.town", Field: "$.made.in"}},
		"tags":                 {tags, recipe.Facet{}},
		"statistics":           {`{"a":{"min":1,"max":900},"b":{"min":1,"max":900}}`, recipe.Facet{}},
	} {
		if got := best(t, protocol{byPage, hats + c.facets + "}"}.evidence(0)).Recipe.Facet; got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestAFacetThatIsTheFilterCountsNothing(t *testing.T) {
	for counts, want := range map[string]int{`{"Ely":100,"Rye":40}`: 0, `{"Ely":90,"Rye":40}`: 130} {
		p := protocol{byPage, `{"total":100,"items":[«each»{"name":"«title»","town":"Ely"},«end»],"towns":` + counts + "}"}
		got, err := best(t, p.evidence(0)).Recipe.Read(recipe.Position{}, infer.Response(p.call(0)))
		if err != nil || got.Hints.FacetSum != want {
			t.Errorf("%s: got %d, %v; want %d", counts, got.Hints.FacetSum, err, want)
		}
	}
}

func TestRecordsThatMoveToASecondArray(t *testing.T) {
	const hat = `{"id":#,"name":"Hat","stock":1}`
	hats := func(ids string) string {
		var objects []string
		for _, id := range ids {
			objects = append(objects, strings.Replace(hat, "#", string(id), 1))
		}
		return "[" + strings.Join(objects, ",") + "]"
	}
	p := protocol{byPage, `{"items":«list»,"later":[],"top":` + hats("9") + `}`}
	r := best(t, p.evidence(0)).Recipe
	for name, c := range map[string]struct {
		items, others    string
		records, leftOut int
	}{
		"they fill the batch":     {"123", `"later":` + hats("45"), 5, 0},
		"in a new array":          {"", `"more":{"sold":` + hats("12345") + `}`, 5, 0},
		"they may be the last":    {"12", `"later":` + hats("3"), 2, 1},
		"they lack a key":         {"1234", `"later":[{"id":5,"name":"Hat"}]`, 4, 1},
		"the batch is full":       {"12345", `"later":` + hats("6"), 5, 0},
		"an array that was there": {"1234", `"top":` + hats("8"), 4, 0},
		"copies of records":       {"1234", `"later":` + hats("4"), 4, 0},
		"facets":                  {"1234", `"later":[{"name":"red","count":3}]`, 4, 0},
		"adverts and suggestions": {"123", `"topAds":` + hats("7") + `,"suggestions":` + hats("8"), 3, 0},
	} {
		response := infer.Response(p.call(0))
		response.Body = []byte(`{"items":` + hats(c.items) + "," + c.others + "}")
		got, err := r.Read(recipe.Position{}, response)
		if err != nil || len(got.Records) != c.records || got.Hints.LeftOut != c.leftOut {
			t.Errorf("%s: got %d records and %d left out, %v", name, len(got.Records), got.Hints.LeftOut, err)
		}
	}
}
