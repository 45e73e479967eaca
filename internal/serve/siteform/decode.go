package siteform

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/pagedrain/pagedrain/internal/net/receiver"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/system/schedule"
)

// maxControls limits the columns, the alerts and an alert's watches, since each costs a reading of the profile.
const maxControls = 500

// Decode returns the form that a browser has posted. The templates form-*.html of package web name its controls.
func Decode(values url.Values) (Form, error) {
	weekday, _ := strconv.Atoi(values.Get("weekday")) // a select gives it
	f := Form{
		Details: values.Has(DetailsControl),
		Follow:  values.Get("follow"),
		Schedule: Schedule{
			Repeat: schedule.Repeat(values.Get(ScheduleControl)), Minutes: values.Get("minutes"), Hours: values.Get("hours"), At: values.Get("at"),
			Weekday: time.Weekday(weekday), Day: values.Get("day"), Cron: values.Get("cron"), Timezone: values.Get(TimezoneControl),
		},
	}
	if len(values["column"])+len(values["alert"]) > maxControls {
		return f, fmt.Errorf("the form takes %d columns and alerts at most; edit this profile as YAML", maxControls)
	}
	for _, identity := range values["column"] {
		column, err := decodeColumn(identity, values)
		if err != nil {
			return f, err
		}
		f.Columns = append(f.Columns, column)
	}
	for _, identity := range values["alert"] {
		alert, err := decodeAlert(identity, values)
		if err != nil {
			return f, err
		}
		f.Alerts = append(f.Alerts, alert)
	}
	f.offerBlanks()
	return f, nil
}

// Hidden returns all about a column that has no control of its own.
func (c Column) Hidden() string {
	c.Name, c.Type = "", ""
	text, _ := json.Marshal(c) // it has only texts and truth values
	return string(text)
}

func decodeColumn(hidden string, values url.Values) (c Column, _ error) {
	if err := json.Unmarshal([]byte(hidden), &c); err != nil {
		return c, fmt.Errorf("a column cannot be read: %w", err)
	}
	c.Name, c.Type = values.Get(c.Control()), transform.Type(values.Get(c.Control()+"-type"))
	return c, nil
}

// Hidden returns all about an alert that has no control of its own.
func (a Alert) Hidden() string { return fmt.Sprint(a.ID, a.Entry) }

func decodeAlert(hidden string, values url.Values) (a Alert, _ error) {
	if _, err := fmt.Sscan(hidden, &a.ID, &a.Entry); err != nil {
		return a, fmt.Errorf("an alert cannot be read: %w", err)
	}
	a.Parts = decodeAddressParts(a.Control(), values)
	a.Address, a.Once = a.Parts.address(), values.Has(a.Control()+"-once")
	for _, choice := range EventChoices {
		if slices.Contains(values[a.Control()+"-event"], string(choice.Event)) {
			a.Events = append(a.Events, choice.Event)
		}
	}
	for i := range maxControls {
		watch := fmt.Sprintf("%s-watch-%d", a.Control(), i)
		if !values.Has(watch) {
			break
		}
		a.Watches = append(a.Watches, Watch{values.Get(watch), Change(values.Get(watch + "-change")), values.Get(watch + "-percent"), values.Get(watch + "-amount")})
	}
	return a, nil
}

func decodeAddressParts(control string, values url.Values) AddressParts {
	parts := AddressParts{Service: receiver.Service(values.Get(control + "-service")), Pasted: values.Get(control), Answers: map[string]string{}}
	for _, guide := range AddressGuides {
		for _, question := range guide.Questions {
			parts.Answers[question.Name] = values.Get(control + "-" + question.Name)
		}
	}
	return parts
}
