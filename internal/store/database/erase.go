package database

import (
	"context"
	"database/sql"

	"github.com/pagedrain/pagedrain/internal/store/dialect"
)

// EraseDeleted rewrites a SQLite database, so that neither its free pages nor its log keep what has been deleted or
// overwritten. It does nothing to PostgreSQL, whose files are its administrator's.
func EraseDeleted(ctx context.Context, db *sql.DB) error {
	if dialect.Of(db).Postgres {
		return nil
	}
	_, err := db.ExecContext(ctx, `VACUUM; PRAGMA wal_checkpoint(TRUNCATE)`)
	return err
}
