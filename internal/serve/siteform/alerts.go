package siteform

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/pagedrain/pagedrain/internal/profile"
)

// An Alert is an entry of the profile's notify. One with no address is none.
type Alert struct {
	ID      int // stays the same while other alerts come and go
	Entry   int // its number in notify, from 1, or 0 if it is new
	Address string
	Events  []profile.Event
	Watches []Watch
}

// A Watch asks for an alert when a column changes. One with no column is none.
type Watch struct {
	Column  string // a key
	Change  Change
	Percent string
}

// Change is the way in which a watched column has to change.
type Change string

// The changes.
const (
	Changes Change = "changes"
	Drops   Change = "drops"
	Rises   Change = "rises"
)

const proposedPercent = "5"

var events = []profile.Event{profile.Broken, profile.Missed, profile.NewRecords}

// Control is the id of the alert's address field.
func (a Alert) Control() string { return "alert-" + strconv.Itoa(a.ID) }

// Wants reports whether an event is ticked.
func (a Alert) Wants(event profile.Event) bool { return slices.Contains(a.Events, event) }

func (a Alert) isBlank() bool { return strings.TrimSpace(a.Address) == "" }

func (a Alert) filledWatches() []Watch {
	return slices.DeleteFunc(slices.Clone(a.Watches), func(w Watch) bool { return w.Column == "" })
}

func (a Alert) hasTriggersOf(other Alert) bool {
	return slices.Equal(a.Events, other.Events) && slices.Equal(a.filledWatches(), other.filledWatches())
}

func readAlerts(site profile.Profile) (alerts []Alert) {
	for i, hook := range site.Notify {
		alert := alertOf(hook)
		alert.ID, alert.Entry = i+1, i+1
		alerts = append(alerts, alert)
	}
	return alerts
}

func alertOf(hook profile.Webhook) Alert {
	alert := Alert{Address: hook.URL}
	for _, event := range events {
		if hook.Wants(event) {
			alert.Events = append(alert.Events, event)
		}
	}
	for _, trigger := range hook.When {
		if trigger.Drop != nil {
			alert.Watches = append(alert.Watches, Watch{trigger.Field, Drops, strings.TrimSuffix(trigger.Drop.String(), "%")})
		}
		if trigger.Rise != nil {
			alert.Watches = append(alert.Watches, Watch{trigger.Field, Rises, strings.TrimSuffix(trigger.Rise.String(), "%")})
		}
		if trigger.Field != "" && cmp.Or(trigger.Drop, trigger.Rise) == nil {
			alert.Watches = append(alert.Watches, Watch{trigger.Field, Changes, proposedPercent})
		}
	}
	return alert
}

// AddAlert adds a blank alert, and returns it.
func (f *Form) AddAlert() Alert {
	alert := alertOf(profile.Webhook{})
	for _, other := range f.Alerts {
		alert.ID = max(alert.ID, other.ID)
	}
	alert.ID++
	f.Alerts = append(f.Alerts, alert)
	f.offerBlanks()
	return alert
}

// RemoveAlert removes an alert. A blank one takes the place of the last.
func (f *Form) RemoveAlert(id int) {
	if len(f.Alerts) == 1 {
		f.AddAlert() // first, so that it gets another id
	}
	f.Alerts = slices.DeleteFunc(f.Alerts, func(a Alert) bool { return a.ID == id })
}

// offerBlanks sees to it that there is an alert to fill in, and in each alert a watch to fill in.
func (f *Form) offerBlanks() {
	if len(f.Alerts) == 0 {
		f.AddAlert()
	}
	for i, alert := range f.Alerts {
		if last := len(alert.Watches) - 1; last < 0 || alert.Watches[last].Column != "" {
			f.Alerts[i].Watches = append(slices.Clip(alert.Watches), Watch{Change: Changes, Percent: proposedPercent})
		}
	}
}

// watches reports whether an alert watches the column with a key.
func (f Form) watches(key string) bool {
	return slices.ContainsFunc(f.Alerts, func(a Alert) bool {
		return !a.isBlank() && slices.ContainsFunc(a.Watches, func(w Watch) bool { return w.Column == key })
	})
}

// alertAt returns the alert that stands for an entry of notify.
func (f Form) alertAt(entry int) (Alert, bool) {
	if i := slices.IndexFunc(f.Alerts, func(a Alert) bool { return a.Entry == entry && !a.isBlank() }); i >= 0 && entry > 0 {
		return f.Alerts[i], true
	}
	return Alert{}, false
}
