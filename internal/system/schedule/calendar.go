package schedule

import (
	"time"
)

// Calendar is the clock readings that have one of the values of each field. With no year, it is for all years.
type Calendar struct {
	Minutes, Hours, Days, Months, Weekdays []int
	Year                                   int
}

// Every is the time between two runs, or 0 if the schedule goes by the clock.
func (s Schedule) Every() time.Duration { return s.every }

// Calendars returns the schedule for a scheduler that only compares clock readings. With the times that are
// [Schedule.Repeated] left out, that comes to the same times for ten years from the start of a year.
func (s Schedule) Calendars(year int) []Calendar {
	const star = 1 << 63 // how the library marks a field that is written as *
	allDays, allWeekdays := valuesOf(1<<32-2), valuesOf(1<<7-1)
	written := Calendar{Minutes: valuesOf(s.clock.Minute), Hours: valuesOf(s.clock.Hour), Days: valuesOf(s.clock.Dom), Months: valuesOf(s.clock.Month), Weekdays: valuesOf(s.clock.Dow)}
	calendars := []Calendar{written}
	if (s.clock.Dom|s.clock.Dow)&star == 0 { // in cron, either will do
		calendars = append(calendars, written)
		calendars[0].Weekdays, calendars[1].Days = allWeekdays, allDays
	}
	for change := endOfStretch(time.Date(year, time.January, 1, 0, 0, 0, 0, s.zone)); !change.IsZero() && change.Year() < year+10; change = endOfStretch(change) {
		if before := change.Add(-time.Second); offsetAt(change) > offsetAt(before) && s.Next(before).Equal(change) && !s.reads(change) {
			calendars = append(calendars, Calendar{[]int{change.Minute()}, []int{change.Hour()}, []int{change.Day()}, []int{int(change.Month())}, allWeekdays, change.Year()})
		}
	}
	return calendars
}

// Repeated reports whether a time reads as one of the schedule's, and is none because the clocks have gone back.
func (s Schedule) Repeated(t time.Time) bool {
	return s.every == 0 && s.reads(t.In(s.zone)) && !s.Next(t.Add(-time.Second)).Equal(t)
}

func (s Schedule) reads(t time.Time) bool {
	reading := t.UTC().Add(offsetAt(t))
	return s.clock.Next(reading.Add(-time.Second)).Equal(reading)
}

func valuesOf(bits uint64) (values []int) {
	for value := range 60 {
		if bits&(1<<value) != 0 {
			values = append(values, value)
		}
	}
	return values
}
