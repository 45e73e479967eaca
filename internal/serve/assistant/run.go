package assistant

import (
	"context"
	"fmt"
	"strings"

	"github.com/pagedrain/pagedrain/internal/explain/doubt"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/system/term"
)

type runArguments struct {
	target
	MaxRecords int  `json:"max_records,omitempty" jsonschema:"Stop after this many records, with the verdict capped. Leave it out for the whole list."`
	MaxPages   int  `json:"max_pages,omitempty" jsonschema:"Stop after this many pages, with the verdict capped."`
	Force      bool `json:"force,omitempty" jsonschema:"Store a run that would be withheld, as when the list has shrunk. Use it only after the user has confirmed that the list is right."`
}

type runBody struct {
	Complete bool `json:"complete" jsonschema:"True only if the verdict is complete: the list was read to its end."`
	report.Report
}

// listsThatFit is how many of a report's lists are sure to be shown. An address with a counter may have thousands.
const listsThatFit = 10

func (s *server) run(ctx context.Context, arguments runArguments, progress *progress) (answer, error) {
	job, err := s.job(arguments.target)
	if err != nil {
		return answer{}, err
	}
	job.MaxRecords, job.MaxPages = tighter(job.MaxRecords, arguments.MaxRecords), tighter(job.MaxPages, arguments.MaxPages)
	job.Force, job.OnProgress = arguments.Force, progress.update
	endTurn, err := s.turns.take(ctx, job.Site.Name)
	if err != nil {
		return answer{}, err
	}
	defer endTurn()
	r, err := s.runner.Run(ctx, job)
	if err != nil {
		return answer{}, err
	}
	s.OnReport(r)
	if len(r.Lists) > listsThatFit {
		report.SortWorstFirst(r.Lists)
	}
	return answer{
		summary: summaryOfRun(r), body: runBody{r.Verdict == verdict.Complete, r}, failed: !r.Verdict.Published(),
		ifCut: "The verdict and the counts cover all lists, and the worst lists are shown first. To see another one, run its address alone.",
	}, nil
}

// tighter returns the lower of two limits, where 0 is no limit.
func tighter(a, b int) int {
	if a == 0 || b == 0 {
		return max(a, b)
	}
	return min(a, b)
}

func summaryOfRun(r report.Report) string {
	summary := meaningOf(r.Verdict)
	if r.Verdict.Published() {
		summary += fmt.Sprintf(" Stored: %s. To read them, call records with this result's site.", term.Count(r.Loaded, "record"))
	}
	if r.Rejected > 0 {
		summary += fmt.Sprintf(" Rejected: %s; see reasons.", term.Count(r.Rejected, "record"))
	}
	if len(r.Warnings) > 0 { // such as a selector that matches nothing, which leaves the verdict complete
		summary += " There may be a problem; read warnings."
	}
	if strings.Contains(r.Hint, "profile") {
		summary += " " + aboutProfiles
	}
	if r.Resumable {
		summary += " The same call goes on from where this run stopped."
	}
	return summary + summaryOfDoubts(r.Doubts)
}

func meaningOf(v verdict.Verdict) string {
	return map[verdict.Verdict]string{
		verdict.Complete:   "Verdict: complete. The list was read to its end.",
		verdict.Capped:     "Verdict: CAPPED. A limit stopped the run, so this is NOT the whole list.",
		verdict.Incomplete: "Verdict: INCOMPLETE. Records or their details are missing, so this is NOT the whole list. Tell the user so, and why; see reason.",
		verdict.Withheld:   "Verdict: WITHHELD. What was read looks broken, so none of it was stored; see reason.",
		verdict.Disallowed: "Verdict: DISALLOWED. The site's robots.txt forbids reading this list, and no argument changes that.",
		verdict.Failed:     "Verdict: FAILED. No records were stored; see reason and hint.",
	}[v]
}

// summaryOfDoubts names only the causes of the doubts, because their texts may quote the site.
func summaryOfDoubts(doubts []doubt.Doubt) string {
	if len(doubts) == 0 {
		return ""
	}
	return " A choice may be wrong (" + report.DoubtCauses(doubts) + "); read doubts."
}
