package infer_test

import (
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
)

func TestRecordsUnderAVaryingKey(t *testing.T) {
	for _, key := range []string{"hats-«page»", "/hats/«page».html"} {
		p := protocol{"/api?zz=«cursor»", `{"data":{"reviews":{"total":7,"mark":"x"},"` + key + `":{"items":«list»,"tags":[{"id":1}],"total":493,"mark":"«next»"}}}`}
		feed := best(t, p.evidence(0))
		r := feed.Recipe
		if r.Records != "$.data.*.items" || r.Total != "$.data.*.total" || len(r.Spill.Known) != 1 || r.Spill.Known[0] != "$.data.*.tags" {
			t.Fatalf("%s: got %+v", key, r)
		}
		if err := p.follow(r, feed.Anchor); err != nil {
			t.Errorf("%s: %v", key, err)
		}
		if read, err := r.Read(recipe.Position{}, infer.Response(p.call(4))); err != nil || read.Extent.Records != 493 {
			t.Errorf("%s: got the total %d (%v)", key, read.Extent.Records, err)
		}
		for _, unclear := range []string{
			`{"data":{"a":{"items":«list»},"b":{"items":[]}}}`,
			`{"data":{"related":{"items":«list»}}}`,
			`{"data":{"a":{"items":[],"error":"busy"}}}`,
			`{"data":{}}`,
		} {
			if _, err := r.Open(infer.Response(protocol{byPage, unclear}.call(4))); err == nil {
				t.Errorf("%s is read as a batch", unclear)
			}
		}
	}
}

func TestAVaryingKeyIsNotTakenBesideAListOfTheSameShape(t *testing.T) {
	p := protocol{byPage, `{"hats-«page»":{"items":«list»},"picks":{"items":[{"id":1,"name":"Socks"}]}}`}
	if path := best(t, p.evidence(0)).Recipe.Records; !strings.HasPrefix(string(path), "$.hats-") {
		t.Errorf("got the records at %s", path)
	}
}
