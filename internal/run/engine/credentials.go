package engine

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/store/database"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/store/migrate"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

// storedPlan returns the plan that last read a list, with today's credentials in it, or nil.
func (s *siteRun) storedPlan(list int) (*source.Plan, error) {
	plan, err := secret.Revealed(s.site.Mask, s.history.Plans[s.storedAddresses[list]])
	// Another key may be another account's, and the recipe may hold the former account's id.
	if plan != nil && plan.Credentials != "" && plan.Credentials != s.site.Mask.Fingerprint() {
		plan.Provisional = true
	}
	return plan, err
}

// noteWrittenCredentials tells the user of each key that will be stored, and how to prevent that.
func (s *siteRun) noteWrittenCredentials() {
	for _, c := range s.job.Site.WrittenCredentials() {
		s.observer.note(s.site.Addresses[0], fmt.Sprintf("%s is written out in the address, so the database, reports and _url may show it; "+
			"if it is a secret, write %[1]s=%s in a profile, and set that variable", c.Parameter, c.Placeholder()))
	}
}

// maskStoredCredentials masks the credentials that a site's stored data holds in the clear. The first release stored
// them so, and a profile may have had its key written out before it got a variable. This cannot be a migration,
// because only the profile tells what is a credential.
func (e *Engine) maskStoredCredentials(ctx context.Context, job Job) error {
	site := job.Site
	if site.Mask().IsEmpty() {
		return nil
	}
	lists, err := dataset.Lists(ctx, e.db, site.Name)
	if err != nil {
		return err
	}
	if wasPublishedUnder(site.Mask(), lists) {
		return nil
	}
	mask := secret.NewMask(withFormerValues(site, lists)...)
	inQueue, err := e.queue.Rewrite(ctx, site.Name, mask.Hide, func(blob []byte) ([]byte, error) { return drain.HideInBatch(blob, mask) })
	if err != nil {
		return err
	}
	var inDataset bool
	err = migrate.Transact(ctx, e.db, func(tx *sql.Tx) (err error) {
		inDataset, err = dataset.HideCredentials(ctx, tx, site.Name, mask)
		return err
	})
	if err != nil || !inQueue && !inDataset {
		return err
	}
	if err := database.EraseDeleted(ctx, e.db); err != nil && job.OnNote != nil {
		job.OnNote(site.StoredLists()[0], "the stored key was masked, but the database's free pages may still hold it; run VACUUM on it: "+err.Error())
	}
	return nil
}

// wasPublishedUnder reports whether a run with these very credentials has been published, and so has masked them.
func wasPublishedUnder(mask secret.Mask, lists []dataset.List) bool {
	return slices.ContainsFunc(lists, func(list dataset.List) bool {
		var plan source.Plan
		return json.Unmarshal(list.Plan, &plan) == nil && plan.Credentials == mask.Fingerprint()
	})
}

// withFormerValues returns a profile's credentials, and the values that they have had in the stored lists' addresses.
//
// Each value has made a list of its own, and maybe records of its own. The latest of those lists is the one to go on
// with, so its value gets the usual placeholder. The others get numbered ones, such as ${KEY.1}, and so stay apart.
func withFormerValues(site profile.Profile, lists []dataset.List) []secret.Credential {
	all := slices.Clone(site.Credentials)
	for _, current := range site.Credentials {
		values := storedValues(current, site, lists)
		isTaken := slices.Contains(values, current.Value) || slices.Contains(values, current.Placeholder())
		for i, value := range slices.Backward(values) {
			isOtherPath := current.Parameter == "" && !secret.Is("", value) // as /feed/latest-news is beside /feed/${KEY}
			if value == current.Value || strings.HasPrefix(value, "${") || isOtherPath {
				continue
			}
			former := current
			former.Value = value
			if isTaken {
				former.Name = fmt.Sprintf("%s.%d", current.Name, i+1)
			}
			all, isTaken = append(all, former), true
		}
	}
	return all
}

var anyPlaceholder = regexp.MustCompile(`\\\$\\\{[\w\\.]+\\\}`) // as [regexp.QuoteMeta] writes one

// storedValues returns what stands in a credential's place in the addresses of the stored lists, the oldest first.
func storedValues(c secret.Credential, site profile.Profile, lists []dataset.List) (values []string) {
	const anyValue = `[^&#?]+`
	addresses := site.StoredLists()
	// Most lists are stored under one of today's addresses, with or without the mask, and need no pattern.
	isToday := map[string]bool{}
	for _, address := range addresses {
		isToday[address] = true
	}
	patterns := sync.OnceValue(func() (patterns []*regexp.Regexp) {
		for _, address := range addresses {
			if before, after, found := strings.Cut(regexp.QuoteMeta(address), regexp.QuoteMeta(c.Placeholder())); found {
				patterns = append(patterns, regexp.MustCompile(anyPlaceholder.ReplaceAllString("^"+before+"("+anyValue+")"+after+"$", anyValue)))
			}
		}
		return patterns
	})
	mask := site.Mask()
	for _, list := range lists {
		var value string
		switch masked := mask.Hide(list.Address); {
		case strings.Contains(list.Address, c.Placeholder()):
			value = c.Placeholder()
		case strings.Contains(masked, c.Placeholder()):
			value = c.Value
		case !isToday[masked]:
			value = firstCapture(patterns(), list.Address)
		}
		if value != "" && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

func firstCapture(patterns []*regexp.Regexp, text string) string {
	for _, pattern := range patterns {
		if match := pattern.FindStringSubmatch(text); match != nil {
			return match[1]
		}
	}
	return ""
}
