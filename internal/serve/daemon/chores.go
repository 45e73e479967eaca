package daemon

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/pagedrain/pagedrain/internal/run/notify"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

func (d *Daemon) alertSender() notify.Sender {
	return notify.Sender{DB: d.DB, OnTry: func(site string, failure error, givenUp bool) {
		d.metrics.countAlert(site, failure, givenUp)
		switch {
		case givenUp:
			d.Log.Error("alert given up", "site", site, "error", failure)
		case failure != nil:
			d.Log.Warn("alert not sent yet", "site", site, "error", failure)
		default:
			d.Log.Info("alert sent", "site", site)
		}
	}}
}

func (d *Daemon) sendAlerts(ctx context.Context) error {
	_, err := d.alertSender().SendDue(ctx, d.Profile)
	return err
}

// prune deletes staged batches, rejects and evidence that are older than Keep, and alerts that have expired. The
// batches of each site's latest published run stay, so that it can be reprocessed.
func (d *Daemon) prune(ctx context.Context) error {
	before := time.Now().Add(-d.Keep)
	published, err := dataset.PublishedRuns(ctx, d.DB)
	if err != nil {
		return err
	}
	slices.Sort(published)
	isPublished := func(run int64) bool {
		_, found := slices.BinarySearch(published, run)
		return found
	}
	return errors.Join(d.Queue.Prune(ctx, before, isPublished), dataset.Prune(ctx, d.DB, before), d.alertSender().Prune(ctx))
}

// Repeat calls chore until ctx ends, with a pause between calls that a send on wake cuts short. If the chore fails in
// the same way several times in a row, only the first failure is logged.
func (d *Daemon) Repeat(ctx context.Context, doing string, pause time.Duration, wake <-chan struct{}, chore func(context.Context) error) {
	for lastError := ""; ctx.Err() == nil; {
		if err := chore(ctx); err == nil {
			lastError = ""
		} else if err.Error() != lastError && ctx.Err() == nil {
			lastError = err.Error()
			d.Log.Error(doing+" failed", "error", lastError)
		}
		select {
		case <-ctx.Done():
		case <-wake:
		case <-time.After(d.scalePause(pause)):
		}
	}
}

// scalePause lengthens a pause for a large folder, up to a minute, because most chores look at every site.
func (d *Daemon) scalePause(pause time.Duration) time.Duration {
	const sitesPerPause = 1000
	scaled := pause * time.Duration(d.folder.size()/sitesPerPause)
	return max(pause, min(scaled, time.Minute))
}
