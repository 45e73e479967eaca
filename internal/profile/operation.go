package profile

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pagedrain/pagedrain/internal/store/export"
	"github.com/pagedrain/pagedrain/internal/system/schedule"
)

// Zone is the time zone of the site's schedule and of the dates in its output's name.
func (p Profile) Zone() *time.Location {
	zone, _ := schedule.Zone(p.Timezone) // checked when the profile was loaded
	return zone
}

// Times returns the site's schedule. The profile must have one.
func (p Profile) Times() schedule.Schedule {
	times, _ := schedule.Parse(p.Schedule, p.Zone()) // checked when the profile was loaded
	return times
}

// OutputOf returns the name of the output file for a run, given when the run was published.
func (p Profile) OutputOf(run int64, at time.Time) string {
	at = at.In(p.Zone())
	placeholders := strings.NewReplacer("{date}", at.Format(time.DateOnly), "{time}", at.Format("150405"), "{run}", strconv.FormatInt(run, 10))
	return placeholders.Replace(p.Output)
}

var braces = regexp.MustCompile(`\{[^{}]*\}`)

// checkOperation checks the keys for running a site unattended: schedule, timezone, output and notify.
func (r *reader) checkOperation(p *Profile, root *node) {
	_, err := schedule.Zone(p.Timezone)
	r.reportError(root.child("timezone"), nil, err)
	_, err = schedule.Parse(p.Schedule, time.UTC)
	r.reportError(root.child("schedule"), nil, err)

	output := root.child("output")
	extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(p.Output), "."))
	if !slices.Contains(export.Formats, export.Format(extension)) {
		r.report(output, "output is a file that ends in .%s, such as exports/shop-{date}.csv", strings.Join(words(export.Formats...), ", ."))
	} else if braces.MatchString(Profile{Output: p.Output}.OutputOf(0, time.Time{})) {
		r.report(output, "between braces, output takes only {date}, {time} and {run}")
	}
	for i, hook := range p.Notify {
		r.checkWebhook(p, hook, root.child("notify").children[i], allFieldsKnown(root))
	}
}
