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

// A scheduleSyncer keeps Temporal's schedules in step with the profiles. Every worker has one. They need no lock,
// because workers with the same profiles write the same schedules.
type scheduleSyncer struct {
	*Fleet
	notes     map[string]string // by schedule id: the note that Temporal is believed to have
	refreshed time.Time         // when the notes were last read from Temporal
}

const (
	// The notes are read again so often, because a worker with outdated profiles may have put back an old schedule.
	refreshInterval = 5 * time.Minute
	refreshTimeout  = time.Minute
	// After Temporal has been down for any time up to this, a missed run is still made up.
	catchupWindow = 365 * 24 * time.Hour
)

// noteOf returns the note that is stored with a site's schedule. A schedule is rewritten when its note differs.
// The note has the year because the calendars list the changes of the clocks for only ten years ahead.
func noteOf(site profile.Profile) string {
	return fmt.Sprintf("%s %s, written in %d", site.Schedule, site.Timezone, time.Now().UTC().Year())
}

func (s *scheduleSyncer) sync(ctx context.Context) error {
	if time.Since(s.refreshed) > refreshInterval {
		if err := s.refresh(ctx); err != nil {
			return err
		}
	}
	sites, allLoaded := s.daemon.Profiles()
	scheduled := map[string]bool{}
	var problems []error
	for _, site := range sites {
		id := s.scheduleID(site.Name)
		scheduled[id] = site.IsScheduled() // a paused site's schedule is deleted, so that Temporal makes up for nothing later
		if scheduled[id] && s.notes[id] != noteOf(site) {
			problems = append(problems, s.write(ctx, id, site))
		}
	}
	for id := range s.notes {
		// The schedule of an unknown site stays while any profile fails to load, as that profile may be the site's.
		if wanted, known := scheduled[id]; !wanted && (known || allLoaded) {
			problems = append(problems, s.delete(ctx, id))
		}
	}
	return cmp.Or(problems...)
}

func (s *scheduleSyncer) refresh(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, refreshTimeout)
	defer cancel()
	notes := map[string]string{}
	entries, err := s.client.ScheduleClient().List(ctx, client.ScheduleListOptions{PageSize: 1000})
	if err != nil {
		return err
	}
	for entries.HasNext() {
		entry, err := entries.Next()
		if err != nil {
			return err
		} else if strings.HasPrefix(entry.ID, s.scheduleID("")) {
			notes[entry.ID] = entry.Note
		}
	}
	// Temporal's listing lags behind. A schedule that it lacks is remembered, so that it can still be deleted.
	for id := range s.notes {
		notes[id] = cmp.Or(notes[id], "unlisted")
	}
	s.notes, s.refreshed = notes, time.Now()
	return nil
}

// write creates or updates a schedule. A schedule that a person has paused stays paused.
func (s *scheduleSyncer) write(ctx context.Context, id string, site profile.Profile) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	spec, note := specOf(site), noteOf(site)
	_, err := s.client.ScheduleClient().Create(ctx, client.ScheduleOptions{
		ID: id, Spec: spec, Note: note, Overlap: enums.SCHEDULE_OVERLAP_POLICY_SKIP, CatchupWindow: catchupWindow,
		Action: &client.ScheduleWorkflowAction{ID: id, Workflow: dueWorkflowType, Args: []any{site.Name}, TaskQueue: s.name},
	})
	if errors.Is(err, temporal.ErrScheduleAlreadyRunning) {
		err = s.client.ScheduleClient().GetHandle(ctx, id).Update(ctx, client.ScheduleUpdateOptions{
			DoUpdate: func(current client.ScheduleUpdateInput) (*client.ScheduleUpdate, error) {
				schedule := current.Description.Schedule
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
	s.notes[id] = note
	return nil
}

func (s *scheduleSyncer) delete(ctx context.Context, id string) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	err := s.client.ScheduleClient().GetHandle(ctx, id).Delete(ctx)
	if _, gone := errors.AsType[*serviceerror.NotFound](err); err != nil && !gone {
		return fmt.Errorf("deleting the schedule %s: %w", id, err)
	}
	delete(s.notes, id)
	return nil
}

// serverZone is the zone's name that Temporal takes for the zone of its own server.
const serverZone = "Local"

// NextDue returns when Temporal will next start a site. A worker cannot work that out for a schedule in the server's
// zone, and by its own zone would report runs as missed that are not yet due. So it asks Temporal for the next time.
func (f *Fleet) NextDue(ctx context.Context, site profile.Profile, after time.Time) (time.Time, bool) {
	if site.Timezone != serverZone || site.Times().Every() > 0 {
		return site.Times().Next(after), true
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	stored, err := f.client.ScheduleClient().GetHandle(ctx, f.scheduleID(site.Name)).Describe(ctx)
	// The scheduleSyncer may not have written this version of the schedule yet. It also logs Temporal's failures.
	if err != nil || stored.Schedule.State.Note != noteOf(site) || len(stored.Info.NextActionTimes) == 0 {
		return time.Time{}, false
	}
	return stored.Info.NextActionTimes[0], true
}

func specOf(site profile.Profile) client.ScheduleSpec {
	times := site.Times()
	if times.Every() > 0 {
		return client.ScheduleSpec{Intervals: []client.ScheduleIntervalSpec{{Every: times.Every()}}}
	}
	spec := client.ScheduleSpec{TimeZoneName: site.Timezone}
	for _, c := range times.Calendars(time.Now().UTC().Year()) {
		calendar := client.ScheduleCalendarSpec{
			Minute: rangesOf(c.Minutes), Hour: rangesOf(c.Hours),
			DayOfMonth: rangesOf(c.Days), Month: rangesOf(c.Months), DayOfWeek: rangesOf(c.Weekdays),
		}
		if c.Year != 0 {
			calendar.Year = rangesOf([]int{c.Year})
		}
		spec.Calendars = append(spec.Calendars, calendar)
	}
	return spec
}

// rangesOf joins ascending values into ranges: 1, 2, 3, 5 gives 1-3 and 5-5.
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
