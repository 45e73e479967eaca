package daemon

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/pagedrain/pagedrain/internal/run/heal"
)

// Healing is where the mending of a site's profile stands.
type Healing struct {
	Needed   bool    // the latest run looks like a redesign, and the profile has selectors
	Working  bool    // heal is reading the site, or is about to
	Remedy   *Remedy // what heal has last found; nil if it has not looked, or is looking again
	Outdated bool    // the profile has changed since then, so the remedy cannot be applied
}

// HasOffer reports whether there are changes that can be applied.
func (h Healing) HasOffer() bool { return h.Remedy != nil && h.Remedy.Diff != "" && !h.Outdated }

// Healing tells whether a site needs healing, and what heal has found for it. If a look is due, it starts one.
func (d *Daemon) Healing(ctx context.Context, name string) (Healing, error) {
	site, err := d.folder.site(name)
	if err != nil {
		return Healing{}, err
	}
	latest, isDue, err := d.healIfDue(ctx, site)
	if err != nil {
		return Healing{}, err
	}
	healing := Healing{Needed: latest.suggestsRedesign}
	switch last := d.attempts.last(name); {
	case isDue || last.isWorking():
		healing.Working = true
	case last.applied:
		healing.Needed = healing.Needed && latest.run > last.after.run // until then, the run that will tell has not ended
	case last.remedy != nil:
		file, _ := d.ProfileFile(name) // a file that cannot be read has no version
		healing.Remedy, healing.Outdated = last.remedy, file.Version != last.version
	}
	return healing, nil
}

// StartHealing has heal look at a site in the background, unless it is doing so already.
func (d *Daemon) StartHealing(ctx context.Context, name string) error {
	file, err := d.ProfileFile(name)
	if err != nil {
		return err
	}
	site, err := d.folder.site(name)
	if err != nil {
		return err
	} else if !heal.HasSelectors(site.Profile) {
		return fmt.Errorf("%w: the profile of %s has no selectors to mend; each run finds its list anew", ErrConflict, name)
	}
	latest, err := d.checkUp(ctx, site)
	if err != nil {
		return err
	}
	return d.startHealing(file, latest, true)
}

// ApplyHealing saves the profile that a remedy proposes, and queues a run of it. If the file has changed since heal read
// it, or the site has another remedy by now, the error is [ErrChanged]. Applying a remedy again only returns the run.
func (d *Daemon) ApplyHealing(ctx context.Context, name, remedyID string) (run int64, err error) {
	d.attempts.applying.Lock()
	defer d.attempts.applying.Unlock()
	last := d.attempts.last(name)
	switch {
	case last.remedy == nil || last.remedy.ID != remedyID || last.remedy.Diff == "":
		return 0, fmt.Errorf("%w: those changes are no longer on offer", ErrChanged)
	case last.appliedRun != 0:
		return last.appliedRun, nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute) // a saved profile is to get its run
	defer cancel()
	// Noted first, or the new version of the file would be looked at before it has had its run.
	d.attempts.update(name, last.id, func(a *attempt) { a.applied = true })
	if _, err := d.SaveProfile(ctx, name, last.remedy.text, last.version); err != nil {
		d.attempts.update(name, last.id, func(a *attempt) { a.applied = false })
		return 0, err
	}
	if run, err = d.requestFreshRun(ctx, name); err == nil {
		d.attempts.update(name, last.id, func(a *attempt) { a.appliedRun = run })
	}
	return run, err
}

// requestFreshRun is RequestRun, but first cancels a run that is in progress, since that has the former profile.
func (d *Daemon) requestFreshRun(ctx context.Context, name string) (int64, error) {
	if open := d.runner.CurrentRun(name); open != 0 {
		if err := d.Cancel(ctx, open); err != nil && !errors.Is(err, ErrConflict) { // a conflict means that it has just ended
			return 0, err
		}
	}
	return d.queueRun(ctx, name)
}
