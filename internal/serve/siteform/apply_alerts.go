package siteform

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/value"
)

func (a *application) applyAlerts() {
	index := 0 // in notify, as it is after the changes so far
	for i, hook := range untilDone(a.ctx, a.editor.AsWritten().Notify) {
		alert, isKept := a.alertAt(i + 1)
		if !isKept && !a.Mistakes.note(a.Alerts[0].Control(), a.editor.RemoveWebhook(index)) {
			continue
		}
		if isKept && !a.Mistakes.note(alert.Control(), a.changeAlert(index, hook, alert)) {
			a.Webhooks[alert.ID] = index
		}
		index++
	}
	for _, alert := range untilDone(a.ctx, a.Alerts) {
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
		if isWebhook := strings.HasPrefix(strings.ToLower(hook.URL), "http"); !isWebhook {
			hook.Format = ""
		}
	}
	if !alert.hasTriggersOf(before) {
		hook.Once = alert.Once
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
	return a.editor.AddWebhook(profile.Webhook{URL: address, When: triggers, Once: alert.Once})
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

func (a *application) triggerOf(watch Watch) (trigger profile.Trigger, err error) {
	trigger = profile.Trigger{Field: a.nameOf(watch.Column)}
	column := a.Column(watch.Column)
	switch {
	case column != nil && !a.Keeps(*column):
		return trigger, fmt.Errorf("the table no longer has “%s”; watch another column", column.Name)
	case watch.Change == Changes:
		return trigger, nil
	case column != nil && !holdsAmounts(*column):
		return trigger, fmt.Errorf("“%s” is not a number, so it cannot go down or up; choose “changes”", column.Name)
	case watch.Change == Below:
		trigger.Below, err = parseBound(watch.Amount)
		return trigger, err
	case watch.Change == Above:
		trigger.Above, err = parseBound(watch.Amount)
		return trigger, err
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

// parseBound reads an amount as the profile writes it, or else as a shop would, such as £1,200 or 19,99.
func parseBound(typed string) (*profile.Bound, error) {
	if bound, isPlain := profile.ParseBound(typed); isPlain {
		return bound, nil
	}
	amount, err := value.Locale{}.Money(typed)
	if err != nil {
		return nil, errors.New("write the amount that the column is compared with, such as 1200 or 19.99")
	}
	return &profile.Bound{Amount: amount}, nil
}
