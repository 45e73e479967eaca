package dataset

import (
	"context"
	"database/sql"
	"iter"
	"time"
)

// Row is a published record.
type Row struct {
	Site, Key, Fields   string
	Address             string // of its list
	FirstSeen, LastSeen time.Time
}

// Rows yields a site's records in the order of its lists: those that a run saw, or with run 0 all that are not gone.
// The database is in use until the loop ends.
func Rows(ctx context.Context, db *sql.DB, site string, run int64) iter.Seq2[Row, error] {
	return each(ctx, db, func(rows *sql.Rows) (Row, error) {
		row := Row{Site: site}
		var first, last int64
		err := rows.Scan(&row.Key, &row.Fields, &row.Address, &first, &last)
		row.FirstSeen, row.LastSeen = time.UnixMilli(first).UTC(), time.UnixMilli(last).UTC()
		return row, err
	}, `SELECT key, fields, address, first_seen, last_seen FROM records JOIN lists ON lists.id = list
		WHERE records.site = $1 AND gone_at IS NULL AND (last_run = $2 OR $2 = 0)
		ORDER BY number, list, last_run DESC, position`, site, run)
}

// Count is how many records a site has that are not gone.
func Count(ctx context.Context, db *sql.DB, site string) (count int, err error) {
	err = db.QueryRowContext(ctx, `SELECT count(*) FROM records WHERE site = $1 AND gone_at IS NULL`, site).Scan(&count)
	return count, err
}

// Plans returns the plan that last read each of a site's addresses.
func Plans(ctx context.Context, db *sql.DB, site string) (map[string][]byte, error) {
	return named(ctx, db, `SELECT address, plan FROM lists WHERE site = $1 AND plan IS NOT NULL`, site)
}

// Evidence returns the files that were kept of a run, by name.
func Evidence(ctx context.Context, db *sql.DB, site string, run int64) (map[string][]byte, error) {
	return named(ctx, db, `SELECT name, content FROM evidence WHERE site = $1 AND run = $2`, site, run)
}

func named(ctx context.Context, db *sql.DB, query string, args ...any) (map[string][]byte, error) {
	type entry struct {
		name    string
		content []byte
	}
	found := map[string][]byte{}
	for e, err := range each(ctx, db, func(rows *sql.Rows) (e entry, err error) { err = rows.Scan(&e.name, &e.content); return e, err }, query, args...) {
		if err != nil {
			return nil, err
		}
		found[e.name] = e.content
	}
	return found, nil
}

func each[T any](ctx context.Context, db *sql.DB, scan func(*sql.Rows) (T, error), query string, args ...any) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var none T
		rows, err := db.QueryContext(ctx, query, args...)
		if err != nil {
			yield(none, err)
			return
		}
		defer func() { _ = rows.Close() }()
		for rows.Next() {
			if value, err := scan(rows); !yield(value, err) || err != nil {
				return
			}
		}
		if err := rows.Err(); err != nil {
			yield(none, err)
		}
	}
}
