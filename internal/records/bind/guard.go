package bind

import (
	"regexp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// A guard reports whether a formula's rules can be trusted with an object.
type guard func(object gjson.Result) bool

var (
	discountName = regexp.MustCompile(`(?i)sale($|[^s])|special|promo|discount|offer|deal($|[^e])|reduc|markdown|rabat|percent_?off|(final|current|new|now)_?price`)
	currencyName = regexp.MustCompile(`(?i)currency|^(cur|curr|ccy)$`)
)

// noUnseenDiscount refuses an object that has a discount where no sample had a value.
// The card of such an object may show a price that no rule knows of.
func noUnseenDiscount(samples []Sample) guard {
	seen := map[jsonpath.Path]bool{}
	for _, sample := range samples {
		for path, value := range leaves(sample.Object) {
			seen[path] = seen[path] || truthy(value)
		}
	}
	return func(object gjson.Result) bool {
		for path, value := range leaves(object) {
			if !seen[path] && (value.Bool() || value.Float() != 0) && discountName.MatchString(string(path)) {
				return false
			}
		}
		return true
	}
}

// sameCurrency returns a guard for each currency that all samples share. A rule has learned that currency's
// sign and decimal places as if they were fixed.
func sameCurrency(samples []Sample) (guards []guard) {
	for path, currency := range firstLeaves(samples[0].Object) {
		if !currencyName.MatchString(path.Name()) {
			continue
		}
		compiled, _ := path.Compile() // it comes from a walk
		isSame := func(object gjson.Result) bool {
			other := jsonpath.Text(compiled.Get(object))
			return other == "" || other == jsonpath.Text(currency)
		}
		if !slices.ContainsFunc(samples, func(s Sample) bool { return !isSame(s.Object) }) {
			guards = append(guards, isSame)
		}
	}
	return guards
}
