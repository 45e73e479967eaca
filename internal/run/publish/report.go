package publish

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/scrape/detailpage"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// report returns the run's report. Loaded, New, Changed and Gone are left for the storing to fill in.
func (run *Run) report(audited *audit, detailPagesRead int) report.Report {
	r := report.New(run.Profile)
	r.ID, r.DryRun, r.Resumable = run.ID, run.DryRun, run.Details.Resumable
	r.Doubts = slices.Clone(run.LoginDoubts)
	for number, list := range run.Lists {
		entry := list.Report
		entry.Outcome = run.judgeAtGate(list, audited.listStats(number))
		entry.Hint = cmp.Or(run.betterHint(entry), entry.Hint)
		entry.Rejected = len(audited.rejects[number])
		addList(&r, entry, list.Plan)
		r.Resumable = r.Resumable || list.Resumable
		audited.countReasons(number, r.Reasons)
	}
	r.Warnings = append(r.Warnings, audited.warnings(run.fields())...)
	r.Outcome = run.judgeSite(r.Lists, r.Extracted, len(audited.missingPages))
	if run.LoginFailure != nil {
		r.Resumable = run.LoginFailure.Resumable
	} else if run.Profile.Detail != nil {
		r.Details = &report.Details{Read: detailPagesRead, Missing: len(audited.missingPages)}
		if run.follow() == "" && r.Extracted > 0 {
			r.Warnings = append(r.Warnings, detailpage.ErrNoLink.Error()+"; "+hint.Of(detailpage.ErrNoLink))
		}
	}
	run.reportFiles(&r, audited)
	return r.Rewritten(run.Mask.Hide)
}

// addList adds a list to a report, with its figures, doubts and warnings. plan may be nil.
func addList(r *report.Report, list report.List, plan *source.Plan) {
	r.Lists = append(r.Lists, list)
	r.Pages += list.Pages
	r.Extracted += list.Records
	r.Rejected += list.Rejected
	r.Mode = cmp.Or(list.Mode, r.Mode)
	if list.Verdict == verdict.Complete && list.Parts == 0 && drain.IsCommonCap(list.Records) {
		r.Warnings = append(r.Warnings, fmt.Sprintf("%s ends at exactly %d records: %s", list.URL, list.Records, drain.SplitHint))
	}
	if plan == nil {
		return
	}
	// Lists often share a plan, and what is said of that plan is said once.
	for _, d := range plan.Doubts {
		r.Doubts = appendUnique(r.Doubts, d)
	}
	if plan.Forced != "" {
		r.Warnings = appendUnique(r.Warnings, "the cards were read in the browser: "+plan.Forced)
	}
}

func appendUnique[T comparable](all []T, one T) []T {
	if slices.Contains(all, one) {
		return all
	}
	return append(all, one)
}

// betterHint returns advice for a list that the drain loop knows too little to give, or "".
func (run *Run) betterHint(list report.List) string {
	switch {
	case list.Cause == cause.Step:
		return fmt.Sprintf(hint.DumpStep, run.Profile.Name)
	case list.Verdict == verdict.Incomplete && run.Profile.Split == nil && seemsCapped(list):
		return drain.SplitHint
	}
	return ""
}

// seemsCapped reports whether the site refused to go on at a multiple of 100 records, or just short of a multiple of 1000.
func seemsCapped(list report.List) bool {
	const maxBatch = 200 // few sites send more records at once
	isRound := list.Records%100 == 0 && list.Records > 0 || list.Records%1000 > 1000-maxBatch
	wasRefused := slices.Contains([]cause.Cause{cause.Refused, cause.NotFound, cause.Server, cause.Shape}, list.Cause)
	mayHaveMuchMore := list.Total == nil || *list.Total > list.Records+maxBatch
	return isRound && wasRefused && mayHaveMuchMore
}
