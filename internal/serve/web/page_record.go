package web

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/serve/daemon"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/value"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

const (
	eventsShown       = 500
	picturesOfARecord = 24 // in one field
)

type recordView struct {
	Site, Key, Label string
	Gone             bool
	Fields           []namedCell
	Events           []dataset.Event // newest first
	History          []event         // the same, as they are shown
	HasOlder         bool
	Amounts          []string // the fields that can be charted, the most interesting first
	Drawn            string   // the field that Chart shows
	Chart            *chart
}

func (s *server) recordPage(w http.ResponseWriter, r *http.Request) error {
	site, err := s.daemon.Site(r.Context(), r.PathValue("site"), 1)
	if err != nil {
		return err
	}
	view := recordView{Site: site.Name, Key: r.URL.Query().Get("key")}
	if view.Events, err = s.daemon.Events(r.Context(), site.Name, dataset.EventFilter{Key: view.Key, Limit: eventsShown + 1}); err != nil {
		return err
	} else if view.Key == "" || len(view.Events) == 0 {
		return fmt.Errorf("%w such record of %s", daemon.ErrNotFound, site.Name)
	}
	if len(view.Events) > eventsShown {
		view.Events = view.Events[:eventsShown]
		view.HasOlder = true
	}
	latest := view.Events[0]
	view.Label, view.Gone = record.Label(view.Key, latest.Fields), latest.Change == dataset.Gone
	cells, err := s.cellMakerFor(r.Context(), site.Name, picturesOfARecord)
	if err != nil {
		return err
	}
	view.Fields = cells.allCells(view.Key, latest.Fields)
	if view.History, err = s.showEvents(r.Context(), cells, view.Events); err != nil {
		return err
	}
	locale, _ := value.ParseLocale(site.Locale) // validated when the profile was loaded
	fields := gjson.Parse(latest.Fields)
	fields.ForEach(func(name, field gjson.Result) bool {
		_, isAmount := locale.Amount(field)
		isTracked := len(site.Track) == 0 || slices.Contains(site.Track, name.Str) // other fields have no history
		if isAmount && isTracked && (field.Type == gjson.Number || isPrice(site, name.Str)) {
			view.Amounts = append(view.Amounts, name.Str)
		}
		return true
	})
	// Prices come first, and then the fields that have changed.
	interest := func(name string) (points int) {
		if isPrice(site, name) {
			points += 2
		}
		if slices.ContainsFunc(view.Events, func(e dataset.Event) bool { return e.Field == name }) {
			points++
		}
		return points
	}
	slices.SortStableFunc(view.Amounts, func(a, b string) int { return cmp.Compare(interest(b), interest(a)) })
	if len(view.Amounts) > 0 {
		view.Drawn = view.Amounts[max(slices.Index(view.Amounts, r.URL.Query().Get("field")), 0)]
		view.Chart = chartOf(fieldSamples(view.Events, view.Drawn, fields.Map()[view.Drawn], locale))
	}
	return s.render(w, r, http.StatusOK, "record", view)
}

func isPrice(site daemon.Site, field string) bool {
	return strings.Contains(strings.ToLower(field), "price") || slices.Contains(site.Columns, dataset.Column{Name: field, Type: "money"})
}

// fieldSamples returns a field's amounts over time, oldest first. It starts from the current value, and walks back
// through the events, which are newest first.
func fieldSamples(events []dataset.Event, field string, current gjson.Result, locale value.Locale) (all []sample) {
	add := func(at time.Time) {
		if amount, isAmount := locale.Amount(current); isAmount {
			all = append(all, sample{at, amount.InexactFloat64(), jsonpath.Text(current)})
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
