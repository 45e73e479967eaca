package runner

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/notify"
	"github.com/pagedrain/pagedrain/internal/run/publish"
)

// WriteOutput writes the profile's output file, if the site has been published since the file was last written.
// Call it whatever the verdict, since an earlier run may have been killed before it wrote the file.
// The path is empty if nothing was tried.
func (r *Runner) WriteOutput(ctx context.Context, site profile.Profile) (path string, warnings []string, _ error) {
	if r.options.DryRun {
		return "", nil, nil
	}
	return publish.WriteOutput(ctx, r.db, r.db, site)
}

// SendAlerts sends the sites' alerts that are due, and gives up once none has got through for a while.
// A later run sends what is left. warn is told of each failure, by one goroutine at a time.
func (r *Runner) SendAlerts(ctx context.Context, sites []profile.Profile, warn func(string)) {
	const patience = 10 * time.Second
	siteNamed := func(name string) (profile.Profile, bool) {
		if at := slices.IndexFunc(sites, func(site profile.Profile) bool { return site.Name == name }); at >= 0 {
			return sites[at], true
		}
		return profile.Profile{}, false
	}
	var warning sync.Mutex
	var lastSent atomic.Pointer[time.Time]
	lastSent.Store(new(time.Now()))
	sender := notify.Sender{DB: r.db, OnTry: func(site string, failure error, _ bool) {
		if failure == nil {
			lastSent.Store(new(time.Now()))
			return
		}
		warning.Lock()
		defer warning.Unlock()
		warn("an alert for " + site + " was not sent: " + failure.Error())
	}}
	if err := sender.Prune(ctx); err != nil && ctx.Err() == nil {
		warn("old alerts were not deleted: " + err.Error())
	}
	for {
		next, err := sender.SendDue(ctx, siteNamed)
		giveUpAt := lastSent.Load().Add(patience)
		switch {
		case ctx.Err() != nil || err == nil && next.IsZero():
			return
		case err != nil || next.After(giveUpAt) || time.Now().After(giveUpAt):
			warn(errors.Join(errors.New("alerts are left, and the next run within three days sends them"), err).Error())
			return
		}
		select {
		case <-ctx.Done():
		case <-time.After(max(time.Until(next), time.Second)):
		}
	}
}
