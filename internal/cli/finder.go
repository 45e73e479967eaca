package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
)

// withFinder calls look with a finder for the first list of a site, with no database behind it.
// activity is what the terminal shows meanwhile.
func (a *app) withFinder(command *cobra.Command, f *visitFlags, argument, activity string, look func(context.Context, *discover.Finder, engine.Job) error) error {
	loaded, err := profile.Load(argument)
	if err != nil {
		return usage(err)
	}
	job, err := f.job(command.Flags(), loaded)
	if err != nil {
		return err
	}
	// The page's links repeat the profile's credentials, and the command goes on to print them.
	mask := job.Site.Mask()
	a.stdout.Writer, a.stderr.Writer = mask.Writer(a.stdout.Writer), mask.Writer(a.stderr.Writer)
	display := a.display(job.Site.Name, activity)
	defer display.stop()
	job.OnNote = display.note
	return engine.WithFinder(command.Context(), f.Options, job, func(ctx context.Context, finder *discover.Finder) error { return look(ctx, finder, job) })
}
