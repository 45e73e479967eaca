package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"

	"github.com/pagedrain/pagedrain/internal/profile"
)

// schedules keeps Temporal's in step with the profiles. Every worker does, and with the same folder they agree.
type schedules struct {
	*Fleet
	kept   map[string]string // each schedule's note by its id, as Temporal is thought to have it
	listed time.Time
}

// A worker whose folder was behind for a while may have put back an old schedule.
const listEvery = 5 * time.Minute

// noteOf says what a schedule was made from. The calendars depend on the year.
func noteOf(site profile.Profile) string {
	return fmt.Sprintf("%s %s, written in %d", site.Schedule, site.Timezone, time.Now().UTC().Year())
}

func (s *schedules) keep(ctx context.Context) error {
	if time.Since(s.listed) > listEvery {
		if err := s.list(ctx); err != nil {
			return err
		}
	}
	sites, whole := s.daemon.Profiles()
	scheduled := map[string]bool{}
	var problems []error
	for _, site := range sites {
		id := s.scheduleID(site.Name)
		scheduled[id] = site.Schedule != ""
		if scheduled[id] && s.kept[id] != noteOf(site) {
			problems = append(problems, s.write(ctx, id, site))
		}
	}
	for id := range s.kept {
		// A file that has never loaded may be this site's.
		if is, known := scheduled[id]; !is && (known || whole) {
			problems = append(problems, s.delete(ctx, id))
		}
	}
	return cmp.Or(problems...)
}

func (s *schedules) list(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	kept := map[string]string{}
	entries, err := s.client.ScheduleClient().List(ctx, client.ScheduleListOptions{PageSize: 1000})
	if err != nil {
		return err
	}
	for entries.HasNext() {
		entry, err := entries.Next()
		if err != nil {
			return err
		} else if strings.HasPrefix(entry.ID, s.scheduleID("")) {
			kept[entry.ID] = entry.Note
		}
	}
	// The list lags, and what it lacks must still be deleted in its time.
	for id := range s.kept {
		kept[id] = cmp.Or(kept[id], "unlisted")
	}
	s.kept, s.listed = kept, time.Now()
	return nil
}

// write makes or changes a schedule. One that a person has paused stays so.
func (s *schedules) write(ctx context.Context, id string, site profile.Profile) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	spec, note := specOf(site), noteOf(site)
	_, err := s.client.ScheduleClient().Create(ctx, client.ScheduleOptions{
		ID: id, Spec: spec, Note: note, Overlap: enums.SCHEDULE_OVERLAP_POLICY_SKIP, CatchupWindow: 365 * 24 * time.Hour,
		Action: &client.ScheduleWorkflowAction{ID: id, Workflow: dueType, Args: []any{site.Name}, TaskQueue: s.name},
	})
	if errors.Is(err, temporal.ErrScheduleAlreadyRunning) {
		err = s.client.ScheduleClient().GetHandle(ctx, id).Update(ctx, client.ScheduleUpdateOptions{
			DoUpdate: func(now client.ScheduleUpdateInput) (*client.ScheduleUpdate, error) {
				schedule := now.Description.Schedule
				if schedule.State.Note == note {
					return nil, temporal.ErrSkipScheduleUpdate
				}
				schedule.Spec, schedule.State.Note = &spec, note
				return &client.ScheduleUpdate{Schedule: &schedule}, nil
			},
		})
	}
	if err != nil {
		return fmt.Errorf("the schedule of %s: %w", site.Name, err)
	}
	s.kept[id] = note
	return nil
}

func (s *schedules) delete(ctx context.Context, id string) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	err := s.client.ScheduleClient().GetHandle(ctx, id).Delete(ctx)
	if _, gone := errors.AsType[*serviceerror.NotFound](err); err != nil && !gone {
		return fmt.Errorf("deleting the schedule %s: %w", id, err)
	}
	delete(s.kept, id)
	return nil
}

func specOf(site profile.Profile) client.ScheduleSpec {
	times := site.Times()
	if times.Every() > 0 {
		return client.ScheduleSpec{Intervals: []client.ScheduleIntervalSpec{{Every: times.Every()}}}
	}
	spec := client.ScheduleSpec{TimeZoneName: site.Timezone}
	for _, c := range times.Calendars(time.Now().UTC().Year()) {
		calendar := client.ScheduleCalendarSpec{Minute: rangesOf(c.Minutes), Hour: rangesOf(c.Hours), DayOfMonth: rangesOf(c.Days), Month: rangesOf(c.Months), DayOfWeek: rangesOf(c.Weekdays)}
		if c.Year != 0 {
			calendar.Year = rangesOf([]int{c.Year})
		}
		spec.Calendars = append(spec.Calendars, calendar)
	}
	return spec
}

func rangesOf(values []int) (ranges []client.ScheduleRange) {
	for _, value := range values {
		if last := len(ranges) - 1; last >= 0 && ranges[last].End == value-1 {
			ranges[last].End = value
		} else {
			ranges = append(ranges, client.ScheduleRange{Start: value, End: value})
		}
	}
	return ranges
}
