package engine

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"iter"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/queue"
)

// errKept rolls back a reading that the gate has refused, of a run that it once passed.
var errKept = errors.New("the run stays as it was published")

// Reprocess makes the records of a site's latest run anew from its staged batches, by the profile as it is now.
// It sends no request.
func (e *Engine) Reprocess(ctx context.Context, job Job) (report Report, err error) {
	s, err := e.prepare(ctx, job)
	if err != nil {
		return report, err
	}
	defer s.Close()
	err = e.queue.Review(ctx, job.Site.Name, func(tx *sql.Tx, run queue.Summary, staged queue.Staged) (ending queue.Ending, err error) {
		var before closedRun
		if err := json.Unmarshal(run.Report, &before); err != nil {
			return ending, fmt.Errorf("reading the run's report: %w", err)
		}
		st := &stage{siteRun: s, Staged: staged, again: true}
		if err := st.recallLists(ctx, before); err != nil {
			return ending, err
		}
		publication, err := dataset.Publish(ctx, tx, s.edition(run.ID, run.EndedAt))
		if err == nil && before.Verdict.Published() {
			err = publication.RevertRun(ctx)
		}
		if err == nil {
			report, err = st.settle(ctx, publication)
		}
		report.Reprocessed, report.Resumed, report.Seconds = true, before.Resumed, before.Seconds
		if err != nil {
			return ending, err
		} else if before.Verdict.Published() && !report.Verdict.Published() {
			return ending, errKept
		}
		if err := dataset.SaveResult(ctx, tx, s.Site.Name, report.result(run.EndedAt)); err != nil {
			return ending, err
		}
		return s.ending(report)
	})
	switch {
	case errors.Is(err, errKept):
		report.Hint = "the stored records and rejects were left as they were; fix the profile, or add --force"
		return report, nil
	case errors.Is(err, queue.ErrNothingStaged):
		return report, hint.Wrap(fmt.Errorf("site %s: %w", job.Site.Name, err), "read it with pagedrain run; check that the profile's name and --db are those of that run")
	case cause.Of(err) == cause.Field:
		return report, hint.Wrap(fmt.Errorf("site %s: the run has staged the API's objects, and %w", job.Site.Name, err), "read the site again with pagedrain run")
	}
	return report, explainBusy(err)
}

// recallLists rebuilds how the reading of each list stood, before the gate had its say.
func (st *stage) recallLists(ctx context.Context, before closedRun) (err error) {
	if len(before.Lists) == 0 {
		return hint.Wrap(fmt.Errorf("site %s: its latest run did not get to its end: %s", st.Site.Name, before.Reason), "use pagedrain run")
	} else if len(before.Read) != len(before.Lists) {
		return hint.Wrap(fmt.Errorf("site %s: its latest run may have read a guest's list: %s", st.Site.Name, before.Reason), "log in, and use pagedrain run")
	}
	st.lists = make([]listResult, len(before.Lists))
	for number, read := range before.Read {
		list := &st.lists[number]
		list.ListReport, list.parts = before.Lists[number], read.Parts
		list.Outcome = read.Outcome
		for i := 0; i < len(read.Parts) && list.plan == nil && err == nil; i++ {
			list.plan, err = st.planOf(ctx, read.Parts[i])
		}
	}
	return err
}

// planOf returns the plan that has read a part, with the key that the profile has now. It is nil if there are no records.
func (st *stage) planOf(ctx context.Context, part int) (*source.Plan, error) {
	plan, err := st.committedPlan(ctx, part)
	switch {
	case plan == nil:
		return nil, err
	case st.site.Rules.HasKey():
		plan.Scheme = record.ByRow(st.Site.Key)
	case len(st.Site.Key) > 0 && !plan.Scheme.IsNamed(st.Site.Key):
		plan.Scheme = plan.Scheme.Rename(st.Site.Key)
	}
	plan.Provisional = true // it was made for another profile
	return plan, nil
}

// reread yields the batches of a part with their records made anew.
func (st *stage) reread(ctx context.Context, part int) iter.Seq2[drain.StagedBatch, error] {
	return func(yield func(drain.StagedBatch, error) bool) {
		plan, err := st.planOf(ctx, part)
		if err != nil {
			yield(drain.StagedBatch{}, err)
		}
		if plan == nil {
			return
		}
		reader, keys := st.site.Rules.Reader(plan.Address, plan.Scheme, plan.Samples), drain.NewKeys()
		for batch, err := range drain.DecodeBatches(st.Batches(ctx, part)) {
			raws := make([]record.Raw, len(batch.Records))
			for i, r := range batch.Records {
				raws[i] = r.Raw
			}
			var keyed int
			if err == nil {
				batch.Records, keyed, err = reader.Read(raws, batch.Fetched)
			}
			if err == nil && keyed == 0 && len(raws) > 0 && !st.site.Rules.HasKey() && len(st.Site.Key) > 0 {
				err = hint.Wrap(fmt.Errorf("the staged records have no field %s to take the key from", st.Site.Key), "correct key in the profile")
			}
			keys.Assign(batch.Records)
			if !yield(batch, err) || err != nil {
				return
			}
		}
	}
}
