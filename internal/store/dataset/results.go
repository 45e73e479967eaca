package dataset

import (
	"cmp"
	"context"
	"database/sql"
	"math"
	"slices"
	"time"
)

// Result sums up a finished run, in the few figures that are compared from run to run.
type Result struct {
	Run                                int64
	At                                 time.Time
	Verdict                            string
	Success                            bool // nothing that was asked for is missing
	Cancelled                          bool
	MayHaveDoubts                      bool // it has, or is from before this was noted
	Pages, Extracted, Rejected, Loaded int
	Stored                             int // how many records the site has after the run; [SaveResult] fills it in
}

// SaveResult stores the result of a run. If the run is published, call it after [Publication.Finish].
func SaveResult(ctx context.Context, tx *sql.Tx, site string, r Result) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO results (site, run, at, verdict, success, pages, extracted, rejected, loaded, cancelled, may_have_doubts, stored)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, coalesce((SELECT stored FROM sites WHERE site = $1), 0))
		ON CONFLICT (site, run) DO UPDATE SET verdict = $4, success = $5, pages = $6, extracted = $7, rejected = $8, loaded = $9,
			cancelled = $10, may_have_doubts = $11, stored = excluded.stored`,
		site, r.Run, r.At.UnixMilli(), r.Verdict, r.Success, r.Pages, r.Extracted, r.Rejected, r.Loaded, r.Cancelled, r.MayHaveDoubts)
	return err
}

// Results returns the results of a site's latest runs, newest first.
func Results(ctx context.Context, db Reader, site string, limit int) ([]Result, error) {
	return queryResults(ctx, db, `site = $1 ORDER BY run DESC LIMIT $2`, site, limit)
}

// LastUncancelled returns the result of a site's latest run that was not cancelled, or zero. If before is not 0, only
// runs with a lower id count.
func LastUncancelled(ctx context.Context, db Reader, site string, before int64) (Result, error) {
	results, err := queryResults(ctx, db, `site = $1 AND run < $2 AND NOT cancelled ORDER BY run DESC LIMIT 1`, site, cmp.Or(before, math.MaxInt64))
	if len(results) == 0 {
		return Result{}, err
	}
	return results[0], nil
}

func queryResults(ctx context.Context, db Reader, condition string, args ...any) ([]Result, error) {
	return collect(queryRows(ctx, db, func(rows *sql.Rows) (r Result, err error) {
		var at int64
		err = rows.Scan(&r.Run, &at, &r.Verdict, &r.Success, &r.Cancelled, &r.MayHaveDoubts, &r.Pages, &r.Extracted, &r.Rejected, &r.Loaded, &r.Stored)
		r.At = time.UnixMilli(at)
		return r, err
	}, `SELECT run, at, verdict, success, cancelled, may_have_doubts, pages, extracted, rejected, loaded, stored FROM results WHERE `+condition, args...))
}

// LaterRun returns the id of the site's run that ended so many runs after the given one, or 0.
func LaterRun(ctx context.Context, db Reader, site string, run int64, distance int) (int64, error) {
	runs, err := collect(queryRows(ctx, db, scanOne[int64], `SELECT run FROM results WHERE site = $1 AND run >= $2 ORDER BY run LIMIT 1 OFFSET $3`, site, run, distance))
	if len(runs) == 0 {
		return 0, err
	}
	return runs[0], nil
}

// LastSuccess returns when a site's latest successful run ended, or zero.
func LastSuccess(ctx context.Context, db Reader, site string) (time.Time, error) {
	times, err := collect(queryRows(ctx, db, scanOne[int64], `SELECT at FROM results WHERE site = $1 AND success ORDER BY run DESC LIMIT 1`, site))
	if len(times) == 0 {
		return time.Time{}, err
	}
	return time.UnixMilli(times[0]), nil
}

// IsFirstLoad reports whether a run is part of a site's initial load. The initial load ends with the first successful
// run or, because some sites never have one, with the second run that loads records.
func IsFirstLoad(ctx context.Context, db Reader, site string, run int64) (bool, error) {
	earlier, err := collect(queryRows(ctx, db, scanOne[bool], `SELECT success FROM results WHERE site = $1 AND run < $2 AND (success OR loaded > 0) LIMIT 2`, site, run))
	return len(earlier) < 2 && !slices.Contains(earlier, true), err
}
