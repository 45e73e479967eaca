package siteform

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/system/schedule"
)

// Schedule has the controls of every way to repeat. Only those that belong to Repeat count.
type Schedule struct {
	Repeat         schedule.Repeat
	Minutes, Hours string
	At             string
	Weekday        time.Weekday
	Day            string
	Cron           string
	Timezone       string
}

func readSchedule(site profile.Profile) Schedule {
	choice := schedule.ChoiceOf(site.Schedule)
	s := Schedule{Repeat: choice.Repeat, Minutes: "30", Hours: "6", At: cmp.Or(choice.At, "08:00"), Weekday: time.Monday, Day: "1",
		Cron: site.Schedule, Timezone: site.Timezone}
	switch choice.Repeat {
	case schedule.Minutes:
		s.Minutes = strconv.Itoa(choice.Every)
	case schedule.Hours:
		s.Hours = strconv.Itoa(choice.Every)
	case schedule.Weekly:
		s.Weekday = choice.Weekday
	case schedule.Monthly:
		s.Day = strconv.Itoa(choice.Day)
	}
	return s
}

func (s Schedule) choice() schedule.Choice {
	number := func(text string) int {
		n, _ := strconv.Atoi(strings.TrimSpace(text)) // the choice explains what is wrong with 0
		return n
	}
	choice := schedule.Choice{Repeat: s.Repeat, Every: number(s.Hours), At: s.At, Weekday: s.Weekday, Day: number(s.Day), Cron: strings.TrimSpace(s.Cron)}
	if s.Repeat == schedule.Minutes {
		choice.Every = number(s.Minutes)
	}
	return choice
}

func (a *application) applySchedule() {
	if a.Schedule == a.original.Schedule {
		return
	}
	written := a.editor.AsWritten()
	text, err := a.Schedule.choice().Replace(written.Schedule)
	if a.Mistakes.note(ScheduleControl, err) {
		return
	}
	timezone := strings.TrimSpace(a.Schedule.Timezone)
	switch {
	case text == "" && written.Schedule == "":
		return // the zone is only the browser's proposal
	case text == "":
		timezone = ""
	case a.Schedule.Repeat == schedule.Minutes || a.Schedule.Repeat == schedule.Hours:
		timezone = written.Timezone // the form does not show it
	case timezone != written.Timezone:
		if _, err := schedule.Zone(timezone); a.Mistakes.note(TimezoneControl, err) {
			return
		}
	}
	a.Mistakes.note(ScheduleControl, a.editor.SetSchedule(text, timezone))
}
