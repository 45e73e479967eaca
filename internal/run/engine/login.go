package engine

import (
	"cmp"
	"context"
	"errors"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
)

// checkLogin looks whether the site still shows what the profile's logged_in names. It is called before the lists
// and after them: a login that holds at both times has held in between.
func (s *siteRun) checkLogin(ctx context.Context) error {
	if s.Site.LoggedIn == "" || s.unvouched.Load() != nil {
		return nil
	}
	finder, err := s.site.Finder(0)
	if err != nil {
		return err
	}
	defer finder.Visit.Close()
	_, err = source.Retry(ctx, func() (struct{}, error) { return struct{}{}, finder.Visit.CheckLogin(ctx, s.Mode != source.HTTP) })
	if ctx.Err() != nil || cause.Of(err) == cause.Machine {
		return cmp.Or(context.Cause(ctx), err)
	}
	if err != nil {
		s.unvouched.Store(&loginFailure{verdict.Because(verdict.Failed, err), !errors.Is(err, visit.ErrGuest)})
		s.loginEvidence = finder.Visit.Evidence()
	}
	return nil
}

// A loginFailure is why a run may have read a guest's list.
type loginFailure struct {
	verdict.Outcome
	passing bool // the login may still hold, so that the next run can check it again and publish what has been read
}

// unvouchedReport is that of a run whose login did not hold, or could not be checked.
func (s *siteRun) unvouchedReport(problem loginFailure) Report {
	report := s.blankReport()
	report.ID, report.Outcome = s.run.ID, problem.Outcome
	if report.Cause == cause.Robots {
		report.Verdict = verdict.Disallowed
	}
	for number, list := range s.lists {
		list.URL, list.Outcome = s.site.Addresses[number], report.Outcome
		report.add(list)
	}
	report.Resumable = problem.passing && (report.Extracted > 0 || s.run.Resumed)
	return report
}
