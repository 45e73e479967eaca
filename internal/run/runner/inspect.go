package runner

import (
	"context"
	"slices"

	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/run/preview"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
)

// Inspect is the function [Inspect] at the runner's pace, in its browser and in its audience's words.
func (r *Runner) Inspect(ctx context.Context, job engine.Job) (inspection discover.Inspection, _ error) {
	err := r.WithFinder(ctx, job, func(ctx context.Context, finder *discover.Finder) (err error) {
		inspection, err = Inspect(ctx, finder, job)
		return err
	})
	word, plan := r.wordFor(job), &inspection.Plan
	plan.Why, plan.Doubts = word(plan.Why), slices.Clone(plan.Doubts)
	for i, d := range plan.Doubts {
		plan.Doubts[i].Text = word(d.Text)
	}
	return inspection, err
}

// WithFinder is [engine.Engine.WithFinder], with the job's notes in the audience's words.
func (r *Runner) WithFinder(ctx context.Context, job engine.Job, look engine.LookFunc) error {
	return r.call(ctx, func(ctx context.Context) error { return r.engine.WithFinder(ctx, r.withWordedNotes(job), look) })
}

// Inspect discovers a site's first list and reads its first batch, and stores nothing. The first records gain the fields
// of their own pages if the job asks for that, or if those fields are yet to be found. The result may repeat the
// profile's credentials.
func Inspect(ctx context.Context, finder *discover.Finder, job engine.Job) (discover.Inspection, error) {
	detail := job.Site.Detail
	if !job.Details && !detail.FindsFields() {
		detail = nil
	}
	inspection, _, err := preview.Inspect(ctx, finder, detail)
	return inspection, err
}
