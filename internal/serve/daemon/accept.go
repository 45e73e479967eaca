package daemon

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/run/publish"
	"github.com/pagedrain/pagedrain/internal/run/signature"
)

// AcceptTimeout bounds the publishing of an accepted run. One of millions of records takes minutes.
const AcceptTimeout = 30 * time.Minute

// ErrProfileChanged says that accepting a run would no longer give the records that were shown.
var ErrProfileChanged = fmt.Errorf("%w: the profile has changed", ErrConflict)

// Accept publishes a withheld run, unless a later one supersedes it, and follows it up like any run that has ended.
// For a run that has been accepted before, it does nothing. profileStamp is empty, or is the [Withheld.ProfileStamp]
// of what the person has been shown.
func (d *Daemon) Accept(ctx context.Context, id int64, profileStamp string) error {
	site, job, err := d.jobToAccept(ctx, id)
	if err != nil {
		return err
	} else if profileStamp != "" && profileStamp != stampOf(job.Site) {
		return ErrProfileChanged
	}
	// Go on even if the client hangs up, or the run could be left published but without its output.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), AcceptTimeout)
	defer cancel()
	report, err := d.Engine.Accept(ctx, job)
	if err != nil {
		return explainRefusal(site, id, err)
	}
	d.Log.Info("run accepted", "site", site.Name, "run", id)
	d.followUp(ctx, site.Profile, report) // the run was counted when it was withheld
	return nil
}

// ConfirmEmptied takes the blank columns of a site's latest run as right. That ends the run's doubt about them, and
// later runs no longer miss them. For a run without that doubt, it does nothing.
func (d *Daemon) ConfirmEmptied(ctx context.Context, id int64) error {
	site, job, err := d.jobToAccept(ctx, id)
	if err != nil {
		return err
	}
	if err := d.Engine.ConfirmEmptied(ctx, job); err != nil {
		return explainRefusal(site, id, err)
	}
	d.Log.Info("emptied columns confirmed", "site", site.Name, "run", id)
	d.WriteOutput(ctx, site.Profile) // publishing again has made it due
	return nil
}

// explainRefusal turns a refusal to publish a run again into an [ErrConflict], or into nil if that has been done before.
func explainRefusal(site site, id int64, err error) error {
	if errors.Is(err, publish.ErrAccepted) {
		return nil
	} else if refusal, isRefused := errors.AsType[publish.Refusal](err); isRefused {
		return fmt.Errorf("%w: run %d: %s", ErrConflict, id, site.scrubber.Scrub(refusal.Error()))
	}
	return err
}

// stampOf returns a fingerprint of the settings by which a profile makes its records.
func stampOf(site profile.Profile) string {
	return signature.Of(signature.Settings{Site: site}).Frontier
}

// jobToAccept returns a run's site, and the job by which the run is published.
func (d *Daemon) jobToAccept(ctx context.Context, id int64) (site, engine.Job, error) {
	_, site, err := d.findRun(ctx, id)
	if err != nil {
		return site, engine.Job{}, err
	} else if err := site.checkLoaded(); err != nil {
		return site, engine.Job{}, err
	}
	job, err := d.JobFor(site.Profile, id)
	return site, job, err
}
