package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/run/preview"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
	"github.com/pagedrain/pagedrain/internal/store/export"
)

func (a *app) initCommand() *cobra.Command {
	var f visitFlags
	var path string
	command := &cobra.Command{
		Use:     "init URL",
		Short:   "Write a first profile from what the page shows",
		Long:    "Look at a list, and write a profile with its card and typed fields. It runs as it is, and is meant to be edited.",
		Example: `  pagedrain init https://shop.example/catalog -o shop.yaml`,
		Args:    argCount(1, 1, "the address of one list"),
		RunE: func(command *cobra.Command, args []string) error {
			address := profile.TidyAddress(args[0])
			if err := checkInit(address, path); err != nil {
				return usage(err)
			}
			var text []byte
			err := a.withFinder(command, &f, address, lookingAtPage, func(ctx context.Context, finder *discover.Finder, job engine.Job) error {
				site := job.Site
				inspection, detail, err := preview.Inspect(ctx, finder, site.Detail)
				if err == nil {
					site.Detail = detail
					text, err = a.draft(site, path, inspection)
				}
				return err
			})
			if err != nil {
				return err
			}
			return a.save(path, text, "to see its rows: pagedrain inspect "+path+"; to read the list: pagedrain run "+path)
		},
	}
	f.register(command.Flags())
	f.registerMode(command.Flags())
	f.registerList(command.Flags())
	command.Flags().StringVarP(&path, "output", "o", "-", "write the profile to this new `file`")
	return command
}

func checkInit(address, path string) error {
	if err := profile.CheckAddress(address); err != nil || path == "-" {
		return hint.Wrap(err, "give the address as the browser shows it, in quotes")
	}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		return hint.Wrap(fmt.Errorf("%s exists, and may hold your work", path), "name another file, or remove this one")
	}
	return hint.Wrap(export.CheckWritable(path), "give -o a file in a folder that you can write to")
}

func (a *app) draft(site profile.Profile, path string, inspection discover.Inspection) ([]byte, error) {
	if name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)); path != "-" && name != "" {
		site.Name = name
	}
	if site.Auth != "" { // in a profile, a relative path would start at the profile's folder
		site.Auth, _ = filepath.Abs(site.Auth) // this cannot fail for a file that has just been read
	}
	draft := preview.NewDraft(site, inspection)
	if len(draft.Inexact) > 0 {
		a.warn("on some records, these fields differ from a run without a profile: " + strings.Join(draft.Inexact, ", "))
	}
	if len(draft.Omitted) > 0 {
		a.warn("the profile has no field for these columns of a run without it: " + strings.Join(draft.Omitted, ", "))
	}
	return draft.Text()
}
