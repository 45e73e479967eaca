package dataset

import (
	"context"
	"database/sql"
	"strings"

	"github.com/pagedrain/pagedrain/internal/store/migrate"
)

// Copy copies what a run of a site is compared with, namely its records and plans, into a SQLite database. It leaves
// out the history.
func Copy(ctx context.Context, from, to *sql.DB, site string) error {
	return migrate.Transact(ctx, to, func(tx *sql.Tx) error {
		// The destination numbers its own runs, so the columns that refer to runs are zeroed.
		for _, table := range []struct{ name, columns, zeroed string }{
			{"sites", "site, published_at, columns", "judged_run"},
			{"lists", "id, site, address, public, digest, number, plan, size, known", ""},
			{"records", "site, key, list, position, fields, first_seen, last_seen, last_run, shared, gone_at, detailed", "first_run written_run content"},
		} {
			width := strings.Count(table.columns, ",") + 1
			zeroed := strings.Fields(table.zeroed)
			insert, err := tx.PrepareContext(ctx, `INSERT INTO `+table.name+` (`+strings.Join(append([]string{table.columns}, zeroed...), ", ")+`)
				VALUES (?`+strings.Repeat(", ?", width-1)+strings.Repeat(", 0", len(zeroed))+`)`)
			if err != nil {
				return err
			}
			for row, err := range queryRows(ctx, from, scanAny(width), `SELECT `+table.columns+` FROM `+table.name+` WHERE site = $1`, site) {
				if err == nil {
					_, err = insert.ExecContext(ctx, row...)
				}
				if err != nil {
					return err
				}
			}
		}
		_, err := tx.ExecContext(ctx, `UPDATE records SET last_run = 0 WHERE site = $1 AND last_run <> `+latestRunSentinel, site)
		return err
	})
}
