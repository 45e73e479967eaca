package dataset

import (
	"context"
	"database/sql"
	"iter"
)

// A Reader is a database, or a transaction in one.
type Reader interface {
	QueryContext(context.Context, string, ...any) (*sql.Rows, error)
	QueryRowContext(context.Context, string, ...any) *sql.Row
}

// queryRows runs a query and yields each row as scan reads it. It holds a connection until the loop ends.
func queryRows[T any](ctx context.Context, db Reader, scan func(*sql.Rows) (T, error), query string, args ...any) iter.Seq2[T, error] {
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

// scanInto returns a scan that fills the same fields of one value for every row, and so spares each row an allocation.
func scanInto[T any](value *T, fields ...any) func(*sql.Rows) (T, error) {
	return func(rows *sql.Rows) (T, error) {
		err := rows.Scan(fields...)
		return *value, err
	}
}

func collect[T any](rows iter.Seq2[T, error]) (values []T, _ error) {
	for value, err := range rows {
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

func scanAny(width int) func(*sql.Rows) ([]any, error) {
	return func(rows *sql.Rows) ([]any, error) {
		values, targets := make([]any, width), make([]any, width)
		for i := range values {
			targets[i] = &values[i]
		}
		return values, rows.Scan(targets...)
	}
}
