package engine

import (
	"context"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/net/pace"
	"github.com/pagedrain/pagedrain/internal/scrape/chrome"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
)

// A LookFunc looks at a list outside any run. The finder is closed when it returns.
type LookFunc func(context.Context, *discover.Finder) error

// WithFinder calls look with a finder for the first list of a job's site, at the engine's pace and in its browser.
func (e *Engine) WithFinder(ctx context.Context, job Job, look LookFunc) error {
	return job.withFinder(ctx, e.pacer, e.chrome, look)
}

// WithFinder is [Engine.WithFinder] for a single look, which needs no database. It has a pace and a browser of its own.
func WithFinder(ctx context.Context, options browser.Options, job Job, look LookFunc) error {
	pool := &chrome.Pool{Options: options}
	defer pool.Close()
	return job.withFinder(ctx, pace.New(nil), pool, look)
}

func (job Job) withFinder(ctx context.Context, pacer *pace.Pacer, pool *chrome.Pool, look LookFunc) error {
	site, err := job.newSite(pacer, pool)
	if err != nil {
		return err
	}
	defer site.Close()
	finder, err := site.Finder(0)
	if err != nil {
		return err
	}
	defer finder.Visit.Close()
	finder.Note = func(note string) {
		if job.OnNote != nil {
			job.OnNote(site.Mask.Hide(finder.Visit.Address), site.Mask.Hide(note))
		}
	}
	return look(ctx, finder)
}
