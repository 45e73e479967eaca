package dataset

import (
	"context"
	"database/sql"
	"errors"
	"iter"
)

// A Reader is a database, or a transaction in one.
type Reader interface {
	QueryContext(context.Context, string, ...any) (*sql.Rows, error)
	QueryRowContext(context.Context, string, ...any) *sql.Row
}

// Stored is what a site has under a key. It is empty if there is nothing.
type Stored struct{ Fields, DetailStamp string }

// Lookup returns a site's record, even one that is gone.
func Lookup(ctx context.Context, db Reader, site, key string) (s Stored, err error) {
	err = db.QueryRowContext(ctx, `SELECT fields, coalesce(detailed, '') FROM records WHERE site = $1 AND key = $2`, site, key).Scan(&s.Fields, &s.DetailStamp)
	if errors.Is(err, sql.ErrNoRows) {
		return s, nil
	}
	return s, err
}

// Lists returns a site's lists as they were last published, without Complete. The newest come last.
func Lists(ctx context.Context, db Reader, site string) ([]List, error) {
	return all(each(ctx, db, func(rows *sql.Rows) (l List, err error) {
		err = rows.Scan(&l.Number, &l.Address, &l.Plan, &l.Records, &l.Known)
		return l, err
	}, `SELECT number, address, plan, size, known FROM lists WHERE site = $1 ORDER BY id`, site))
}

// each yields a query's rows. The database is in use until the loop ends.
func each[T any](ctx context.Context, db Reader, scan func(*sql.Rows) (T, error), query string, args ...any) iter.Seq2[T, error] {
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

func scanOne[T any](rows *sql.Rows) (value T, err error) {
	err = rows.Scan(&value)
	return value, err
}

func all[T any](rows iter.Seq2[T, error]) (values []T, _ error) {
	for value, err := range rows {
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}
