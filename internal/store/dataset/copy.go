package dataset

import (
	"context"
	"database/sql"
	"strings"

	"github.com/pagedrain/pagedrain/internal/store/migrate"
)

// Copy gives another database what a run of a site is judged against: its records and plans, without their past.
func Copy(ctx context.Context, from, to *sql.DB, site string) error {
	return migrate.Transact(ctx, to, func(tx *sql.Tx) error {
		// The other database counts its own runs, so no run keeps its number.
		for _, table := range []struct{ name, columns, zeroed string }{
			{"sites", "site, published_at, columns", "judged_run"},
			{"lists", "id, site, address, public, digest, number, plan, size, known", ""},
			{"records", "site, key, list, position, fields, first_seen, last_seen, last_run, shared, gone_at, detailed", "first_run written_run content"},
		} {
			width, zeroed := strings.Count(table.columns, ",")+1, strings.Fields(table.zeroed)
			insert, err := tx.PrepareContext(ctx, `INSERT INTO `+table.name+` (`+strings.Join(append([]string{table.columns}, zeroed...), ", ")+`)
				VALUES (?`+strings.Repeat(", ?", width-1)+strings.Repeat(", 0", len(zeroed))+`)`)
			if err != nil {
				return err
			}
			for row, err := range each(ctx, from, scanAny(width), `SELECT `+table.columns+` FROM `+table.name+` WHERE site = $1`, site) {
				if err == nil {
					_, err = insert.ExecContext(ctx, row...)
				}
				if err != nil {
					return err
				}
			}
		}
		_, err := tx.ExecContext(ctx, `UPDATE records SET last_run = 0 WHERE site = $1 AND last_run <> `+still, site)
		return err
	})
}

func scanAny(width int) func(*sql.Rows) ([]any, error) {
	return func(rows *sql.Rows) ([]any, error) {
		values, places := make([]any, width), make([]any, width)
		for i := range values {
			places[i] = &values[i]
		}
		return values, rows.Scan(places...)
	}
}
