package publish

import (
	"cmp"
	"fmt"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/run/report"
)

func (run *Run) gate() transform.Gate {
	gate := run.Profile.GateOrDefault()
	gate.Off = gate.Off || run.Force
	return gate
}

// judgeAtGate gives a list the verdict that the report shows: that of its reading, unless its records must not be
// published. stats is what the audit has found of the list's rejects.
func (run *Run) judgeAtGate(list List, stats transform.ListStats) verdict.Outcome {
	if run.LoginFailure != nil {
		return run.LoginFailure.outcome()
	}
	read := list.Report
	stats.Site, stats.Records, stats.Complete = run.Profile.Name, read.Records, read.Verdict == verdict.Complete
	if !list.IsPage { // the last page of a list may shrink to any length
		stats.Before = run.History.lists[read.URL].size
	}
	if err := cmp.Or(run.gate().Judge(stats), run.checkKeys(list)); err != nil {
		return verdict.Because(verdict.Withheld, err)
	}
	return read.Outcome
}

// checkKeys refuses a partly read list whose records would be added beside the stored ones, instead of updating them.
func (run *Run) checkKeys(list List) error {
	read, stored := list.Report, run.History.Plans[list.Report.URL]
	isPartlyRead := read.Verdict != verdict.Complete && read.Records > 0
	if _, hasOtherKeys := run.History.formerKeys(list); !isPartlyRead || stored == nil || !hasOtherKeys {
		return nil
	}
	return hint.Wrap(cause.Key.Errorf("the records have other keys than the stored ones, and only a complete run can replace those (%s)", read.Reason),
		"run again without limits, or use "+hint.AnotherDB)
}

// judgeSite gives the run its verdict, from its login, its lists as they have left the gate, and its detail pages.
func (run *Run) judgeSite(lists []report.List, records, missingPages int) verdict.Outcome {
	if run.LoginFailure != nil {
		return run.LoginFailure.outcome()
	}
	outcome := outcomeOfLists(lists, records)
	outcome = run.Details.worsen(outcome, missingPages, "detail pages")
	// A limit or a failure already explains why there are no records.
	explainsEmpty := outcome.Verdict == verdict.Capped || outcome.Verdict.WorseThan(verdict.Withheld)
	if err := run.gate().JudgeSite(records); err != nil && !explainsEmpty {
		return verdict.Because(verdict.Withheld, err)
	}
	return outcome
}

// outcomeOfLists goes by the worst list. A list that the gate has refused holds back all the others.
// A list that could not be read does not, and only makes the run incomplete.
func outcomeOfLists(lists []report.List, records int) verdict.Outcome {
	worst := lists[0]
	for _, list := range lists {
		if list.Verdict == verdict.Withheld {
			worst = list
			break
		}
		if list.Verdict.WorseThan(worst.Verdict) {
			worst = list
		}
	}
	outcome := worst.Outcome
	if len(lists) > 1 && worst.Verdict == verdict.Complete {
		outcome.Reason = fmt.Sprintf("all %d lists ended, and nothing says that there is more", len(lists))
	} else if len(lists) > 1 {
		outcome.Reason = worst.URL + ": " + worst.Reason
	}
	if worst.Verdict.WorseThan(verdict.Withheld) && records > 0 {
		outcome.Verdict = verdict.Incomplete
	}
	return outcome
}

// worsen returns a run's outcome, given that it lacks a number of the things that the crawl was to fetch.
func (c CrawlResult) worsen(outcome verdict.Outcome, missing int, plural string) verdict.Outcome {
	v, why := verdict.Incomplete, hint.Wrap(cause.Detail.Errorf("the run did not stage them"), "pagedrain run reads them")
	switch {
	case len(c.Failures) > 0:
		why = c.Failures[0]
	case c.Limit != nil:
		v, why = verdict.Capped, c.Limit
	}
	if missing == 0 || !v.WorseThan(outcome.Verdict) {
		return outcome
	}
	return verdict.Because(v, fmt.Errorf("%d of the %s could not be had: %w", missing, plural, why))
}

func (f *LoginFailure) outcome() verdict.Outcome {
	if cause.Of(f.Err) == cause.Robots {
		return verdict.Because(verdict.Disallowed, f.Err)
	}
	return verdict.Because(verdict.Failed, f.Err)
}
