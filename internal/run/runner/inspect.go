package runner

import (
	"context"
	"slices"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/net/pace"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/run/preview"
	"github.com/pagedrain/pagedrain/internal/scrape"
	"github.com/pagedrain/pagedrain/internal/scrape/chrome"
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

// WithFinder calls look with a finder for a site's first list, which goes at the runner's pace and uses its browser.
func (r *Runner) WithFinder(ctx context.Context, job engine.Job, look func(context.Context, *discover.Finder) error) error {
	job = r.withWordedNotes(job)
	return r.call(ctx, func(ctx context.Context) error {
		site, err := r.engine.NewSite(job)
		if err != nil {
			return err
		}
		defer site.Close()
		return lookAt(ctx, site, job.OnNote, look)
	})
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

// WithFinder is [Runner.WithFinder] for a single look, which needs no database. It has a pace and a browser of its own.
// The job must have OnNote.
func WithFinder(ctx context.Context, options browser.Options, job engine.Job, look func(context.Context, *discover.Finder) error) error {
	pool := &chrome.Pool{Options: options}
	defer pool.Close()
	site, err := job.NewSite(pace.New(nil), pool)
	if err != nil {
		return err
	}
	defer site.Close()
	return lookAt(ctx, site, job.OnNote, look)
}

func lookAt(ctx context.Context, site *scrape.Site, onNote func(address, note string), look func(context.Context, *discover.Finder) error) error {
	finder, err := site.Finder(0)
	if err != nil {
		return err
	}
	defer finder.Visit.Close()
	finder.Note = func(note string) { onNote(site.Mask.Hide(finder.Visit.Address), site.Mask.Hide(note)) }
	return look(ctx, finder)
}
