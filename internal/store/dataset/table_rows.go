package dataset

import (
	"cmp"
	"context"
	"database/sql"
	"iter"
	"math"
	"slices"
	"strconv"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// A query looks at a window of history: either one run ($2) or everything since a time ($3). The parameter that is not
// in use gets one of these values, which match nothing.
const (
	noRun  int64 = -1
	noTime int64 = math.MaxInt64
)

// window returns the values for $2 and $3.
func (q Query) window(run int64) (int64, int64) {
	if q.Since.IsZero() {
		return run, noTime
	}
	return noRun, q.Since.UnixMilli()
}

func (q Query) wants(change Change) bool { return len(q.Only) == 0 || slices.Contains(q.Only, change) }

func (q Query) addressColumn() string {
	if q.Public {
		return "public"
	}
	return "address"
}

// recordsWithChange selects the records of a site ($1), with a column that says how each has changed within the window,
// or NULL. The subquery runs for each record, so that one page of records does not scan the whole history.
const recordsWithChange = `SELECT records.*, (
		SELECT CASE
			WHEN gone_at IS NOT NULL THEN CASE WHEN count(*) > 0 THEN 'gone' END
			WHEN first_run = $2 OR first_seen >= $3 OR count(*) FILTER (WHERE event.change = 'back') > 0 THEN 'new'
			WHEN count(*) > 0 THEN 'changed'
		END
		FROM changes AS event WHERE event.site = $1 AND event.key = records.key AND (run = $2 OR at >= $3)
	) AS change
	FROM records WHERE site = $1`

// listOrder sorts records as their lists show them. Records that the latest run did not reach come after the others.
const listOrder = ` ORDER BY number, lists.id, last_run DESC, position`

// paged turns a query of records into a subquery for all of them, or for the page after the key $4, and returns the
// ORDER BY clause that goes with it. Both forms mention $4, so that they take the same arguments.
func (q Query) paged(records string) (selected, order string) {
	if q.Limit == 0 {
		return `(` + records + ` AND $4 = '')`, listOrder
	}
	return `(` + records + ` AND key > $4 ORDER BY key LIMIT ` + strconv.Itoa(q.Limit) + `)`, ` ORDER BY r.key`
}

func scanRecord(rows *sql.Rows, key *string, more ...any) (row, error) {
	var fields, address string
	var first, last int64
	err := rows.Scan(append([]any{key, &fields, &address, &first, &last}, more...)...)
	r := newRow(fields)
	r.addString("_key", *key)
	r.addString("_url", address)
	r.addTime("_first_seen", first)
	r.addTime("_last_seen", last)
	return r, err
}

func (q Query) currentRows(ctx context.Context, db Reader, part Part) iter.Seq2[row, error] {
	records, order := q.paged(`SELECT * FROM records WHERE site = $1 AND gone_at IS NULL AND ($3 OR last_run IN ($2, ` + latestRunSentinel + `) AND NOT rejected)`)
	return queryRows(ctx, db, func(rows *sql.Rows) (row, error) { return scanRecord(rows, new(string)) },
		`SELECT key, fields, `+q.addressColumn()+`, first_seen, `+lastSeenSQL+`
		FROM lists CROSS JOIN `+records+` AS r WHERE lists.site = $1 AND lists.id = list`+order, part.Site, part.Run, part.Run == 0, q.After)
}

// changedRows yields the records that are new, changed or gone within the window. The field _previous holds the value
// that each changed field had when the window began.
func (q Query) changedRows(ctx context.Context, db Reader, part Part) iter.Seq2[row, error] {
	type line struct { // the query returns a line for each changed field, and a record's lines are adjacent
		row
		key        string
		change     Change
		field, old sql.NullString
	}
	run, since := q.window(cmp.Or(part.Run, part.stored.PublishedRun, noRun))
	records, order := q.paged(`SELECT * FROM (` + recordsWithChange + `) AS known WHERE change IS NOT NULL AND CASE change WHEN 'changed' THEN $6 WHEN 'gone' THEN $7 ELSE CAST($5 AS BOOLEAN) END`)
	lines := queryRows(ctx, db, func(rows *sql.Rows) (l line, err error) {
		l.row, err = scanRecord(rows, &l.key, &l.change, &l.field, &l.old)
		return l, err
	}, `SELECT r.key, fields, `+q.addressColumn()+`, first_seen, `+lastSeenSQL+`, r.change, field, old_value
		FROM `+records+` AS r JOIN lists ON lists.id = list
		LEFT JOIN changes AS c ON c.site = $1 AND c.key = r.key AND c.change = 'changed' AND (c.run = $2 OR c.at >= $3)`+order+`, r.key, c.id`,
		part.Site, run, since, q.After, q.wants(New), q.wants(Changed), q.wants(Gone))
	return func(yield func(row, error) bool) {
		var current line
		var previous jsonpath.Object
		yieldCurrent := func() bool {
			if current.row == nil {
				return true
			}
			current.addString("_change", string(current.change))
			current.addJSON("_previous", previous.String())
			return yield(current.row, nil)
		}
		for l, err := range lines {
			if err != nil {
				yield(nil, err)
				return
			}
			if l.key != current.key {
				if !yieldCurrent() {
					return
				}
				current, previous = l, jsonpath.Object{}
			}
			if l.field.Valid {
				previous.Add(escapeName(l.field.String), l.old.String)
			}
		}
		yieldCurrent()
	}
}

func (q Query) historyRows(ctx context.Context, db Reader, part Part) iter.Seq2[row, error] {
	return queryRows(ctx, db, func(rows *sql.Rows) (row, error) {
		var key, change string
		var at, run int64
		var field, old, newValue sql.NullString
		err := rows.Scan(&key, &at, &run, &change, &field, &old, &newValue)
		r := newRow("")
		r.addString("_key", key)
		r.addTime("_time", at)
		r.addJSON("_run", strconv.FormatInt(run, 10))
		r.addString("_change", change)
		if field.Valid {
			r.addString("field", field.String)
			r.addJSON("old", old.String)
			r.addJSON("new", newValue.String)
		}
		return r, err
	}, `SELECT key, at, run, change, field, old_value, new_value FROM (
			SELECT key, first_seen AS at, first_run AS run, 'new' AS change, NULL AS field, NULL AS old_value, NULL AS new_value, 0 AS id, list, position
			FROM records WHERE site = $1
			UNION ALL
			SELECT key, at, run, change, field, old_value, new_value, id, 0, 0 FROM changes WHERE site = $1
		) AS events
		WHERE at >= $2 AND CASE change WHEN 'changed' THEN $4 WHEN 'gone' THEN $5 ELSE CAST($3 AS BOOLEAN) END
		ORDER BY at, run, id, list, position`, part.Site, q.Since.UnixMilli(), q.wants(New), q.wants(Changed), q.wants(Gone))
}

// rejectRows yields the rejects of the latest run that reached the gate, or all rejects since q.Since.
func (q Query) rejectRows(ctx context.Context, db Reader, part Part) iter.Seq2[row, error] {
	run, since := q.window(part.stored.JudgedRun)
	return queryRows(ctx, db, func(rows *sql.Rows) (row, error) {
		var key, fields, address, reason, raw string
		var at, run int64
		err := rows.Scan(&key, &fields, &address, &at, &run, &reason, &raw)
		r := newRow(fields, "time", "run", "reason", "raw")
		r.addString("_key", key)
		r.addString("_url", address)
		r.addTime("_time", at)
		r.addJSON("_run", strconv.FormatInt(run, 10))
		r.addString("_reason", reason)
		r.addString("_raw", raw)
		return r, err
	}, `SELECT key, fields, `+q.addressColumn()+`, at, run, reason, raw FROM rejects WHERE site = $1 AND (run = $2 OR at >= $3) ORDER BY run, id`, part.Site, run, since)
}
