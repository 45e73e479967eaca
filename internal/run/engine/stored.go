package engine

import (
	"context"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/detailfields"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/run/publish"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
	"github.com/pagedrain/pagedrain/queue"
)

// Stored is what a site's next run would keep to. It is empty for a site that has never been published.
type Stored struct {
	Plan    *source.Plan // of its first list, with the credentials in it; may be nil
	Details detailfields.Learned
	Columns []string // those of its records
	Added   []string // those of the columns that pagedrain has added to the site's own
	// Examples are records of the latest run, among which each of the columns of that run's first list has a value.
	Examples []record.Raw
}

// These bound the search for the columns that few records have.
const maxRecordsForColumns, maxColumns = 20_000, 500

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
	if len(site.Fields) > 0 { // the profile says what the columns are
		return stored, nil
	}
	if stored.Columns, err = e.storedColumns(ctx, site.Name); err != nil {
		return stored, err
	}
	examples, err := e.latestExamples(ctx, site.Name)
	if err == nil {
		stored.Examples, err = secret.Revealed(site.Mask(), examples)
	}
	return stored, err
}

func (e *Engine) storedColumns(ctx context.Context, site string) (columns []string, _ error) {
	count := 0
	for r, err := range dataset.CurrentRecords(ctx, e.db, site) {
		if count++; err != nil || count > maxRecordsForColumns {
			return columns, err
		}
		columns = withColumnsOf(r.Fields, columns)
	}
	return columns, nil
}

// latestExamples returns each record that was the first to have some column, in the latest run that has its batches.
func (e *Engine) latestExamples(ctx context.Context, site string) (examples []record.Raw, _ error) {
	const maxRunsBack = 10 // those that have failed may have no batches
	runs, err := e.queue.Runs(ctx, site, 0, maxRunsBack)
	if err != nil {
		return nil, err
	}
	var columns []string
	count := 0
	for _, run := range runs {
		if run.State != queue.Ended || len(examples) > 0 {
			continue
		}
		for batch, err := range drain.DecodeBatches(e.queue.Staged(run.ID).Batches(ctx, 0)) {
			if err != nil || count > maxRecordsForColumns {
				return examples, err
			}
			count += len(batch.Records)
			for _, r := range batch.Records {
				if more := withColumnsOf(r.Fields, columns); len(more) > len(columns) {
					columns, examples = more, append(examples, r.Raw)
				}
			}
		}
	}
	return examples, nil
}

// withColumnsOf adds those of a row's columns that are new.
func withColumnsOf(row string, columns []string) []string {
	for name := range gjson.Parse(row).ForEach {
		if len(columns) < maxColumns && !slices.Contains(columns, name.Str) {
			columns = append(columns, name.Str)
		}
	}
	return columns
}
