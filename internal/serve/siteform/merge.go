package siteform

import "slices"

// Merge carries a form's changes over to a profile that has changed since the form was opened. original is the form as
// it was opened, and current is the form of the profile as it is now. What the user has not touched comes from current.
func (f Form) Merge(original, current Form) Form {
	merged := Form{
		Columns:  f.mergeColumns(original, current),
		Details:  changedOr(f.Details, original.Details, current.Details),
		Follow:   f.Follow,
		Schedule: current.Schedule,
		Alerts:   f.mergeAlerts(original, current),
	}
	// A zone that the browser has proposed is no change while there is no schedule.
	inOriginalZone := f.Schedule
	inOriginalZone.Timezone = original.Schedule.Timezone
	if inOriginalZone != original.Schedule {
		merged.Schedule = f.Schedule
	}
	if original.Schedule.Cron != "" {
		merged.Schedule.Timezone = changedOr(f.Schedule.Timezone, original.Schedule.Timezone, current.Schedule.Timezone)
	}
	merged.offerBlanks()
	return merged
}

// changedOr returns the user's value if that differs from the original, and else the current one.
func changedOr[T comparable](users, original, current T) T {
	if users != original {
		return users
	}
	return current
}

func (f Form) mergeColumns(original, current Form) []Column {
	merged := Form{Columns: slices.Clone(current.Columns)}
	for _, column := range f.Columns {
		before, now := original.Column(column.Key), merged.Column(column.Key)
		namesake := current.Column(column.typedName())
		switch {
		case before != nil && now != nil:
			now.Name, now.Type, now.Dropped = column.Name, changedOr(column.Type, before.Type, now.Type), column.Dropped
		case column.Added == nil: // the profile no longer has it
		case namesake != nil && namesake.Source == column.Source: // it is saved already, as by the first half of a double press
		case column.IsDetail && current.Details: // the profile has got a detail section of its own
		default:
			added := merged.Column(merged.Add(*column.Added, column.IsDetail).Key)
			added.Name, added.Type, added.Dropped = changedOr(column.Name, column.Key, added.Name), column.Type, column.Dropped
		}
	}
	order := keysOf(f.Columns)
	if isReordered := !slices.Equal(order[:min(len(order), len(original.Columns))], keysOf(original.Columns)); isReordered {
		order = append(order, keysOf(merged.Columns)...) // the profile's new columns come last
		slices.SortStableFunc(merged.Columns, func(a, b Column) int { return slices.Index(order, a.Key) - slices.Index(order, b.Key) })
	}
	return merged.Columns
}

// mergeAlerts knows an entry of notify by its address.
func (f Form) mergeAlerts(original, current Form) []Alert {
	merged := Form{Alerts: slices.DeleteFunc(slices.Clone(current.Alerts), Alert.isBlank)}
	matched := map[int]bool{} // entries of current
	added := slices.DeleteFunc(slices.Clone(f.Alerts), func(a Alert) bool {
		isSaved := slices.ContainsFunc(current.Alerts, func(now Alert) bool { return now.Address == a.Address && now.hasTriggersOf(a) })
		return a.Entry != 0 || a.isBlank() || isSaved
	})
	for _, before := range original.Alerts {
		alert, isKept := f.alertAt(before.Entry)
		isChanged := isKept && (alert.Address != before.Address || !alert.hasTriggersOf(before))
		i := slices.IndexFunc(merged.Alerts, func(now Alert) bool { return now.Address == before.Address && !matched[now.Entry] })
		if i < 0 {
			if isChanged {
				added = append(added, alert)
			}
			continue
		}
		now := &merged.Alerts[i]
		matched[now.Entry] = true
		if !isKept {
			merged.Alerts = slices.Delete(merged.Alerts, i, i+1)
			continue
		}
		now.Address, now.Parts = alert.Address, alert.Parts
		if !alert.hasTriggersOf(before) {
			now.Events, now.Once, now.Watches = alert.Events, alert.Once, alert.Watches
		}
	}
	for _, alert := range added {
		alert.ID, alert.Entry = merged.AddAlert().ID, 0
		merged.Alerts[len(merged.Alerts)-1] = alert
	}
	return merged.Alerts
}
