package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/runner"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
	"github.com/pagedrain/pagedrain/internal/store/database"
)

// withFinder calls look with a finder for the first list of a site, and stores nothing.
// activity is what the terminal shows meanwhile.
func (a *app) withFinder(command *cobra.Command, f *visitFlags, argument, activity string, look func(context.Context, *discover.Finder, profile.Profile) error) error {
	loaded, err := profile.Load(argument)
	if err != nil {
		return usage(err)
	}
	job, err := f.job(command.Flags(), loaded)
	if err != nil {
		return err
	}
	r, err := runner.Open(command.Context(), runner.Options{DB: database.Memory, Chrome: f.Options})
	if err != nil {
		return err
	}
	defer func() { _ = r.Close() }() // nothing was stored
	display := a.displayLook(job.Site, activity)
	defer display.stop()
	job.OnNote = display.note
	return r.WithFinder(command.Context(), job, func(ctx context.Context, finder *discover.Finder) error { return look(ctx, finder, job.Site) })
}

// displayLook begins to show a look at a site. From then on the profile's credentials are hidden in all output, because
// the page's links repeat them, and the command goes on to print those.
func (a *app) displayLook(site profile.Profile, activity string) display {
	mask := site.Mask()
	a.stdout.Writer, a.stderr.Writer = mask.Writer(a.stdout.Writer), mask.Writer(a.stderr.Writer)
	return a.display(site.Name, activity)
}
