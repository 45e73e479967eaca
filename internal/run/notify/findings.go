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

// addFindings adds the run's new and changed records that the webhook has subscribed to. A site's initial load raises
// no alert for new records, as all of them are new.
func (a *Alert) addFindings(ctx context.Context, db dataset.Reader, site profile.Profile, hook profile.Webhook) error {
	isFirstLoad, err := dataset.IsFirstLoad(ctx, db, site.Name, a.Run)
	wantsNew := hook.Wants(profile.NewRecords) && !isFirstLoad
	wantsChanges := slices.ContainsFunc(hook.When, func(t profile.Trigger) bool { return t.Field != "" })
	if err != nil || !wantsNew && !wantsChanges {
		return err
	}
	triggers, err := onReportingFields(ctx, db, site, hook.When)
	if err != nil {
		return err
	}
	locale, _ := value.ParseLocale(site.Locale) // validated when the profile was loaded
	filter := dataset.EventFilter{Run: a.Run, Fields: []string{}}
	for _, trigger := range triggers {
		filter.Fields = append(filter.Fields, trigger.Field)
	}
	for event, err := range dataset.Events(ctx, db, site.Name, filter) {
		switch {
		case err != nil:
			return err
		case wantsNew && (event.Change == dataset.New || event.Change == dataset.Back):
			a.New.add(event)
		case event.Change == dataset.Changed && slices.ContainsFunc(triggers, func(t profile.Trigger) bool { return fires(t, event, locale) }):
			a.Changed.add(event)
		}
	}
	if a.New.Count > 0 {
		a.Events = append(a.Events, string(dataset.New))
	}
	if a.Changed.Count > 0 {
		a.Events = append(a.Events, string(dataset.Changed))
	}
	return nil
}

// onReportingFields returns the triggers, with those on a companion such as price_amount moved to the column that
// reports its changes, such as price. A companion reports its own changes only if the profile's track names it.
func onReportingFields(ctx context.Context, db dataset.Reader, site profile.Profile, triggers []profile.Trigger) ([]profile.Trigger, error) {
	stored, err := dataset.LoadSite(ctx, db, site.Name)
	triggers = slices.Clone(triggers)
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
	} else if trigger.Drop == nil && trigger.Rise == nil {
		return true
	}
	old, hadAmount := locale.Amount(gjson.Parse(event.Old))
	current, hasAmount := locale.Amount(gjson.Parse(event.New))
	return hadAmount && hasAmount && (trigger.Rise.Reached(old, current.Sub(old)) || trigger.Drop.Reached(old, old.Sub(current)))
}

func (f *Findings) add(e dataset.Event) {
	f.Count++
	if len(f.Records) < maxFindings {
		link := record.Link(e.Fields)
		if len(link) > maxValueBytes {
			link = ""
		}
		f.Records = append(f.Records, Finding{
			Key: e.Key, Label: shortLine(record.Label(e.Key, e.Fields), maxLabelLength), Link: link,
			Field: e.Field, Old: jsonIfShort(e.Old), New: jsonIfShort(e.New), Fields: jsonIfShort(e.Fields),
		})
	}
}

func jsonIfShort(text string) json.RawMessage {
	if len(text) > maxValueBytes || !json.Valid([]byte(text)) {
		return nil
	}
	return json.RawMessage(text)
}
