package siteform

import (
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
	Parts   AddressParts // what a posted form has made the address of
	Events  []profile.Event
	Once    bool
	Watches []Watch
}

// A Watch asks for an alert when a column changes. One with no column is none.
type Watch struct {
	Column  string // a key
	Change  Change
	Percent string // for Drops and Rises
	Amount  string // for Below and Above
}

// Change is the way in which a watched column has to change.
type Change string

// The changes.
const (
	Changes Change = "changes"
	Drops   Change = "drops"
	Rises   Change = "rises"
	Below   Change = "below"
	Above   Change = "above"
)

const proposedPercent = "5"

// An EventChoice is an event that can be ticked.
type EventChoice struct {
	Event profile.Event
	Label string
}

// EventChoices has every event, in the order of the form.
var EventChoices = []EventChoice{
	{profile.Broken, "A run fails, or misses records"},
	{profile.Recovered, "The site works again"},
	{profile.Missed, "A scheduled run does not happen"},
	{profile.Doubt, "A result looks wrong, such as a column that is suddenly empty"},
	{profile.NewRecords, "There are new records"},
	{profile.Gone, "Records are gone"},
}

// Control is the id of the alert's address field.
func (a Alert) Control() string { return "alert-" + strconv.Itoa(a.ID) }

// Wants reports whether an event is ticked.
func (a Alert) Wants(event profile.Event) bool { return slices.Contains(a.Events, event) }

// Pasted is the value of the alert's address field.
func (a Alert) Pasted() string {
	if a.Parts.Service != "" {
		return a.Parts.Pasted
	}
	return a.Address
}

func (a Alert) isBlank() bool { return strings.TrimSpace(a.Address) == "" }

func (a Alert) filledWatches() []Watch {
	return slices.DeleteFunc(slices.Clone(a.Watches), func(w Watch) bool { return w.Column == "" })
}

func (a Alert) hasTriggersOf(other Alert) bool {
	return a.Once == other.Once && slices.Equal(a.Events, other.Events) && slices.Equal(a.filledWatches(), other.filledWatches())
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
	alert := Alert{Address: hook.URL, Once: hook.Once}
	for _, choice := range EventChoices {
		if hook.Wants(choice.Event) {
			alert.Events = append(alert.Events, choice.Event)
		}
	}
	for _, trigger := range hook.When {
		alert.Watches = append(alert.Watches, watchesOf(trigger)...)
	}
	return alert
}

func watchesOf(trigger profile.Trigger) (watches []Watch) {
	if trigger.Drop != nil {
		watches = append(watches, Watch{trigger.Field, Drops, strings.TrimSuffix(trigger.Drop.String(), "%"), ""})
	}
	if trigger.Rise != nil {
		watches = append(watches, Watch{trigger.Field, Rises, strings.TrimSuffix(trigger.Rise.String(), "%"), ""})
	}
	if trigger.Below != nil {
		watches = append(watches, Watch{trigger.Field, Below, proposedPercent, trigger.Below.String()})
	}
	if trigger.Above != nil {
		watches = append(watches, Watch{trigger.Field, Above, proposedPercent, trigger.Above.String()})
	}
	if trigger.Field != "" && !trigger.WatchesAmount() {
		watches = append(watches, Watch{trigger.Field, Changes, proposedPercent, ""})
	}
	return watches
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
