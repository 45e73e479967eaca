package daemon

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/pagedrain/pagedrain/internal/run/notify"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

func (d *Daemon) courier() notify.Sender {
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
	_, err := d.courier().SendDue(ctx, d.Profile)
	return err
}

// prune deletes what is older than Keep and only served to find or mend a fault.
func (d *Daemon) prune(ctx context.Context) error {
	before := time.Now().Add(-d.Keep)
	published, err := dataset.PublishedRuns(ctx, d.DB)
	if err != nil {
		return err
	}
	slices.Sort(published)
	spare := func(run int64) bool { _, is := slices.BinarySearch(published, run); return is }
	return errors.Join(d.Queue.Prune(ctx, before, spare), dataset.Prune(ctx, d.DB, before), d.courier().Prune(ctx))
}
