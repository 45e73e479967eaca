package engine

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/pagedrain/pagedrain/internal/cause"
	"github.com/pagedrain/pagedrain/internal/dataset"
	"github.com/pagedrain/pagedrain/internal/hint"
	"github.com/pagedrain/pagedrain/queue"
)

// close comes to the run's verdict, and publishes its records in the transaction that ends it.
func (s *siteRun) close(ctx context.Context, started time.Time) (Report, error) {
	report := s.report()
	err := s.run.Close(ctx, func(tx *sql.Tx, staged queue.Staged) (ending queue.Ending, err error) {
		if report.Verdict.Published() {
			if err := s.publish(ctx, tx, staged, &report); err != nil {
				return ending, err
			}
		}
		if err := dataset.KeepEvidence(ctx, tx, s.Site.Name, s.run.ID, s.allEvidence()); err != nil {
			return ending, err
		}
		report.Seconds = float64(time.Since(started).Milliseconds()) / 1000
		ending = queue.Ending{Resumable: report.Resumable, Prune: report.Verdict.Published()}
		ending.Report, err = json.Marshal(report)
		return ending, err
	})
	return report, err
}

func (s *siteRun) report() Report {
	report := Report{Site: s.Site.Name, ID: s.run.ID, Resumed: s.run.Resumed, Robots: cmp.Or(s.Site.Robots, "obey")}
	worst := s.lists[0]
	for _, list := range s.lists {
		report.Lists = append(report.Lists, list.ListReport)
		report.Pages, report.Extracted = report.Pages+list.Pages, report.Extracted+list.Records
		report.Mode, report.Resumable = cmp.Or(list.Mode, report.Mode), report.Resumable || list.resumable
		if list.Verdict.WorseThan(worst.Verdict) {
			worst = list
		}
		if list.Verdict == Complete && commonCap(list.Records) {
			report.Warnings = append(report.Warnings, fmt.Sprintf("%s ends at exactly %d records, where many sites stop showing results", list.URL, list.Records))
		}
	}
	report.Outcome = worst.Outcome
	if len(s.lists) > 1 && worst.Verdict == Complete {
		report.Reason = fmt.Sprintf("all %d lists ended, and nothing says that there is more", len(s.lists))
	} else if len(s.lists) > 1 {
		report.Reason = worst.URL + ": " + worst.Reason
	}
	if !worst.Verdict.Published() && report.Extracted > 0 {
		report.Verdict = Incomplete // some lists could be read
	}
	if err := s.gate(report); err != nil && report.Verdict.Published() {
		report.Outcome = because(Withheld, err)
	}
	return report
}

// gate refuses a run whose records would do the stored ones harm.
func (s *siteRun) gate(report Report) error {
	if report.Extracted == 0 && report.Verdict != Capped {
		return hint.Wrap(cause.Empty.Errorf("the site gave no records"), "the stored records were left as they were; check the address in a browser")
	}
	if slices.ContainsFunc(s.lists, func(list listResult) bool {
		stored := s.stored[list.URL]
		return list.Verdict != Complete && list.Records > 0 && stored != nil && !stored.Scheme.SameKeys(list.plan.Scheme)
	}) {
		return hint.Wrap(cause.Key.Errorf("the records have other keys than the stored ones, and only a complete run can replace those (%s)", report.Reason),
			"run again without limits, or use another --db")
	}
	return nil
}

func (s *siteRun) publish(ctx context.Context, tx *sql.Tx, batches queue.Staged, report *Report) error {
	publication, err := dataset.Publish(ctx, tx, s.Site.Name, s.run.ID)
	if err != nil {
		return err
	}
	var complete []string
	for number, list := range s.lists {
		if list.Verdict == Complete {
			complete = append(complete, list.URL)
		}
		plan, err := s.planToKeep(list)
		if err != nil {
			return err
		}
		if err := publication.List(ctx, number, list.URL, plan); err != nil {
			return err
		}
		for text, err := range batches(number) {
			var batch staged
			if err == nil {
				batch, err = decodeStaged(text)
			}
			if err == nil {
				err = publication.Add(ctx, batch.records)
			}
			if err != nil {
				return err
			}
		}
	}
	counts, err := publication.Finish(ctx, complete, report.Verdict == Complete)
	report.Loaded, report.New, report.Gone = counts.Loaded, counts.New, counts.Gone
	return err
}

// planToKeep is what the next run should know of a list's plan. Even one that it must not use pins the keys.
func (s *siteRun) planToKeep(list listResult) ([]byte, error) {
	if list.Records == 0 {
		return nil, nil
	}
	plan := *list.plan
	plan.For, plan.Head = s.signature(), nil
	// A plan that came up short may be the reason for it.
	plan.Provisional = plan.Provisional || list.Cause == cause.Total || list.Cause == cause.Stuck
	return json.Marshal(plan)
}

func (s *siteRun) allEvidence() map[string][]byte {
	const mostLists = 5
	files, lists := map[string][]byte{}, 0
	for number, list := range s.lists {
		if lists += min(len(list.evidence), 1); lists > mostLists {
			break
		}
		for name, content := range list.evidence {
			if len(s.lists) > 1 {
				name = fmt.Sprintf("list-%d-%s", number+1, name)
			}
			files[name] = content
		}
	}
	return files
}
