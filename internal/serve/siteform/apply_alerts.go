package siteform

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pagedrain/pagedrain/internal/profile"
)

func (a *application) applyAlerts() {
	index := 0 // in notify, as it is after the changes so far
	for i, hook := range a.editor.AsWritten().Notify {
		alert, isKept := a.alertAt(i + 1)
		if !isKept && !a.Mistakes.note(a.Alerts[0].Control(), a.editor.RemoveWebhook(index)) {
			continue
		}
		if isKept && !a.Mistakes.note(alert.Control(), a.changeAlert(index, hook, alert)) {
			a.Webhooks[alert.ID] = index
		}
		index++
	}
	for _, alert := range a.Alerts {
		if alert.Entry == 0 && !alert.isBlank() && !a.Mistakes.note(alert.Control(), a.addAlert(alert)) {
			a.Webhooks[alert.ID] = index
			index++
		}
	}
}

// changeAlert changes only the parts of an entry that the user has changed.
func (a *application) changeAlert(index int, hook profile.Webhook, alert Alert) (err error) {
	before, _ := a.original.alertAt(alert.Entry)
	if alert.Address != before.Address {
		if hook.URL, err = alert.tidyAddress(); err != nil {
			return err
		}
	}
	if !alert.hasTriggersOf(before) {
		if hook.When, err = a.triggersOf(alert); err != nil {
			return err
		}
	}
	return a.editor.SetWebhook(index, hook)
}

func (a *application) addAlert(alert Alert) error {
	address, err := alert.tidyAddress()
	if err != nil {
		return err
	}
	triggers, err := a.triggersOf(alert)
	if err != nil {
		return err
	}
	return a.editor.AddWebhook(profile.Webhook{URL: address, When: triggers})
}

func (a Alert) tidyAddress() (string, error) {
	address := profile.TidyAddress(a.Address)
	scheme, rest, _ := strings.Cut(strings.ToLower(address), "://")
	switch {
	case strings.Contains(address, "${"):
		return "", errors.New("a variable cannot be named here; paste the address itself, or name the variable in the profile's file")
	case scheme != "http" && scheme != "https" || rest == "":
		return "", errors.New("this is not a webhook's address; paste one that starts with https://")
	}
	return address, nil
}

func (a *application) triggersOf(alert Alert) (triggers []profile.Trigger, _ error) {
	for _, event := range alert.Events {
		triggers = append(triggers, profile.Trigger{Event: event})
	}
	for _, watch := range alert.filledWatches() {
		trigger, err := a.triggerOf(watch)
		if err != nil {
			return nil, err
		}
		triggers = append(triggers, trigger)
	}
	if len(triggers) == 0 {
		return nil, errors.New("choose when this alert is sent, or remove it")
	}
	return triggers, nil
}

func (a *application) triggerOf(watch Watch) (profile.Trigger, error) {
	trigger := profile.Trigger{Field: a.nameOf(watch.Column)}
	column := a.Column(watch.Column)
	switch {
	case column != nil && !a.Keeps(*column):
		return trigger, fmt.Errorf("the table no longer has “%s”; watch another column", column.Name)
	case watch.Change == Changes:
		return trigger, nil
	case column != nil && !holdsAmounts(*column):
		return trigger, fmt.Errorf("“%s” is not a number, so it cannot drop or rise; choose “changes”", column.Name)
	}
	margin, err := profile.ParseMargin(strings.ReplaceAll(strings.TrimSpace(watch.Percent), ",", "."))
	if err != nil {
		return trigger, fmt.Errorf("“%s” is not a percentage; write one such as 5, or 0 for any amount", watch.Percent)
	}
	if watch.Change == Drops {
		trigger.Drop = margin
	} else {
		trigger.Rise = margin
	}
	return trigger, nil
}
