package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/pagedrain/pagedrain/internal/net/pace"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/scrape/chrome"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
)

// withFinder calls look with a finder for the first list of a site, with no database behind it.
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
	pool := &chrome.Pool{Options: f.Options}
	defer pool.Close()
	site, err := job.NewSite(pace.New(nil), pool)
	if err != nil {
		return err
	}
	defer site.Close()
	// The page's links repeat the profile's credentials, and the command goes on to print them.
	a.stdout.Writer, a.stderr.Writer = site.Mask.Writer(a.stdout.Writer), site.Mask.Writer(a.stderr.Writer)
	finder, err := site.Finder(0)
	if err != nil {
		return err
	}
	defer finder.Visit.Close()
	display := a.display(job.Site.Name, activity)
	defer display.stop()
	finder.Note = func(note string) { display.note(finder.Visit.Address, note) }
	return look(command.Context(), finder, job.Site)
}
