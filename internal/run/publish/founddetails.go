package publish

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"slices"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/detailfields"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/detailpage"
	"github.com/pagedrain/pagedrain/queue"
)

// linkSamples is how many rows are looked at to find the link to follow.
const linkSamples = 50

// recallDetails sets run.Learned to what is known of the detail pages so far: what this run committed with its first
// page, or else what earlier runs stored. It finds the link to follow, unless the profile names one.
func (rr *rowReader) recallDetails(ctx context.Context) error {
	run := rr.run
	if run.Learned = run.History.Details; run.Profile.Detail == nil {
		return nil
	}
	if err := run.loadCommittedDetails(ctx, rr.staged); err != nil {
		return err
	}
	if run.Profile.Detail.Follow != "" {
		return nil
	}
	var rows []string
	for r, err := range rr.listRecords(ctx) {
		if err != nil {
			return err
		}
		if rows = append(rows, r.Fields); len(rows) == linkSamples {
			break
		}
	}
	run.Learned.Follow = detailfields.FindLink(rows, run.Learned.Follow)
	return nil
}

func (run *Run) loadCommittedDetails(ctx context.Context, staged queue.Staged) error {
	text, err := staged.Plan(ctx, DetailList)
	if err == nil && text != nil {
		run.Learned = detailfields.Learned{}
		err = json.Unmarshal(text, &run.Learned)
	}
	if err != nil {
		return fmt.Errorf("reading the run's detail fields: %w", err)
	}
	return nil
}

// keepFoundDetails has a run that is reprocessed keep its found detail fields, although the profile does not ask for
// any. The run may have been given --details.
func (run *Run) keepFoundDetails(ctx context.Context, staged queue.Staged) error {
	committed, err := staged.Plan(ctx, DetailList)
	if committed != nil && run.Profile.Detail == nil {
		run.Profile.Detail = &profile.Detail{}
	}
	return err
}

// follow returns the list's column that holds the link to a record's page, or "" if there is none.
func (run *Run) follow() string { return cmp.Or(run.Profile.Detail.Follow, run.Learned.Follow) }

// learnDetails goes through all the pages that the run has read, for the fields that its first pages lacked.
// From then on, the run's rules have the found fields.
func (rr *rowReader) learnDetails(ctx context.Context) error {
	run := rr.run
	if !run.Profile.Detail.FindsFields() {
		return nil
	}
	learner, isLearned := detailfields.NewLearner(run.Learned), map[int]bool{}
	for r, err := range rr.listRecords(ctx) {
		if err != nil {
			return err
		}
		learner.AddRow(r.Fields)
		step := rr.detailSteps[detailpage.Address(r.listPage, r.Fields, run.follow())]
		if step == 0 || isLearned[step] {
			continue
		}
		batch, err := rr.detailBatch(ctx, step)
		if err != nil {
			return err
		}
		learner.AddPage(r.Fields, batch.Records[0].Raw)
		isLearned[step] = true
	}
	learned := learner.Learned()
	rr.fieldsHaveChanged = !slices.Equal(learned.Fields, run.Learned.Fields)
	run.Learned = learned
	run.Rules = run.Rules.WithDetail(run.Learned.ProfileFields())
	return nil
}

// A listRecord is a record with only the fields that its list shows.
type listRecord struct {
	record.Record
	listPage *dom.Page // which its links are relative to
}

// listRecords yields the records of all the lists. It stops after an error.
func (rr *rowReader) listRecords(ctx context.Context) iter.Seq2[listRecord, error] {
	return func(yield func(listRecord, error) bool) {
		for _, list := range rr.run.Lists {
			page := dom.Blank(list.Report.URL)
			for _, part := range list.Parts {
				for batch, err := range rr.batches(ctx, part) {
					if err != nil {
						yield(listRecord{}, err)
						return
					}
					for _, r := range batch.Records {
						if !yield(listRecord{r, page}, nil) {
							return
						}
					}
				}
			}
		}
	}
}
