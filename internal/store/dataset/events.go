package dataset

import (
	"context"
	"database/sql"
	"iter"
	"strconv"
	"time"
)

// Back is the change of a record that was gone and is listed again. A [Query] counts it as new.
const Back Change = "back"

// Event is one thing that has happened to a record.
type Event struct {
	Key, Fields string // the record as it is now
	LastSeen    time.Time
	Run         int64
	At          time.Time
	Change      Change
	// For a record that has changed: a field, and its values as JSON.
	Field, Old, New string
}

// EventFilter selects some of a site's events. A field that is zero matches every event.
type EventFilter struct {
	Run   int64
	Key   string
	Limit int
	// Fields, unless it is nil, leaves out the changes of all other fields. Each event repeats its whole record, so
	// asking for every change of a wide record is slow.
	Fields []string
}

// Events yields a site's events, newest run first. The events of one run are in the order of its lists.
func Events(ctx context.Context, db Reader, site string, f EventFilter) iter.Seq2[Event, error] {
	// An event of a new record comes from the table records, and every other event from the table changes.
	args := []any{site}
	var recordsFilter, changesFilter, limit string
	narrow := func(recordsColumn, changesColumn string, value any) {
		args = append(args, value)
		equalsValue := " = $" + strconv.Itoa(len(args))
		recordsFilter += " AND " + recordsColumn + equalsValue
		changesFilter += " AND " + changesColumn + equalsValue
	}
	if f.Run != 0 {
		narrow("first_run", "run", f.Run)
	}
	if f.Key != "" {
		narrow("key", "key", f.Key)
	}
	if f.Fields != nil {
		changesFilter += " AND (field IS NULL"
		for _, field := range f.Fields {
			args = append(args, field)
			changesFilter += " OR field = $" + strconv.Itoa(len(args))
		}
		changesFilter += ")"
	}
	if f.Limit > 0 {
		limit = " LIMIT " + strconv.Itoa(f.Limit)
	}
	return queryRows(ctx, db, func(rows *sql.Rows) (e Event, err error) {
		var at, seen int64
		err = rows.Scan(&e.Key, &e.Fields, &seen, &e.Run, &at, &e.Change, &e.Field, &e.Old, &e.New)
		e.At, e.LastSeen = time.UnixMilli(at), time.UnixMilli(seen)
		return e, err
	}, `SELECT key, fields, last_seen, run, at, change, field, old_value, new_value FROM (
			SELECT key, fields, `+lastSeenSQL+` AS last_seen, first_run AS run, first_seen AS at, 'new' AS change, '' AS field, '' AS old_value, '' AS new_value, list, position
			FROM records WHERE site = $1`+recordsFilter+`
			UNION ALL
			SELECT key, fields, `+lastSeenSQL+`, run, at, change, coalesce(field, ''), coalesce(old_value, ''), coalesce(new_value, ''), list, position
			FROM (SELECT * FROM changes WHERE site = $1`+changesFilter+` ORDER BY run DESC`+limit+`) AS latest JOIN records USING (site, key)
		) AS events ORDER BY run DESC, list, position, field`+limit, args...)
}

// Present yields each record of a site that is not gone, in the order of its lists, as an event with only Key and Fields.
func Present(ctx context.Context, db Reader, site string) iter.Seq2[Event, error] {
	return queryRows(ctx, db, func(rows *sql.Rows) (e Event, err error) {
		err = rows.Scan(&e.Key, &e.Fields)
		return e, err
	}, `SELECT key, fields FROM records WHERE site = $1 AND gone_at IS NULL ORDER BY list, last_run DESC, position`, site)
}
