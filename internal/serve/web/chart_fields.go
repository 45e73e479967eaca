package web

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/serve/daemon"
	"github.com/pagedrain/pagedrain/internal/store/browse"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/value"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// A recordChart shows one of a record's amounts over time.
type recordChart struct {
	chart
	Field  string
	Others []chartLink // the other fields that can be charted
}

type chartLink struct{ Field, Path string }

// recordChartOf charts the wanted field, or else the most interesting one. It returns nil if no field is worth a chart.
// The record's events are given newest first.
func recordChartOf(site daemon.Site, schema browse.Schema, key string, events []dataset.Event, wanted string) *recordChart {
	locale, _ := value.ParseLocale(site.Locale) // validated when the profile was loaded
	names := chartableFields(site, events, locale)
	if len(names) == 0 {
		return nil
	}
	c := &recordChart{Field: names[max(slices.Index(names, wanted), 0)]}
	latest := gjson.Parse(events[0].Fields).Map()
	textOf, isMoney := jsonpath.Text, schema.Type(c.Field) == transform.Money
	if isMoney {
		currency := schema.CurrencyColumn(c.Field)
		code := latest[currency].Str
		if hasChanged(events, currency) { // today's sign would be wrong on the earlier amounts
			code = ""
		}
		textOf = func(amount gjson.Result) string { return formatMoney(amount, code) }
	}
	c.chart = chartOf(fieldSamples(events, c.Field, locale, textOf), isMoney || value.IsPrice(latest[c.Field].Str))
	for _, name := range names {
		if name != c.Field {
			c.Others = append(c.Others, chartLink{name, recordPath(site.Name, key) + "&field=" + url.QueryEscape(name)})
		}
	}
	return c
}

// chartableFields returns the amounts that are money or that have changed, the most interesting first. A plain number
// that has never changed may well be an id or a code, and its chart would tell nothing anyway.
func chartableFields(site daemon.Site, events []dataset.Event, locale value.Locale) (names []string) {
	interest := map[string]int{}
	gjson.Parse(events[0].Fields).ForEach(func(fieldName, field gjson.Result) bool {
		name := fieldName.Str
		_, isAmount := locale.Amount(field)
		isTracked := len(site.Track) == 0 || slices.Contains(site.Track, name) // other fields have no history
		if !isAmount || !isTracked || slices.Contains(site.Key, name) {
			return true
		}
		isMoney := slices.Contains(site.Columns, dataset.Column{Name: name, Type: "money"}) || value.IsPrice(field.Str)
		isPrice := isMoney || strings.Contains(strings.ToLower(name), "price")
		switch {
		case hasChanged(events, name) && isPrice:
			interest[name] = 3
		case isMoney:
			interest[name] = 2
		case hasChanged(events, name) && field.Type == gjson.Number:
			interest[name] = 1
		default:
			return true
		}
		names = append(names, name)
		return true
	})
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(interest[b], interest[a]) })
	return names
}

func hasChanged(events []dataset.Event, field string) bool {
	return slices.ContainsFunc(events, func(e dataset.Event) bool { return e.Field == field })
}

// fieldSamples returns a field's amounts over time, oldest first. It starts from the current value, and walks back
// through the events, which are newest first.
func fieldSamples(events []dataset.Event, field string, locale value.Locale, textOf func(gjson.Result) string) (all []sample) {
	current := gjson.Parse(events[0].Fields).Map()[field]
	add := func(at time.Time) {
		if amount, isAmount := locale.Amount(current); isAmount {
			all = append(all, sample{at, amount.InexactFloat64(), textOf(current)})
		}
	}
	add(events[0].LastSeen)
	for _, event := range events {
		if event.Field == field {
			add(event.At)
			current = gjson.Parse(event.Old)
		}
	}
	add(events[len(events)-1].At)
	slices.Reverse(all)
	return slices.CompactFunc(all, func(a, b sample) bool { return a.at.Equal(b.at) })
}
