package narrow

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"testing"

	"github.com/pagedrain/pagedrain/internal/api/filter"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// The shop has the items 1 to shopSize, and gives the first shopCap of any list. An item's price is its number, and
// its brand is that number modulo 3.
const (
	shopSize  = 300
	shopCap   = 100
	batchSize = 10
)

// itemsFor returns all the items that pass a query's filters. The shop ignores any other parameter.
func itemsFor(query string) (items []int) {
	values, _ := url.ParseQuery(query)
	number := func(name string, otherwise int) float64 {
		if n, err := strconv.ParseFloat(values.Get(name), 64); err == nil {
			return n
		}
		return float64(otherwise)
	}
	for item := 1; item <= shopSize; item++ {
		price, brand := float64(item), item%3
		if number("min", item) <= price && price <= number("max", item) && number("brand", brand) == float64(brand) {
			items = append(items, item)
		}
	}
	return items
}

// shopList returns the shop's whole list, as it is known once it has stopped at the cap. A request's URL is only a query.
func shopList(filters filter.Filters) List {
	has := func(r record.Record) bool {
		item, _ := strconv.Atoi(r.Key)
		return item <= shopCap
	}
	return List{
		Cutoff:  drain.Cutoff{Cap: shopCap, Shown: shopCap, Total: shopSize, Has: has},
		Filters: []FilterSource{func(context.Context) (filter.Filters, error) { return filters, nil }},
		Try: func(_ context.Context, request message.Request) (source.Batch, error) {
			items := itemsFor(request.URL)
			batch := source.Batch{Next: "2"}
			batch.Extent.Records = len(items)
			for _, item := range items[:min(len(items), batchSize)] {
				batch.Records = append(batch.Records, record.Record{Key: strconv.Itoa(item)})
			}
			return batch, nil
		},
	}
}

func setting(parameter string) func(string) (message.Request, error) {
	return func(value string) (message.Request, error) { return message.Request{URL: parameter + "=" + value}, nil }
}

// brandFacet returns a facet that counts the first few brands, and asks for one by a parameter.
func brandFacet(parameter string, brands int) filter.Facet {
	facet := filter.Facet{Name: "brand", Way: parameter, Only: setting(parameter)}
	for brand := range brands {
		facet.Values = append(facet.Values, recipe.FacetValue{Text: strconv.Itoa(brand), Count: shopSize / 3})
	}
	return facet
}

func priceRange(minParameter, maxParameter string) filter.Range {
	return filter.Range{Name: "price", Way: minParameter, Onward: setting(minParameter), UpTo: setting(maxParameter)}
}

func TestDivide(t *testing.T) {
	type (
		facets = []filter.Facet
		ranges = []filter.Range
	)
	brands, ignoredBrands, someBrands := brandFacet("brand", 3), brandFacet("make", 3), brandFacet("brand", 2)
	prices, ignoredPrices := priceRange("min", "max"), priceRange("from", "to")
	byBrand := []string{"brand 0: 100", "brand 1: 100", "brand 2: 100"}
	byPrice := []string{"price up to 100: 100", "price from 100: 201"}
	for name, test := range map[string]struct {
		facets      facets
		ranges      ranges
		failedLast  []string
		hasOtherWay bool

		parts, failed []string
		trials        int
	}{
		"by a facet that adds up, before a range":  {facets: facets{brands}, ranges: ranges{prices}, parts: byBrand, trials: 2},
		"by a range, before a facet that is short": {facets: facets{someBrands}, ranges: ranges{prices}, parts: byPrice, trials: 2},
		"by a short facet, for lack of better":     {facets: facets{someBrands}, parts: byBrand[:2], trials: 2},
		"not by a short facet, given another way":  {facets: facets{someBrands}, hasOtherWay: true, trials: 2},
		"not by filters that the site ignores":     {facets: facets{ignoredBrands}, ranges: ranges{ignoredPrices}, trials: 3},
		"past a facet that the site ignores":       {facets: facets{ignoredBrands, brands}, parts: byBrand, failed: []string{"make"}, trials: 3},
		"with no trial of a way that has failed": {
			facets: facets{ignoredBrands, brands}, failedLast: []string{"make"}, parts: byBrand, failed: []string{"make"}, trials: 2,
		},
	} {
		t.Run(name, func(t *testing.T) {
			list := shopList(filter.Filters{Facets: test.facets, Ranges: test.ranges})
			list.Lessons.Failed, list.HasOtherWay = test.failedLast, test.hasOtherWay
			division, trials, err := Divide(t.Context(), list)
			if err != nil || trials != test.trials {
				t.Errorf("got %v after %d trials; want %d trials", err, trials, test.trials)
			}
			var parts, failed []string
			if division != nil {
				failed = division.Failed
				for _, part := range division.Parts {
					parts = append(parts, fmt.Sprintf("%s: %d", part.Label, part.Count))
					if size := len(itemsFor(part.Request.URL)); size != part.Count {
						t.Errorf("the request for %s brings %d items", part.Label, size)
					}
				}
			}
			if !slices.Equal(parts, test.parts) || !slices.Equal(failed, test.failed) {
				t.Errorf("got the parts %q and the failed ways %q; want %q and %q", parts, failed, test.parts, test.failed)
			}
		})
	}
}

func TestOnlyAnInterruptionIsAnError(t *testing.T) {
	for kind, interrupts := range map[cause.Cause]bool{cause.Server: false, cause.Machine: true} {
		list, failure := shopList(filter.Filters{Facets: []filter.Facet{brandFacet("brand", 3)}}), kind.Errorf("it failed")
		list.Try = func(context.Context, message.Request) (source.Batch, error) { return source.Batch{}, failure }
		if division, _, err := Divide(t.Context(), list); division != nil || (err != nil) != interrupts || errors.Is(err, failure) != interrupts {
			t.Errorf("%s: got %+v, %v", kind, division, err)
		}
	}
}

func TestTheTrialsAreBounded(t *testing.T) {
	var ignored filter.Filters
	for i := range 2 * maxTrials {
		ignored.Facets = append(ignored.Facets, brandFacet(fmt.Sprint("make", i), 3))
	}
	if division, trials, err := Divide(t.Context(), shopList(ignored)); division != nil || trials != maxTrials || err != nil {
		t.Errorf("got %+v and %v after %d trials", division, err, trials)
	}
}

func TestOrderIsEvidenceOnlyIfTheKnownRecordsComeFirst(t *testing.T) {
	for name, test := range map[string]struct {
		low, high []bool
		want      filter.Evidence
	}{
		"known records first":       {[]bool{true, true, false}, []bool{true, false}, filter.ByOrder},
		"too few known records":     {[]bool{true, false}, []bool{true, false}, ""},
		"another record in between": {[]bool{true, true, true}, []bool{true, false, true}, ""},
	} {
		if got := evidenceOf(false, false, []sample{{known: test.low}, {known: test.high}}); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
