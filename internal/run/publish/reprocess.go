package publish

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/doubt"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
	"github.com/pagedrain/pagedrain/queue"
)

// ErrNowWithheld says that a run which was once published does not pass the gate under today's profile.
// The caller must roll the transaction back. The report that comes with the error is valid.
var ErrNowWithheld = errors.New("the run stays as it was published")

// Reprocess publishes a run that has ended once more, with its records extracted again by the profile as it is now.
// It fills in the run's ID and lists from the stored report.
func (run *Run) Reprocess(ctx context.Context, tx *sql.Tx, ended queue.Summary, staged queue.Staged) (r report.Report, err error) {
	var before report.Stored
	if err := json.Unmarshal(ended.Report, &before); err != nil {
		return r, fmt.Errorf("reading the run's report: %w", err)
	}
	run.ID, run.seenAt = ended.ID, cmp.Or(before.SeenAt, ended.EndedAt)
	// What counts is the login with which the run was read, and not today's file.
	run.LoginDoubts = slices.DeleteFunc(before.Doubts, func(d doubt.Doubt) bool { return d.Cause != doubt.Login })
	if err := run.keepFoundDetails(ctx, staged); err != nil {
		return r, err
	}
	if run.Lists, err = run.listsBeforeGate(ctx, staged, before); err != nil {
		return r, err
	}
	publication, err := run.beginPublication(ctx, tx)
	if err == nil && before.Verdict.Published() {
		err = publication.RevertRun(ctx)
	}
	if err != nil {
		return r, err
	}
	rows := &rowReader{run: run, staged: staged, db: tx, lookup: publication.Lookup, loadIndex: publication.Index, reprocessing: true, wasPublished: before.Verdict.Published()}
	if r, err = judgeAndStore(ctx, tx, rows, publication); err != nil {
		return r, err
	}
	r.Reprocessed, r.Resumed, r.Seconds = true, before.Resumed, before.Seconds
	if before.Verdict.Published() && !r.Verdict.Published() {
		r.Hint = "the stored records and rejects were left as they were; fix the profile, or " + hint.AddForce
		return r, ErrNowWithheld
	}
	return r, saveResult(ctx, tx, r, ended.EndedAt)
}

// listsBeforeGate rebuilds how the reading of each list had ended.
func (run *Run) listsBeforeGate(ctx context.Context, staged queue.Staged, before report.Stored) (lists []List, err error) {
	if len(before.Lists) == 0 {
		return nil, hint.Wrap(fmt.Errorf("site %s: its latest run did not get to its end: %s", run.Profile.Name, before.Reason), "use pagedrain run")
	} else if len(before.BeforeGate) != len(before.Lists) {
		return nil, hint.Wrap(fmt.Errorf("site %s: its latest run may have read a guest's list: %s", run.Profile.Name, before.Reason), "log in, and use pagedrain run")
	}
	for number, read := range before.BeforeGate {
		list := List{Report: before.Lists[number], Parts: read.Parts}
		list.Report.Outcome = read.Outcome
		for _, part := range read.Parts {
			if list.Plan, err = run.rekeyedPlan(ctx, staged, part); err != nil {
				return nil, err
			} else if list.Plan != nil {
				break
			}
		}
		lists = append(lists, list)
	}
	return lists, nil
}

// rekeyedPlan is [StagedPlan] with the key that the profile has now.
func (run *Run) rekeyedPlan(ctx context.Context, staged queue.Staged, part int) (*source.Plan, error) {
	plan, err := StagedPlan(ctx, staged, part)
	switch key := run.Profile.Key; {
	case plan == nil:
		return nil, err
	case run.Rules.HasKey():
		plan.Scheme = record.ByRow(key)
	case len(key) > 0 && !plan.Scheme.IsKeyedBy(key):
		plan.Scheme = plan.Scheme.WithKey(key)
	}
	plan.Provisional = true // it was made for another profile
	return plan, nil
}

// extractAgain yields the batches of a part, with their records made anew from their raw forms.
func (rr *rowReader) extractAgain(ctx context.Context, part int) iter.Seq2[drain.StagedBatch, error] {
	run := rr.run
	keyIsInRawRecord := len(run.Profile.Key) > 0 && !run.Rules.HasKey()
	return func(yield func(drain.StagedBatch, error) bool) {
		plan, err := run.rekeyedPlan(ctx, rr.staged, part)
		if err == nil {
			plan, err = secret.Revealed(run.Mask, plan)
		}
		if err != nil {
			yield(drain.StagedBatch{}, err)
		}
		if plan == nil {
			return
		}
		if list := rr.renamedLists[part]; list.isRekeyed {
			plan.Scheme = list.Plan.Scheme
		}
		reader, keys := run.Rules.Reader(plan.Address, plan.Scheme, plan.Samples), drain.NewKeys()
		for batch, err := range drain.DecodeBatches(rr.staged.Batches(ctx, part)) {
			batch = batch.Revealed(run.Mask) // a key that is a hash must come out as it did in the run
			raws := make([]record.Raw, len(batch.Records))
			for i, r := range batch.Records {
				raws[i] = r.Raw
			}
			var keyed int
			if err == nil {
				batch.Records, keyed, err = reader.Read(raws, batch.Fetched)
			}
			if noneKeyed := keyed == 0 && len(raws) > 0; err == nil && noneKeyed && keyIsInRawRecord {
				err = hint.Wrap(cause.Key.Errorf("the staged records have no field %s to take the key from", run.Profile.Key), "correct key in the profile")
			}
			keys.Assign(batch.Records)
			if !yield(batch.Hidden(run.Mask), err) || err != nil {
				return
			}
		}
	}
}
