package notify

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/value"
)

const (
	mostFindings = 20
	longestValue = 8 << 10
)

// digest adds what the webhook wants of the records that the alert's run has found or changed.
func (a *Alert) digest(ctx context.Context, db dataset.Reader, site profile.Profile, hook profile.Webhook) error {
	first, err := dataset.IsFirstLoad(ctx, db, site.Name, a.Run)
	wantsNew := hook.Wants(profile.NewRecords) && !first
	if err != nil || !wantsNew && !slices.ContainsFunc(hook.When, func(t profile.Trigger) bool { return t.Field != "" }) {
		return err
	}
	locale, _ := value.ParseLocale(site.Locale) // it has been checked
	for event, err := range dataset.Events(ctx, db, site.Name, dataset.EventFilter{Run: a.Run}) {
		switch {
		case err != nil:
			return err
		case wantsNew && (event.Change == dataset.New || event.Change == dataset.Back):
			a.New.add(event)
		case event.Change == dataset.Changed && slices.ContainsFunc(hook.When, func(t profile.Trigger) bool { return fires(t, event, locale) }):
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

func fires(trigger profile.Trigger, event dataset.Event, locale value.Locale) bool {
	if trigger.Field != event.Field {
		return false
	} else if trigger.Drop == nil && trigger.Rise == nil {
		return true
	}
	old, hadAmount := locale.Amount(gjson.Parse(event.Old))
	fresh, hasAmount := locale.Amount(gjson.Parse(event.New))
	return hadAmount && hasAmount && (trigger.Rise.Reached(old, fresh.Sub(old)) || trigger.Drop.Reached(old, old.Sub(fresh)))
}

func (f *Findings) add(e dataset.Event) {
	f.Count++
	if len(f.Records) < mostFindings {
		link := record.Link(e.Fields)
		if len(link) > longestValue {
			link = ""
		}
		f.Records = append(f.Records, Finding{
			Key: e.Key, Label: cut(record.Label(e.Key, e.Fields), longestLabel), Link: link,
			Field: e.Field, Old: ifShort(e.Old), New: ifShort(e.New), Fields: ifShort(e.Fields),
		})
	}
}

func ifShort(text string) json.RawMessage {
	if len(text) > longestValue || !json.Valid([]byte(text)) {
		return nil
	}
	return json.RawMessage(text)
}
