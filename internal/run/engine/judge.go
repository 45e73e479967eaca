package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
)

func blankReport(site profile.Profile) Report {
	return Report{Site: site.Name, Robots: cmp.Or(site.Robots, "obey"), Reasons: map[string]int{}, Lists: []ListReport{}}
}

func (s *siteRun) blankReport() Report {
	report := blankReport(s.Site)
	report.Resumable, report.DryRun = s.pausedDetails, s.DryRun
	return report
}

// judge takes each list through the gate, and comes to the site's verdict.
func (st *stage) judge(found *audit) Report {
	gate := st.Site.GateOrDefault()
	gate.Off = gate.Off || st.Force
	report := st.blankReport()
	for number, list := range st.lists {
		harvest := found.harvest(number, report.Reasons)
		harvest.Site, harvest.Records, harvest.Complete, harvest.Before = st.Site.Name, list.Records, list.Verdict == verdict.Complete, st.former[list.URL].size
		if _, isPage := st.ledTo.Load(list.URL); isPage { // the last page of a list may have any length
			harvest.Before = 0
		}
		if err := cmp.Or(gate.Judge(harvest), st.checkKeys(list)); err != nil {
			list.Outcome = verdict.Because(verdict.Withheld, err)
		}
		if list.Verdict == verdict.Incomplete && st.site.Whole == nil && seemsCapped(list) {
			list.Hint = drain.SplitHint
		}
		if list.Cause == cause.Step {
			list.Hint = "pagedrain status " + st.Site.Name + " --dump FOLDER writes a screenshot of the page at that step"
		}
		list.Rejected = len(found.refused[number])
		report.add(list)
	}
	report.Warnings = append(report.Warnings, found.warnings(slices.Concat(st.Site.Fields, st.site.Rules.DetailFields()))...)
	report.Outcome = report.worst()
	if st.Site.Detail != nil {
		report.Details = &DetailReport{Read: len(st.pages), Missing: len(found.owed)}
		if owing := st.owing(len(found.owed)); len(found.owed) > 0 && owing.Verdict.WorseThan(report.Verdict) {
			report.Outcome = owing
		}
	}
	if err := gate.JudgeSite(report.Extracted); err != nil && report.Verdict != verdict.Capped && !report.Verdict.WorseThan(verdict.Withheld) {
		report.Outcome = verdict.Because(verdict.Withheld, err)
	}
	return report
}

// seemsCapped reports whether a list was refused at a round number of records, or a batch before one.
func seemsCapped(list listResult) bool {
	const widest = 200
	round := list.Records%100 == 0 && list.Records > 0 || list.Records%1000 > 1000-widest
	return round && slices.Contains([]cause.Cause{cause.Refused, cause.NotFound, cause.Server, cause.Shape}, list.Cause) &&
		(list.Total == nil || *list.Total > list.Records+widest)
}

// checkKeys refuses a part of a list whose records would stand beside the stored ones, in place of updating them.
func (s *siteRun) checkKeys(list listResult) error {
	stored := s.stored[list.URL]
	if list.Verdict == verdict.Complete || list.Records == 0 || stored == nil || stored.Scheme.SameKeys(list.plan.Scheme) {
		return nil
	}
	return hint.Wrap(cause.Key.Errorf("the records have other keys than the stored ones, and only a complete run can replace those (%s)", list.Reason),
		"run again without limits, or use another --db")
}

func (r *Report) add(list listResult) {
	r.Lists = append(r.Lists, list.ListReport)
	r.Pages, r.Extracted, r.Rejected = r.Pages+list.Pages, r.Extracted+list.Records, r.Rejected+list.Rejected
	r.Mode, r.Resumable = cmp.Or(list.Mode, r.Mode), r.Resumable || list.resumable
	if list.Verdict == verdict.Complete && list.Parts == 0 && drain.IsCommonCap(list.Records) {
		r.Warnings = append(r.Warnings, fmt.Sprintf("%s ends at exactly %d records: %s", list.URL, list.Records, drain.SplitHint))
	}
	if list.plan == nil {
		return
	}
	for _, d := range list.plan.Doubts {
		if !slices.Contains(r.Doubts, d) { // lists that share a plan share its doubts
			r.Doubts = append(r.Doubts, d)
		}
	}
	if list.plan.Forced != "" {
		if warning := "the cards were read in the browser: " + list.plan.Forced; !slices.Contains(r.Warnings, warning) {
			r.Warnings = append(r.Warnings, warning)
		}
	}
}

// worst is the outcome of the worst list, as that of the site. One that could not be read does not hold back the
// others, and one that the gate has refused does.
func (r *Report) worst() verdict.Outcome {
	worst := r.Lists[0]
	for _, list := range r.Lists {
		if worst.Verdict != verdict.Withheld && (list.Verdict == verdict.Withheld || list.Verdict.WorseThan(worst.Verdict)) {
			worst = list
		}
	}
	outcome := worst.Outcome
	if len(r.Lists) > 1 && worst.Verdict == verdict.Complete {
		outcome.Reason = fmt.Sprintf("all %d lists ended, and nothing says that there is more", len(r.Lists))
	} else if len(r.Lists) > 1 {
		outcome.Reason = worst.URL + ": " + worst.Reason
	}
	if worst.Verdict.WorseThan(verdict.Withheld) && r.Extracted > 0 {
		outcome.Verdict = verdict.Incomplete
	}
	return outcome
}
