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

// A window of history is a run ($2), or all since a time ($3). These stand for the one that is not meant.
const (
	noRun int64 = -1
	never int64 = math.MaxInt64
)

func (q Query) window(run int64) (int64, int64) {
	if q.Since.IsZero() {
		return run, never
	}
	return noRun, q.Since.UnixMilli()
}

func (q Query) wants(change Change) bool { return len(q.Only) == 0 || slices.Contains(q.Only, change) }

func (q Query) address() string {
	if q.Public {
		return "public"
	}
	return "address"
}

// withChange is a site's records ($1), each with what has become of it within a window, if anything.
// It asks record by record, so that a page of them costs no more than its own.
const withChange = `SELECT records.*, (
		SELECT CASE
			WHEN gone_at IS NOT NULL THEN CASE WHEN count(*) > 0 THEN 'gone' END
			WHEN first_run = $2 OR first_seen >= $3 OR count(*) FILTER (WHERE event.change = 'back') > 0 THEN 'new'
			WHEN count(*) > 0 THEN 'changed'
		END
		FROM changes AS event WHERE event.site = $1 AND event.key = records.key AND (run = $2 OR at >= $3)
	) AS change
	FROM records WHERE site = $1`

// The order of a list. What its latest run did not get to comes after what it did.
const inOrder = ` ORDER BY number, lists.id, last_run DESC, position`

// paged returns the records that a query selects: all of them, or the page from after the key $4. order is how to sort them.
func (q Query) paged(records string) (selected, order string) {
	if q.Limit == 0 {
		return `(` + records + ` AND $4 = '')`, inOrder
	}
	return `(` + records + ` AND key > $4 ORDER BY key LIMIT ` + strconv.Itoa(q.Limit) + `)`, ` ORDER BY r.key`
}

func scanRecord(rows *sql.Rows, key *string, more ...any) (row, error) {
	var fields, address string
	var first, last int64
	err := rows.Scan(append([]any{key, &fields, &address, &first, &last}, more...)...)
	r := rowOf(fields)
	r.text("_key", *key)
	r.text("_url", address)
	r.time("_first_seen", first)
	r.time("_last_seen", last)
	return r, err
}

func (q Query) current(ctx context.Context, db Reader, part Part) iter.Seq2[row, error] {
	records, order := q.paged(`SELECT * FROM records WHERE site = $1 AND gone_at IS NULL AND ($3 OR last_run IN ($2, ` + still + `) AND NOT rejected)`)
	return each(ctx, db, func(rows *sql.Rows) (row, error) { return scanRecord(rows, new(string)) },
		`SELECT key, fields, `+q.address()+`, first_seen, `+lastSeen+`
		FROM lists CROSS JOIN `+records+` AS r WHERE lists.site = $1 AND lists.id = list`+order, part.Site, part.Run, part.Run == 0, q.After)
}

// changed yields the records that something has become of, with the first old value of each field within the window.
func (q Query) changed(ctx context.Context, db Reader, part Part) iter.Seq2[row, error] {
	type line struct { // one for each change of a field
		row
		key        string
		change     Change
		field, old sql.NullString
	}
	run, since := q.window(cmp.Or(part.Run, part.state.PublishedRun, noRun))
	records, order := q.paged(`SELECT * FROM (` + withChange + `) AS known WHERE change IS NOT NULL AND CASE change WHEN 'changed' THEN $6 WHEN 'gone' THEN $7 ELSE CAST($5 AS BOOLEAN) END`)
	lines := each(ctx, db, func(rows *sql.Rows) (l line, err error) {
		l.row, err = scanRecord(rows, &l.key, &l.change, &l.field, &l.old)
		return l, err
	}, `SELECT r.key, fields, `+q.address()+`, first_seen, `+lastSeen+`, r.change, field, old_value
		FROM `+records+` AS r JOIN lists ON lists.id = list
		LEFT JOIN changes AS c ON c.site = $1 AND c.key = r.key AND c.change = 'changed' AND (c.run = $2 OR c.at >= $3)`+order+`, r.key, c.id`,
		part.Site, run, since, q.After, q.wants(New), q.wants(Changed), q.wants(Gone))
	return func(yield func(row, error) bool) {
		var open line
		var previous jsonpath.Object
		finish := func() bool {
			if open.row == nil {
				return true
			}
			open.text("_change", string(open.change))
			open.add("_previous", previous.String())
			return yield(open.row, nil)
		}
		for l, err := range lines {
			if err != nil {
				yield(nil, err)
				return
			}
			if l.key != open.key {
				if !finish() {
					return
				}
				open, previous = l, jsonpath.Object{}
			}
			if l.field.Valid {
				previous.Add(ownName(l.field.String), l.old.String)
			}
		}
		finish()
	}
}

func (q Query) history(ctx context.Context, db Reader, part Part) iter.Seq2[row, error] {
	return each(ctx, db, func(rows *sql.Rows) (row, error) {
		var key, change string
		var at, run int64
		var field, old, fresh sql.NullString
		err := rows.Scan(&key, &at, &run, &change, &field, &old, &fresh)
		r := rowOf("")
		r.text("_key", key)
		r.time("_time", at)
		r.add("_run", strconv.FormatInt(run, 10))
		r.text("_change", change)
		if field.Valid {
			r.text("field", field.String)
			r.add("old", old.String)
			r.add("new", fresh.String)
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

// rejects yields those of the latest run that came before the gate, or all since a time.
func (q Query) rejects(ctx context.Context, db Reader, part Part) iter.Seq2[row, error] {
	run, since := q.window(part.state.JudgedRun)
	return each(ctx, db, func(rows *sql.Rows) (row, error) {
		var key, fields, address, reason, raw string
		var at, run int64
		err := rows.Scan(&key, &fields, &address, &at, &run, &reason, &raw)
		r := rowOf(fields, "time", "run", "reason", "raw")
		r.text("_key", key)
		r.text("_url", address)
		r.time("_time", at)
		r.add("_run", strconv.FormatInt(run, 10))
		r.text("_reason", reason)
		r.text("_raw", raw)
		return r, err
	}, `SELECT key, fields, `+q.address()+`, at, run, reason, raw FROM rejects WHERE site = $1 AND (run = $2 OR at >= $3) ORDER BY run, id`, part.Site, run, since)
}
