package runner

import (
	"context"
	"database/sql"
	"strings"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/queue"
)

// AsStored returns the site under which the records of a bare address are stored, if the first release stored them with
// noise such as #top in the address. The spelling that was given goes first, since each spelling had a history of its own.
func AsStored(ctx context.Context, db *sql.DB, q *queue.Queue, site profile.Profile) (profile.Profile, error) {
	if site.Given == "" || site.Name != profile.NameFor(site.URL[0]) {
		return site, nil
	}
	for _, spelling := range []profile.Profile{profile.ForAddress(site.Given), profile.ForAddress(site.URL[0])} {
		if runs, err := q.Runs(ctx, spelling.Name, 0, 1); err != nil || len(runs) > 0 {
			site.Name, site.URL = spelling.Name, spelling.URL
			return site, err
		}
	}
	latest, err := q.Latest(ctx)
	if err != nil {
		return site, err
	}
	hostAndPath := site.Name[:strings.LastIndexByte(site.Name, '-')]
	for _, run := range latest {
		if !strings.HasPrefix(run.Site, hostAndPath) {
			continue
		}
		lists, err := dataset.Lists(ctx, db, run.Site)
		if err != nil {
			return site, err
		}
		if len(lists) == 1 && site.IsSpellingOf(run.Site, lists[0].Address) {
			site.Name, site.URL = run.Site, profile.Strings{lists[0].Address}
			break
		}
	}
	return site, nil
}
