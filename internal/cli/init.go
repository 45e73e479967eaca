package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/detailfields"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/suggest"
	"github.com/pagedrain/pagedrain/internal/records/transform"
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
			err := a.withFinder(command, &f, address, lookingAtPage, func(ctx context.Context, finder *discover.Finder, site profile.Profile) error {
				inspection, err := finder.Inspect(ctx)
				if err == nil && f.details {
					site.Detail, err = previewDetails(ctx, finder, *site.Detail, &inspection)
				}
				if err == nil {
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
	var raws []record.Raw
	for _, r := range inspection.Records {
		raws = append(raws, r.Raw)
	}
	plan := inspection.Plan
	proposal := suggest.For(suggest.List{
		Address: plan.Address, Layout: plan.CardLayout(), Scheme: plan.Scheme, Convention: plan.Convention(new(transform.Rules)),
		Raws: raws, Samples: plan.Samples,
	})
	if len(proposal.Inexact) > 0 {
		a.warn("on some records, these fields differ from a run without a profile: " + strings.Join(proposal.Inexact, ", "))
	}
	if len(proposal.Omitted) > 0 {
		a.warn("the profile has no field for these columns of a run without it: " + strings.Join(proposal.Omitted, ", "))
	}
	site.Fields, site.Locale = proposal.Fields, cmp.Or(site.Locale, proposal.Locale)
	site.Card, site.Alike = plan.Card(), plan.CardLayout().Alike
	if page := inspection.Choice.Page; page != nil {
		site.Card = suggest.Card(page.DOM(), site.Card)
	}
	if site.Detail != nil {
		site.Detail.Fields = detailfields.WithCompanions(site.Detail.Fields, site.Fields, inspection.Rows, site.Locale)
	}
	// A selector that stops matching must not blank its column. Only new profiles get this limit.
	site.Gate = &profile.Gate{MaxEmptied: new(profile.Share(0.5))}
	return profile.Draft(site, withDetailExamples(proposal.Examples, site.Detail, inspection))
}
