package daemon

import (
	"context"
	"slices"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/doubt"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/run/heal"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

// A checkup is what a site's latest run that was not cancelled says of its profile. A run of a site that is down says neither thing.
type checkup struct {
	run              int64
	cause            cause.Cause
	isHealthy        bool
	suggestsRedesign bool
}

func checkupOf(r report.Report) checkup {
	// A run that goes by its stored plan, and finds no cards where it expects them, fails with the cause shape.
	lacksList := r.Verdict == verdict.Failed && slices.Contains([]cause.Cause{cause.NoList, cause.Shape, cause.Field}, r.Cause)
	isSuspect := lacksList || doubt.Has(r.Doubts, doubt.Emptied, doubt.More) || r.Verdict == verdict.Withheld
	return checkup{run: r.ID, cause: r.Cause, isHealthy: r.Succeeded() && !isSuspect, suggestsRedesign: isSuspect}
}

// checkUp returns the checkup of a site. It is zero if heal would have no selectors to mend, or no records to go by.
func (d *Daemon) checkUp(ctx context.Context, site site) (checkup, error) {
	if !heal.HasSelectors(site.Profile) {
		return checkup{}, nil
	}
	stored, err := dataset.LoadSite(ctx, d.Reader, site.Name)
	if err != nil || stored.PublishedRun == 0 {
		return checkup{}, err
	}
	latest, err := dataset.LastUncancelled(ctx, d.Reader, site.Name, 0)
	if err != nil || latest.Run == 0 {
		return checkup{}, err
	}
	run, err := d.Run(ctx, latest.Run)
	result := checkupOf(run.Report)
	hasLostButton := site.More.Click != "" && run.Cause == cause.Stuck
	result.suggestsRedesign = result.suggestsRedesign || hasLostButton
	return result, err
}

// healAgainAfter is how old a remedy must be for one more run that is broken in the same way to bring another look.
// Without it, a site that is run every minute would be read twice a minute for as long as it stays broken.
const healAgainAfter = 24 * time.Hour

// callsForAnother reports whether the daemon should look unasked at a site whose latest run suggests a redesign.
// version is that of the profile's file.
func (a attempt) callsForAnother(latest checkup, version string) bool {
	hasRunSince := latest.run > a.after.run
	switch {
	case a.remedy == nil:
		return !a.isWorking()
	case a.applied:
		return hasRunSince
	}
	isNews := latest.cause != a.after.cause || time.Since(a.remedy.At) > healAgainAfter
	return version != a.version || hasRunSince && isNews
}

// healIfDue starts healing a site if that is due and its turn. It forgets the last attempt once the site is well again.
func (d *Daemon) healIfDue(ctx context.Context, site site) (latest checkup, isDue bool, err error) {
	if latest, err = d.checkUp(ctx, site); err != nil || !d.Edit {
		return latest, false, err
	}
	if latest.isHealthy {
		d.attempts.forget(func(name string, a attempt) bool { return name == site.Name && latest.run > a.after.run })
	}
	if !latest.suggestsRedesign || site.Paused || site.problem != "" {
		return latest, false, nil
	}
	file, unreadable := d.ProfileFile(site.Name)
	if unreadable != nil || !d.attempts.last(site.Name).callsForAnother(latest, file.Version) {
		return latest, false, nil
	}
	return latest, true, d.startHealing(file, latest, false)
}

// healWhatIsDue catches up on what the end of a run has not started: after a restart, a run by another process, a change
// of a profile, or a wait for another site's turn.
func (d *Daemon) healWhatIsDue(ctx context.Context) error {
	if !d.Edit {
		return nil
	}
	d.attempts.forget(func(name string, _ attempt) bool {
		_, isLoaded := d.Profile(name)
		return !isLoaded
	})
	for _, site := range d.folder.sites() {
		if _, _, err := d.healIfDue(ctx, site); err != nil {
			return err
		}
	}
	return nil
}

// healAfterRun starts healing a site whose run has just ended, if that is due.
func (d *Daemon) healAfterRun(ctx context.Context, name string) {
	if site, err := d.folder.site(name); err == nil && d.Edit {
		_, _, _ = d.healIfDue(ctx, site) // healWhatIsDue tries again, and logs a failure
	}
}
