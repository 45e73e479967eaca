package drain

import (
	"errors"
	"fmt"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
)

// A stop is a reason to leave a list before its pass is over.
type stop struct {
	ending Ending
	reason error
}

// judge gives the list its verdict, from how it ended and what is missing. No other function does.
// early is nil if the last pass is over.
func (s *listState) judge(early *stop) verdict.Outcome {
	holes := s.holes.confirmed()
	switch {
	case early != nil && early.ending == EndedSplit: // whatever is missing here is read with the halves
		return verdict.Outcome{Verdict: verdict.Complete, Reason: early.reason.Error()}
	case early != nil && errors.Is(early.reason, visit.ErrGuest):
		return loginFailure(early.reason)
	case early != nil && early.ending == EndedError:
		return s.failedOrIncomplete(missingBecause(early.reason))

	// No other stop excuses what is missing before it.
	case s.Failure != nil:
		outcome := s.failedOrIncomplete(*s.Failure)
		if early == nil {
			outcome.Reason += s.recordsSoFar()
		}
		return outcome
	case len(holes) > 0:
		outcome := holes[0].Failure
		outcome.Reason = fmt.Sprintf("%d of the list's batches could not be had: %s%s", len(holes), outcome.Reason, s.recordsSoFar())
		return outcome

	case early == nil:
		if err := s.contradiction(); err != nil {
			return missingBecause(err)
		}
		return verdict.Outcome{Verdict: verdict.Complete, Reason: s.completeReason()}
	case early.ending == EndedNextList:
		return verdict.Outcome{Verdict: verdict.Complete, Reason: early.reason.Error()}
	case errors.Is(early.reason, errEndless): // the user did not ask for this limit
		return missingBecause(early.reason)
	}
	return verdict.Because(verdict.Capped, early.reason)
}

// missingBecause is the form in which a pass stores the errors that have cost it records.
func missingBecause(err error) verdict.Outcome { return verdict.Because(verdict.Incomplete, err) }

// loginFailure is the outcome for batches that may be a guest's. None of them may be published.
func loginFailure(err error) verdict.Outcome { return verdict.Because(verdict.Failed, err) }

// failedOrIncomplete grades a failure by whether any record has come in spite of it.
func (s *listState) failedOrIncomplete(failure verdict.Outcome) verdict.Outcome {
	switch {
	case s.records() > 0:
		failure.Verdict = verdict.Incomplete
	case failure.Cause == cause.Robots:
		failure.Verdict = verdict.Disallowed
	default:
		failure.Verdict = verdict.Failed
	}
	return failure
}

// contradiction returns the reason not to trust the end that the last pass has reached, or nil.
func (s *listState) contradiction() error {
	if shortfall := s.shortfall(); shortfall != nil {
		return fmt.Errorf("%w, also on a second reading", shortfall)
	}
	if s.Unproved && s.neverPassedFirstBatch() && !s.matchesTotal() {
		return hint.Wrap(cause.Stuck.Errorf("the profile's api section does not lead past the first batch, and nothing shows that the list ends there"),
			"check the names in count and carry; if the list is this short, give more, total or size")
	}
	if s.offsetStalled() {
		return hint.Wrap(cause.Stuck.Errorf("the API answers higher offsets with the same full batch, so the list may go on"),
			"the parameter may take an id and not an offset, or have a limit; describe the API's paging in the api section of a profile")
	}
	if err := s.hintedShortfall(); err != nil {
		return err
	}
	if s.farAboveTotal() {
		return hint.Wrap(cause.Total.Errorf("the site says that it has %d records, and gave %d", s.stated.Total, s.keys.inPass),
			"check the last records: they may be advertisements, or of another list; if the site's count is wrong, put total: false in a profile")
	}
	return nil
}

// offsetStalled reports whether a guessed offset has stopped moving before the list ran out. A parameter such as from
// may take an id, which passes for an offset until the ids have a gap.
func (s *listState) offsetStalled() bool {
	return s.GuessedOffset && s.repeats.BatchCameTwice && s.lastBatchFull() && !s.matchesTotal()
}

func (s *listState) neverPassedFirstBatch() bool {
	return s.PageSize == 0 && (s.Batches == 1 || s.repeats.BatchCameTwice)
}

