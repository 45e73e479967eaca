package publish

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"slices"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/records/columns"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

func (run *Run) beginPublication(ctx context.Context, tx *sql.Tx) (*dataset.Publication, error) {
	options := dataset.PublishOptions{Dialect: run.Dialect, Site: run.Profile.Name, Run: run.ID, Time: run.seenAt, ReadSince: run.ReadSince, Track: run.Profile.Track}
	if run.Rules.HasFields() { // otherwise the first columns are those that discovery found, which only the records tell
		for _, field := range run.fields() {
			options.Columns = append(options.Columns, dataset.Column{Name: field.Name, Type: cmp.Or(string(field.Type), "text"), Array: field.All})
		}
	}
	run.addSourceColumns(&options)
	return dataset.Publish(ctx, tx, options)
}

// fields returns the profile's fields: those of the list, and then those of the detail page.
func (run *Run) fields() []transform.Field {
	return slices.Concat(run.Profile.Fields, run.Rules.DetailFields())
}

// store writes the rows of every list, with what the next run should know of the list.
func store(ctx context.Context, rows *rowReader, publication *dataset.Publication, audited *audit) (err error) {
	run := rows.run
	if err := rows.identified.storeNewKeys(ctx, publication); err != nil {
		return err
	}
	for number, list := range run.Lists {
		entry := run.datasetList(number)
		if len(audited.missingPages)+len(audited.missingFiles) == 0 { // otherwise the next run must not stop before the records that lack one
			if entry.Known, err = nextFrontier(ctx, rows, list); err != nil {
				return err
			}
		}
		if err := publication.BeginList(ctx, entry); err != nil {
			return err
		}
		companions, err := learnCompanions(ctx, rows, publication, list)
		if err != nil {
			return err
		}
		for r, err := range rows.ofList(ctx, list) {
			if err == nil && r.storedKey != r.record.Key {
				err = publication.Rename(ctx, r.storedKey, r.record.Key)
			}
			if audited.deferred && len(r.record.Flaws) > 0 {
				audited.count(number, r, false)
			}
			switch {
			case err != nil:
			case !r.record.Rejected():
				if audited.deferred {
					audited.fills[number].Add(r.record.Fields)
				}
				run.noteAddedColumns(publication, list, r)
				r.record.Fields = companions.Add(r.record)
				audited.blankWatches.observe(r.record.Fields)
				err = publication.Add(ctx, r.record, r.detailStamp)
			case !audited.accepts(r.record.Key):
				err = publication.MarkRejected(ctx, r.record.Key)
			}
			if err != nil {
				return err
			}
		}
		if err := run.storePlan(ctx, publication, list, &audited.fills[number]); err != nil {
			return err
		}
	}
	return nil
}

func (run *Run) datasetList(number int) dataset.List {
	list := run.Lists[number].Report
	return dataset.List{Number: number, Address: list.URL, Public: run.Scrubber.Scrub(list.URL), Records: list.Records, Complete: list.Verdict == verdict.Complete}
}

// storePlan stores a list's plan for the next run. A plan that must not be used again is stored too, as
// provisional, because it says which keys the records have.
func (run *Run) storePlan(ctx context.Context, publication *dataset.Publication, list List, fill *listFill) error {
	if list.Report.Records == 0 {
		return nil
	}
	plan := *list.Plan
	plan.For, plan.Head, plan.PageTotal = run.Signatures.Plan, nil, 0
	plan.Details, plan.Credentials = run.Learned, run.Mask.Fingerprint()
	plan.Columns = columns.State{Renames: list.renames, Usual: run.nextUsual(fill)}
	// If the list came up short, the plan may be to blame.
	plan.Provisional = plan.Provisional || list.Report.Cause == cause.Total || list.Report.Cause == cause.Stuck
	text, err := json.Marshal(plan)
	if err != nil {
		return err
	}
	return publication.SetPlan(ctx, run.Mask.HideJSON(text))
}
