package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/run/preview"
	"github.com/pagedrain/pagedrain/internal/run/runner"
	"github.com/pagedrain/pagedrain/internal/scrape/capture"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
	"github.com/pagedrain/pagedrain/internal/store/export"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

type inspectFlags struct {
	visitFlags
	base, snapshot  string
	asJSON, explain bool
}

func (a *app) inspectCommand() *cobra.Command {
	var f inspectFlags
	command := &cobra.Command{
		Use:   "inspect URL|PROFILE|FILE",
		Short: "Show what would be taken from a page, and store nothing",
		Long: `Show the page's lists, and for the one that is taken its fields, its first rows and the way to the next batch.
A saved page (.html, .mhtml) or a snapshot (.snapshot) needs no network and no Chrome.`,
		Example: `  pagedrain inspect https://shop.example/catalog
  pagedrain inspect https://shop.example/catalog --list 2 --explain
  pagedrain inspect saved.html --base-url https://shop.example/catalog --json`,
		Args:              argCount(1, 1, "one address, profile, saved page or snapshot"),
		ValidArgsFunction: filesEndingIn("yaml", "yml", "html", "htm", "mhtml", "snapshot"),
		RunE: func(command *cobra.Command, args []string) error {
			inspection, err := a.inspect(command, &f, profile.TidyArgument(args[0]))
			_, noList := errors.AsType[*survey.NoListError](err)
			switch {
			case f.asJSON && (err == nil || noList):
				return cmp.Or(writeJSON(a.stdout, preview.JSONOf(inspection, f.explain)), err)
			case err == nil:
				a.showInspection(inspection, f.explain)
			}
			return err
		},
	}
	flags := command.Flags()
	f.register(flags)
	f.registerMode(flags)
	f.registerList(flags)
	flags.StringVar(&f.base, "base-url", "", "the `address` that a saved page came from")
	flags.BoolVar(&f.asJSON, "json", false, "write one JSON object")
	flags.BoolVar(&f.explain, "explain", false, "show the clues behind the list, the key, the way on and the mode")
	flags.StringVar(&f.snapshot, "snapshot", "", "save all that was seen of the page to this `file`, without secrets, to inspect later")
	return command
}

const snapshotExtension = ".snapshot"

func (a *app) inspect(command *cobra.Command, f *inspectFlags, argument string) (inspection discover.Inspection, _ error) {
	if err := f.check(argument); err != nil {
		return inspection, usage(err)
	}
	if isSavedFile(argument) {
		if f.details {
			a.warn("--details does nothing for a saved file, for which no request is sent; inspect the list's address")
		}
		snapshot, err := readSnapshot(argument, f.base)
		if err != nil {
			return inspection, err
		}
		return discover.InspectSnapshot(argument, snapshot, survey.Wanted{Number: f.list})
	}
	err := a.withFinder(command, &f.visitFlags, argument, lookingAtPage, func(ctx context.Context, finder *discover.Finder, job engine.Job) (err error) {
		if inspection, err = runner.Inspect(ctx, finder, job); f.snapshot == "" || ctx.Err() != nil {
			return err
		}
		return f.saveSnapshot(inspection.Snapshot, err, job.Site.Scrubber(), finder.Visit.Scrubber())
	})
	return inspection, err
}

// saveSnapshot saves what was seen, even if the inspection has failed, and returns the errors of both.
func (f *inspectFlags) saveSnapshot(snapshot *survey.Snapshot, failure error, scrubbers ...*secret.Scrubber) error {
	if snapshot == nil {
		return cmp.Or(failure, errors.New("there is no snapshot to save: the profile's api section needs no look at the page"))
	}
	if snapshot.Data != nil {
		return cmp.Or(failure, errors.New("there is no snapshot to save: the address answers with data, and not with a page"))
	}
	return errors.Join(failure, export.WritePrivateFile(f.snapshot, func(w io.Writer) error { return capture.SaveSnapshot(w, snapshot, scrubbers...) }))
}

func (f *inspectFlags) check(argument string) error {
	if f.base != "" {
		f.base = profile.TidyAddress(f.base)
		if err := profile.CheckAddress(f.base); err != nil {
			return fmt.Errorf("--base-url: %w", err)
		}
	}
	switch {
	case f.snapshot == "":
		return nil
	case isSavedFile(argument):
		return errors.New("--snapshot needs an address or a profile, not a saved file")
	case !strings.EqualFold(filepath.Ext(f.snapshot), snapshotExtension):
		return hint.Wrap(fmt.Errorf("inspect would not know %s for a snapshot", f.snapshot), "give --snapshot a name such as shop"+snapshotExtension)
	}
	return hint.Wrap(export.CheckWritable(f.snapshot), "give --snapshot a file in a folder that you can write to")
}
