package daemon

import (
	"context"
	"errors"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/doubt"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

// Health is how a site's latest run went. Cancelled runs are passed over, since they say nothing about the site.
type Health struct {
	Run             int64 // 0 if there is no such run
	verdict.Outcome       // only the verdict, if the run succeeded without a doubt
	Succeeded       bool
	Doubts          []doubt.Doubt
}

// NeedsLook reports whether the site's records may be short, stale or wrong.
func (h Health) NeedsLook() bool { return h.Run != 0 && !h.Succeeded || len(h.Doubts) > 0 }

// Health returns a site's health. A report can be megabytes long, so it reads one only if there is something to explain.
func (d *Daemon) Health(ctx context.Context, site string) (Health, error) {
	for before := int64(0); ; {
		result, err := dataset.LastUncancelled(ctx, d.Reader, site, before)
		if err != nil || result.Run == 0 {
			return Health{}, err
		}
		health := Health{Run: result.Run, Outcome: verdict.Outcome{Verdict: verdict.Verdict(result.Verdict)}, Succeeded: result.Success}
		if result.Success && !result.MayHaveDoubts {
			return health, nil
		}
		run, err := d.Run(ctx, result.Run)
		if errors.Is(err, ErrNotFound) { // the site has just been removed
			return health, nil
		}
		if run.Cause != cause.Cancelled {
			health.Outcome, health.Doubts = run.Outcome, run.Doubts
			return health, err
		}
		before = result.Run // the first release did not mark the results of cancelled runs
	}
}
