package publish

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/doubt"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/queue"
)

// A Refusal says why a run cannot be accepted.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// The refusals that callers also give.
const (
	ErrSuperseded Refusal = "the site has a newer run, and only the latest can be accepted"
	ErrPruned     Refusal = "what the run has read is no longer kept; run the site again"
)

// ErrAccepted says that a run has been accepted before, so that there is nothing left to do.
var ErrAccepted = errors.New("the run has been accepted")

// Accept publishes a withheld run in spite of the gate. After an error, the caller must roll the transaction back.
func (run *Run) Accept(ctx context.Context, tx *sql.Tx, ended queue.Summary, staged queue.Staged) (report.Report, error) {
	if err := CheckWithheld(ended); err != nil {
		return report.Report{}, err
	}
	run.Force = true
	r, err := run.Reprocess(ctx, tx, ended, staged)
	switch {
	case misfitsProfile(err):
		return r, Refusal(fmt.Sprintf("what the run has read does not fit the profile as it is now (%v); run the site again", err))
	case err == nil && !r.Verdict.Published():
		return r, Refusal("it would still not be published: " + r.Reason)
	}
	return r, err
}

// ConfirmEmptied publishes a run again, so that the columns which it has found blank are no longer expected. It changes no
// record. After an error, the caller must roll the transaction back.
func (run *Run) ConfirmEmptied(ctx context.Context, tx *sql.Tx, ended queue.Summary, staged queue.Staged) (report.Report, error) {
	var before report.Report
	if err := json.Unmarshal(ended.Report, &before); err != nil {
		return before, fmt.Errorf("reading the run's report: %w", err)
	} else if !doubt.Has(before.Doubts, doubt.Emptied) {
		return before, ErrAccepted
	}
	run.Force = true
	r, err := run.Reprocess(ctx, tx, ended, staged)
	counts := func(r report.Report) [5]int { return [...]int{r.Loaded, r.Rejected, r.New, r.Changed, r.Gone} }
	if misfitsProfile(err) || errors.Is(err, ErrNowWithheld) || err == nil && counts(r) != counts(before) {
		return r, Refusal("the profile has changed since this run; run the site again")
	}
	r.Doubts = slices.DeleteFunc(before.Doubts, func(d doubt.Doubt) bool { return d.Cause == doubt.Emptied })
	if err != nil {
		return r, err
	}
	return r, saveResult(ctx, tx, r, ended.EndedAt)
}

func misfitsProfile(err error) bool {
	return cause.Of(err) == cause.Field || cause.Of(err) == cause.Key
}

// CheckWithheld returns a [Refusal] or [ErrAccepted], unless a run has ended for good as withheld.
func CheckWithheld(run queue.Summary) error {
	if run.State != queue.Ended {
		return Refusal("the run has not ended")
	}
	var stored report.Stored
	if err := json.Unmarshal(run.Report, &stored); err != nil {
		return fmt.Errorf("reading the run's report: %w", err)
	}
	switch {
	case stored.Reprocessed && stored.Verdict.Published():
		return ErrAccepted
	case stored.Verdict != verdict.Withheld:
		return Refusal(fmt.Sprintf("the run is %s, and only a withheld one can be accepted", stored.Verdict))
	case stored.Resumable:
		return Refusal("the run had to stop early; run the site again, and it goes on from there")
	}
	return nil
}

// CheckLatest returns a [Refusal] unless the run that is wanted is both the latest that has its batches, which is
// staged, and the latest that has ended without being cancelled. A run that has failed since may have left no batches.
func CheckLatest(ctx context.Context, db dataset.Reader, staged queue.Summary, wanted int64) error {
	latest, err := dataset.LastUncancelled(ctx, db, staged.Site, 0)
	switch {
	case err != nil:
		return err
	case staged.ID > wanted || latest.Run > wanted:
		return ErrSuperseded
	case staged.ID < wanted:
		return ErrPruned
	}
	return nil
}
