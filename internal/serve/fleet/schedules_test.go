package fleet

import (
	"reflect"
	"testing"
	"time"

	"go.temporal.io/sdk/client"

	"github.com/pagedrain/pagedrain/internal/profile"
)

func TestSpecOf(t *testing.T) {
	span := func(start, end int) client.ScheduleRange { return client.ScheduleRange{Start: start, End: end} }
	type ranges = []client.ScheduleRange
	for _, c := range []struct {
		site profile.Profile
		want client.ScheduleSpec
	}{
		{profile.Profile{Schedule: "@every 15m"}, client.ScheduleSpec{Intervals: []client.ScheduleIntervalSpec{{Every: 15 * time.Minute}}}},
		{
			profile.Profile{Schedule: "30 6-8,18 * * mon-fri", Timezone: "Asia/Tokyo"},
			client.ScheduleSpec{TimeZoneName: "Asia/Tokyo", Calendars: []client.ScheduleCalendarSpec{{
				Minute: ranges{span(30, 30)}, Hour: ranges{span(6, 8), span(18, 18)},
				DayOfMonth: ranges{span(1, 31)}, Month: ranges{span(1, 12)}, DayOfWeek: ranges{span(1, 5)},
			}}},
		},
	} {
		if got := specOf(c.site); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, want %+v", c.site.Schedule, got, c.want)
		}
	}
}

// A schedule is rewritten only when its note differs.
func TestNoteChangesWithTheScheduleAndItsZone(t *testing.T) {
	note := noteOf(profile.Profile{Schedule: "@daily"})
	if note == noteOf(profile.Profile{Schedule: "@hourly"}) || note == noteOf(profile.Profile{Schedule: "@daily", Timezone: "Asia/Tokyo"}) {
		t.Errorf("different schedules have the note %q", note)
	}
}
