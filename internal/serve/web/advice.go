package web

import "strings"

// adviceForPages rewords the cures that a report names for a terminal, where the pages have another way to do the same.
// Advice on flags that serve itself takes, such as --delay, stays as it is.
var adviceForPages = strings.NewReplacer(
	"publish it with pagedrain reprocess --force", "review the run and accept it",
	"publish it with --force", "review the run and accept it",
	"publish the run with --force", "review the run and accept it",
	"fix the profile and use pagedrain reprocess, or add --force to publish the others", "review the run to see them; then fix the profile, or accept the run to publish the others",
	"run once with --force", "confirm that on the site's page",
	"mend the profile with pagedrain heal", "repair the profile from the site's page",
	"pagedrain heal mends the profile's selectors", "repair the profile from the site's page",
	"--rediscover finds its columns anew, and pagedrain heal mends a profile's selectors", "choose its columns anew in its profile",
	"take that with --rediscover, or keep this one with card in a profile", "name the one that you want with card in the profile",
	"see both with pagedrain inspect, and pick with --list 1, --list 2 or card in a profile", "name the one that you want with card in the profile",
	"see its rows with pagedrain inspect, and settle it with --list or card in a profile", "check its records, and settle it with card in the profile",
	"see the page's lists with pagedrain inspect, and pick with --list or card in a profile", "name the list that you want with card in the profile",
)

// advice returns a hint or a doubt of a site's report as the pages show it.
func advice(site, text string) string {
	return adviceForPages.Replace(strings.TrimPrefix(text, "see them with pagedrain export "+site+" --rejects; "))
}
