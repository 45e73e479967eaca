// Package schedule says when a site's runs are due. Start with [Parse]. It only calculates times, and starts nothing.
//
// It handles daylight saving time as cron does. A run at a fixed hour happens once that day: right after the change
// if the clocks skip its time, and only the first time if they repeat it. A run in every hour keeps to real time.
package schedule

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // Windows and small containers have none

	"github.com/robfig/cron/v3"
)

// Schedule is a series of times.
type Schedule struct {
	every time.Duration      // the interval of @every, or 0
	clock *cron.SpecSchedule // works on wall-clock times, which are passed to it as if they were UTC
	zone  *time.Location
}

// zones caches time zones by name. Loading one reads a file, and a listing asks for the zone of every site.
var zones sync.Map

// Zone returns the time zone of a name such as Europe/Istanbul, or with "" this machine's.
func Zone(name string) (*time.Location, error) {
	if name == "" {
		return time.Local, nil
	}
	if zone, loaded := zones.Load(name); loaded {
		return zone.(*time.Location), nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil, fmt.Errorf("there is no time zone %q; write its full name, such as Europe/Istanbul, America/New_York or UTC", name)
	}
	zones.Store(name, zone)
	return zone, nil
}

// A cron expression is minute, hour, day, month and weekday.
const (
	cronFields   = 5
	weekdayField = 4
)

// leapYear is where the search for a schedule's first time starts, so that 29 February is found.
const leapYear = 2024

// Parse reads five cron fields, a word such as @daily, or @every and a length of time.
func Parse(text string, zone *time.Location) (Schedule, error) {
	const forms = "write minute, hour, day, month and weekday, as in '30 3 * * mon-fri', or '@daily', or '@every 15m'"
	fields := strings.Fields(text)
	switch {
	case len(fields) == 2 && fields[0] == "@every":
		every, err := ParseDuration(fields[1])
		if err != nil || every < time.Second || every%time.Second != 0 {
			return Schedule{}, errors.New("@every takes whole seconds or more, such as 90s, 15m or 6h")
		}
		return Schedule{every: every}, nil
	case strings.Contains(text, "TZ="):
		return Schedule{}, errors.New("give the zone in a key of its own, as in timezone: Europe/Istanbul")
	case len(fields) == cronFields:
		fields[weekdayField] = sundayAsZero(fields[weekdayField])
	case len(fields) != 1 || !strings.HasPrefix(fields[0], "@"):
		return Schedule{}, fmt.Errorf("%q does not have five fields; %s", text, forms)
	}
	parsed, err := cron.ParseStandard(strings.Join(fields, " "))
	if err != nil {
		return Schedule{}, fmt.Errorf("%q is no schedule (%w); %s", text, err, forms)
	}
	s := Schedule{clock: parsed.(*cron.SpecSchedule), zone: zone}
	s.clock.Location = time.UTC
	if s.clock.Next(time.Date(leapYear, time.January, 1, 0, 0, 0, 0, time.UTC)).IsZero() {
		return Schedule{}, fmt.Errorf("%q names a day that never comes; check the day and the month", text)
	}
	return s, nil
}

// Next returns the first scheduled time after the given one.
func (s Schedule) Next(after time.Time) time.Time {
	if s.every > 0 { // counted from 1970, so that neither a late run nor a restart shifts the others
		seconds := int64(s.every / time.Second)
		return time.Unix((after.Unix()/seconds+1)*seconds, 0)
	}
	const everyHour = 1<<24 - 1 // a bit for each hour
	atFixedHours := s.clock.Hour&everyHour != everyHour
	// Each turn searches one period, from start to end, in which the zone's offset does not change.
	for from := after.In(s.zone); ; {
		start, _ := from.ZoneBounds()
		end := nextClockChange(from)
		offset := offsetAt(from)
		isLaterPeriod := start.After(after)
		wallClock := after.UTC().Add(offset) // the search starts after this
		if isLaterPeriod {
			wallClock = start.UTC().Add(offset - time.Second)
		}
		// Fixed hours go on from what the clock showed just before the change, so that none is repeated or skipped.
		beforeChange := wallClockOf(start.Add(-time.Second))
		changeMatters := !start.IsZero() && (isLaterPeriod || beforeChange.After(wallClock))
		if atFixedHours && changeMatters {
			wallClock = beforeChange
		}
		next := s.clock.Next(wallClock).Add(-offset)
		if next.Before(start) { // the clocks skipped that time
			next = start
		}
		if end.IsZero() || next.Before(end) {
			return next.In(s.zone)
		}
		from = end
	}
}

// nextClockChange returns when the clocks may change next, or zero if they never do.
func nextClockChange(t time.Time) time.Time {
	_, end := t.ZoneBounds()
	if !end.IsZero() && !end.After(t) { // in a leap year, ZoneBounds may report an end that is a day early
		return end.Add(24 * time.Hour)
	}
	return end
}

// wallClockOf returns what a clock in t's zone shows at t, as a time in UTC.
func wallClockOf(t time.Time) time.Time { return t.UTC().Add(offsetAt(t)) }

func offsetAt(t time.Time) time.Duration {
	_, seconds := t.Zone()
	return time.Duration(seconds) * time.Second
}
