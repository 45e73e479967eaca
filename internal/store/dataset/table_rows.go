package dataset

import (
	"context"
	"database/sql"
	"iter"
	"slices"
	"strconv"
)

func (q Query) wants(change Change) bool { return len(q.Only) == 0 || slices.Contains(q.Only, change) }

func (q Query) addressColumn() string {
	if q.Public {
		return "public"
	}
	return "address"
}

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

// A listedRecord is a stored record, with what a row of [Records] says about it.
type listedRecord struct {
	key, fields, address string
	firstSeen, lastSeen  int64
	goneAt               sql.NullInt64 // not among the columns
}

// columns returns the places to scan a query's first columns into.
func (r *listedRecord) columns() []any {
	return []any{&r.key, &r.fields, &r.address, &r.firstSeen, &r.lastSeen}
}

func (r *listedRecord) row(alsoReserved ...string) row {
	built := newRow(r.fields, alsoReserved...)
	built.addString("_key", r.key)
	built.addString("_url", r.address)
	built.addTime("_first_seen", r.firstSeen)
	built.addTime("_last_seen", r.lastSeen)
	return built
}

func (r *listedRecord) rowWith(status Status) row {
	if status == Listed {
		return r.row()
	}
	built := r.row("gone_at")
	if r.goneAt.Valid {
		built.addTime("_gone_at", r.goneAt.Int64)
	} else {
		built.addJSON("_gone_at", "null")
	}
	return built
}

var statusSQL = map[Status]string{Listed: ` AND gone_at IS NULL`, Unlisted: ` AND gone_at IS NOT NULL`, AnyStatus: ``}

func (q Query) currentRows(ctx context.Context, db Reader, part Part) iter.Seq2[row, error] {
	selected, order := q.paged(`SELECT * FROM records WHERE site = $1` + statusSQL[q.Status] + ` AND ($3 OR last_run IN ($2, ` + latestRunSentinel + `) AND NOT rejected)`)
	return func(yield func(row, error) bool) {
		var scanned listedRecord
		records := queryRows(ctx, db, scanInto(&scanned, append(scanned.columns(), &scanned.goneAt)...),
			`SELECT key, fields, `+q.addressColumn()+`, first_seen, `+lastSeenSQL+`, gone_at
			FROM lists CROSS JOIN `+selected+` AS r WHERE lists.site = $1 AND lists.id = list`+order, part.Site, part.Run, part.Run == 0, q.After)
		for r, err := range prefetch(records, func(r listedRecord) int { return len(r.key) + len(r.fields) + len(r.address) }) {
			if !yield(r.rowWith(q.Status), err) {
				return
			}
		}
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
		WHERE at >= $2 AND ($6 OR run = $7) AND CASE change WHEN 'changed' THEN $4 WHEN 'gone' THEN $5 ELSE CAST($3 AS BOOLEAN) END
		ORDER BY at, run, id, list, position`, part.Site, q.Since.UnixMilli(), q.wants(New), q.wants(Changed), q.wants(Gone), part.Run == 0, part.Run)
}

// rejectRows yields the rejects of the latest run that reached the gate, or all rejects since q.Since.
func (q Query) rejectRows(ctx context.Context, db Reader, part Part) iter.Seq2[row, error] {
	w := q.window(part.stored.JudgedRun, part.stored.JudgedRun)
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
	}, `SELECT key, fields, `+q.addressColumn()+`, at, run, reason, raw FROM rejects WHERE site = $1 AND `+w.hasEvent+` ORDER BY run, id`, part.Site, w.from, w.to)
}
