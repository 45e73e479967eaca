package filter_test

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/api/filter"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

func TestNoFacetChangesWhatTheUserHasSet(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	name := func() string { return pick("town", "towns", "q", "page", "a.b", "filter[town]", "size", "x&q", "é") }
	value := func() string { return pick("Ely", "a&q=b", "#top", "%41", "a b+c", `"`, "[1]", "{}", "q=1") }
	requests := 0
	for range 2000 {
		own := url.Values{"page": {"1"}}
		for range random.IntN(4) {
			if n := name(); !own.Has(n) {
				own.Set(n, pick("", value()))
			}
		}
		facet := fmt.Sprintf(`"facets":{%s:{%s:3,"York":6}}`, jsonpath.Quote(name()), jsonpath.Quote(value()))
		for _, way := range filter.Find(listOf(t, "?"+own.Encode(), "query.page", facet)).Facets {
			request, err := way.Only(way.Values[0].Text)
			if err != nil {
				continue
			}
			requests++
			query, isOwnAddress := strings.CutPrefix(request.URL, address+"?")
			sent, err := url.ParseQuery(query)
			for n := range own {
				isOpen := own.Get(n) == "" || own.Get(n) == "{}"
				if isKept := len(sent[n]) == 1 && (isOpen || sent.Get(n) == own.Get(n)); !isKept || !isOwnAddress || err != nil {
					t.Fatalf("%s makes %s of %s", facet, request.URL, own.Encode())
				}
			}
		}
	}
	if requests < 1000 {
		t.Errorf("only %d requests were checked", requests)
	}
}
