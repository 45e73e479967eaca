package cli

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/run/notify"
	"github.com/pagedrain/pagedrain/internal/run/publish"
)

// writeProfileOutput writes the profile's output file, if the site has been published since the file was last written.
func (a *app) writeProfileOutput(ctx context.Context, db *sql.DB, site profile.Profile) error {
	path, warnings, err := publish.WriteOutput(ctx, db, db, site)
	for _, warning := range warnings {
		a.warn(warning)
	}
	if err == nil && path != "" {
		a.remark("wrote " + path)
	}
	return err
}

// sendAlerts sends the alerts that are due, and gives up once none has got through for a while.
// A later run sends what is left.
func (a *app) sendAlerts(ctx context.Context, db *sql.DB, jobs []engine.Job) {
	const patience = 10 * time.Second
	sites := func(name string) (profile.Profile, bool) {
		if at := slices.IndexFunc(jobs, func(job engine.Job) bool { return job.Site.Name == name }); at >= 0 {
			return jobs[at].Site, true
		}
		return profile.Profile{}, false
	}
	var lastSent atomic.Pointer[time.Time]
	lastSent.Store(new(time.Now()))
	sender := notify.Sender{DB: db, OnTry: func(site string, failure error, _ bool) {
		if failure == nil {
			lastSent.Store(new(time.Now()))
		} else {
			a.warn("an alert for " + site + " was not sent: " + failure.Error())
		}
	}}
	for {
		next, err := sender.SendDue(ctx, sites)
		giveUpAt := lastSent.Load().Add(patience)
		switch {
		case ctx.Err() != nil || err == nil && next.IsZero():
			return
		case err != nil || next.After(giveUpAt) || time.Now().After(giveUpAt):
			a.warn(errors.Join(errors.New("alerts are left, and the next run within a day sends them"), err).Error())
			return
		}
		select {
		case <-ctx.Done():
		case <-time.After(max(time.Until(next), time.Second)):
		}
	}
}
