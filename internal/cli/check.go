package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/system/term"
)

func (a *app) checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check PROFILE...",
		Short: "Find every mistake in profiles, with no request",
		Long:  "Read profiles, and compile their selectors, patterns and paths. The exit status is 2 if any has a mistake.",
		Example: `  pagedrain check shop.yaml
  pagedrain check profiles/*.yaml`,
		Args:              argCount(1, -1, "one or more profiles"),
		ValidArgsFunction: filesEndingIn("yaml", "yml"),
		RunE: func(_ *cobra.Command, args []string) error {
			_, err := loadSites(args, func(argument string, site profile.Profile) {
				a.remark(fmt.Sprintf("%s is fine: the site %s, with %s", argument, site.Name, term.Count(len(site.Lists()), "list")))
			})
			return err
		},
	}
}

// loadSites returns the sites for some addresses or profiles, and the mistakes of all of them.
// onValid is called for each site that has none, and may be nil.
func loadSites(arguments []string, onValid func(argument string, site profile.Profile)) (sites []namedSite, _ error) {
	var problems []error
	named := map[string]string{}
	for _, argument := range arguments {
		site, err := loadSite(argument)
		if other, taken := named[site.Name]; err == nil && taken {
			err = hint.Wrap(fmt.Errorf("two sites are called %s: %s and %s", site.Name, other, argument), "give each profile a name of its own")
		}
		if err != nil {
			problems = append(problems, err)
			continue
		}
		sites, named[site.Name] = append(sites, site), argument
		if onValid != nil {
			onValid(argument, site.Profile)
		}
	}
	return sites, usage(errors.Join(problems...))
}
