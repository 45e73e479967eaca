package dataset

import (
	"context"
	"database/sql"
	"time"
)

// A site's changelog has one entry for each record that a run has found new, changed or gone. So it counts as a run's
// report does, whereas [Events] has an event for each field that has changed.

// changelogSQL selects the entries of the runs from $2 to $3. Grouping by the bare key would make SQLite use the index
// by key, and so read the site's whole history.
const changelogSQL = `(
	SELECT key, first_run AS run, first_seen AS at, 'new' AS change FROM records WHERE site = $1 AND first_run BETWEEN $2 AND $3
	UNION ALL
	SELECT key || '', run, min(at), CASE
			WHEN count(*) FILTER (WHERE change = 'gone') > 0 THEN 'gone'
			WHEN count(*) FILTER (WHERE change = 'back') > 0 THEN 'back'
			ELSE 'changed' END
		FROM changes WHERE site = $1 AND run BETWEEN $2 AND $3 GROUP BY run, key || ''
) AS entries`

// RunChanges says how many entries of each kind a run has in its site's changelog.
type RunChanges struct {
	Run                int64
	At                 time.Time
	New, Changed, Gone int
}

// Count returns the number of entries of one kind or, if only is "", of all.
func (c RunChanges) Count(only Change) int {
	return map[Change]int{"": c.New + c.Changed + c.Gone, New: c.New, Changed: c.Changed, Gone: c.Gone}[only]
}

// ChangesByRun returns the runs that have entries in a site's changelog, newest first.
func ChangesByRun(ctx context.Context, db Reader, site string) ([]RunChanges, error) {
	const lastRun = int64(1) << 62
	return collect(queryRows(ctx, db, func(rows *sql.Rows) (c RunChanges, err error) {
		var at int64
		err = rows.Scan(&c.Run, &at, &c.New, &c.Changed, &c.Gone)
		c.At = time.UnixMilli(at)
		return c, err
	}, `SELECT run, min(at), count(*) FILTER (WHERE change IN ('new', 'back')), count(*) FILTER (WHERE change = 'changed'), count(*) FILTER (WHERE change = 'gone')
		FROM `+changelogSQL+` GROUP BY run ORDER BY run DESC`, site, 0, lastRun))
}

// A ChangelogPage selects some entries of a changelog.
type ChangelogPage struct {
	Runs          []RunChanges // a stretch of what [ChangesByRun] has returned
	Only          Change       // "" for every kind
	Offset, Limit int
}

// Changelog returns a page of a site's changelog, newest run first, and each run in the order of its lists.
// The entries are events that name no field.
func Changelog(ctx context.Context, db Reader, site string, page ChangelogPage) ([]Event, error) {
	// The counts tell which runs the page is in, so that the entries of all others need not be sorted.
	runs, offset := page.Runs, page.Offset
	for len(runs) > 0 && offset >= runs[0].Count(page.Only) {
		runs, offset = runs[1:], offset-runs[0].Count(page.Only)
	}
	if len(runs) == 0 {
		return nil, nil
	}
	oldest, reached := 0, runs[0].Count(page.Only)
	for reached < offset+page.Limit && oldest+1 < len(runs) {
		oldest++
		reached += runs[oldest].Count(page.Only)
	}
	return collect(queryRows(ctx, db, func(rows *sql.Rows) (e Event, err error) {
		var at int64
		err = rows.Scan(&e.Key, &e.Fields, &e.Run, &at, &e.Change)
		e.At = time.UnixMilli(at)
		return e, err
	}, `SELECT records.key, fields, run, at, change FROM `+changelogSQL+` CROSS JOIN records
		WHERE site = $1 AND records.key = entries.key AND $4 IN ('', CASE change WHEN 'back' THEN 'new' ELSE change END)
		ORDER BY run DESC, list, position, records.key LIMIT $5 OFFSET $6`, site, runs[oldest].Run, runs[0].Run, string(page.Only), page.Limit, offset))
}
