package dataset

import (
	"cmp"
	"context"
	"database/sql"
	"iter"
	"math"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// A window is the stretch of a site's history that a query looks at: a range of runs, or of times.
type window struct {
	from, to int64 // inclusive; a query passes them as $2 and $3
	// These are SQL conditions: that a row of changes or of rejects lies in the window, and that a record was first seen in it.
	hasEvent, hasFirstSighting string
}

// window returns the time since q.Since or, if that is zero, a range of runs.
func (q Query) window(firstRun, lastRun int64) window {
	if q.Since.IsZero() {
		return window{firstRun, lastRun, `run BETWEEN $2 AND $3`, `first_run BETWEEN $2 AND $3`}
	}
	return window{q.Since.UnixMilli(), math.MaxInt64, `at BETWEEN $2 AND $3`, `first_seen BETWEEN $2 AND $3`}
}

// changeSQL returns an aggregate over a record's events in the window. It gives the record's change, or NULL if the
// record has none that the query wants.
//
// A record may have several changes, as when it is new and then gone. Usually only the first of gone, new and changed
// counts. With anyWanted, the first that the query wants counts.
func (q Query) changeSQL(w window, anyWanted bool) string {
	expression := `CASE WHEN gone_at IS NOT NULL AND count(*) = 0 THEN NULL`
	for _, rule := range []struct {
		change    Change
		condition string
	}{
		{Gone, `gone_at IS NOT NULL`},
		{New, w.hasFirstSighting + ` OR count(*) FILTER (WHERE event.change = 'back') > 0`},
		{Changed, `count(*) FILTER (WHERE event.change = 'changed') > 0`},
	} {
		if q.wants(rule.change) {
			expression += ` WHEN ` + rule.condition + ` THEN '` + string(rule.change) + `'`
		} else if !anyWanted {
			expression += ` WHEN ` + rule.condition + ` THEN NULL`
		}
	}
	return expression + ` END`
}

// changedRows yields the records that are new, changed or gone within the window. The field _previous holds the value
// that each changed field had when the window began.
//
// The query returns one line for each record. A join with the record's events would repeat its fields for each event,
// and take quadratic time.
func (q Query) changedRows(ctx context.Context, db Reader, part Part) iter.Seq2[row, error] {
	lastRun := cmp.Or(part.Run, part.stored.PublishedRun)
	firstRun := cmp.Or(part.FirstRun, lastRun)
	w := q.window(firstRun, lastRun)
	// A change that an earlier run has failed to deliver must not be hidden by a later change of another kind.
	change := q.changeSQL(w, firstRun < lastRun)
	eventsInWindow := ` FROM changes AS event WHERE event.site = $1 AND event.key = r.key AND ` + w.hasEvent
	records, order := q.paged(`SELECT * FROM (
			SELECT r.*, (SELECT ` + change + eventsInWindow + `) AS change FROM records AS r WHERE site = $1
		) AS known WHERE change IS NOT NULL`)
	oldValues := `(SELECT ` + part.dialect.JSONPairs("field", "old_value", "event.id") + eventsInWindow + ` AND event.change = 'changed')`
	return queryRows(ctx, db, scanChangedRecord,
		`SELECT key, fields, `+q.addressColumn()+`, first_seen, `+lastSeenSQL+`, change, `+oldValues+`
		FROM `+records+` AS r JOIN lists ON lists.id = list`+order+`, r.key`, part.Site, w.from, w.to, q.After)
}

func scanChangedRecord(rows *sql.Rows) (row, error) {
	var change string
	var oldValues sql.NullString
	var scanned listedRecord
	err := rows.Scan(append(scanned.columns(), &change, &oldValues)...)
	r := scanned.row()
	var previous jsonpath.Object // keeps the first value that it is given for a field
	for _, pair := range gjson.Parse(oldValues.String).ForEach {
		previous.Add(escapeName(pair.Get("0").Str), pair.Get("1").Str)
	}
	r.addString("_change", change)
	r.addJSON("_previous", previous.String())
	return r, err
}
