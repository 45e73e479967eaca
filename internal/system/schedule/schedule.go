// Package schedule says when a site's runs are due. Start with [Parse].
//
// When clocks change it does as cron does. A run at a fixed hour happens once that day: right after a gap that
// has swallowed its time, and at the first of two times that read the same. A run in every hour keeps to real time.
package schedule

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // Windows and small containers have none

	"github.com/robfig/cron/v3"
)

// Schedule is a series of times.
type Schedule struct {
	every time.Duration
	clock *cron.SpecSchedule // on clock readings, which are held as if they were UTC
	zone  *time.Location
}

// zones has those that were loaded, by name: loading reads a file, and a listing asks for the zone of every site.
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

// Parse reads five cron fields, a word such as @daily, or @every and a length of time.
func Parse(text string, zone *time.Location) (Schedule, error) {
	const forms = "write minute, hour, day, month and weekday, as in '30 3 * * mon-fri', or '@daily', or '@every 15m'"
	fields := strings.Fields(text)
	switch {
	case len(fields) == 2 && fields[0] == "@every":
		every, err := ParseLength(fields[1])
		if err != nil || every < time.Second || every%time.Second != 0 {
			return Schedule{}, errors.New("@every takes whole seconds or more, such as 90s, 15m or 6h")
		}
		return Schedule{every: every}, nil
	case strings.Contains(text, "TZ="):
		return Schedule{}, errors.New("give the zone in a key of its own, as in timezone: Europe/Istanbul")
	case len(fields) == 5:
		fields[4] = withoutSeven(fields[4])
	case len(fields) != 1 || !strings.HasPrefix(fields[0], "@"):
		return Schedule{}, fmt.Errorf("%q does not have five fields; %s", text, forms)
	}
	parsed, err := cron.ParseStandard(strings.Join(fields, " "))
	if err != nil {
		return Schedule{}, fmt.Errorf("%q is no schedule (%w); %s", text, err, forms)
	}
	s := Schedule{clock: parsed.(*cron.SpecSchedule), zone: zone}
	s.clock.Location = time.UTC
	if s.clock.Next(time.Date(2024, time.January, 1, 0, 0, 0, 0, time.UTC)).IsZero() {
		return Schedule{}, fmt.Errorf("%q names a day that never comes; check the day and the month", text)
	}
	return s, nil
}

var toSeven = regexp.MustCompile(`(?i)^(?:7|([0-6])-7|(mon|tue|wed|thu|fri|sat)-sun)$`)

// withoutSeven rewrites weekdays that end the week with Sunday, which the library knows only as its first day.
func withoutSeven(weekdays string) string {
	parts := strings.Split(weekdays, ",")
	for i, part := range parts {
		if found := toSeven.FindStringSubmatch(part); found != nil {
			parts[i] = strings.TrimPrefix(found[1]+found[2]+"-6,0", "-6,")
		}
	}
	return strings.Join(parts, ",")
}

// Next returns the first time after another.
func (s Schedule) Next(after time.Time) time.Time {
	if s.every > 0 { // counted from 1970, so that neither a late run nor a restart shifts the others
		seconds := int64(s.every / time.Second)
		return time.Unix((after.Unix()/seconds+1)*seconds, 0)
	}
	const everyHour = 1<<24 - 1
	fixed := s.clock.Hour&everyHour != everyHour
	// Each turn looks at one stretch of time in which the clocks do not change.
	for from := after.In(s.zone); ; {
		start, _ := from.ZoneBounds()
		end := endOfStretch(from)
		offset, earlier := offsetAt(from), offsetAt(start.Add(-time.Second))
		reading := after.UTC().Add(offset)
		if start.After(after) {
			reading = start.UTC().Add(offset - time.Second)
		}
		// What was read before the change is where a fixed hour goes on from: not again, and with nothing skipped.
		if left := start.UTC().Add(earlier - time.Second); fixed && !start.IsZero() && (left.After(reading) || start.After(after)) {
			reading = left
		}
		next := s.clock.Next(reading).Add(-offset)
		if next.Before(start) {
			next = start
		}
		if end.IsZero() || next.Before(end) {
			return next.In(s.zone)
		}
		from = end
	}
}

// endOfStretch returns when the clocks may change next, or zero if they never do.
func endOfStretch(t time.Time) time.Time {
	_, end := t.ZoneBounds()
	if !end.IsZero() && !end.After(t) { // Go ends a leap year a day early
		return end.Add(24 * time.Hour)
	}
	return end
}

func offsetAt(t time.Time) time.Duration {
	_, seconds := t.Zone()
	return time.Duration(seconds) * time.Second
}
