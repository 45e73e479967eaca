package schedule

import "time"

// Calendar matches the wall-clock times that have one of the listed values in every field. A Year of 0 matches any.
type Calendar struct {
	Minutes, Hours, Days, Months, Weekdays []int
	Year                                   int
}

// Every is the time between two runs, or 0 if the schedule goes by the clock.
func (s Schedule) Every() time.Duration { return s.every }

// The cron library keeps each field as a set of bits.
const (
	everyDay      = 1<<32 - 2 // 1 to 31
	everyWeekday  = 1<<7 - 1  // 0 to 6
	writtenAsStar = 1 << 63
	maxFieldValue = 59 // the last minute
)

// yearsAhead is how far ahead [Schedule.Calendars] looks for clock changes.
const yearsAhead = 10

// Calendars returns the schedule for a scheduler that only matches wall-clock times, such as Temporal's.
// For ten years from the given year, the calendars match the times of [Schedule.Next]. They also match a time that
// the clocks repeat, which the caller must skip; see [Schedule.Repeated].
func (s Schedule) Calendars(year int) []Calendar {
	written := Calendar{
		Minutes: valuesOf(s.clock.Minute), Hours: valuesOf(s.clock.Hour),
		Days: valuesOf(s.clock.Dom), Months: valuesOf(s.clock.Month), Weekdays: valuesOf(s.clock.Dow),
	}
	calendars := []Calendar{written}
	if (s.clock.Dom|s.clock.Dow)&writtenAsStar == 0 { // given both days and weekdays, cron runs when either matches
		byDay, byWeekday := written, written
		byDay.Weekdays = valuesOf(everyWeekday)
		byWeekday.Days = valuesOf(everyDay)
		calendars = []Calendar{byDay, byWeekday}
	}
	// A run whose time the clocks skip happens at the moment of the change, which needs a calendar of its own.
	change := nextClockChange(time.Date(year, time.January, 1, 0, 0, 0, 0, s.zone))
	for ; !change.IsZero() && change.Year() < year+yearsAhead; change = nextClockChange(change) {
		goesForward := offsetAt(change) > offsetAt(change.Add(-time.Second))
		if goesForward && s.isDueAt(change) && !s.matchesWallClock(change) {
			calendars = append(calendars, Calendar{
				Minutes: []int{change.Minute()}, Hours: []int{change.Hour()},
				Days: []int{change.Day()}, Months: []int{int(change.Month())}, Weekdays: valuesOf(everyWeekday), Year: change.Year(),
			})
		}
	}
	return calendars
}

// Repeated reports whether the wall clock matches the schedule at t only because the clocks have gone back,
// so that no run is due.
func (s Schedule) Repeated(t time.Time) bool {
	return s.every == 0 && s.matchesWallClock(t.In(s.zone)) && !s.isDueAt(t)
}

func (s Schedule) isDueAt(t time.Time) bool { return s.Next(t.Add(-time.Second)).Equal(t) }

func (s Schedule) matchesWallClock(t time.Time) bool {
	wallClock := wallClockOf(t)
	return s.clock.Next(wallClock.Add(-time.Second)).Equal(wallClock)
}

func valuesOf(bits uint64) (values []int) {
	for value := range maxFieldValue + 1 {
		if bits&(1<<value) != 0 {
			values = append(values, value)
		}
	}
	return values
}
