package heal

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/mend"
	"github.com/pagedrain/pagedrain/internal/run/publish"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

// maxKnown bounds the stored records that are held in memory. Only the first pages are read, so the first records do.
const maxKnown = 50_000

// loadStored returns a site's stored records, in the form in which package mend takes them. Their links get the profile's
// credentials back, since the links on the site's pages have them.
func loadStored(ctx context.Context, db *sql.DB, site profile.Profile) (stored mend.Stored, _ error) {
	lives, err := dataset.Lives(ctx, db, site.Name, maxKnown)
	if err != nil {
		return stored, err
	}
	if len(lives) == 0 {
		return stored, hint.Wrap(fmt.Errorf("the database has no records of %s, so there is nothing to go by", site.Name),
			"give the --db that the profile's runs have used; pagedrain init writes a profile afresh")
	}
	mask := site.Mask()
	reveal := func(json string) string { return string(mask.RevealJSON([]byte(json))) }
	for _, life := range lives {
		known := mend.Known{Fields: reveal(life.Fields), FirstRun: life.FirstRun}
		for _, change := range life.Changes {
			change.Old, change.New = reveal(change.Old), reveal(change.New)
			known.Changes = append(known.Changes, mend.Change(change))
		}
		stored.Records = append(stored.Records, known)
	}
	history, err := publish.LoadHistory(ctx, db, site.Name, site.StoredLists())
	if err != nil {
		return stored, err
	}
	if history.Keys != nil {
		stored.Scheme = *history.Keys
	}
	return stored, nil
}
