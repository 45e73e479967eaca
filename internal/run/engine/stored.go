package engine

import (
	"context"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/detailfields"
	"github.com/pagedrain/pagedrain/internal/run/publish"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

// Stored is what a site's next run would keep to. It is empty for a site that has never been published.
type Stored struct {
	Plan    *source.Plan // of its first list, with the credentials in it; may be nil
	Details detailfields.Learned
	Columns []string // those of its records
	Added   []string // those of the columns that pagedrain has added to the site's own
}

// maxRecordsForColumns bounds the search for columns that few records have.
const maxRecordsForColumns = 20_000

// Stored returns what earlier runs have left of a site.
func (e *Engine) Stored(ctx context.Context, site profile.Profile) (stored Stored, _ error) {
	addresses := site.StoredLists()
	history, err := publish.LoadHistory(ctx, e.db, site.Name, addresses)
	if err != nil || len(history.Plans) == 0 {
		return stored, err
	}
	stored.Details = history.Details
	if stored.Plan, err = secret.Revealed(site.Mask(), history.Plans[addresses[0]]); err != nil {
		return stored, err
	}
	published, err := dataset.LoadSite(ctx, e.db, site.Name)
	if err != nil {
		return stored, err
	}
	for _, column := range published.Added {
		stored.Added = append(stored.Added, column.Name)
	}
	count := 0
	for r, err := range dataset.CurrentRecords(ctx, e.db, site.Name) {
		if count++; err != nil || count > maxRecordsForColumns {
			return stored, err
		}
		for name := range gjson.Parse(r.Fields).ForEach {
			if !slices.Contains(stored.Columns, name.Str) {
				stored.Columns = append(stored.Columns, name.Str)
			}
		}
	}
	return stored, nil
}
