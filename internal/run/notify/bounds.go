package notify

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/shopspring/decimal"
	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/value"
)

// A bound is a trigger's below or above. A record is told of when it gets past the bound, and not while it stays there.
type bound struct {
	field  string
	side   profile.Event // belowEvent or aboveEvent
	amount decimal.Decimal
}

func boundsOf(triggers []profile.Trigger) (bounds []bound) {
	for _, trigger := range triggers {
		if trigger.Below != nil {
			bounds = append(bounds, bound{trigger.Field, belowEvent, trigger.Below.Amount})
		}
		if trigger.Above != nil {
			bounds = append(bounds, bound{trigger.Field, aboveEvent, trigger.Above.Amount})
		}
	}
	return bounds
}

func (b bound) state() state {
	return state{boundKind, fmt.Sprintf("%q %s %s", b.field, b.side, b.amount)}
}

// isPassedBy is false for a value that holds no amount, such as "sold out". The value is JSON.
func (b bound) isPassedBy(stored string, locale value.Locale) bool {
	amount, isAmount := locale.Amount(gjson.Parse(stored))
	if b.side == belowEvent {
		return isAmount && amount.LessThan(b.amount)
	}
	return isAmount && amount.GreaterThan(b.amount)
}

// addAllPast adds every record that is past a bound which is new to the receiver. Someone who asks for prices below 100
// wants to know of those that are already there, and they would never cross it.
func (s *search) addAllPast(ctx context.Context, db dataset.Reader, newBounds []bound) error {
	if len(newBounds) == 0 {
		return nil
	}
	for record, err := range dataset.Present(ctx, db, s.alert.Site) {
		if err != nil {
			return err
		}
		s.addIfPast(record, newBounds)
	}
	return nil
}

// addIfPast is for a record with no earlier value to compare with.
func (s *search) addIfPast(record dataset.Event, bounds []bound) {
	s.addForFirst(bounds, func(b bound) (dataset.Event, bool) {
		record.Field, record.New = b.field, gjson.Get(record.Fields, gjson.Escape(b.field)).Raw
		return record, b.isPassedBy(record.New, s.locale)
	})
}

func (s *search) addIfCrossed(change dataset.Event) {
	s.addForFirst(s.bounds, func(b bound) (dataset.Event, bool) {
		return change, b.field == change.Field && b.isPassedBy(change.New, s.locale) && !b.isPassedBy(change.Old, s.locale)
	})
}

// addForFirst adds a finding for the first bound on each side that has one. So a price that falls below both 100 and 50
// counts as one record.
func (s *search) addForFirst(bounds []bound, finding func(bound) (dataset.Event, bool)) {
	for _, side := range []profile.Event{belowEvent, aboveEvent} {
		for _, b := range bounds {
			if b.side != side {
				continue
			}
			if event, isFound := finding(b); isFound {
				s.alert.findingsOf(side).add(event, json.Number(b.amount.String()))
				break
			}
		}
	}
}
