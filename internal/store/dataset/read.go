package dataset

import (
	"context"
	"database/sql"
	"errors"
)

// Stored is a record as the database holds it. It is zero if there is no such record.
type Stored struct {
	Fields      string // a JSON object
	DetailStamp string // a fingerprint of the record when its detail page was last read, or ""
}

// Lookup returns a site's record, even one that is gone.
func Lookup(ctx context.Context, db Reader, site, key string) (Stored, error) {
	return scanStored(db.QueryRowContext(ctx, lookupSQL, site, key))
}

const lookupSQL = `SELECT fields, coalesce(detailed, '') FROM records WHERE site = $1 AND key = $2`

func scanStored(row *sql.Row) (s Stored, err error) {
	err = row.Scan(&s.Fields, &s.DetailStamp)
	if errors.Is(err, sql.ErrNoRows) {
		return s, nil
	}
	return s, err
}

// Lists returns a site's lists as they were last published, oldest first. It does not fill in Public or Complete.
func Lists(ctx context.Context, db Reader, site string) ([]List, error) {
	return collect(queryRows(ctx, db, func(rows *sql.Rows) (l List, err error) {
		err = rows.Scan(&l.Number, &l.Address, &l.Plan, &l.Records, &l.Known)
		return l, err
	}, `SELECT number, address, plan, size, known FROM lists WHERE site = $1 ORDER BY id`, site))
}
