package notify

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/companion"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/value"
)

const (
	maxFindings   = 20      // of each kind in an alert; the rest are only counted
	maxValueBytes = 8 << 10 // a longer value is left out, so that an alert stays small
)

// A search looks through a published run for the records that one entry of notify has subscribed to.
type search struct {
	alert               *Alert
	locale              value.Locale
	wantsNew, wantsGone bool
	triggers            []profile.Trigger // those on fields
	bounds              []bound
}

// addFindings adds the run's records that the entry has subscribed to. A site's initial load raises no alert for new
// records, as all of them are new.
func (d *draft) addFindings(ctx context.Context) error {
	isFirstLoad, err := dataset.IsFirstLoad(ctx, d.tx, d.site.Name, d.Run)
	if err != nil {
		return err
	}
	s := search{alert: &d.Alert, wantsNew: d.hook.Wants(profile.NewRecords) && !isFirstLoad, wantsGone: d.hook.Wants(profile.Gone)}
	s.locale, _ = value.ParseLocale(d.site.Locale) // validated when the profile was loaded
	if s.triggers, err = fieldTriggers(ctx, d.tx, d.site, d.hook); err != nil {
		return err
	}
	var newBounds []bound
	for _, b := range boundsOf(s.triggers) {
		if d.mention(b.state()) {
			newBounds = append(newBounds, b)
		} else {
			s.bounds = append(s.bounds, b)
		}
	}
	if err := s.addAllPast(ctx, d.tx, newBounds); err != nil {
		return err
	}
	if err := s.addEvents(ctx, d.tx); err != nil {
		return err
	}
	for _, event := range []profile.Event{belowEvent, aboveEvent, profile.NewRecords, changedEvent, profile.Gone} {
		if d.findingsOf(event).Count > 0 {
			d.addEvent(event)
		}
	}
	return nil
}

func (s *search) addEvents(ctx context.Context, db dataset.Reader) error {
	if !s.wantsNew && !s.wantsGone && len(s.triggers) == 0 {
		return nil
	}
	filter := dataset.EventFilter{Run: s.alert.Run, Fields: []string{}}
	for _, trigger := range s.triggers {
		filter.Fields = append(filter.Fields, trigger.Field)
	}
	var arrived string // the key of the latest record that is new or back; the changes of one that is back come next
	for event, err := range dataset.Events(ctx, db, s.alert.Site, filter) {
		if err != nil {
			return err
		}
		switch event.Change {
		case dataset.New, dataset.Back:
			arrived = event.Key
			s.addIfPast(event, s.bounds)
			if s.wantsNew {
				s.alert.New.add(event, "")
			}
		case dataset.Changed:
			if event.Key != arrived {
				s.addIfCrossed(event)
			}
			if slices.ContainsFunc(s.triggers, func(t profile.Trigger) bool { return fires(t, event, s.locale) }) {
				s.alert.Changed.add(event, "")
			}
		case dataset.Gone:
			if s.wantsGone {
				s.alert.Gone.add(event, "")
			}
		}
	}
	return nil
}

func (a *Alert) findingsOf(event profile.Event) *Findings {
	switch event {
	case belowEvent:
		return &a.Below
	case aboveEvent:
		return &a.Above
	case profile.NewRecords:
		return &a.New
	case profile.Gone:
		return &a.Gone
	}
	return &a.Changed
}

// fieldTriggers returns an entry's triggers on fields. One on a companion such as price_amount is moved to the column that
// reports its changes, such as price. A companion reports its own changes only if the profile's track names it.
func fieldTriggers(ctx context.Context, db dataset.Reader, site profile.Profile, hook profile.Webhook) ([]profile.Trigger, error) {
	stored, err := dataset.LoadSite(ctx, db, site.Name)
	triggers := slices.DeleteFunc(slices.Clone(hook.When), func(t profile.Trigger) bool { return t.Field == "" })
	for _, column := range stored.Added {
		// A currency is left alone, because most changes of a price are none of its currency.
		followsColumn := column.CompanionOf != "" && column.Type != string(companion.Currency) && !slices.Contains(site.Track, column.Name)
		for i := range triggers {
			if followsColumn && triggers[i].Field == column.Name {
				triggers[i].Field = column.CompanionOf
			}
		}
	}
	return triggers, err
}

func fires(trigger profile.Trigger, event dataset.Event, locale value.Locale) bool {
	if trigger.Field != event.Field {
		return false
	} else if !trigger.WatchesAmount() {
		return true
	}
	old, hadAmount := locale.Amount(gjson.Parse(event.Old))
	current, hasAmount := locale.Amount(gjson.Parse(event.New))
	return hadAmount && hasAmount && (trigger.Rise.Reached(old, current.Sub(old)) || trigger.Drop.Reached(old, old.Sub(current)))
}

func (f *Findings) add(e dataset.Event, bound json.Number) {
	f.Count++
	if len(f.Records) < maxFindings {
		link := record.Link(e.Fields)
		if len(link) > maxValueBytes {
			link = ""
		}
		f.Records = append(f.Records, Finding{
			Key: e.Key, Label: shortLine(record.Label(e.Key, e.Fields), maxLabelLength), Link: link,
			Field: e.Field, Old: jsonIfShort(e.Old), New: jsonIfShort(e.New), Bound: bound, Fields: jsonIfShort(e.Fields),
		})
	}
}

func jsonIfShort(text string) json.RawMessage {
	if len(text) > maxValueBytes || !json.Valid([]byte(text)) {
		return nil
	}
	return json.RawMessage(text)
}
