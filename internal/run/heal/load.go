package heal

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/records/mend"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

// maxKnown bounds the stored records that are held in memory. Only the first pages are read, so the first records do.
const maxKnown = 50_000

// Load returns a site's stored records, in the form in which [Site] takes them.
func Load(ctx context.Context, db dataset.Reader, site string) (stored mend.Stored, _ error) {
	lives, err := dataset.Lives(ctx, db, site, maxKnown)
	if err != nil {
		return stored, err
	}
	if len(lives) == 0 {
		return stored, hint.Wrap(fmt.Errorf("the database has no records of %s, so there is nothing to go by", site),
			"give the --db that the profile's runs have used; pagedrain init writes a profile afresh")
	}
	for _, life := range lives {
		known := mend.Known{Fields: life.Fields, FirstRun: life.FirstRun}
		for _, change := range life.Changes {
			known.Changes = append(known.Changes, mend.Change(change))
		}
		stored.Records = append(stored.Records, known)
	}
	lists, err := dataset.Lists(ctx, db, site)
	for _, list := range lists { // a site's lists share their scheme
		if plan := (source.Plan{}); json.Unmarshal(list.Plan, &plan) == nil {
			stored.Scheme = plan.Scheme
		}
	}
	return stored, err
}
