package runner

import (
	"context"
	"slices"

	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/run/preview"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
)

// Inspect discovers a site's first list and reads its first batch, and stores nothing. The first records gain the fields
// of their own pages if the job asks for that, or if those fields are yet to be found. The result may repeat the
// profile's credentials.
func (r *Runner) Inspect(ctx context.Context, job engine.Job) (inspection discover.Inspection, _ error) {
	detail := job.Site.Detail
	if !job.Details && !detail.FindsFields() {
		detail = nil
	}
	err := r.WithFinder(ctx, job, func(ctx context.Context, finder *discover.Finder) (err error) {
		inspection, _, err = preview.Inspect(ctx, finder, detail)
		if r.options.OnInspection != nil {
			return r.options.OnInspection(inspection, finder, err)
		}
		return err
	})
	word, plan := r.options.Audience.Word, &inspection.Plan
	plan.Why, plan.Doubts = word(plan.Why), slices.Clone(plan.Doubts)
	for i, d := range plan.Doubts {
		plan.Doubts[i].Text = word(d.Text)
	}
	return inspection, err
}

// WithFinder calls look with a finder for a site's first list, which goes at the runner's pace and uses its browser.
func (r *Runner) WithFinder(ctx context.Context, job engine.Job, look func(context.Context, *discover.Finder) error) error {
	job = r.withWordedNotes(job)
	return r.call(ctx, func(ctx context.Context) error {
		site, err := r.engine.NewSite(job)
		if err != nil {
			return err
		}
		defer site.Close()
		finder, err := site.Finder(0)
		if err != nil {
			return err
		}
		defer finder.Visit.Close()
		finder.Note = func(note string) { job.OnNote(site.Mask.Hide(finder.Visit.Address), site.Mask.Hide(note)) }
		return look(ctx, finder)
	})
}
