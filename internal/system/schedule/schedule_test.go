package schedule

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/pagedrain/pagedrain/internal/testkit/property"
)

func parsed(t interface{ Fatal(...any) }, text, zoneName string) Schedule {
	zone, err := Zone(zoneName)
	if err != nil {
		t.Fatal(err)
	}
	s, err := Parse(text, zone)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestNext(t *testing.T) {
	for _, c := range []struct{ name, text, zone, after, want string }{
		{"a zone", "0 3 * * *", "Europe/Istanbul", "2026-06-01T00:00", "06-02T00:00 06-03T00:00"},
		{"a gap", "30 2 * * *", "Europe/Berlin", "2026-03-28T00:00", "03-28T01:30 03-29T01:00 03-30T00:30"},
		{"two times in a gap", "15,45 2 * * *", "Europe/Berlin", "2026-03-29T00:00", "03-29T01:00 03-30T00:15"},
		{"a repeat", "30 2 * * *", "Europe/Berlin", "2026-10-24T12:00", "10-25T00:30 10-26T01:30"},
		{"from within a repeat", "30 2 * * *", "Europe/Berlin", "2026-10-25T01:10", "10-26T01:30"},
		{"every hour of a repeat", "30 * * * *", "Europe/Berlin", "2026-10-25T00:00", "10-25T00:30 10-25T01:30 10-25T02:30"},
		{"every hour of a gap", "30 * * * *", "Europe/Berlin", "2026-03-29T00:00", "03-29T00:30 03-29T01:30"},
		{"a day without midnight", "@daily", "America/Santiago", "2026-09-05T12:00", "09-06T04:00 09-07T03:00"},
		{"half an hour", "15 2 * * *", "Australia/Lord_Howe", "2026-10-03T00:00", "10-03T15:30 10-04T15:15"},
		{"Sunday as 7", "0 0 * * 6-7", "UTC", "2026-06-01T00:00", "06-06T00:00 06-07T00:00 06-13T00:00"},
		{"Sunday alone", "0 0 * * 7", "UTC", "2026-06-01T00:00", "06-07T00:00 06-14T00:00"},
		{"a day or a weekday", "0 0 10 * mon", "UTC", "2026-06-02T00:00", "06-08T00:00 06-10T00:00"},
		{"a day with a step, or a weekday", "0 0 */10 * mon", "UTC", "2026-06-02T00:00", "06-08T00:00 06-11T00:00 06-15T00:00"},
		{"a day, or a weekday with a step", "0 0 3 * */7", "UTC", "2026-06-02T00:00", "06-03T00:00 06-07T00:00 06-14T00:00"},
		{"a step starts anew each month", "0 0 */2 * *", "UTC", "2026-07-30T00:00", "07-31T00:00 08-01T00:00 08-03T00:00"},
		{"a leap day", "0 0 29 2 *", "America/New_York", "2026-06-01T00:00", "02-29T05:00"},
		{"an interval in days", "@every 2d", "UTC", "2026-06-01T00:07", "06-02T00:00 06-04T00:00"},
		{"an interval", "@every 90m", "Europe/Berlin", "2026-06-01T00:07", "06-01T01:30 06-01T03:00"},
	} {
		s := parsed(t, c.text, c.zone)
		at, _ := time.Parse("2006-01-02T15:04", c.after)
		var got []string
		for range strings.Fields(c.want) {
			at = s.Next(at)
			got = append(got, at.UTC().Format("01-02T15:04"))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestWeekdays(t *testing.T) {
	for field, want := range map[string][]int{
		"1-7/2": {0, 1, 3, 5}, "2-7/2": {2, 4, 6}, "0-7/3": {0, 3, 6}, "Mon-Sun/3": {0, 1, 4}, "6-7/5": {6}, "2,5-7/2": {0, 2, 5},
		"fri-7": {0, 5, 6}, "5-sun": {0, 5, 6}, "7-7": {0}, "0-7": {0, 1, 2, 3, 4, 5, 6}, "sun-7": {0, 1, 2, 3, 4, 5, 6},
		"sun-sun": {0}, "0-sun": {0}, "*/2": {0, 2, 4, 6}, "1/2": {1, 3, 5},
	} {
		if got := parsed(t, "0 0 * * "+field, "UTC").Calendars(2026)[0].Weekdays; !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", field, got, want)
		}
	}
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"* * * *": "five fields", "0 0 3 * * *": "five fields", "daily": "five fields", "@often": "no schedule", "0 25 * * *": "maximum",
		"0 0 31 2 *": "never comes", "@every 10": "whole seconds", "@every 10ms": "whole seconds", "TZ=UTC": "timezone", "@every": "no schedule",
		"0 0 * * 1-7/0": "no schedule", "0 0 * * 1-8/2": "maximum",
	} {
		if _, err := Parse(text, time.UTC); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestADailyRunHappensOnceOnEveryDay(t *testing.T) {
	property.Check(t, 100, func(t *rapid.T) {
		zone := rapid.SampledFrom([]string{"Europe/Berlin", "America/New_York", "America/Havana", "Australia/Lord_Howe", "Africa/Casablanca", "Asia/Kolkata"}).Draw(t, "zone")
		text := rapid.StringMatching(`[0-5][0-9] [0-4] \* \* \*`).Draw(t, "schedule")
		s := parsed(t, text, zone)
		at := s.Next(time.Unix(rapid.Int64Range(1_750_000_000, 2_300_000_000).Draw(t, "start"), 0))
		for range 370 {
			next := s.Next(at)
			if y, m, d := at.Date(); next.Format(time.DateOnly) != time.Date(y, m, d+1, 0, 0, 0, 0, time.UTC).Format(time.DateOnly) {
				t.Fatalf("after %s comes %s", at, next)
			}
			at = next
		}
	})
}

func TestCalendarsComeToTheSameTimes(t *testing.T) {
	for _, text := range []string{"30 2 * * *", "0,30 2,3 * * *", "30 * * * *", "0 0 13 * fri", "0 2 */2 3,10 *", "0 0 */10 * 1-7/2"} {
		s := parsed(t, text, "Europe/Berlin")
		calendars := s.Calendars(2026)
		start := time.Date(2027, time.January, 1, 0, 0, 0, 0, s.zone)
		for at, next := start, s.Next(start.Add(-time.Second)); at.Year() == 2027; at = at.Add(30 * time.Minute) {
			fires := slices.ContainsFunc(calendars, func(c Calendar) bool {
				return slices.Contains(c.Minutes, at.Minute()) && slices.Contains(c.Hours, at.Hour()) && slices.Contains(c.Days, at.Day()) &&
					slices.Contains(c.Months, int(at.Month())) && slices.Contains(c.Weekdays, int(at.Weekday())) && (c.Year == 0 || c.Year == at.Year())
			})
			if fires = fires && !s.Repeated(at); fires != at.Equal(next) {
				t.Fatalf("%s at %s: got %v", text, at, fires)
			} else if fires {
				next = s.Next(at)
			}
		}
	}
}