// farAboveTotal reports whether the pass has more records than a few pinned ones explain. An API's objects are records
// for sure, so beside them the total may also be a little outdated. Cards may be advertisements, or one record twice.
func (s *listState) farAboveTotal() bool {
	const outdatedPercent, pinnedRecords = 10, 5
	total := s.stated.Total
	maxRecords := total + pinnedRecords
	if !s.FromCards {
		maxRecords += total * outdatedPercent / 100
	}
	return total > 0 && s.keys.inPass > maxRecords
}

// shortfall returns the reason to think that records are missing from a pass that reached an end, or nil.
// A second pass may cure any of these.
func (s *listState) shortfall() error {
	short := func(format string, args ...any) error {
		return hint.Wrap(cause.Total.Errorf(format, args...), s.shortfallHint())
	}
	isSecondPass, total := s.RereadReason != "", s.stated.Total
	switch {
	case s.repeats.KeyClashes > 0: // a record that was merely edited will hardly be edited during the second pass too
		return hint.Wrap(cause.Key.Errorf("records that differ have the same link, and were taken for one (%d times)", s.repeats.KeyClashes),
			"name the fields that tell them apart in a profile, such as key: [url, date, price]; "+
				"if they are promoted repeats, leave those out with card")
	case isSecondPass && s.passesAddUp():
		return nil
	case s.stated.TotalChanged: // records that came or went have shifted the others, so that some may have slipped past
		return short("the site's total changed while the list was read (%d records came)", s.records())
	case s.shortOfTotal() && total > 0:
		return short("the site says that it has %d records, and gave %d", total, s.keys.inPass)
	case s.shortOfTotal():
		return short("the site says that it has %d pages, and gave %d", s.stated.minPages(), s.LastListPage)
	case total == 0 && s.keys.inPass < s.minRecords():
		return short("the list ended after %d records, and an earlier pass showed that it goes on", s.keys.inPass)
	case s.repeats.seemsShifted() && (!isSecondPass || s.repeats.FoundMissed):
		return hint.Wrap(cause.Shifted.Errorf("records moved while the list was read, so that some may have slipped past"),
			"sort the list by something that is unique and does not change, such as its id")
	}
	return nil
}

// shortfallHint returns the likeliest cure for a list that is short of what the site states.
func (s *listState) shortfallHint() string {
	records := s.keys.inPass
	switch {
	case s.stated.TotalChanged:
		return "run it again when the site is quieter, or sort the list by something that new records do not disturb, such as oldest first"
	case records >= roundNumber && records%roundNumber == 0, records > 2*roundNumber && s.lastBatchFull():
		return SplitHint
	}
	advice := "compare the last records with the list in a browser; if it goes on, name the way with more in a profile"
	if !s.inBrowser {
		advice += ", or try " + hint.ModeBrowser
	}
	return advice + "; if the site's count is of something else, put total: false in the profile"
}

// passesAddUp reports whether the passes hold every record between them.
func (s *listState) passesAddUp() bool {
	if s.stated.Total == 0 {
		return false
	}
	wentAllTheWay := s.Places-s.repeats.byDesign() >= s.stated.Total
	// If records both came and went, one that came may make up the count for one that was missed.
	turnedOver := s.TotalRose && s.TotalFell
	return s.records() >= s.MaxTotal && wentAllTheWay && !turnedOver
}

func (s *listState) completeReason() string {
	switch total := s.stated.Total; {
	case total > 0 && s.records() > total:
		return fmt.Sprintf("the list ended after %d records, which is %d more than the site's total of %d", s.records(), s.records()-total, total)
	case total > 0:
		return fmt.Sprintf("the list ended, and its records make up the site's total of %d", total)
	}
	return "the list ended, and nothing says that there is more"
}

// recordsSoFar is appended to the reason for an incomplete list.
func (s *listState) recordsSoFar() string {
	switch {
	case s.records() == 0:
		return ""
	case s.stated.Total > 0:
		return fmt.Sprintf(" (%d of %d records came)", s.records(), s.stated.Total)
	}
	return fmt.Sprintf(" (%d records came)", s.records())
}
