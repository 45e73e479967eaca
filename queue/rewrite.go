package queue

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"
)

// Rewrite passes all that callers have stored for a site through two functions, for example to remove a secret.
// text is given each report, plan, checkpoint, position and problem, and batch is given each batch. Rewrite reports
// whether anything has changed. It returns [ErrBusy] if a live process holds the site's run.
func (q *Queue) Rewrite(ctx context.Context, site string, text func(string) string, batch func([]byte) ([]byte, error)) (changed bool, _ error) {
	err := q.withSiteLock(ctx, site, func(tx *sql.Tx, now time.Time) error {
		if err := errIfHeld(ctx, tx, site, now); err != nil {
			return err
		}
		r := rewriter{tx: tx, site: site}
		asText := func(stored []byte) (any, error) {
			if rewritten := text(string(stored)); rewritten != string(stored) {
				return rewritten, nil
			}
			return nil, nil
		}
		asBatch := func(stored []byte) (any, error) {
			if rewritten, err := batch(stored); err != nil || !bytes.Equal(rewritten, stored) {
				return rewritten, err
			}
			return nil, nil
		}
		for _, column := range []storedColumn{
			{"runs", "report", []string{"id"}, asText},
			{"run_lists", "plan", []string{"run", "list"}, asText},
			{"run_lists", "checkpoint", []string{"run", "list"}, asText},
			{"steps", "position", []string{"run", "list", "number"}, asText},
			{"steps", "problem", []string{"run", "list", "number"}, asText},
			{"steps", "batch", []string{"run", "list", "number"}, asBatch},
		} {
			if err := r.rewriteColumn(ctx, column); err != nil {
				return err
			}
		}
		changed = r.changed
		return nil
	})
	return changed, err
}

// errIfHeld returns [ErrBusy] if a live process holds a run of the site.
func errIfHeld(ctx context.Context, tx *sql.Tx, site string, now time.Time) error {
	var holder string
	var heldUntil int64
	err := tx.QueryRowContext(ctx, `SELECT holder, held_until FROM runs WHERE site = $1 AND state = 'open'`, site).Scan(&holder, &heldUntil)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return err
	} else if isHeld(holder, heldUntil, now) {
		return ErrBusy
	}
	return nil
}

// A storedColumn is a column whose values come from the queue's callers.
type storedColumn struct {
	table, name string
	key         []string                  // the table's primary key, which starts with the run's id
	rewrite     func([]byte) (any, error) // returns nil for a value that stays
}

// A rewriter is one call of [Queue.Rewrite].
type rewriter struct {
	tx      *sql.Tx
	site    string
	changed bool
}

// rewriteColumn reads one value at a time, since a run's batches may not fit in memory.
func (r *rewriter) rewriteColumn(ctx context.Context, column storedColumn) error {
	keys, err := r.keysOf(ctx, column)
	if err != nil {
		return err
	}
	var conditions []string
	for i, name := range column.key {
		conditions = append(conditions, fmt.Sprintf("%s = $%d", name, i+1))
	}
	isRow := strings.Join(conditions, " AND ")
	read := fmt.Sprintf(`SELECT %s FROM %s WHERE %s`, column.name, column.table, isRow)
	write := fmt.Sprintf(`UPDATE %s SET %s = $%d WHERE %s`, column.table, column.name, len(column.key)+1, isRow)
	for _, key := range keys {
		var stored []byte
		if err := r.tx.QueryRowContext(ctx, read, key...).Scan(&stored); err != nil {
			return err
		}
		rewritten, err := column.rewrite(stored)
		if err == nil && rewritten != nil {
			r.changed = true
			_, err = r.tx.ExecContext(ctx, write, append(key, rewritten)...)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// keysOf returns the primary keys of the site's rows that have a value in a column.
func (r *rewriter) keysOf(ctx context.Context, column storedColumn) (keys [][]any, _ error) {
	rows, err := r.tx.QueryContext(ctx, fmt.Sprintf(`SELECT %s FROM %s WHERE %s IN (SELECT id FROM runs WHERE site = $1) AND %s IS NOT NULL`,
		strings.Join(column.key, ", "), column.table, column.key[0], column.name), r.site)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		key, targets := make([]any, len(column.key)), make([]any, len(column.key))
		for i := range key {
			targets[i] = &key[i]
		}
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		keys = append(keys, key)
	}
	return keys, rows.Err()
}
