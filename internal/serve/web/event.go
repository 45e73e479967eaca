package web

import (
	"context"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

// An event is something that has happened to a record, as a page shows it.
type event struct {
	dataset.Event
	Was, Is cell // if a field has changed
}

// ID tells an event's row from the others when a page is updated.
func (e event) ID() string { return elementID("event", runPath(e.Run)+" "+e.Field+" "+e.Key) }

func elementID(kind, identity string) string { return kind + "-" + record.Digest(identity) }

// events returns some of a site's events, newest first.
func (s *server) events(ctx context.Context, cells cellMaker, filter dataset.EventFilter) ([]event, error) {
	stored, err := s.daemon.Events(ctx, cells.site, filter)
	if err != nil {
		return nil, err
	}
	return s.showEvents(ctx, cells, stored)
}

// showEvents makes the cells of events. An amount is shown in the currency that its record had at the time.
func (s *server) showEvents(ctx context.Context, cells cellMaker, stored []dataset.Event) (_ []event, err error) {
	currencyHistories := map[[2]string][]dataset.Event{} // by key and column
	shown := make([]event, len(stored))
	for i, e := range stored {
		was, is := gjson.Parse(e.Old), gjson.Parse(e.New)
		if cells.Type(e.Field) != transform.Money {
			shown[i] = event{e, cellOf(was), cellOf(is)}
			continue
		}
		column := cells.CurrencyColumn(e.Field)
		history, isLoaded := currencyHistories[[2]string{e.Key, column}]
		if !isLoaded {
			if history, err = s.daemon.Events(ctx, cells.site, dataset.EventFilter{Key: e.Key, Fields: []string{column}}); err != nil {
				return nil, err
			}
			currencyHistories[[2]string{e.Key, column}] = history
		}
		current := gjson.Parse(e.Fields).Map()[column].Str
		shown[i] = event{e, moneyCell(was, textAfter(e.Run-1, current, history)), moneyCell(is, textAfter(e.Run, current, history))}
	}
	return shown, nil
}

// textAfter returns the text that a field had after a run, by undoing its later changes.
func textAfter(run int64, current string, newestFirst []dataset.Event) string {
	for _, e := range newestFirst {
		if e.Run > run && e.Change == dataset.Changed {
			current = gjson.Parse(e.Old).Str
		}
	}
	return current
}
